"""Files that git passes through a filter, so that the copy on disk is not the copy that git stores.

reviewbot never runs a filter, since a repository's configuration can name any program as one.
"""

import hashlib
import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from reviewbot.material.git import Entry, Git

FILTERED = "stored through a git filter, which may encrypt it"
# These store large files elsewhere and hide nothing. Any other filter may be there to keep the text private.
LARGE_FILE_FILTERS = ("lfs", "annex")
_NO_FILTER = ("unspecified", "unset", "set")
_LONGEST_POINTER = 1_024


def filters_of(git: Git, paths: Collection[str]) -> dict[str, str]:
    """The name of the filter of each path that has one, by the attributes on disk or by those in the index."""
    filters: dict[str, str] = {}
    for where in ([], ["--cached"]) if paths else ():
        output = git.run("check-attr", *where, "-z", "--stdin", "filter", feed=paths, end="\0")
        fields = os.fsdecode(output).split("\0")
        for path, name in zip(fields[::3], fields[2::3], strict=False):
            if name not in _NO_FILTER and (path not in filters or name not in LARGE_FILE_FILTERS):
                filters[path] = name
    return filters


def unedited(git: Git, root: Path, indexed: Mapping[str, Entry]) -> set[str]:
    """Those of these filtered files that show no sign of an edit since they were added to the index.

    Git LFS records a hash of the contents. For another filter only the size is known, which git noted at the time.
    """
    listing = os.fsdecode(git.run("ls-files", "-z", "--debug"))
    sizes = {path: int(size) for path, size in re.findall(r"([^\0]+)\0(?:  .*\n)*?  size: (\d+).*\n", listing)}
    stored_sizes = git.sizes(entry.blob for entry in indexed.values() if entry.blob)
    small = git.blobs([blob for blob, size in stored_sizes.items() if size <= _LONGEST_POINTER])

    def is_unedited(path: str) -> bool:
        try:
            if sizes.get(path) and sizes[path] != (root / path).stat().st_size % 2**32:  # 0 means that git has none
                return False
            pointer = re.search(rb"(?m)^oid sha256:(\w+)$", small.get(indexed[path].blob, b""))
            if not pointer:
                return True
            with (root / path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest().encode() == pointer[1]
        except OSError:
            return False

    return set(filter(is_unedited, indexed))
