"""The decisions log: what a debate offers to it, and its one record there, which later confirmations add to."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from reviewbot.config import MAX_FOLDER_CHARACTERS as MAX_FOLDER_CHARACTERS
from reviewbot.encoding import decode
from reviewbot.material.log import read_entry
from reviewbot.model.item import Closure, Item
from reviewbot.model.outcome import Outcome
from reviewbot.model.quote import Quote
from reviewbot.report.conventions import OUR_LAYOUT, Layout, dated_name
from reviewbot.report.escape import for_sites
from reviewbot.report.links import Links
from reviewbot.report.templates import render
from reviewbot.text import cut
from reviewbot.value import Value

MAX_HEADING_CHARACTERS = 160
_LISTED_ITEMS = re.compile(r'^(items: *|\[//\]: # "reviewbot: .*items: )([^\r\n"]*)', re.MULTILINE)
_ITEM_HEADING = re.compile(r"^##+ (O\d+)\b", re.MULTILINE)
_PROPOSED = re.compile(r"""(?im)^((?:[-* ]*status[*: ]+|#+ status\s{1,8})["']?)(proposed)(?=["']? *\r?$)""")
_SENTENCE_END = re.compile(r"(?<=\w{3}[.!?])\s|(?<=[。！？])")
_ALL_BY_CONSENSUS = re.compile(r"Models from different vendors agreed on each decision below, [^#]*? not recorded\.")


class Argument(Value):
    by: str  # a seat, such as "defender"
    text: str


class Decision(Value):
    id: str = Field(pattern=r"^O[0-9]{1,4}$")
    title: str
    decision: str = ""
    proposed: bool = True  # false for an agreed rejection or a dismissal, which is recorded only when it is named
    evidence: list[Quote] = []
    cautions: list[str] = []
    closed: Closure | None = None  # the ruling of the person whose decision this is; without one it is consensus
    reasons: list[Argument] = []
    dissent: list[Argument] = []

    @property
    def heading(self) -> str:
        """The decision, or its opening if it is long."""
        wording = " ".join(self.decision.split()) if self.proposed else f"No action: {self.title}"
        if len(wording) > MAX_HEADING_CHARACTERS:
            wording = cut(_SENTENCE_END.split(wording)[0], MAX_HEADING_CHARACTERS)
        return wording or self.title


class Recordable(Value):
    """All that a record needs from a debate."""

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


def decision_of(item: Item) -> Decision | None:
    """What the log would say of an item. None if it is recorded already, or is neither ruled on nor whole consensus."""
    closed = item.closed
    if not item.eligible:
        return None
    if closed and closed.kind == "dismissed":
        wording = closed.text
    elif closed and item.rejected:
        wording = closed.text or item.decision or f"No action: {item.title}"
    else:
        wording = (closed and closed.text) or item.decision
    reasons, dissent = _arguments(item)
    return Decision(
        **item.model_dump(include={"id", "title", "evidence", "cautions", "closed"}),
        decision=wording,
        proposed=item.proposed,
        reasons=reasons,
        dissent=dissent,
    )


def _arguments(item: Item) -> tuple[list[Argument], list[Argument]]:
    """What was said for the outcome, and against it. A stance is on the ruling, or on the claim if there is none."""
    claim = [(item.by.name, item.text)]
    ruling = [(item.ruled.by.name, item.ruled.reason)] if item.ruled else []
    doubts = [(stance.by.name, stance.reason) for stance in item.stances if stance.position != "agree"]
    if item.rejected:
        reasons, dissent = ruling, (claim if item.category != "consensus" else []) + doubts
    else:
        reasons, dissent = claim + ruling, doubts
    if item.closed and item.closed.kind == "dismissed":
        if not item.rejected:  # whoever disputes an accepted objection wants more done, not less
            reasons, dissent = ([], reasons + doubts) if item.ruled else (doubts, claim)
    elif item.closed and item.closed.text and dissent:  # code cannot tell whose side a person's own words take
        reasons, dissent = [], claim + ruling + doubts

    def kept(said: list[tuple[str, str]]) -> list[Argument]:
        return [Argument(by=by, text=text) for by, text in said if text]

    return kept(reasons), kept(dissent)


def recordable(outcome: Outcome, again: Collection[str] = ()) -> Recordable:
    """An incomplete debate offers nothing, and a self-review only what a person ruled on."""
    material, terms = outcome.disclosure.material, outcome.disclosure.terms
    items = [
        item for item in outcome.all_items if outcome.status == "complete" and (item.closed or not outcome.self_review)
    ]
    return Recordable(
        id=outcome.id,
        date=outcome.started[:10],
        title=material.title or terms.topic,
        mode=terms.mode,
        headline=outcome.headline,
        commit=material.commit,
        items=list(
            filter(None, (decision_of(i.model_copy(update={"recorded": False}) if i.id in again else i) for i in items))
        ),
    )


def record_path(folder: str, debate: Recordable | Outcome, pull_number: int | None) -> str:
    """Our own name for a record. A log with a convention gives it another when it is written."""
    if isinstance(debate, Outcome):
        return record_path(folder, recordable(debate), pull_number)
    return f"{folder}/{dated_name(debate.date, pull_number, debate.title, debate.id)}"


def start_record(recordable: Recordable, confirmation: Confirmation, layout: Layout) -> str:
    """A record that has no item yet."""
    return for_sites(render("decision", debate=recordable, confirmation=confirmation, layout=layout)) + "\n"


def add_to_record(
    existing: str | None, recordable: Recordable, ids: Collection[str], confirmation: Confirmation, links: Links
) -> str:
    """The record with those of `ids` that it lacks added at its end. What people wrote in it stays."""
    text = existing or start_record(recordable, confirmation, OUR_LAYOUT)
    newline = "\r\n" if "\r\n" in text else "\n"
    present = recorded_ids(text)
    for item in recordable.items:
        if item.id not in ids or item.id in present:
            continue
        section = for_sites(
            render("decision_item", item=item, debate=recordable, confirmation=confirmation, links=links)
        )
        if item.closed:  # the first release's records say this of all their items
            text = _ALL_BY_CONSENSUS.sub("Nothing was run or tested.", text, count=1)
        present.add(item.id)
        if listed := _LISTED_ITEMS.search(_head(text)):
            in_order = ", ".join(sorted(present, key=lambda id: (len(id), id)))
            text = f"{text[: listed.start(2)]}[{in_order}]{text[listed.end(2) :]}"
        text = text.rstrip("\r\n") + f"\n\n{section}\n".replace("\n", newline)
    return accept_record(text) if confirmation.merged else text


def accept_record(text: str) -> str:
    """With `accepted` for the status `proposed`, in any of our layouts. Nothing else changes."""
    head = _head(text)
    accepted = _PROPOSED.sub(lambda found: found[1] + ("Accepted" if found[2][0] == "P" else "accepted"), head)
    accepted += text.removeprefix(head)
    return accepted if read_entry("", accepted).binds else text  # adr-tools leaves "Proposed" above "Superseded by"


def recorded_ids(text: str) -> set[str]:
    """Those in its list of items or in a heading, so that an edit to either does not bring an item back."""
    listed = _LISTED_ITEMS.search(_head(text))
    return {*re.findall(r"O\d+", listed[2] if listed else ""), *_ITEM_HEADING.findall(text)}


def record_text(data: bytes) -> str | None:
    """Line ends and stray bytes stay as they are. UTF-16 could not be added to, so it is decoded; binary is None."""
    return decode(data) if b"\0" in data else data.decode(errors="surrogateescape")


def _head(text: str) -> str:
    """All that comes before the decisions, so no word of theirs passes for a field."""
    return re.split(r"(?m)^(?:##+ O\d+\b|## Decision)", text, maxsplit=1)[0]
