"""What a record says of itself: its title, status and date, and what it amends."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from urllib.parse import unquote

from reviewbot.material.design.hidden import is_own_record
from reviewbot.material.design.prose import dialect, first_heading
from reviewbot.material.log import status as statuses
from reviewbot.material.log.finding import folders_within_log
from reviewbot.material.log.markup import RecordMarkup, Section
from reviewbot.material.log.status import STATE_LABEL, STATUS_LABEL, Status
from reviewbot.text import cut, visible

MAX_FIELD_CHARACTERS = 200
MAX_STATEMENTS = 60  # that are read for fields in one section

_DATE_LABEL = re.compile(r"(?:decision )?date|datum|fecha|data|дата|日付|日期|날짜")
_TITLE_LABEL = re.compile("title")
_OTHER_LABEL = re.compile(r"authors?|owners?|deciders|decision makers|scope|supersedes|superseded by|tags|id|version")
_METADATA_HEADING = re.compile(r"(?:(?:adr|document|decision) )?(?:meta ?data|meta|info|information|header|details)")
_FIELD = re.compile(r"(\W{0,12}[^:：=|]{1,40})[:：=|][\s:|]*(.*)")
_BETWEEN_FIELDS = re.compile(r" [·•|] (?=[^:|]{1,25}:)")
_AMENDS = re.compile(r"(?i)[\W_]{0,12}amends\b[*_: |]*(.*)")
_OUR_DECISION = re.compile(r"O\d+\b")
_GITHUB_FILE = re.compile(r"https?://[^/]+/[^/]+/[^/]+/(?:-/)?(?:blob|tree)/[^/]+(?=/)")
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)([-/.]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?!\d)")


@dataclass(frozen=True)
class LogEntry:
    """What a record does not state is empty."""

    path: str
    title: str
    status: str = ""  # as written, but with its first word in lower case: "superseded by ADR-0005"
    date: str = ""  # YYYY-MM-DD, or as written where that would be a guess
    binds: bool = True  # it is accepted, or has no status at all
    amends: tuple[str, ...] = ()  # the paths of the records and designs that it changes


class _Field(NamedTuple):
    label: str
    value: str


def read_entry(path: str, text: str) -> LogEntry:
    """Reads our records, and those of MADR, adr-tools and log4brains, in Markdown, reST or AsciiDoc."""
    record = _Record(path, text)
    name = posixpath.basename(path)
    title = record.title or " ".join(visible(posixpath.splitext(name)[0]).split())
    status = record.status()
    word, space, rest = re.sub(r"^(?::[a-z_]+:|[^\w{\[])+", "", status.text).rstrip(".").partition(" ")
    dates = next(record.values(_DATE_LABEL), [""])
    return LogEntry(
        path,
        cut(title, MAX_FIELD_CHARACTERS),
        cut(word.lower() + space + rest, MAX_FIELD_CHARACTERS),
        cut(_date(dates[0], f"{name} {status.text}"), MAX_FIELD_CHARACTERS),
        status.binds,
        tuple(dict.fromkeys(record.amended_paths())),
    )


def linked_path(record_path: str, address: str) -> str:
    """The repository path that a link in a record leads to, or an empty string if it leads elsewhere."""
    address = unquote(re.split("[#?]", _GITHUB_FILE.sub("", address, count=1))[0])
    if not address or re.match(r"[a-z]+:|//", address):
        return ""
    # People also write `docs/design/x.md` in `docs/adr/`, and mean it from the top of the repository.
    is_from_top = address.partition("/")[0] in ("", record_path.partition("/")[0])
    path = posixpath.normpath(
        posixpath.join("" if is_from_top else posixpath.dirname(record_path), address.lstrip("/"))
    )
    return "" if path.partition("/")[0] in (".", "..") else path


class _Record:
    def __init__(self, path: str, text: str) -> None:
        self._path, self._markup = path, RecordMarkup(path, text)
        markup = self._markup
        self._is_ours = is_own_record(text)
        self._sections = [(markup.plain(section.heading), section) for section in markup.sections]
        if self._is_ours:  # the words of a decision that we recorded say nothing about the record itself
            first_decision = (
                index for index, (heading, _) in enumerate(self._sections) if _OUR_DECISION.match(heading)
            )
            del self._sections[next(first_decision, len(self._sections)) :]
        self._front_matter = list(self._fields_in(markup.front_matter))
        heading = self._sections[1][0] if len(self._sections) > 1 else ""
        is_title = not re.fullmatch(f"context|{STATUS_LABEL.pattern}|{_DATE_LABEL.pattern}", _label(heading))
        self.title = next(iter(_values(self._front_matter, _TITLE_LABEL)), heading if is_title else "")
        if dialect(path) not in (None, "markdown", "rst", "asciidoc"):
            self.title = markup.plain(first_heading(text, path))
        self._header = [field for section in self._header_sections(is_title) for field in self._fields_of(section)]

    def values(self, label: re.Pattern[str]) -> Iterator[list[str]]:
        """What each place says under a label: the front matter, the lines below the title, a section of that name."""
        if values := _values(self._front_matter, label):
            yield values
        if values := _values(self._header, label):
            yield values
        for section, in_heading in sorted(self._sections_named(label), key=lambda named: named[0].level)[:1]:
            if values := [*in_heading, *self._plain_statements(section, label)]:
                yield values

    def status(self) -> Status:
        places = list(self.values(STATUS_LABEL))
        places = places or [values for values in self.values(STATE_LABEL) if statuses.reads_as_a_status(values[0])]
        stated = [status for status in map(statuses.stated_status, places) if status.text]
        # Where two places disagree, the record is not clearly accepted. Text that is no known status does not count.
        known = stated[:1] + [status for status in stated[1:] if statuses.is_known_status(status.text)]
        if not_binding := next((status for status in known if not status.binds), None):
            return not_binding
        endings = [
            *(self._markup.plain(line) for line in self._statements(self._sections) if statuses.is_ending_notice(line)),
            "" if self._is_ours else statuses.status_in_title(self.title),
            *(statuses.status_of_folder(folder, bool(stated)) for folder in folders_within_log(self._path)),
        ]
        ending = next(filter(None, endings), "")
        return Status(ending, binds=False) if ending else next(iter(stated), Status())

    def amended_paths(self) -> Iterator[str]:
        for statement in self._statements(("", section) for section in self._markup.sections):
            if found := _AMENDS.match(statement):
                is_bare_path = re.fullmatch(r"[\w./-]+", found[1]) and dialect(found[1])
                addresses = [found[1]] if is_bare_path else self._markup.links(found[1])
                yield from filter(None, (linked_path(self._path, address) for address in addresses))

    def _statements(self, sections: Iterable[tuple[str, Section]]) -> Iterator[str]:
        yield from self._markup.front_matter
        for _, section in sections:
            yield from section.statements
            yield from (" | ".join(row) for table in section.tables for row in table)

    def _header_sections(self, has_title: bool) -> Iterator[Section]:
        """Where fields count: around the title, under a subtitle, or under a heading such as "Metadata"."""
        for index, (heading, section) in enumerate(self._sections):
            first = _FIELD.match(section.statements[0]) if section.statements else None
            starts_with_a_field = first and _is_known_label(first[1])
            is_subtitle = index == has_title + 1 and starts_with_a_field and not self._sections[index - 1][1].statements
            is_metadata = _METADATA_HEADING.fullmatch(_label(heading)) or STATUS_LABEL.fullmatch(_label(heading))
            if index <= has_title or is_subtitle or is_metadata:
                yield section

    def _sections_named(self, label: re.Pattern[str]) -> Iterator[tuple[Section, list[str]]]:
        """Each with the value that its heading holds, as in `## Status: Accepted`."""
        for heading, section in self._sections:
            name, *value = re.split("[:：]", heading, maxsplit=1)
            if label.fullmatch(_label(heading)):
                yield section, []
            elif label.fullmatch(_label(name)):
                yield section, [value[0].strip()]

    def _plain_statements(self, section: Section, label: re.Pattern[str]) -> Iterator[str]:
        for statement in map(self._markup.plain, section.statements[:MAX_STATEMENTS]):
            field = _FIELD.match(statement)
            yield field[2] if field and label.fullmatch(_label(field[1])) else statement

    def _fields_of(self, section: Section) -> Iterator[_Field]:
        yield from self._fields_in([*section.statements[:MAX_STATEMENTS], *section.code[:MAX_STATEMENTS]])
        for table in section.tables[:MAX_STATEMENTS]:
            header, *rows = ([self._markup.plain(cell) for cell in row[:20]] for row in table[:MAX_STATEMENTS])
            if _has_labels_on_the_left(header, rows):
                yield from (_Field(_label(row[0]), row[1]) for row in (header, *rows) if len(row) > 1)
            else:
                yield from (_Field(_label(name), cell) for row in rows for name, cell in zip(header, row, strict=False))

    def _fields_in(self, statements: Iterable[str]) -> Iterator[_Field]:
        lines = [self._markup.plain(statement) for statement in statements]
        for index, line in enumerate(lines):
            for found in filter(None, map(_FIELD.match, _BETWEEN_FIELDS.split(line))):
                label, value = _label(found[1]), found[2].strip("| ")
                below = [] if value else _value_below(lines[index + 1 :])
                yield from (_Field(label, each) for each in below or [value])


def _value_below(lines: list[str]) -> list[str]:
    """For a label that stands alone on its line: the tick boxes under it, or else the next line."""
    end = next((index for index, line in enumerate(lines) if not line.startswith("[")), len(lines))
    return lines[:end] or [line for line in lines[:1] if not _FIELD.match(line)]


def _has_labels_on_the_left(header: list[str], rows: list[list[str]]) -> bool:
    """Otherwise they are in the header row, and each value stands below its label."""
    beside = header[1] if len(header) > 1 else ""
    is_value = beside[:1].isdigit() or statuses.is_known_status(beside)
    return not rows or is_value or any(_is_known_label(row[0]) for row in rows)


def _is_known_label(text: str) -> bool:
    return any(label.fullmatch(_label(text)) for label in (STATUS_LABEL, STATE_LABEL, _DATE_LABEL, _OTHER_LABEL))


def _values(fields: Iterable[_Field], label: re.Pattern[str]) -> list[str]:
    return [field.value for field in fields if field.value and label.fullmatch(field.label)]


def _label(text: str) -> str:
    """Its words in lower case, without emoji, numbers, punctuation or an anchor such as `{#status}`."""
    return " ".join(re.findall(r"[^\W\d_ℹ]+", re.sub(r":[a-z_]+: (?=\w)|\{#.*", "", text.lower())))


def _date(stated: str, elsewhere: str) -> str:
    if found := _DATE.search(stated or elsewhere):
        return f"{found[1]}-{found[3]}-{found[4]}"
    words = re.sub(r",|(?<=\d)(?:st|nd|rd|th)", "", stated).replace("-", " ")
    for spelling in ("%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y"):
        with suppress(ValueError):
            return datetime.strptime(words, spelling).date().isoformat()
    return stated
