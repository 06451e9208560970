"""The redacted names that models see. Look-ups use only these, because a real path may hold a secret."""

from collections import Counter
from collections.abc import Collection, Sequence

from reviewbot.material.redaction import Redactor
from reviewbot.material.stage import printable
from reviewbot.model.disclosure import DESCRIPTION, NOTE, StagedFile

_NAMES_IN_A_SCAN = 500


def safe_names(paths: Collection[str], redactor: Redactor) -> dict[str, str]:
    """Each path's redacted name. Scans are slow to start, so names are first scanned in batches."""
    names = {path: printable(path) for path in paths}
    ordered = sorted(names)
    for start in range(0, len(ordered), _NAMES_IN_A_SCAN):
        batch = ordered[start : start + _NAMES_IN_A_SCAN]
        scanned = redactor.redact("\n\n".join(names[path] for path in batch)).text.split("\n\n")
        for path, name in zip(batch, scanned, strict=True):
            if name != names[path] or redactor.matches_pattern(name):
                names[path] = redactor.redact(names[path]).text
    return names


def shared_names(names: Collection[str]) -> set[str]:
    """Names that redaction gave to several files."""
    return {name for name, count in Counter(names).items() if count > 1}


def reserved(staged: Sequence[StagedFile]) -> set[str]:
    """Names that mean something other than a file of the repository."""
    return {NOTE, DESCRIPTION, *(file.path for file in staged if not file.in_repository)}


def distinct(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name = f"./{name}"
    return name


def plain(name: str) -> str:
    """The name without the `./` that `distinct` put before it."""
    while name.startswith("./"):
        name = name[2:]
    return name
