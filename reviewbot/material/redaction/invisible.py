"""A text as it reads, so that a key split by invisible characters cannot join up again after the scan."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

from reviewbot.material.redaction.spans import Span

_UNUSUAL = re.compile(r"[^\n\t -~](?<!\r(?=\n))")
# What Unicode lets a renderer ignore, besides format characters: fillers, variation selectors and reserved places.
_IGNORABLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8\U000e0000-\U000e0fff]"
)


def spans_as_read(text: str, find: Callable[[str], Iterable[Span]]) -> Iterator[Span]:
    """What `find` sees when invisible characters are left out, at its place in `text`."""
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
    if re.search(rf"[!-~]{run}[!-~]", text):  # it may also be all that parts a key from the word beside it
        yield from find(text)


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs") or bool(_IGNORABLE.match(character))
