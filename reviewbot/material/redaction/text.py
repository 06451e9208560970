"""A text under scan, and quick ways to the few places in it that deserve a regular expression."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

Range = tuple[int, int]

_REACH = 500
_SIX_DIGITS = re.compile(r"[0-9](?:[ ./()\u00a0\u2010-\u2013-]{0,2}[0-9]){5}")
_LONG_WORD = re.compile(r"(?<![\w+/=.:%~-])[\w+/=.:%~-]{16,}", re.ASCII)
_NOT_PLAIN = re.compile(r"[0-9]|[A-Z][a-z]?[A-Z]|[a-z]{16}")


class ScannedText:
    def __init__(self, raw: str) -> None:
        self.raw = raw
        # The dotted capital I is the one letter that grows when lowered, which would shift every position.
        self.lower = raw.replace("İ", "I").lower()

    def find_all(self, cues: Iterable[str]) -> list[Range]:
        """Where the lower-case cues stand, in order. `str.find` is many times quicker than one pattern for them all."""
        found = []
        for cue in cues:
            start = self.lower.find(cue)
            while start >= 0:
                found.append((start, start + len(cue)))
                start = self.lower.find(cue, start + len(cue))
        return sorted(found)

    def line_at(self, position: int) -> Range:
        end = self.raw.find("\n", position)
        return self.raw.rfind("\n", 0, position) + 1, end if end >= 0 else len(self.raw)

    def lines_around(self, positions: Iterable[int]) -> list[Range]:
        """The lines that hold these ascending positions. Of a very long line, only the parts near them."""
        found: list[Range] = []
        line_start = line_end = end = -1
        for position in positions:
            if position > line_end:
                line_start, line_end = self.line_at(position)
            if min(position + _REACH, line_end) <= end:
                continue
            start = max(line_start, position - _REACH)
            if start <= end:
                start = found.pop()[0]
            space = self.raw.find(" ", position + _REACH, line_end)  # never cut a token
            end = space if space >= 0 else line_end
            found.append((start, end))
        return found

    def before(self, position: int, most: int) -> str:
        """What leads up to a position on its line."""
        return self.raw[max(0, position - most) : position].rpartition("\n")[2]

    @cached_property
    def numeric_lines(self) -> list[Range]:
        return self.lines_around(match.start() for match in _SIX_DIGITS.finditer(self.raw))

    @cached_property
    def long_words(self) -> list[Range]:
        """Runs that could hold a token."""
        return [match.span() for match in _LONG_WORD.finditer(self.raw) if _NOT_PLAIN.search(match[0])]


Where = Callable[[ScannedText], Iterable[Range]]


def lines_with(*cues: str) -> Where:
    return lambda text: text.lines_around(start for start, _ in text.find_all(cues))


def texts_with(*cues: str) -> Where:
    """For patterns that cross lines."""
    return lambda text: [(0, len(text.raw))] if any(cue in text.lower for cue in cues) else []


def numeric_lines(text: ScannedText) -> list[Range]:
    return text.numeric_lines


def long_words(text: ScannedText) -> list[Range]:
    return text.long_words
