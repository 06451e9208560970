"""The text of a record that reviewbot wrote: what it says of itself, and changes that keep people's edits.

One hidden line holds notes for later changes: the pull request, and a fingerprint of each part as it was written.
Records of earlier releases lack that line.
"""

import hashlib
import re
from typing import Literal
from urllib.parse import urlsplit

from reviewbot.encoding import decode
from reviewbot.model.outcome import Outcome
from reviewbot.report.conventions import dated_name

RecordStatus = Literal["proposed", "accepted", "withdrawn"]
FOLLOW_UPS = "## Follow-ups, which are not decisions"
REVERSED = "## Reversed, and no longer decisions"

_DEBATE_ID = re.compile(r'(?m)^(?:debate: "|[-*] Debate: `|\[//\]: # "reviewbot: \d+, debate: )(\w+)')
_NOTES = re.compile(r'(?m)^\[//\]: # "kept by reviewbot: ([^"\n]*)"')
_FROM_PULL = re.compile(r"From \[pull request \d+\]\((https?://[\w.:/%-]+)\)")
_LISTED_ITEMS = re.compile(r'^(items: *|\[//\]: # "reviewbot: .*items: )([^\r\n"]*)', re.MULTILINE)
_ITEM_HEADING = re.compile(r"^##+ (O\d+)\b", re.MULTILINE)
_DECISIONS = re.compile(r"(?ms)^## Decision(?: Outcome)? *$.*?(?=^## (?!O\d)|\Z)")
_CODE_BLOCK = re.compile(r"(?ms)^ {0,3}(`{3,}+|~{3,}+)[^`\n]*\n.*?^ {0,3}\1")
_STATUS = r"""(?im)^((?:[-* ]*status[*: ]+|#+ status\s{{1,8}})["']?)({})(?=["']? *$)"""
_ALL_BY_CONSENSUS = re.compile(r"Models from different vendors agreed on each decision below, [^#]*? not recorded\.")


class Record:
    """`text` has plain line ends here. `str()` gives it with the file's own."""

    def __init__(self, text: str) -> None:
        self._original, self.text = text, text.replace("\r\n", "\n")
        found = _NOTES.search(self.text)
        self.notes = dict(note.partition("=")[::2] for note in found[1].split()) if found else {}

    def __str__(self) -> str:
        if self.text == self._original.replace("\r\n", "\n"):
            return self._original
        return self.text.replace("\n", "\r\n") if "\r\n" in self._original else self.text

    @property
    def debate(self) -> str | None:
        """The id of the debate that the record began with."""
        found = _DEBATE_ID.search(self.text)
        return found[1] if found else None

    @property
    def pull(self) -> str:
        """The pull request that it came from, as `/owner/repository/pull/12`, or nothing."""
        linked = _FROM_PULL.search(self.text) if self.debate else None
        return self.notes.get("pull") or (pull_path(linked[1]) if linked else "")

    @property
    def follows_its_pull(self) -> bool:
        """Whether it still has a status that reviewbot changes. Any other status is final, or was set by a person."""
        return bool(self._status_pattern.search(self._head))

    def note(self, name: str, value: str | None) -> None:
        """None removes the note."""
        if self.notes.get(name) == value:
            return
        self.notes = {key: said for key, said in (self.notes | {name: value}).items() if said is not None}
        line = f'[//]: # "kept by reviewbot: {" ".join(map("=".join, self.notes.items()))}"'
        self.text, found = _NOTES.subn(lambda _: line, self.text, count=1)
        if not found:
            self.text = f"{self.text.rstrip()}\n\n{line}\n"

    def set_status(self, status: RecordStatus) -> None:
        from reviewbot.material.log.reading import read_entry  # slow to import, and most runs change no record

        if not self.follows_its_pull or not read_entry("", self._with_status("accepted")).binds:
            return  # adr-tools leaves "Proposed" above "Superseded by"
        self.text = self._with_status(status)
        self.note("withdrawn", "yes" if status == "withdrawn" else None)

    def add_decision(self, id: str, section: str, *, is_consensus: bool) -> None:
        if not is_consensus:  # the first release's records say this of all their items
            self.text = _ALL_BY_CONSENSUS.sub("Nothing was run or tested.", self.text, count=1)
        decisions = _DECISIONS.search(self._outline)  # people may have added sections below it
        end = decisions.end() if decisions else len(self.text)
        self._insert(section, min(end, self._start_of(FOLLOW_UPS), self._start_of(REVERSED)))
        self._list_items(recorded_ids(self.text))

    def add_follow_up(self, line: str) -> None:
        if FOLLOW_UPS not in self.text.split("\n"):
            self._insert(FOLLOW_UPS, self._start_of(REVERSED))
        following = re.compile(r"(?m)^##? |\Z").search(self._outline, self._start_of(FOLLOW_UPS) + 1)
        assert following
        last_line = self.text[: following.start()].rstrip().rpartition("\n")[2]
        self._insert(line, following.start(), "\n" if last_line.startswith("- ") else "\n\n")

    def set_aside(self, id: str, wording: str = "") -> None:
        """Moves a decision, with all that people wrote in it, under the heading for reversed ones.

        If people have taken the id out of its heading, it is found by `wording`, or else only listed there.
        """
        starts = [rf"{id}\b", *([rf"(?={re.escape(wording)} *$)"] if wording else [])]
        sections = (re.search(rf"(?ms)^##+ {start}(.*?)(?=^#{{1,3}} |\Z)", self._outline) for start in starts)
        body = (
            f". {wording}\n\nThis is no longer a decision, even if the text above still states it." if wording else ""
        )
        if section := next(filter(None, sections), None):
            body = self.text[section.start(1) : section.end()].rstrip()
            body = body if _ITEM_HEADING.match(section[0]) else f". {body}"
            self.text = f"{self.text[: section.start()]}{self.text[section.end() :]}"
        if body:
            if REVERSED not in self.text.split("\n"):
                self._insert(f"{REVERSED}\n\nThe design went another way after these were recorded.", len(self.text))
            body = re.sub(r"(?m)^Amends:", "It was to amend:", body)
            self._insert(f"### Reversed: {id}{body}", len(self.text))
        self._list_items(recorded_ids(self.text) - {id})
        self.note(id, None)

    @property
    def has_only_reversed_decisions(self) -> bool:
        reversed_from = self._start_of(REVERSED)
        return reversed_from < len(self.text) and "\n### " not in self.text[:reversed_from]

    def renew_paragraph(self, name: str, paragraph: str) -> None:
        """Replaces the paragraph that was written under that name, unless people have changed or removed it."""
        lines = self.text.split("\n")
        at = next((at for at, line in enumerate(lines) if fingerprint(line) == self.notes.get(name)), None)
        if at is not None and not "".join(lines[at + 1 : at + 2]).strip():
            self.text = "\n".join([*lines[:at], paragraph, *lines[at + 1 :]])
        elif name not in self.notes and (context := re.search(r"(?m)^## Context.*\n", self.text)):
            self._insert(paragraph, context.end())
        else:
            return
        self.note(name, fingerprint(paragraph))

    @property
    def _outline(self) -> str:
        """The text at the same offsets, in which no line of a code block looks like a heading."""
        return _CODE_BLOCK.sub(lambda block: block[0].replace("#", " "), self.text)

    @property
    def _head(self) -> str:
        return _head(self.text)

    @property
    def _status_pattern(self) -> re.Pattern[str]:
        return re.compile(_STATUS.format("proposed|withdrawn" if "withdrawn" in self.notes else "proposed"))

    def _with_status(self, status: str) -> str:
        def spelled(found: re.Match[str]) -> str:
            return found[1] + (status.capitalize() if found[2][0].isupper() else status)

        return self._status_pattern.sub(spelled, self._head) + self.text.removeprefix(self._head)

    def _start_of(self, heading: str) -> int:
        """The end of the text if there is no such heading."""
        return f"{self.text}\n".find(f"\n{heading}\n") + 1 or len(self.text)

    def _insert(self, block: str, at: int, gap: str = "\n\n") -> None:
        before, after = self.text[:at].rstrip("\n"), self.text[at:].lstrip("\n")
        self.text = f"{before}{gap}{block}\n" + (f"\n{after}" if after else "")

    def _list_items(self, ids: set[str]) -> None:
        if listed := _LISTED_ITEMS.search(self._head):
            in_order = ", ".join(sorted(ids, key=lambda id: (len(id), id)))
            self.text = f"{self.text[: listed.start(2)]}[{in_order}]{self.text[listed.end(2) :]}"


def recorded_ids(text: str) -> set[str]:
    """Those in its list of items or in a heading, so that an edit to either does not bring an item back."""
    listed = _LISTED_ITEMS.search(_head(text))
    return {*re.findall(r"O\d+", listed[2] if listed else ""), *_ITEM_HEADING.findall(text)}


def record_text(data: bytes) -> str | None:
    """Line ends and stray bytes stay as they are. UTF-16 could not be added to, so it is decoded; binary is None."""
    return decode(data) if b"\0" in data else data.decode(errors="surrogateescape")


def record_path(folder: str, outcome: Outcome, pull_number: int | None) -> str:
    """Our own name for a record. A log with a convention gives it another when it is written."""
    return f"{folder}/{dated_name(outcome.started[:10], pull_number, record_title(outcome), record_id(outcome))}"


def record_id(outcome: Outcome) -> str:
    """All the debates on one design share a record."""
    return outcome.first_debate or outcome.id


def record_title(outcome: Outcome) -> str:
    """Without the number of a design that is itself a record, since this one gets its own."""
    title = outcome.disclosure.material.title or outcome.disclosure.terms.topic
    return re.sub(r"(?i)^(?:adr[ -]?)?\d{1,5}(?:[.:]| -) +(?=\S)", "", title)


def pull_path(url: str) -> str:
    return urlsplit(url).path.lower()


def fingerprint(*parts: str) -> str:
    return hashlib.sha256(" ".join(" ".join(parts).split()).encode(errors="replace")).hexdigest()[:8]


def _head(text: str) -> str:
    """All that comes before the description of the design, so that no word of a model's passes for a field."""
    return re.split(r"(?m)^(?:##+ O\d+\b|## Context|## Decision)", text, maxsplit=1)[0]
