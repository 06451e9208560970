"""Positions to remove, and how they become marks."""

import re
from collections.abc import Iterable, Iterator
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

# Only our own kinds count, so nothing can hide by dressing as a mark.
MARK = re.compile(rf"\[REDACTED:(?:{'|'.join(KINDS)})\]")
MASK = "\ufffc"
_WITHIN_A_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class Span(NamedTuple):
    start: int
    end: int
    kind: MarkKind


def masked(text: str) -> str:
    """The text with its marks blanked, so that the `password` in one does not name the word after it."""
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


def pieces(text: str, spans: Iterable[Span]) -> Iterator[Span]:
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
