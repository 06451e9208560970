"""Files and folders, folded to a number of bytes."""

import json
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from reviewbot.material.scope.kinds import Tier
from reviewbot.material.scope.shelf import Shelf

_LEGEND = "A row is a folder, with its files and their lengths in lines. * marks a file that this change touches."
_WORTH = {Tier.SOURCE: 1.0, Tier.TEST: 0.1, Tier.DOC: 0.1, Tier.OTHER: 0.01}
_LONG_ENOUGH = 500  # lines past these make a file no more telling
_MORE = ", +{:,} more"


def outline(shelf: Shelf, names: Collection[str], changed: Collection[str], most: int, top: str = "") -> str:
    """Changed files first, then whatever holds the most source. If `top` is a folder, what is directly in it leads."""
    worth: defaultdict[str, float] = defaultdict(float)
    below: Counter[str] = Counter()
    direct: Counter[str] = Counter(map(_folder, names))
    for name in sorted(names):
        worth[name] = (min(shelf.lengths[name], _LONG_ENOUGH) + 1) * _WORTH[shelf.tiers[name]]
        for folder in _folders_above(name):
            worth[folder] += worth[name]
            below[folder] += 1
    seen: Counter[str] = Counter()
    for name in sorted(names, key=lambda name: (-worth[name], name)):  # or one crowded folder would fill the map
        worth[name] /= 1 + seen[_folder(name)] / 10
        seen[_folder(name)] += 1
    # A folder that only leads to one other says nothing that the other's row does not.
    passages = {_folder(folder) for folder in below if folder and below[folder] == below[_folder(folder)]}

    def heading(folder: str) -> str:
        return f"{_quoted(folder) or '(top)'} ({below[folder]:,} file{'' if below[folder] == 1 else 's'})"

    def entry(name: str) -> str:
        return f"{_quoted(posixpath.basename(name))}{'*' if name in changed else ''} {shelf.lengths[name]}"

    def urgency(path: str) -> tuple[bool, float, str]:
        is_near = _folder(path) == top and (bool(top) or path in below or direct[""] <= 40)
        return not is_near, -worth[path], path

    rows: dict[str, list[str]] = {}
    left = most - len(_LEGEND) - 100
    touched = sorted((name for name in names if name in changed), key=urgency)
    listed: set[str] = set()
    for paths, floor in ((touched, left * 2 // 3), (sorted([*names, *below.keys() - passages], key=urgency), 0)):
        for path in paths:
            folder = path if path in below else _folder(path)
            cost = 0 if folder in rows else len(heading(folder).encode()) + 1
            if path not in below:
                cost += len(entry(path).encode()) + 2
                cost += len(_MORE.format(direct[folder])) if not rows.get(folder) and direct[folder] > 1 else 0
            if path in listed or cost > left - floor:
                continue
            rows.setdefault(folder, []).extend([] if path in below else [path])
            left -= cost
            listed.add(path)
            if path not in below and len(rows[folder]) == direct[folder] > 1:
                left += len(_MORE.format(direct[folder]))

    lines = [_LEGEND] if rows else []
    for folder, files in sorted(rows.items()):
        more = _MORE.format(direct[folder] - len(files)) if 0 < len(files) < direct[folder] else ""
        lines.append(heading(folder) + (": " if files else "") + ", ".join(map(entry, sorted(files))) + more)
    if unnamed := len(names) - sum(map(len, rows.values())):
        lines.append(f"{unnamed:,} of {len(names):,} files are not named here. List a folder, or a glob, to see more.")
    return "\n".join(lines)


def _folder(path: str) -> str:
    """With its slash, so that it is never also a file's name. The top folder is empty."""
    return path[: path.rfind("/", 0, -1) + 1]


def _folders_above(path: str) -> Iterator[str]:
    while path:
        path = _folder(path)
        yield path


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if re.search(r'[\s,*"]', name) else name
