"""Fast searching: a text under scan, and ways to find the few places in it where a pattern needs to run."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

from reviewbot.material.pattern import LazyPattern
from reviewbot.material.redaction.languages import Languages

Match = re.Match[str]

# An escape, such as JSON's `\n` or a URL's `%3D`, ends in a letter or digit that is no part of the token after it.
TOKEN_START = r"(?: (?<![\w-]) | (?<=\\[nrt]) | (?<=%[23][\dA-F]) )"


class Pattern(LazyPattern):
    r"""A verbose, multi-line regular expression that is compiled on first use, since most texts need few of them.

    `\w` and `\b` are ASCII, because CJK text puts no space around a token.
    Write a group that must not backtrack as `(?>(?:x)*)`. Before Python 3.11.5, a possessive group matches wrongly.
    """

    def __init__(self, source: str, *, any_case: bool = False) -> None:
        super().__init__(source, re.VERBOSE | re.MULTILINE | re.ASCII | (re.IGNORECASE if any_case else 0))

    def find_within(self, text: str, ranges: Iterable[tuple[int, int]]) -> Iterator[Match]:
        """Most ranges hold nothing, and a search is the cheapest way to learn that."""
        regex = self._regex
        for start, end in ranges:
            if first := regex.search(text, start, end):
                yield from regex.finditer(text, first.start(), end)


Range = tuple[int, int]

_REACH = 500
_LONG_TEXT = 5000
_SIX_DIGITS = re.compile(r"[0-9](?:[ ./()\u00a0\u2010-\u2013-]{0,2}[0-9]){5}")
_NOT_PLAIN = re.compile(r"[0-9]|[A-Z][a-z]?[A-Z]|[a-z]{16}")
# What fills logs and holds no token: hashes, UUIDs, times and numbers, with short lower-case names and folders.
_ROUTINE = re.compile(r"(?>(?:(?:[0-9a-f-]++|[a-z_]{1,15}+|v[0-9]|[0-9-]{10}T[0-9]{2}|[0-9]++Z|)(?:[/=.:+]|\Z))+)")


def _table(*classes: tuple[str, str]) -> bytes:
    """For `bytes.translate`: each character becomes the symbol given for its class, and any other a full stop."""
    signs = {ord(member): ord(sign) for members, sign in classes for member in members}
    return bytes(signs.get(code, ord(".")) for code in range(256))


_LAYOUT = _table((digits, "0"), (ascii_uppercase, "A"), (ascii_lowercase, "a"), (" ", " "), ("-", "-"))
_LETTERS = bytes(code if chr(code) in ascii_lowercase else ord(" ") for code in range(256))
_IN_A_WORD = _table((ascii_letters + digits + "_+/=.:%~-", "w"))
_IN_A_NUMBER = _table((digits + " ./()+-", "w"))
_IN_AN_ADDRESS = _table((ascii_letters + digits + "_.+%'\\?@-", "w"))


@cache
def _longest_letters(keyword: str) -> str:
    return max(re.findall("[a-z]+", keyword), key=len, default="")


class ScannedText:
    def __init__(self, raw: str, path: str = "") -> None:
        self.raw = raw
        self.languages = Languages(raw, path)
        # The dotted capital I is the one letter that grows when lowered, which would shift every position.
        self.lower = raw.replace("İ", "I").lower()
        self._found = bytearray(len(raw))

    def note_finding(self, start: int, end: int) -> None:
        """Notes a finding, so that a later detector can skip the same characters."""
        self._found[start:end] = b"\1" * (end - start)

    def is_found(self, start: int, end: int) -> bool:
        return self._found.find(0, start, end) < 0

    def find_all(self, keywords: Iterable[str]) -> list[Range]:
        """Where the lower-case keywords stand, in order. `str.find` is much quicker than one pattern for them all."""
        found = []
        for keyword in keywords if len(self.raw) < _LONG_TEXT else filter(self._may_hold, keywords):
            if keyword not in self.lower:
                continue
            start = self.lower.find(keyword)
            while start >= 0:
                found.append((start, start + len(keyword)))
                start = self.lower.find(keyword, start + len(keyword))
        found.sort()
        return found

    def _may_hold(self, keyword: str) -> bool:
        return _longest_letters(keyword) in self._vocabulary

    @cached_property
    def _vocabulary(self) -> str:
        """Each run of letters once. In a long text this is far shorter, and shows that most keywords are absent."""
        return b" ".join(set(self.lower.encode("ascii", "replace").translate(_LETTERS).split())).decode()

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
        """Up to `most` characters before a position, on the same line."""
        return self.raw[max(0, position - most) : position].rpartition("\n")[2]

    @cached_property
    def numeric_lines(self) -> list[Range]:
        return self.lines_around(match.start() for match in _SIX_DIGITS.finditer(self.raw))

    @cached_property
    def long_words(self) -> list[Range]:
        """Runs that could hold a token."""
        runs = self._runs(_IN_A_WORD, 16)
        return [run for run in runs if _NOT_PLAIN.search(self.raw, *run) and not _ROUTINE.fullmatch(self.raw, *run)]

    @cached_property
    def long_numbers(self) -> list[Range]:
        """Nine digits or more with their punctuation, and the two characters that show where they end."""
        runs = self._runs(_IN_A_NUMBER, 9)
        return [(start, end + 2) for start, end in runs if self.layout.count("0", start, end) >= 9]

    @cached_property
    def addresses(self) -> list[Range]:
        """Runs with an `@` or its escape in them."""
        found: list[Range] = []
        if signs := self.find_all(("@", "%40")):
            classes = self._ascii.translate(_IN_AN_ADDRESS) + b"."
            for sign, _ in signs:
                if not found or sign > found[-1][1]:
                    found.append((classes.rfind(b".", 0, sign) + 1, classes.find(b".", sign)))
        return found

    @cached_property
    def layout(self) -> str:
        """The text with `0` for each digit, `A` for each capital and `a` for each small letter."""
        return self._ascii.translate(_LAYOUT).decode()

    @cached_property
    def _ascii(self) -> bytes:
        """One byte for each character. A typeset phone number has spaces and dashes of its own."""
        raw = self.raw.replace("\u00a0", " ")
        for dash in "\u2010\u2011\u2012\u2013":
            raw = raw.replace(dash, " ")
        return raw.encode("ascii", "replace")

    def _runs(self, table: bytes, shortest: int) -> list[Range]:
        """A pattern that starts with plain text is sought many times quicker than one that starts with a class."""
        return [run.span() for run in re.finditer(b"w" * shortest + b"+", self._ascii.translate(table))]


Where = Callable[[ScannedText], Iterable[Range]]


def lines_with(*keywords: str) -> Where:
    return lambda text: (found := text.find_all(keywords)) and text.lines_around(start for start, _ in found)


def lines_matching(source: str) -> Where:
    """For text that is too common to be a keyword. The search is quickest if the pattern starts with plain text."""
    pattern = Pattern(source)
    return lambda text: text.lines_around(match.start() for match in pattern.finditer(text.raw))


def lines_laid_out(*layouts: str) -> Where:
    """For layouts with a digit in them. See `ScannedText.layout`."""
    patterns = [re.compile(layout) for layout in layouts]

    def where(text: ScannedText) -> list[Range]:
        if "0" not in text.layout:
            return []
        return text.lines_around(sorted(match.start() for each in patterns for match in each.finditer(text.layout)))

    return where


def keywords_at(*keywords: str) -> Where:
    """For an anchored rule."""
    return lambda text: text.find_all(keywords)


def texts_with(*keywords: str) -> Where:
    """For patterns that cross lines."""
    return lambda text: [(0, len(text.raw))] if any(map(text.lower.__contains__, keywords)) else []


def numeric_lines(text: ScannedText) -> list[Range]:
    return text.numeric_lines


def long_numbers(text: ScannedText) -> list[Range]:
    return text.long_numbers


def long_words(text: ScannedText) -> list[Range]:
    return text.long_words
