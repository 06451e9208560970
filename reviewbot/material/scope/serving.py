"""What is asked and what comes back: lines that were not yet sent, and a note, together within the room left."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from reviewbot.material.scope.limits import MAX_LINE_CHARACTERS, MAX_READ_LINES
from reviewbot.material.scope.shelf import Page
from reviewbot.material.stage import measured
from reviewbot.model.disclosure import Line, StagedFile

CUT = "[line cut]"
NO_ROOM = "The rest was cut: the byte limit for look-ups is reached."


class Lookup(NamedTuple):
    kind: Literal["search", "read", "define", "list"]
    text: str
    within: str = ""  # a glob
    lines: tuple[int, int] | None = None


class Found(NamedTuple):
    note: str
    files: list[StagedFile]


class BadLookupError(Exception):
    """Its message is the note."""


class Serving:
    """One answer in the making. `kept` is the part of the room that lines must leave to the note."""

    def __init__(self, sent: Mapping[str, Collection[int]], room: int, kept: int) -> None:
        self._sent, self._room = sent, room
        self._for_lines = room - min(kept, room // 2)
        self._chosen: dict[Page, dict[int, str]] = {}
        self.size = 0
        self.is_full = False

    def was_sent(self, page: Page, number: int) -> bool:
        return number in self._sent.get(page.name, ())

    def add(self, page: Page, numbers: Iterable[int], column: int = 0) -> bool:
        """All of these lines, or none if they do not fit. Of an overlong line, the part around `column`."""
        chosen = self._chosen.get(page, {})
        new = {
            n: shortened(page.lines[n - 1], column) for n in numbers if n not in chosen and not self.was_sent(page, n)
        }
        size = sum(len(text.encode()) + 1 for text in new.values())
        if size and self.size + size > self._for_lines:
            self.is_full = True
            return False
        if new:
            self._chosen.setdefault(page, chosen).update(new)
            self.size += size
        return True

    def add_range(self, page: Page, first: int, last: int) -> str:
        """As much of it as one read gives, with a row for the note that says how much that was."""
        end = first - 1
        while end < min(last, first + MAX_READ_LINES - 1) and self.add(page, [end + 1]):
            end += 1
        if end < first:
            return f"{page.name}: no room for lines {first}-{last}."
        row = f"{page.name}: lines {first}-{end} of {len(page.lines)}."
        if earlier := [number for number in range(first, end + 1) if self.was_sent(page, number)]:
            row += f" Already sent: {spans(earlier)}."
        if any(len(line) > MAX_LINE_CHARACTERS for line in page.lines[first - 1 : end]):
            row += f" Lines over {MAX_LINE_CHARACTERS:,} characters are cut."
        return f"{row} For the rest, read lines {end + 1}-{last}." if end < last else row

    def found(self, summary: str, rows: Sequence[str] = ()) -> Found:
        """`summary` names no file, and is always given. Of `rows`, as many as fit."""
        left = self._room - self.size - len(f"{summary}\n{NO_ROOM}".encode())
        fitting = []
        for row in rows:
            left -= len(row.encode()) + 1
            if left >= 0:
                fitting.append(row)
        ending = NO_ROOM if self.is_full or len(fitting) < len(rows) else ""
        files = [_staged(page, lines) for page, lines in self._chosen.items()]
        return Found("\n".join(filter(None, [summary, *fitting, ending])), files)


def shortened(line: str, column: int = 0) -> str:
    if len(line) <= MAX_LINE_CHARACTERS:
        return line
    start = column - MAX_LINE_CHARACTERS // 2 if column > MAX_LINE_CHARACTERS // 2 else 0
    end = start + MAX_LINE_CHARACTERS
    return (f"{CUT} " if start else "") + line[start:end] + (f" {CUT}" if end < len(line) else "")


def spans(numbers: Iterable[int], most: int = 8) -> str:
    """As in `3-5, 9`."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    shown = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs[:most])
    return f"{shown}, ..." if len(runs) > most else shown


def _staged(page: Page, lines: Mapping[int, str]) -> StagedFile:
    findings = [finding for finding in page.findings if finding.line in lines]
    file = StagedFile(path=page.name, kind="lookup", redactions=findings)
    return measured(file, [Line(number, lines[number]) for number in sorted(lines)])
