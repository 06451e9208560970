"""Values that their name, label or column heading gives away."""

from collections.abc import Iterator
from itertools import chain, takewhile

from reviewbot.material.redaction.columns import insert_cells, table_cells
from reviewbot.material.redaction.detector import Detector
from reviewbot.material.redaction.fit import SECRET_KINDS, fits
from reviewbot.material.redaction.names import Name, find_names
from reviewbot.material.redaction.personal import labelled
from reviewbot.material.redaction.spans import Span
from reviewbot.material.redaction.syntax import continuations, full_end, values_after
from reviewbot.material.redaction.text import ScannedText
from reviewbot.material.redaction.values import is_opaque

_AROUND = 400


class NamedValueDetector(Detector):
    secret_type = "Named Value"

    def spans(self, text: ScannedText) -> Iterator[Span]:
        names = list(find_names(text))
        done = 0
        seen: dict[int, list[Span]] = {}  # by a name's surroundings and from its end, so that a repeat costs little
        for name in names:
            if name.end <= done:
                continue
            surroundings = hash((min(name.start, _AROUND), text.raw[max(0, name.start - _AROUND) : name.end + _AROUND]))
            if (found := seen.get(surroundings)) is None:
                found = [Span(start - name.end, end - name.end, kind) for start, end, kind in _given_to(name, text)]
                if not found or found[-1].end < _AROUND // 2:
                    seen[surroundings] = found
            for start, end, kind in found:
                done = name.end + end
                yield Span(name.end + start, done, kind)
        yield from _in_columns(text, names)


def _given_to(name: Name, text: ScannedText) -> Iterator[Span]:
    kind = SECRET_KINDS.get(name.meaning)
    if kind is None:
        if span := labelled(name.meaning, text.raw, name.end):
            yield span
        return
    for value in values_after(text, name):
        if fits(name.meaning, text.raw[value.start : value.end], value.bond):
            end = full_end(text.raw, value)
            yield Span(value.start, end, kind)
            more = takewhile(lambda piece: is_opaque(text.raw[piece[0] : piece[1]]), continuations(text.raw, end))
            yield from (Span(*piece, kind) for piece in more)
            return


def _in_columns(text: ScannedText, names: list[Name]) -> Iterator[Span]:
    for meaning, (start, end) in chain(table_cells(text, [name.start for name in names]), insert_cells(text)):
        cell = text.raw[start:end]
        if meaning not in SECRET_KINDS:
            if span := labelled(meaning, cell, 0):
                yield Span(start + span.start, start + span.end, span.kind)
        # A table in a document describes a column as often as it fills one. CSV and SQL hold data.
        elif fits(meaning, cell, "setting" if text.raw[start - 1] in ",'" else "mention"):
            yield Span(start, end, SECRET_KINDS[meaning])
