"""For a diff that is too large to check at once, a part of it that fits."""

import posixpath
from collections import Counter
from collections.abc import Mapping

from reviewbot.material.log.finding import folders_above
from reviewbot.material.selection import FileRange, Selection
from reviewbot.material.sources import Source

_MOST_NAMED = 5
_SHARE_TO_FILL = 0.8  # the sizes are estimates
_LINES_OF_ONE_FILE = 500


def narrowed(selection: Selection, sizes: Mapping[str, int], limit: int, source: Source) -> Selection:
    """Without the few files that make it too large, else with the largest folders that fit, else part of one file."""

    def glob(path: str) -> str:
        typed = source.as_typed(path)
        return typed if "/" in typed else f"./{typed}"  # a bare name would match at any depth

    room, largest = limit * _SHARE_TO_FILL, sorted(sizes, key=lambda path: (-sizes[path], path))
    too_large = [path for path in largest if sizes[path] > room]
    typed, selection = selection.diff or (), selection._replace(files=())
    if len(too_large) == len(sizes) == 1:
        part = FileRange(source.as_typed(largest[0]), (1, _LINES_OF_ONE_FILE))
        return selection._replace(diff=(*typed, f"!{glob(largest[0])}"), files=(part,))
    if 0 < len(too_large) <= _MOST_NAMED and 0 < sum(sizes[path] for path in largest[len(too_large) :]) <= room:
        return selection._replace(diff=(*typed, *(f"!{glob(path)}" for path in too_large)))

    totals: Counter[str] = Counter()
    for path, size in sizes.items():
        totals.update(dict.fromkeys(filter(None, [path, *folders_above(path)]), size))
    chosen: list[str] = []
    for path in sorted(totals, key=lambda path: (-totals[path], path.count("/"), path)):
        is_apart = not any(posixpath.commonpath([path, other]) in (path, other) for other in chosen)
        # A folder would bring back the files that the typed globs left out.
        is_whole = path in sizes or all("*" not in one and "." not in posixpath.basename(one) for one in typed)
        if len(chosen) < _MOST_NAMED and 0 < totals[path] <= room and is_apart and is_whole:
            chosen.append(path)
            room -= totals[path]
    if not chosen:
        part = FileRange(source.as_typed(largest[0]), (1, _LINES_OF_ONE_FILE))
        return selection._replace(diff=("!*",), files=(part,))
    return selection._replace(diff=(*map(glob, chosen), *(one for one in typed if one.startswith("!"))))
