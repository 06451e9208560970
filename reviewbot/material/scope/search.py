"""The look-up `search`: literal text in any case, with the hits spread over the files."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from reviewbot.material.redaction.spans import MARK
from reviewbot.material.scope import limits
from reviewbot.material.scope.answers import AnswerBuilder, BadLookupError, Found, shortened, spans
from reviewbot.material.scope.texts import HIDDEN, RedactedFile, Texts, fold

_NOTE_BYTES = 1_500
_FAIR_SHARE = 4  # hits that each file gets before any file gets more
_LONGEST_CONTEXT = 200
_MOST_WEIGHED = 200
_IMPORT = re.compile(r"\s*(import|from|using|use|require|#include)\b")
_COMMENT = re.compile(r"\s*(#|//|/?\*|--)")
_DECLARES = re.compile(
    r"\b(def|class|func|fn|fun|function|interface|struct|enum|type|const|table|model|variable|output|module) +\"?$",
    re.IGNORECASE,
)


class _Hits(NamedTuple):
    file: RedactedFile
    hits: list[int]  # line numbers, the most useful first


def search(
    texts: Texts,
    names: Sequence[str],
    text: str,
    sent: Mapping[str, Collection[int]],
    room: int,
    most: int = limits.MAX_HITS,
) -> Found | None:
    """Up to `most` hits with the lines around them, or None if there is no hit."""
    if MARK.search(text):
        raise BadLookupError("Redaction marks match nothing. Search for the text beside one.")
    folded = text.casefold()

    def weight(name: str) -> float:
        """A file that is named after the text, or dense with it, is likely about it."""
        return (4 if folded in name.rpartition("/")[2].casefold() else 1) / math.sqrt(texts.lengths[name] + 100)

    matches = texts.matches(names, fold(text), weight)
    files: list[_Hits] = []
    hit_count = size = 0
    for file in matches:
        files.append(_Hits(file, _hits(file, text)))
        hit_count, size = hit_count + len(files[-1].hits), size + len(file.text)
        is_plenty = hit_count >= most and len(files) >= most // _FAIR_SHARE
        enough = limits.ENOUGH_BYTES if is_plenty else limits.MAX_MATCHED_BYTES
        if size >= enough or len(files) == limits.MAX_MATCHED_FILES:
            break
    if not files:
        return None

    answer = AnswerBuilder(sent, room, _NOTE_BYTES)
    shown: dict[RedactedFile, set[int]] = {found.file: set() for found in files}
    for file, number in _spread(texts, files, most):
        column = MARK.sub(lambda mark: HIDDEN * len(mark[0]), file.lines[number - 1]).casefold().find(folded)
        near = [n for n in range(number - 2, number + 3) if n != number and 0 < n <= len(file.lines)]
        context = [n for n in near if 0 < len(file.lines[n - 1]) <= _LONGEST_CONTEXT]
        if not answer.was_sent(file, number) and answer.add(file, [number, *context], column):
            shown[file].update([number, *context])
    summary = f"{counted(hit_count, 'hit')} in {counted(len(files), 'file')}."
    if matches.has_more():
        summary += ' Other files match too, and were not counted: narrow the search with "in" or a longer text.'
    return answer.found(summary, [_row(found, shown[found.file], answer) for found in files])


def _hits(file: RedactedFile, text: str) -> list[int]:
    def rank(number: int) -> tuple[bool, ...]:
        """Declarations come first, and imports, parts of words and comments last."""
        line = file.lines[number - 1][: limits.MAX_LINE_CHARACTERS]
        before, exact, after = lines[number - 1][: limits.MAX_LINE_CHARACTERS].partition(text)
        is_word = bool(exact) and not re.search(r"\w", before[-1:] + after[:1])
        declares = is_word and (bool(_DECLARES.search(before[-20:])) or (not before and after.lstrip()[:1] == "="))
        return not declares, bool(_IMPORT.match(line)), not is_word, bool(_COMMENT.match(line))

    lines, wanted = file.masked.split("\n"), fold(text)
    numbers = [number for number, line in enumerate(fold(file.masked).split(b"\n"), 1) if wanted in line]
    return sorted(numbers[:_MOST_WEIGHED], key=rank) + numbers[_MOST_WEIGHED:]


def _spread(texts: Texts, files: Sequence[_Hits], most: int) -> Iterator[tuple[RedactedFile, int]]:
    """The hits to show: one from each file in turn, tier by tier. What was already sent does not change them."""
    order = sorted(
        (turn >= _FAIR_SHARE, texts.tiers[found.file.name], turn, rank, number)
        for rank, found in enumerate(files)
        for turn, number in enumerate(found.hits[:most])
    )
    size = 0
    for *_, rank, number in order[:most]:
        file = files[rank].file
        yield file, number
        size += len(shortened(file.lines[number - 1]))
        if size > limits.MAX_HIT_BYTES:
            return


def _row(found: _Hits, shown: Collection[int], answer: AnswerBuilder) -> str:
    earlier = {number for number in found.hits if answer.was_sent(found.file, number)}
    more = [number for number in found.hits if number not in shown and number not in earlier]
    parts = [f"{found.file.name}: {counted(len(found.hits), 'hit')}"]
    parts += [f"already sent: {spans(earlier)}"] if earlier else []
    parts += [f"not shown: {spans(more, most=5)}"] if more else []
    return "; ".join(parts)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
