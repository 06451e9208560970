"""How large a scope may be, and how much one look-up gives."""

import posixpath
import shlex
from collections import Counter
from collections.abc import Collection, Mapping

from reviewbot.errors import InputError
from reviewbot.material.limits import amount
from reviewbot.material.scope.kinds import Tier, tier
from reviewbot.material.sources import Source

MAX_SCOPE_FILES = 100_000
MAX_SCOPE_BYTES = 500_000_000
FILES_IN_A_FETCH = 20_000

MAP_BYTES = 8_000
LIST_BYTES = 3_000
MAX_ASKED_CHARACTERS = 500
MAX_READ_LINES = 200
LINES_TO_FINISH = 40  # a read that is only this much longer is given whole, which saves asking again
MAX_LINE_CHARACTERS = 2_000
MAX_HITS = 20
MAX_HIT_BYTES = 6_000
MAX_DEFINITIONS = 3
MAX_HITS_BESIDE_DEFINITIONS = 5
# Redaction is the slow part, so a search ends once its hits come from this much text, or this many files.
ENOUGH_BYTES = 200_000
MAX_MATCHED_BYTES = 2_000_000
MAX_MATCHED_FILES = 40


def check_scope(source: Source, paths: Collection[str], candidates: Collection[str], sizes: Mapping[str, int]) -> None:
    """Refuse too large a scope, and suggest a smaller one from `candidates`. `sizes` may lack some files."""
    if len(paths) > MAX_SCOPE_FILES:
        cause = f"`--lookup` covers {len(paths):,} files, over the limit of {MAX_SCOPE_FILES:,}."
    elif sum(sizes.get(path, 0) for path in paths) > MAX_SCOPE_BYTES:
        cause = f"The files that `--lookup` covers come to more than the limit of {amount(MAX_SCOPE_BYTES)}."
    else:
        return
    glob = shlex.quote(_narrower(source, paths, candidates, sizes))
    raise InputError(cause, f"Share less, as with `--lookup {glob}`.")


def _narrower(source: Source, paths: Collection[str], candidates: Collection[str], sizes: Mapping[str, int]) -> str:
    """The glob, for a folder or one kind of file in it, that keeps the most source within the limits."""
    offered = set(paths)
    files: Counter[str] = Counter()
    size: Counter[str] = Counter()
    weights: Counter[str] = Counter()
    for path in offered.union(candidates):
        parts = path.split("/")
        folders = ["/".join(parts[:depth]) or "." for depth in range(len(parts))]
        suffix = posixpath.splitext(path)[1]
        value = (path in offered) * (100 if tier(path) == Tier.SOURCE else 1)
        for glob in (*folders, *(f"{folder}/**/*{suffix}" for folder in folders if suffix), path):
            files[glob] += 1
            weights[glob] += value
            size[glob] += sizes.get(path, MAX_SCOPE_BYTES + 1) if sizes else 0
    fitting = (glob for glob in files if files[glob] <= MAX_SCOPE_FILES and size[glob] <= MAX_SCOPE_BYTES)
    best = min(fitting, key=lambda glob: (-weights[glob], len(glob), glob), default="FOLDER")
    return "./" + posixpath.normpath(source.as_typed(best))  # a bare name would match at any depth
