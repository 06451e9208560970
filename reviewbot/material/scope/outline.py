"""Files and folders, folded to a number of bytes."""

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
_WORTH = {Tier.SOURCE: 1.0, Tier.TEST: 0.1, Tier.DOC: 0.1, Tier.OTHER: 0.01}
_LONG_ENOUGH = 500  # lines past these make a file no more telling
_FEW_AT_THE_TOP = 40
_ENDING_BYTES = 150


def outline(texts: Texts, names: Collection[str], changed: Collection[str], most: int, top: str = "") -> str:
    """Changed files first, then whatever holds the most source. If `top` is a folder, what is directly in it leads."""
    worth: defaultdict[str, float] = defaultdict(float)
    below: Counter[str] = Counter()
    direct: defaultdict[str, list[str]] = defaultdict(list)
    for name in sorted(names):
        direct[_folder(name)].append(name)
    for folder, files in direct.items():
        weighed = sorted(
            (-min(texts.lengths[name] + 1, _LONG_ENOUGH) * _WORTH[texts.tiers[name]], name) for name in files
        )
        # Each further file counts for less, or one crowded folder would fill the map.
        worth.update((name, -weight / (1 + rank / 10)) for rank, (weight, name) in enumerate(weighed))
        total = sum(worth[name] for _, name in weighed)
        for above in _up_from(folder):
            worth[above] += total
            below[above] += len(files)
    # A folder that only leads to one other says nothing that the other's row does not.
    passages = {_folder(folder) for folder in below if folder and below[folder] == below[_folder(folder)]}

    def heading(folder: str) -> str:
        return f"{_quoted(folder) or '(top)'} ({below[folder]:,} file{'' if below[folder] == 1 else 's'})"

    @cache
    def entry(name: str) -> str:
        return f"{_quoted(posixpath.basename(name))}{'*' if name in changed else ''} {texts.lengths[name]}"

    def urgency(path: str) -> tuple[bool, float, str]:
        is_near = _folder(path) == top and (bool(top) or path in below or len(direct[""]) <= _FEW_AT_THE_TOP)
        return not is_near, -worth[path], path

    def row(folder: str, files: Collection[str]) -> str:
        more = f", +{len(direct[folder]) - len(files):,} more" if 0 < len(files) < len(direct[folder]) else ""
        return heading(folder) + (": " if files else "") + ", ".join(map(entry, sorted(files))) + more

    rows: dict[str, set[str]] = {}
    sizes: Counter[str] = Counter()
    touched = [name for name in names if name in changed]
    legend = _LEGEND + _MARKED * bool(touched)
    left = most - len(legend) - _ENDING_BYTES
    for paths, kept in ((touched, left * 2 // 3), ([*names, *below.keys() - passages], 0)):
        for path in sorted(paths, key=urgency):
            folder = path if path in below else _folder(path)
            named = rows.get(folder, set()) | ({path} - {folder})
            if len(named) > _FEW_AT_THE_TOP and folder != top and path != folder and texts.tiers[path] != Tier.SOURCE:
                continue  # a crowd of fixtures says nothing, however much room is left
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
    """With its slash, so that it is never also a file's name. The top folder is empty."""
    return path[: path.rfind("/", 0, -1) + 1]


def _up_from(folder: str) -> Iterator[str]:
    yield folder
    while folder:
        yield (folder := _folder(folder))


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if re.search(r'[\s,*"]', name) else name
