"""What confirmed items become: a record's decisions and follow-ups, and issues. All of it is shown in the report."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from reviewbot.model.disclosure import DESCRIPTION
from reviewbot.model.item import Item
from reviewbot.model.outcome import Outcome
from reviewbot.report import findings
from reviewbot.report.conventions import Layout
from reviewbot.report.decisions import (
    Record,
    RecordStatus,
    fingerprint,
    pull_path,
    record_id,
    record_title,
    recorded_ids,
)
from reviewbot.report.escape import for_sites, inline, plain
from reviewbot.report.links import Links
from reviewbot.report.templates import render
from reviewbot.text import cut

MAX_HEADING_CHARACTERS = 240
_SENTENCE_END = re.compile(r"(?<=\w{3}[.!?])\s|(?<=[。！？])")
_LINKED_IN_A_TITLE = re.compile(r"(?i)\S*(?:@|#\d|\bGH-\d|://|www\.)\S*")


@dataclass(frozen=True)
class Confirmation:
    """A person's yes: a label on a pull request, or an answer at a terminal."""

    by: str
    when: datetime
    pull_number: int | None = None
    pull_url: str = ""
    status: RecordStatus = "accepted"


@dataclass(frozen=True)
class RecordChange:
    """What one confirmation does to a record. Doing it twice changes nothing more."""

    outcome: Outcome
    decisions: Collection[str]  # ids; the follow-ups are all the items that have one
    confirmation: Confirmation
    links: Links

    def start(self, layout: Layout) -> str:
        """A record that has no item yet."""
        facts = {"title": record_title(self.outcome), "id": record_id(self.outcome), "layout": layout}
        pull = pull_path(self.confirmation.pull_url)
        return for_sites(render("decision", confirmation=self.confirmation, pull=pull, **facts)) + "\n"

    def apply(self, path: str, text: str) -> str:
        """`path` is the record's own, from which it links other files."""
        record, outcome = Record(text), self.outcome
        self._describe(record, path)
        set_aside_reversed(record, outcome)
        for item in outcome.all_items:
            if item.id in self.decisions and not holds(record, outcome, item):
                if item.revises_record:
                    record.set_aside(item.id)
                record.add_decision(item.id, self._section(item, path), is_consensus=item.closed is None)
                record.note(item.id, _wording_of(item))
            elif item.follow_up and not item.recorded and not lists(record, outcome, item):
                record.add_follow_up(for_sites(render("decision_follow_up", item=item)))
                record.note(f"later-{issue_key(outcome, item)}", item.id)
        _set_status(record, self.confirmation.status)
        return str(record)

    def _describe(self, record: Record, path: str) -> None:
        """An older debate's folder does not undo a newer description, and an earlier release's record keeps its own."""
        debates, described = len(self.outcome.seen), record.notes.get("debates", "")
        is_same_chain = record.debate == record_id(self.outcome)
        if not described.isdecimal() or (is_same_chain and int(described) > debates):
            return
        record.note("debates", str(debates))
        addresses = {doc: self.links.file(doc) or _relative(doc, path) for doc in _design_docs(self.outcome)}
        source = render("decision_source", outcome=self.outcome, confirmation=self.confirmation, docs=addresses)
        record.renew_paragraph("source", for_sites(source))
        if self.outcome.summary:
            record.renew_paragraph("summary", for_sites(render("decision_summary", summary=self.outcome.summary)))

    def _section(self, item: Item, path: str) -> str:
        amends = _relative(item.conflicts, path) if item.breach else ""
        facts = {"confirmation": self.confirmation, "amends": amends, "mode": self.outcome.disclosure.terms.mode}
        return for_sites(render_decision(item, self.links, **facts))


def render_decision(item: Item, links: Links, **facts: object) -> str:
    """A decision as the record has it. Without `facts`, as it is shown to the person who may confirm it."""
    no_action = item.closed.kind == "dismissed" if item.closed else item.rejected
    wording = " ".join(item.wording.split())
    heading = f"No action: {item.title}" if no_action else wording or item.title
    if item.weighed and not (no_action or (item.closed and item.closed.text)):  # its title names the option that won
        heading = item.title
    if len(heading) > MAX_HEADING_CHARACTERS:
        heading = cut(_SENTENCE_END.split(heading)[0], MAX_HEADING_CHARACTERS)
    facts = {"confirmation": None, "amends": "", "mode": "", **facts}
    cited = findings.cited_quotes(item)
    return render("decision_item", item=item, heading=heading, wording=wording, cited=cited, links=links, **facts)


def set_aside_reversed(record: Record, outcome: Outcome) -> None:
    for item in outcome.all_items:
        if item.is_reversed and item.id in recorded_ids(record.text):
            record.set_aside(item.id, for_sites(inline(item.wording or item.title)) if item.recorded else "")


def settled(text: str, status: RecordStatus, outcome: Outcome | None) -> str:
    """The record as a merge or a close leaves it. `outcome` is the pull request's newest, if it still has one."""
    record = Record(text)
    if outcome and status == "accepted" and record.follows_its_pull:
        set_aside_reversed(record, outcome)
    _set_status(record, status)
    return str(record)


def _set_status(record: Record, status: RecordStatus) -> None:
    """With every decision reversed, all that is left is a summary of a design that was given up."""
    record.set_status("withdrawn" if status == "accepted" and record.has_only_reversed_decisions else status)


def holds(record: Record, outcome: Outcome, item: Item) -> bool:
    """Whether the decision was ever written there. An id alone can mislead: an item may have been argued again."""
    if _wording_of(item) in record.notes.values():
        return True
    was_not_noted = item.id not in record.notes and item.id in recorded_ids(record.text)
    return was_not_noted and not item.revises_record and record.debate in (None, outcome.id, record_id(outcome))


def lists(record: Record, outcome: Outcome, item: Item) -> bool:
    """Whether the item was ever written there as a follow-up."""
    return f"later-{issue_key(outcome, item)}" in record.notes


def issue_key(outcome: Outcome, item: Item) -> str:
    """It goes by the title, as the same finding gets a new id if its report was deleted."""
    namesakes = [other.id for other in outcome.all_items if other.title.casefold() == item.title.casefold()]
    return fingerprint(item.title.casefold(), str(namesakes.index(item.id)))


def render_issue(item: Item, confirmation: Confirmation, links: Links) -> tuple[str, str]:
    """The title and the body. Of all markup, a title shows only code spans, and GitHub links nothing inside one."""
    title = _LINKED_IN_A_TITLE.sub(r"`\g<0>`", plain(item.title).replace("`", ""))
    return title, render("issue", item=item, quotes=findings.shown_quotes(item), confirmation=confirmation, links=links)


def _design_docs(outcome: Outcome) -> list[str]:
    """A check does not read the pull request's own design, so the findings that it took over show where that is."""
    docs = [doc.path for doc in outcome.disclosure.material.design if doc.in_repository]
    unread = (item for item in outcome.all_items if not item.breach and outcome.disclosure.material.held_to)
    quoted = (quote.path for item in unread for quote in item.evidence if quote.role == "design")
    return list(dict.fromkeys([*(path for path in quoted if path != DESCRIPTION), *docs]))


def _wording_of(item: Item) -> str:
    return fingerprint(item.title, item.wording)


def _relative(path: str, record_path: str) -> str:
    """A link from the record to a file. Empty for a name that is no file of the repository."""
    if not path or "[REDACTED:" in path:
        return ""
    return quote(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(record_path)}"), errors="replace")
