"""A look-up and its answer. An answer is a note and the lines that were not yet sent, within a limit of bytes."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from reviewbot.material.scope.kinds import suffix
from reviewbot.material.scope.limits import LINES_TO_FINISH, MAX_LINE_CHARACTERS, MAX_READ_LINES
from reviewbot.material.scope.texts import RedactedFile
from reviewbot.material.stage import measured
from reviewbot.model.disclosure import Line, StagedFile

CUT = "[line cut]"
NO_ROOM = "The rest was cut: the byte limit for look-ups is reached."
_LONGEST_LICENCE = 60  # lines
_LEADING_COMMENT = re.compile(
    r'(?:#!.*\n)?\s*(?:(?s:/\*.*?\*/|""".*?""")[ \t]*\n|(?:[ \t]*(?://|--|;|#(?![\w\[!])).*\n)+)'
)
_LICENCE_START = re.compile(r"(?i)(?:#!.*)?[\W_]*(?:copyright|spdx-|licensed (?:to|under)|\(c\))")
_LICENCE_WORDS = re.compile(r"(?i)copyright|licen[sc]e|warrant|rights reserved|such damage|in the\W+software")


class Lookup(NamedTuple):
    kind: Literal["search", "read", "define", "list"]
    text: str
    within: str = ""  # a glob
    lines: tuple[int, int] | None = None
    exact: bool = False  # read as an old journal did: with any licence header, and never past the limit of lines


class Found(NamedTuple):
    note: str
    files: list[StagedFile]


class BadLookupError(Exception):
    """The look-up cannot be done. The model gets the message as its answer."""


class AnswerBuilder:
    """Collects the lines of one answer. `room` is its limit in bytes, of which `kept` are reserved for the note."""

    def __init__(self, sent: Mapping[str, Collection[int]], room: int, kept: int) -> None:
        self._sent, self._room = sent, room
        self._for_lines = room - min(kept, room // 2)
        self._chosen: dict[RedactedFile, dict[int, str]] = {}
        self.size = 0
        self.is_full = False

    def was_sent(self, file: RedactedFile, number: int) -> bool:
        return number in self._sent.get(file.name, ())

    def add(self, file: RedactedFile, numbers: Iterable[int], column: int = 0) -> bool:
        """Add all of these lines, or none if they do not fit. An overlong line is cut to the part around `column`."""
        chosen = self._chosen.get(file, {})
        new = {
            n: shortened(file.lines[n - 1], column) for n in numbers if n not in chosen and not self.was_sent(file, n)
        }
        size = sum(len(text.encode()) + 1 for text in new.values())
        if size and self.size + size > self._for_lines:
            self.is_full = True
            return False
        if new:
            self._chosen.setdefault(file, chosen).update(new)
            self.size += size
        return True

    def add_range(self, file: RedactedFile, first: int, last: int, *, exact: bool = False) -> str:
        """Add as many of these lines as one read may give. Returns a row for the note that says which they were."""
        end, limit = first - 1, first + MAX_READ_LINES - 1
        stop = last if last <= limit + (0 if exact else LINES_TO_FINISH) else limit
        while end < stop and self.add(file, [end + 1]):
            end += 1
        if end < first:
            return f"{file.name}: no room for lines {first}-{last}."
        row = f"{file.name}: lines {first}-{end} of {len(file.lines)}."
        if earlier := [number for number in range(first, end + 1) if self.was_sent(file, number)]:
            row += f" Already sent: {spans(earlier)}."
        if any(len(line) > MAX_LINE_CHARACTERS for line in file.lines[first - 1 : end]):
            row += f" Lines over {MAX_LINE_CHARACTERS:,} characters are cut."
        return f"{row} For the rest, read lines {end + 1}-{last}." if end < last else row

    def found(self, summary: str, rows: Sequence[str] = ()) -> Found:
        """The finished answer. Its note has the whole `summary`, and as many of `rows` as fit."""
        left = self._room - self.size - len(f"{summary}\n{NO_ROOM}".encode())
        fitting = []
        for row in rows:
            left -= len(row.encode()) + 1
            if left >= 0:
                fitting.append(row)
        ending = NO_ROOM if self.is_full or len(fitting) < len(rows) else ""
        files = [as_staged(file, lines) for file, lines in self._chosen.items()]
        return Found("\n".join(filter(None, [summary, *fitting, ending])), files)


def shortened(line: str, column: int = 0) -> str:
    if len(line) <= MAX_LINE_CHARACTERS:
        return line
    start = column - MAX_LINE_CHARACTERS // 2 if column > MAX_LINE_CHARACTERS // 2 else 0
    end = start + MAX_LINE_CHARACTERS
    return (f"{CUT} " if start else "") + line[start:end] + (f" {CUT}" if end < len(line) else "")


def licence_length(file: RedactedFile) -> int:
    """How many lines at the top of a source file are a licence header. The rest of that comment does not count."""
    top = "".join(f"{line[:200]}\n" for line in file.lines[:_LONGEST_LICENCE])
    comment = _LEADING_COMMENT.match(top)
    if not comment or not _LICENCE_START.match(top) or suffix(file.name) in ("md", "mdx", "markdown"):
        return 0
    lines = comment[0].split("\n")[:-1]
    length = max((number for number, line in enumerate(lines, 1) if _LICENCE_WORDS.search(line)), default=0)
    while length < len(lines) and not re.search(r"\w", lines[length]):
        length += 1
    return length if length < len(file.lines) else 0


def spans(numbers: Iterable[int], most: int = 8) -> str:
    """Line numbers as ranges, such as `3-5, 9`."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    shown = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs[:most])
    return f"{shown}, ..." if len(runs) > most else shown


def as_staged(file: RedactedFile, lines: Mapping[int, str]) -> StagedFile:
    findings = [finding for finding in file.findings if finding.line in lines]
    staged = StagedFile(path=file.name, kind="lookup", redactions=findings)
    return measured(staged, [Line(number, lines[number]) for number in sorted(lines)])
