"""Regular expressions that are compiled on first use, since most texts need few of them."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property

Match = re.Match[str]

# An escape, such as JSON's `\n` or a URL's `%3D`, ends in a letter or digit that is no part of the token after it.
TOKEN_START = r"(?: (?<![\w-]) | (?<=\\[nrt]) | (?<=%[23][\dA-F]) )"


class Pattern:
    r"""Verbose and multi-line. `\w` and `\b` are ASCII, because CJK text puts no space around a token.

    Write a group that never gives back as `(?>(?:x)*)`. Before Python 3.11.5, a possessive group matches wrongly.
    """

    def __init__(self, source: str, *, any_case: bool = False) -> None:
        self._source = source
        self._flags = re.VERBOSE | re.MULTILINE | re.ASCII | (re.IGNORECASE if any_case else 0)

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self._source, self._flags)

    def match(self, text: str, start: int = 0) -> Match | None:
        return self._regex.match(text, start)

    def fullmatch(self, text: str) -> Match | None:
        return self._regex.fullmatch(text)

    def search(self, text: str) -> Match | None:
        return self._regex.search(text)

    def sub(self, replacement: str, text: str) -> str:
        return self._regex.sub(replacement, text)

    def finditer(self, text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[Match]:
        return self._regex.finditer(text, start, end)

    def find_within(self, text: str, ranges: Iterable[tuple[int, int]]) -> Iterator[Match]:
        """Most ranges hold nothing, and a search is the cheapest way to learn that."""
        regex = self._regex
        for start, end in ranges:
            if first := regex.search(text, start, end):
                yield from regex.finditer(text, first.start(), end)
