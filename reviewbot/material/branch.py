"""What the checked-out branch's own commits changed, and how those files stood before."""

import os
import posixpath
from functools import cached_property
from pathlib import Path

from reviewbot.material.git import Git, GitError


class Branch:
    """Uncommitted edits do not count, since the user made them. Outside a repository nothing is changed."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def changes(self, path: str) -> bool:
        path = posixpath.normpath(path).lower()  # some file systems ignore case
        return any(path == changed or path.startswith(f"{changed}/") for changed in self._changed)

    def original(self, path: str) -> bytes | None:
        try:
            return Git(self.root).run("cat-file", "blob", f"{self._default}:{path}") if self._default else None
        except GitError:
            return None

    @cached_property
    def _default(self) -> str:
        return Git(self.root).default_branch()

    @cached_property
    def _changed(self) -> list[str]:
        try:
            if not (os.path.lexists(self.root / ".git") and self._default):
                return []
            listing = Git(self.root).ask("diff", "--name-only", "-z", "--no-renames", f"{self._default}...HEAD", "--")
        except GitError:
            return []
        return listing.lower().split("\0")[:-1]
