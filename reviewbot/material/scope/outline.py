"""Lists the most useful files and folders within a limit of bytes, for the map and the look-up `list`."""

import json
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache

from reviewbot.material.scope.kinds import Tier
from reviewbot.material.scope.texts import Texts

_LEGEND = "A row is a folder, how many files lie anywhere below it, then its own files with their lengths in lines."
_MARKED = " * marks a file that this change touches."
_WEIGHTS = {Tier.SOURCE: 1.0, Tier.TEST: 0.1, Tier.DOC: 0.1, Tier.OTHER: 0.01}
_LONG_ENOUGH = 500  # lines; a longer file ranks no higher
_FEW_AT_THE_TOP = 40
_ENDING_BYTES = 150


def outline(texts: Texts, names: Collection[str], changed: Collection[str], most: int, top: str = "") -> str:
    """Changed files first, then whatever holds the most source. If `top` is a folder, what is directly in it leads."""
    weights: defaultdict[str, float] = defaultdict(float)
    below: Counter[str] = Counter()
    direct: defaultdict[str, list[str]] = defaultdict(list)
    for name in sorted(names):
        direct[_folder(name)].append(name)
    for folder, files in direct.items():
        weighed = sorted(
            (-min(texts.lengths[name] + 1, _LONG_ENOUGH) * _WEIGHTS[texts.tiers[name]], name) for name in files
        )
        # Each further file counts for less, or one crowded folder would fill the map.
        weights.update((name, -weight / (1 + rank / 10)) for rank, (weight, name) in enumerate(weighed))
        total = sum(weights[name] for _, name in weighed)
        for above in _up_from(folder):
            weights[above] += total
            below[above] += len(files)
    # A folder that holds only one other folder needs no row of its own.
    only_parents = {_folder(folder) for folder in below if folder and below[folder] == below[_folder(folder)]}

    def heading(folder: str) -> str:
        return f"{_quoted(folder) or '(top)'} ({below[folder]:,} file{'' if below[folder] == 1 else 's'})"

    @cache
    def entry(name: str) -> str:
        return f"{_quoted(posixpath.basename(name))}{'*' if name in changed else ''} {texts.lengths[name]}"

    def priority(path: str) -> tuple[bool, float, str]:
        is_near = _folder(path) == top and (bool(top) or path in below or len(direct[""]) <= _FEW_AT_THE_TOP)
        return not is_near, -weights[path], path

    def row(folder: str, files: Collection[str]) -> str:
        more = f", +{len(direct[folder]) - len(files):,} more" if 0 < len(files) < len(direct[folder]) else ""
        return heading(folder) + (": " if files else "") + ", ".join(map(entry, sorted(files))) + more

    rows: dict[str, set[str]] = {}
    sizes: Counter[str] = Counter()
    touched = [name for name in names if name in changed]
    legend = _LEGEND + _MARKED * bool(touched)
    left = most - len(legend) - _ENDING_BYTES
    for paths, kept in ((touched, left * 2 // 3), ([*names, *below.keys() - only_parents], 0)):
        for path in sorted(paths, key=priority):
            folder = path if path in below else _folder(path)
            named = rows.get(folder, set()) | ({path} - {folder})
            if len(named) > _FEW_AT_THE_TOP and folder != top and path != folder and texts.tiers[path] != Tier.SOURCE:
                continue  # a long list of tests or data files is of no use, even if there is room
            size = len(row(folder, named).encode()) + 1
            if size - sizes[folder] > left - kept:
                break
            left -= size - sizes[folder]
            rows[folder], sizes[folder] = named, size

    lines = [legend, *(row(folder, rows[folder]) for folder in sorted(rows))] if rows else []
    if unnamed := len(names) - sum(map(len, rows.values())):
        lines.append(f"{unnamed:,} of {len(names):,} files are not named here. List a folder, or a glob, to see more.")
    return "\n".join(lines)


def _folder(path: str) -> str:
    """The folder of a path. It ends with a slash, so that it is never also a file's name. The top is empty."""
    return path[: path.rfind("/", 0, -1) + 1]


def _up_from(folder: str) -> Iterator[str]:
    yield folder
    while folder:
        yield (folder := _folder(folder))


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if re.search(r'[\s,*"]', name) else name
