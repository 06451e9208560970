"""What a request says about a scope's files, which are too many to list: their folders, and how to offer fewer."""

import posixpath
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from reviewbot.material.scope.kinds import Tier, tier
from reviewbot.material.scope.loading import ScopeFile
from reviewbot.material.scope.mentions import named_folders
from reviewbot.material.scope.names import plain
from reviewbot.model.disclosure import StagedFile

FOLDERS_LISTED = 12
_MOST_NAMED, _MOST_SUGGESTED = 100, 5


def log_folders(files: Mapping[str, ScopeFile], logs: Collection[str]) -> list[str]:
    records = (plain(name) for name, file in files.items() if file.is_record)
    found = (next((log for log in logs if name.startswith(f"{log}/")), posixpath.dirname(name)) for name in records)
    return sorted(set(found))


def narrower(files: Mapping[str, ScopeFile], design: Sequence[StagedFile]) -> list[str]:
    """Where the code under debate is: the folders that the design names, or else that changed, or else the largest."""
    paths = {plain(name): file for name, file in files.items() if not file.is_record}
    source = [path for path in paths if "/" in path and path[0] != "." and tier(path) == Tier.SOURCE]
    changed = Counter(posixpath.dirname(path) for path in source if paths[path].is_changed)
    largest = Counter(path.partition("/")[0] for path in source)
    named = named_folders(paths, design)[:_MOST_NAMED]
    if all(tier(one if one in paths else f"{one}/") != Tier.SOURCE for one in named):
        named = [*(folder for folder, _ in changed.most_common(_MOST_NAMED) or largest.most_common(1)), *named]
    while (
        len(chosen := [one for one in named if not any(one.startswith(f"{other}/") for other in named)])
        > _MOST_SUGGESTED
    ):
        depth = max(one.count("/") for one in chosen)
        if not depth:
            return []
        named = list(dict.fromkeys(posixpath.dirname(one) if one.count("/") == depth else one for one in chosen))
    prefixes = tuple(f"{one}/" for one in chosen)
    return [] if all(f"{path}/".startswith(prefixes) for path in paths) else chosen


def folder_counts(files: Mapping[str, ScopeFile]) -> dict[str, int]:
    """The deepest level of folders that is still few. `.` holds the top folder's files, and those of any other."""
    paths = [plain(name).split("/")[:-1] for name in files]
    level = Counter("/".join(parts[:1]) or "." for parts in paths)
    for depth in (2, 3):
        deeper = Counter("/".join(parts[:depth]) or "." for parts in paths)
        level = deeper if len(deeper) <= FOLDERS_LISTED else level
    if len(level) > FOLDERS_LISTED:
        largest = sorted(level.keys() - {"."}, key=lambda folder: (-level[folder], folder))[: FOLDERS_LISTED - 1]
        level = Counter({folder: level[folder] for folder in largest})
        level["."] = len(paths) - level.total()
    return dict(sorted(level.items()))
