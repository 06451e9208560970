"""How a log names and lays out its records, so that a new one matches."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from reviewbot.encoding import decode
from reviewbot.material.log.finding import ADR_DIR, LOG4BRAINS, folders_above, folders_named, is_record_name
from reviewbot.material.log.markup import RecordMarkup
from reviewbot.material.pattern import LazyPattern
from reviewbot.text import slug

WAITING_BRANCHES = "reviewbot/decisions-"  # where a record waits when the default branch refuses it
MAX_WAITING_BRANCHES = 30
MAX_RECORD_BYTES = 1_000_000  # GitHub gives no more in one reply
MAX_SAMPLES = 3
_SLUG_CHARACTERS = 50
_DATED = LazyPattern(r"(?:19|20)\d\d([-_.]?)[01]\d\1[0-3]\d(?!\d)")
_NUMBERED = LazyPattern(r"((?:[A-Za-z]{1,12}[-_ ]?){0,2})([0-9]{1,6})(?:\.\w+$|$|([-_. ]{1,3}))")
_USUAL_PREFIX = LazyPattern(r"(?i)(|m?adr|ad|dr|rf[cd]|dec|decision)[-_ ]?")
_NUMBER_BEFORE_TITLE = LazyPattern(r"(\[?(?:[A-Za-z]{1,12}[-_ ]{0,2}){0,2}#?)([0-9]{1,6})(\]?[.:]? (?:[-–—:] )?)")
_STATUS_LINE = LazyPattern(r"((?:\*\*)?)Status(:\*\*|\*\*:|:) +(\S)")


@dataclass(frozen=True)
class Layout:
    """Where a record states its status and date, and what stands before its title."""

    front_matter: bool = False
    field: str = ""  # the label of a line under the title, such as "- {}:"
    section: bool = False  # Nygard's headings, with one for the status
    capital: bool = False
    number: str = ""  # such as "10. "


OUR_LAYOUT = Layout(front_matter=True)


class _Numbered(NamedTuple):
    number: int
    prefix: str
    width: int
    separator: str
    name: str


def dated_name(date: str, pull_number: int | None, title: str, debate_id: str) -> str:
    parts = (date, f"pr{pull_number}" if pull_number else "", title, debate_id)
    return f"{'-'.join(filter(None, (slug(part, _SLUG_CHARACTERS) for part in parts)))}.md"


def number_in(name: str) -> int | None:
    found = _numbered(name)
    return found.number if found else None


def renumbered(text: str, old_name: str, new_name: str) -> str:
    """With the new name's number in its title, if the old one's stood there."""
    old, new = _title_number(old_name, text, old_name), _title_number(old_name, text, new_name)
    return text.replace(f"# {old}", f"# {new}", 1)


@dataclass(frozen=True)
class LogFolder:
    """The log as one commit or the working tree has it. `read` takes a path from the repository's root."""

    folder: str
    names: Collection[str]
    read: Callable[[str], bytes | None]

    def find(self, is_wanted: Callable[[str], bool], names: Iterable[str]) -> str | None:
        """The first of those records whose text is wanted."""
        return next((name for name in names if is_wanted(self.text(name))), None)

    def named_after(self, title: str, pull_number: int | None) -> list[str]:
        """The records that have the title, or the pull request's number, in their name."""
        parts = [_title_slug(title), *([f"-pr{pull_number}-"] if pull_number else [])]
        return [name for name in self.records if any(part in slug(name, len(name)) for part in parts)]

    def new_name(self, ours: str, date: str, title: str, elsewhere: Iterable[str] = ()) -> str:
        """The next name in the log's own style, else `ours`. The names on other branches are read only if needed."""
        series, words = _series(self.names), _title_slug(title)
        compact = [name for name in self.records if (found := _DATED.match(name)) and not found[1]]
        if ADR_DIR in self._tools or (not self.records and "adr-template.md" in self.names):  # a new MADR log
            series = series or [_Numbered(0, "", 4, "-", "")]
        elif len(compact) > len(series) or (LOG4BRAINS in self._tools and (compact or not series)):
            stem, taken = f"{date.replace('-', '')}-{words}", {name.lower() for name in (*self.names, *elsewhere)}
            names = (f"{stem}-{copy}.md" if copy > 1 else f"{stem}.md" for copy in count(1))
            return next(name for name in names if name not in taken)
        if not series:
            return ours
        last = series[-1]
        number = 1 + max(found.number for found in (last, *_series([*self.names, *elsewhere])))
        if last.separator == "_" and "-" not in last.name.removeprefix(last.prefix):
            words = words.replace("-", "_")
        return f"{last.prefix}{number:0{last.width}}{last.separator}{words}.md"

    def layout(self, name: str) -> Layout:
        """The layout for a new record: that of the newest records, changed if the log's own tool could not read it."""
        samples = [sample for sample in self.records if bool(number_in(sample)) == bool(number_in(name))]
        samples = samples[:MAX_SAMPLES] + [sample for sample in self.names if sample.endswith("template.md")][:1]
        layout = next(filter(None, (_layout_of(self.text(sample)) for sample in samples)), None)
        before_title = _title_number(samples[0], self.text(samples[0]), name) if samples else ""
        if layout is None and ADR_DIR in self._tools and number_in(name):
            before_title = before_title or f"{number_in(name)}. "
        layout = layout or (Layout(section=True, capital=True) if before_title else OUR_LAYOUT)
        if LOG4BRAINS in self._tools and not layout.field.startswith(("- ", "* ")):  # it reads only such a list
            layout = replace(layout, front_matter=False, field="- {}:")
        return replace(layout, number=before_title)

    @cached_property
    def records(self) -> list[str]:
        """The newest first, as far as names tell."""
        records = (name for name in self.names if is_record_name(name))
        return sorted(records, key=lambda name: (number_in(name) or 0, name), reverse=True)

    @cached_property
    def _tools(self) -> set[str]:
        """Which of `.adr-dir` and `.log4brains.yml`, in any folder above this one, name it as their log."""
        paths = (posixpath.join(above, name) for above in folders_above(self.folder) for name in (ADR_DIR, LOG4BRAINS))
        return {posixpath.basename(path) for path in paths if self.folder in folders_named(path, self.read(path))}

    def text(self, name: str) -> str:
        return decode(self.read(f"{self.folder}/{name}") or b"") or ""


def _title_slug(title: str) -> str:
    """Whole words, as many as fit."""
    words = slug(title, _SLUG_CHARACTERS + 1)
    return (words if len(words) <= _SLUG_CHARACTERS else words.rpartition("-")[0] or words[:-1]) or "design-debate"


def _numbered(name: str) -> _Numbered | None:
    found = None if _DATED.match(name.lstrip("ADRadr-_")) else _NUMBERED.match(name)
    return _Numbered(int(found[2]), found[1], len(found[2]), found[3] or "-", name) if found else None


def _series(names: Iterable[str]) -> list[_Numbered]:
    """The longest run of numbered names with one prefix, in order. `oauth2-login.md` or `2024-plans.md` is none."""
    by_prefix: dict[str, list[_Numbered]] = defaultdict(list)
    for found in sorted(filter(None, map(_numbered, set(names)))):
        run = by_prefix[found.prefix.lower().rstrip("-_ ")]
        if not 1990 <= found.number < 2100 or (run and run[-1].number >= 1000):
            run.append(found)
    convincing = (
        run
        for prefix, run in by_prefix.items()
        if run and (_USUAL_PREFIX.fullmatch(prefix) or len(run) > 2 or run[0].width > len(str(run[0].number)))
    )
    return max(convincing, key=len, default=[])


def _layout_of(text: str) -> Layout | None:
    """None if the record states no status in a way that we can write."""
    record = RecordMarkup("record.md", text)
    for label, _, value in (field.partition(":") for field in record.front_matter):
        if label.lower() == "status":
            return Layout(front_matter=True, capital=_is_capitalised(value))
    field = stated = ""
    for statement in (line for part in record.sections[:2] if part.level <= 1 for line in part.statements):
        if line := _STATUS_LINE.match(statement):
            bullet = next((mark for mark in ("- ", "* ") if mark + line[0] in text), "")
            field, stated = f"{bullet}{line[1]}{{}}{line[2]}", line[3]
            break
    section = next((part.statements for part in record.sections if part.heading.lower().rstrip(":") == "status"), [])
    if not (stated or section):
        return None
    return Layout(field=field, section=bool(section), capital=_is_capitalised(stated or section[0]))


def _is_capitalised(status: str) -> bool:
    return re.sub(r"\[.?\]|[\W_]", "", status)[:1].isupper()


def _title_number(sample: str, text: str, name: str) -> str:
    """`ADR-008: ` for `ADR-008-x.md`, if the sample's title has its own number that way."""
    heading = next((part.heading for part in RecordMarkup("record.md", text).sections if part.level == 1), "")
    title, number = _NUMBER_BEFORE_TITLE.match(heading), number_in(name)
    if not title or number is None or int(title[2]) != number_in(sample):
        return ""
    return f"{title[1]}{number:0{len(title[2])}}{title[3]}"
