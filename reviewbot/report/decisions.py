"""The decisions log: one MADR-style file for each debate, which later confirmations add to."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import Field

from reviewbot.config import MAX_FOLDER_CHARACTERS as MAX_FOLDER_CHARACTERS
from reviewbot.config import Config, folder_in_repository
from reviewbot.debate.outcome import Outcome
from reviewbot.material.evidence import Evidence
from reviewbot.material.log import ADR_DIR, find_log_folder
from reviewbot.material.log import KNOWN_FOLDERS as KNOWN_FOLDERS
from reviewbot.report.links import Links
from reviewbot.report.templates import render
from reviewbot.text import slug
from reviewbot.value import Value

_SLUG_CHARACTERS = 50
_FRONT_MATTER = re.compile(r"\ufeff?---\r?\n.*?^---", re.MULTILINE | re.DOTALL)
_LISTED_ITEMS = re.compile(r"^items:[^\r\n]*", re.MULTILINE)
_ITEM_HEADING = re.compile(r"^##+ (O\d+)\b", re.MULTILINE)
_PROPOSED = re.compile(r"""^status: *["']?proposed["']?(?= *\r?$)""", re.MULTILINE)


class Decision(Value):
    id: str = Field(pattern=r"^O[0-9]{1,4}$")
    title: str
    decision: str = ""
    proposed: bool = True  # false for an agreed rejection, which is recorded only when it is named
    evidence: list[Evidence] = []
    cautions: list[str] = []


class Recordable(Value):
    """All that a record needs from a debate. It is stored in the debate's comment."""

    version: Literal[1] = 1
    id: str
    date: str
    title: str = ""
    mode: str = "review"
    headline: str = ""
    commit: str = ""
    items: list[Decision] = []


@dataclass(frozen=True)
class Confirmation:
    by: str
    when: datetime
    pull_number: int | None = None
    pull_url: str = ""
    merged: bool = False

    @property
    def status(self) -> str:
        return "proposed" if self.pull_number and not self.merged else "accepted"


def recordable(outcome: Outcome) -> Recordable:
    material, terms = outcome.disclosure.material, outcome.disclosure.terms
    fields = {"id", "title", "decision", "evidence", "cautions"}
    consensus = outcome.of("consensus") if outcome.status == "complete" and not outcome.self_review else []
    return Recordable(
        id=outcome.id,
        date=outcome.started[:10],
        title=material.title or terms.topic,
        mode=terms.mode,
        headline=outcome.headline,
        commit=material.commit,
        items=[Decision(**item.model_dump(include=fields), proposed=item.proposed) for item in consensus],
    )


def decisions_folder(config: Config, folders: Collection[str], adr_dir: bytes | None) -> str:
    """`find_log_folder`, for a caller that knows only the folders and `.adr-dir`."""
    return find_log_folder(config, [ADR_DIR, *(f"{folder}/" for folder in folders)], lambda _: adr_dir)


def is_folder_in_repository(folder: str) -> bool:
    try:
        return folder_in_repository(folder) == folder
    except ValueError:
        return False


def record_path(folder: str, recordable: Recordable, pull_number: int | None) -> str:
    """Named without a sequence number, which two pull requests could both take."""
    parts = (recordable.date, f"pr{pull_number}" if pull_number else "", recordable.title, recordable.id)
    return f"{folder}/{'-'.join(filter(None, (slug(part, _SLUG_CHARACTERS) for part in parts)))}.md"


def add_to_record(
    existing: str | None, recordable: Recordable, ids: Collection[str], confirmation: Confirmation, links: Links
) -> str:
    """The record with those of `ids` that it lacks added at its end. What people wrote in it stays."""
    facts = {"debate": recordable, "confirmation": confirmation, "links": links}
    text = existing or render("decision", **facts).strip() + "\n"
    newline = "\r\n" if "\r\n" in text else "\n"
    present = recorded_ids(text)
    added = [item for item in recordable.items if item.id in ids and item.id not in present]
    for item in added:
        section = "\n\n" + render("decision_item", item=item, **facts).strip() + "\n"
        text = text.rstrip("\r\n") + section.replace("\n", newline)
    front = _front_matter(text)
    body = text.removeprefix(front)
    if added:
        listed = sorted(present | {item.id for item in added}, key=lambda id: (len(id), id))
        front = _LISTED_ITEMS.sub(f"items: [{', '.join(listed)}]", front)
    return (_PROPOSED.sub("status: accepted", front) if confirmation.merged else front) + body


def recorded_ids(text: str) -> set[str]:
    """Those in the front matter or in a heading, so that an edit to either does not bring an item back."""
    listed = _LISTED_ITEMS.search(_front_matter(text))
    return {*re.findall(r"O\d+", listed[0] if listed else ""), *_ITEM_HEADING.findall(text)}


def _front_matter(text: str) -> str:
    found = _FRONT_MATTER.match(text)
    return found[0] if found else ""
