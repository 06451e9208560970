"""The positions to remove, and how they are fitted to line ends, existing marks and invisible characters."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, get_args

# Where findings overlap, the kind that comes first here names the mark.
MarkKind = Literal[
    "own-secret",
    "private-key",
    "password-hash",
    "webhook",
    "token",
    "password",
    "secret",
    "card",
    "bank-account",
    "national-id",
    "birth-date",
    "email",
    "phone",
    "custom",
    "random-string",
]
KINDS: tuple[MarkKind, ...] = get_args(MarkKind)

# Only our own kinds count as marks, so a secret written as `[REDACTED:the-secret]` is still scanned.
MARK = re.compile(rf"\[REDACTED:(?:{'|'.join(KINDS)})\]")
MASK = "\ufffc"
_WITHIN_A_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class Span(NamedTuple):
    start: int
    end: int
    kind: MarkKind


def masked(text: str) -> str:
    """The text with its marks blanked, so that `password` inside a mark is not read as the name of the next word."""
    return MARK.sub(lambda mark: MASK * len(mark[0]), text)


def merge(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start < merged[-1].end:
            last = merged[-1]
            merged[-1] = Span(last.start, max(last.end, span.end), min(last.kind, span.kind, key=KINDS.index))
        else:
            merged.append(span)
    return merged


def split_spans(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """The spans, cut around line ends and existing marks. Each piece becomes one mark."""
    marks = (mark.span() for mark in MARK.finditer(text))
    no_more = (len(text), len(text))
    mark_start, mark_end = next(marks, no_more)
    for start, end, kind in merge(spans):
        position = start
        while position < end:
            while mark_end <= position:
                mark_start, mark_end = next(marks, no_more)
            for piece in _WITHIN_A_LINE.finditer(text, position, min(end, mark_start)):
                yield Span(*piece.span(), kind)
            position = mark_end


_UNUSUAL = re.compile(r"[^\n\t -~](?<!\r(?=\n))")
# What Unicode lets a renderer ignore, besides format characters: fillers, variation selectors and reserved places.
_IGNORABLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8\U000e0000-\U000e0fff]"
)


def find_ignoring_invisible(text: str, find: Callable[[str], Iterable[Span]]) -> Iterator[Span]:
    """Runs `find` without invisible characters, which could split a key, and gives positions in the original text."""
    hidden = "".join(sorted(filter(_is_invisible, set(_UNUSUAL.findall(text)))))
    text = text.replace("\u2028", " ").replace("\u2029", " ")
    if not hidden:
        yield from find(text)
        return
    run = rf"(?:[{re.escape(hidden)}](?<!\r(?=\n)))+"
    gaps, shifts = [], [0]
    for gap in re.finditer(run, text):
        gaps.append(gap.start() - shifts[-1])
        shifts.append(shifts[-1] + len(gap[0]))
    for start, end, kind in find(re.sub(run, "", text)):
        yield Span(start + shifts[bisect_right(gaps, start)], end + shifts[bisect_right(gaps, end - 1)], kind)
    if re.search(rf"[!-~]{run}[!-~]", text):  # an invisible character may be all that separates two tokens
        yield from find(text)


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs") or bool(_IGNORABLE.match(character))
