"""Whether a quote stands in what was sent. Its form is forgiven; a changed word, digit or operator never is."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from reviewbot.debate.quotes.index import Index, key_of
from reviewbot.debate.quotes.markup import HIDDEN, Rendered, link_labels, render, render_quote
from reviewbot.debate.quotes.sentence import FARTHEST, sentence_around, shown, with_lead_in
from reviewbot.material.design.prose import dialect, doc_dialect
from reviewbot.model.disclosure import NOTE, Line, StagedFile
from reviewbot.model.quote import Quote
from reviewbot.text import UNSPACED

MAX_QUOTE_CHARACTERS = 4_000
MIN_WORDS = 3
_MOST_PLACES = 1_000  # examined for one quote, in each reading
_GAP = "\3"  # stands for lines that were not sent, and is in no quote
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f]")
_GUTTER = re.compile(r"(?:^|(?<=\s))(\d{1,7})[ +]\|")
_REMOVED_GUTTER = re.compile(r"(?m)^(?:-|\d{1,7} )\| ?")
_LOOSE_START = re.compile(r"[\s\"“]*(?:\[?(?:\.\.\.|…)\]?\s*)?")
_LEADER = re.compile(r"(?:(?:[->*+]|#+|//+|\d+\.)\s+)+")
_LONG_NAME = re.compile(r"[^\W_][_-][^\W_]+[_-][^\W_]|[a-z][A-Z][a-z]+[A-Z][a-z]")  # of three parts or more
_MARK = re.compile(r"(?i)REDACTED(?::[\w-]*)?|(?-i:OMITTED):[\w/+.-]*")


class _Wanted(NamedTuple):
    """One way to read a quote, and what must hold of a place for that reading to count there."""

    key: bytes
    numbers: tuple[int, ...] = ()  # taken for line numbers copied from the prompt
    leader: str = ""  # taken for the prefix of the first line


class _Place(NamedTuple):
    start: int
    end: int


class QuoteFinder:
    def __init__(self, file: StagedFile) -> None:
        self._file = file
        self._dialect = doc_dialect(file.path) if file.kind in ("brief", "note") else dialect(file.path)
        self._indexes: dict[str, Index] = {}

    def find(self, quote: str, line: int | None) -> Quote | None:
        """The evidence at `line`; else at the one place where the quote stands; else None."""
        wanted = self._readings_of(quote)
        if line is not None:
            row = bisect_left(self._numbers, line)
            near = self._starts[row] - MAX_QUOTE_CHARACTERS
            for place in self._places(wanted, near, self._starts[min(row + 2, len(self._numbers))]):
                if self._line_at(place.start) <= line <= self._line_at(place.end - 1):
                    return self._evidence(place)
        found = None
        for place in self._places(wanted):
            if found and self._line_at(place.start) != self._line_at(found.start):
                return None
            found = found or place
        return self._evidence(found) if found else None

    def find_removed(self, quote: str, line: int | None) -> Quote | None:
        """A quote of text that the edit removed from a design, as the old version's whole sentence.

        Its line is the one of the current text where the removed text stood. Of several, the nearest to `line` wins.
        """
        if self._file.kind != "brief" or not self._removed_at:
            return None
        old, found = self._old_version, []
        for place in old._places(old._readings_of(_REMOVED_GUTTER.sub("", quote))):
            numbers = range(old._line_at(place.start), old._line_at(place.end - 1) + 1)
            if removed := next((number for number in numbers if number in self._removed_at), None):
                found.append((self._removed_at[removed], place))
        if not found:
            return None
        at, place = min(found, key=lambda pair: abs(pair[0] - (line or 0)))
        return old._evidence(place).model_copy(update={"line": at, "last_line": at, "removed": True})

    def holds(self, quote: str) -> bool:
        """Whether the quote stands anywhere, however often."""
        return any(self._places(self._readings_of(quote)))

    def _readings_of(self, quote: str) -> list[_Wanted]:
        if len(quote) > MAX_QUOTE_CHARACTERS:
            return []
        quote = _clean(quote)
        wanted = []
        for typed, numbers in dict.fromkeys([(quote, ()), _without_gutter(quote)]):
            text = _trimmed(typed)
            plain = render_quote(text, self._dialect, self._labels) if self._dialect else text
            leader = found[0] if (found := _LEADER.match(text)) else ""
            if says_enough(plain[len(leader) :]):
                forms = [text, plain, *([_other_case(plain)] if self._dialect else [])]
                wanted += [_Wanted(key_of(form), numbers) for form in forms]
                wanted += [_Wanted(key_of(form[len(leader) :]), numbers, leader.strip()) for form in forms]
        return list(dict.fromkeys(wanted))

    def _places(self, wanted: list[_Wanted], low: int = 0, high: int | None = None) -> Iterator[_Place]:
        for text in (self._rendered.plain, self._source, self._rendered.prefixed) if wanted else ():
            if text not in self._indexes:
                self._indexes[text] = Index(text)
            index = self._indexes[text]
            for reading in wanted:
                for start, end in islice(index.spans(reading.key, low), _MOST_PLACES):
                    if high is not None and start >= high:
                        break
                    if index.cuts_cleanly(start) and index.cuts_cleanly(end) and self._fits(reading, start, end):
                        yield _Place(start, end)

    def _fits(self, reading: _Wanted, start: int, end: int) -> bool:
        struck = self._rendered.struck
        for position in (start, end):
            if (before := bisect_left(struck, (position,))) and position < struck[before - 1][1]:
                return False
        first, last = self._line_at(start), self._line_at(end - 1)
        if reading.numbers and not (reading.numbers[0] <= first + 1 and last <= reading.numbers[-1] <= last + 2):
            return False
        line_start = self._starts[self._row_at(start)]
        return not reading.leader or self._source[line_start:start].strip(" \t*_`[\"'").endswith(reading.leader)

    def _evidence(self, place: _Place) -> Quote:
        start, end = place
        plain = self._rendered.plain
        first, last = sentence_around(plain, start, end)
        if self._row_at(start) in self._rendered.code_lines or not says_enough(plain[start:end]):
            # Code is shown as it stands, so that a line that is commented out looks it. So is a link's target.
            first += len(plain[first:start]) - len(plain[first:start].lstrip())
            first = max(self._starts[self._row_at(first)], start - FARTHEST)
            sentence = shown(self._source, first, start, end, last)
        else:
            opening = with_lead_in(plain, self._rendered.prefixed, first)
            keeps_prefixes = opening < first or "|" in self._source[first:last] or "\n" in plain[start:end]
            sentence = shown(self._rendered.prefixed if keeps_prefixes else plain, opening, start, end, last)
        line, last_line = self._line_at(start), self._line_at(end - 1)
        return Quote(path=self._file.path, line=line, last_line=last_line, sentence=sentence.replace(_GAP, "…"))

    def _row_at(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1

    def _line_at(self, position: int) -> int:
        return self._numbers[self._row_at(position)]

    @cached_property
    def _rows(self) -> list[Line]:
        """The lines of the head file, with a row for each gap between them."""
        rows: list[Line] = []
        for line in self._file.current_lines:
            if rows and line.number != rows[-1].number + 1:
                rows += [Line(rows[-1].number, text) for text in ("", _GAP, "")]
            text = _clean(line.text)
            rows.append(line if text == line.text else Line(line.number, text))
        return rows

    @cached_property
    def _old_version(self) -> "QuoteFinder":
        texts = (line.text for line in self._file.lines if line.mark != "+")
        lines = [Line(number, text) for number, text in enumerate(texts, 1)]
        return QuoteFinder(self._file.model_copy(update={"lines": lines}))

    @cached_property
    def _removed_at(self) -> dict[int, int]:
        """For each removed line, by its number in `_old_version`, the current line that follows it, or the last."""
        positions, old_number, above = {}, 0, 0
        for line in self._file.lines:
            old_number += line.mark != "+"
            if line.mark == "-":
                positions[old_number] = min(above + 1, self._numbers[-1])
            else:
                above = line.number
        return positions

    @cached_property
    def _source(self) -> str:
        return "\n".join(row.text for row in self._rows)

    @cached_property
    def _numbers(self) -> list[int]:
        return [row.number for row in self._rows]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(row.text) + 1 for row in self._rows)]

    @cached_property
    def _rendered(self) -> Rendered:
        return render(self._source, self._dialect)

    @cached_property
    def _labels(self) -> set[str]:
        return link_labels(self._source)


def stands_in(quote: str, text: str) -> bool:
    """The same matching, for a quote from a turn or a draft."""
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]
    return QuoteFinder(StagedFile(path=NOTE, kind="note", lines=lines)).holds(quote)


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", _CONTROLS.sub(" ", text))


def _without_gutter(quote: str) -> tuple[str, tuple[int, ...]]:
    """The quote without the `12 |` that the prompt puts before each line, and the numbers that were taken out."""
    numbers: list[int] = []

    def taken_out(gutter: re.Match[str]) -> str:
        starts_line = quote[gutter.start() - 1 : gutter.start()] in ("", "\n")
        if not (int(gutter[1]) == numbers[-1] + 1 if numbers else starts_line):
            return gutter[0]
        numbers.append(int(gutter[1]))
        return ""

    return _GUTTER.sub(taken_out, quote), tuple(numbers)


def _trimmed(quote: str) -> str:
    """Without an ellipsis at either end, or the full stop that a quote gains when it is cut short."""
    return _LOOSE_START.sub("", quote, count=1).rstrip(' \n"”').removesuffix("[...]").rstrip(" \n.…。")


def _other_case(quote: str) -> str:
    return re.sub(r"^[^\W\d_](?=[a-z]*\b)", lambda letter: letter[0].swapcase(), quote)


def says_enough(text: str) -> bool:
    """Whether a quote is long enough to prove anything: three words, or five characters of an unspaced script.

    Two words are enough in `ttl = 0` or `"ttl": 0`, and if one is a long name, as in `max_open_files: 0`.
    """
    text, marks = _MARK.subn(" ", text.replace(HIDDEN, ""))
    text, unspaced = re.subn(f"[{UNSPACED}]", " ", text)
    words = len(re.findall(r"[^\W_](?:[\w\u0300-\u036f\u0900-\u0dff]|[-'’](?=\w)|[.,:](?=\d))*", text))
    relates = words and words + marks >= 2 and (re.search(r"""=| [<>] |["']: """, text) or _LONG_NAME.search(text))
    return bool(relates) or words + unspaced * 0.6 >= MIN_WORDS
