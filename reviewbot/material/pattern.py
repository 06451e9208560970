"""A regular expression that is compiled on first use, for modules whose patterns most runs never need."""

import re
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

Match = re.Match[str]


class LazyPattern:
    def __init__(self, source: str, flags: int = 0) -> None:
        self._source, self._flags = source, flags

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self._source, self._flags)

    def match(self, text: str, start: int = 0) -> Match | None:
        return self._regex.match(text, start)

    def fullmatch(self, text: str) -> Match | None:
        return self._regex.fullmatch(text)

    def search(self, text: str, start: int = 0) -> Match | None:
        return self._regex.search(text, start)

    def sub(self, replacement: str | Callable[[Match], str], text: str) -> str:
        return self._regex.sub(replacement, text)

    def finditer(self, text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[Match]:
        return self._regex.finditer(text, start, end)

    def findall(self, text: str) -> list[Any]:
        return self._regex.findall(text)

    def split(self, text: str) -> list[str]:
        return self._regex.split(text)
