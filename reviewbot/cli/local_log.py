"""The decisions log of the project around the working directory."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from reviewbot.config import Config
from reviewbot.errors import InputError
from reviewbot.material.git import Git, GitError
from reviewbot.material.log import ADR_DIR, KNOWN_FOLDERS, LOG4BRAINS, find_log_folder
from reviewbot.report.conventions import MAX_RECORD_BYTES, MAX_WAITING_BRANCHES, WAITING_BRANCHES, LogFolder


def log_folder(root: Path, config: Config) -> str:
    in_any_case = (re.sub("[a-z]", lambda c: f"[{c[0]}{c[0].upper()}]", folder) for folder in KNOWN_FOLDERS)
    known = [f"{path.relative_to(root)}/" for pattern in in_any_case for path in root.glob(pattern) if path.is_dir()]
    folder = find_log_folder(config, [ADR_DIR, LOG4BRAINS, *known], partial(read_inside, root))
    if not _is_inside(root, folder):
        raise InputError(f"`{folder}` leaves the project through a symlink.", "Set `decisions` to another folder.")
    return folder


def open_log(root: Path, folder: str) -> LogFolder:
    names = [path.name for path in (root / folder).iterdir()] if (root / folder).is_dir() else []
    return LogFolder(folder, names, partial(read_inside, root))


def read_inside(root: Path, path: str) -> bytes | None:
    """The start of an ordinary file of the project, else None."""
    with suppress(OSError):
        if _is_inside(root, path) and (root / path).is_file():
            with (root / path).open("rb") as file:
                return file.read(MAX_RECORD_BYTES)
    return None


def names_on_other_branches(root: Path, folder: str) -> Iterator[str]:
    """What the folder holds on the default branch and where records wait, as far as this clone has fetched them."""
    with suppress(GitError):
        git = Git(root)
        refs = (f"refs/{place}/{WAITING_BRANCHES}*" for place in ("heads", "remotes/*"))
        newest = ("--sort=-committerdate", f"--count={MAX_WAITING_BRANCHES}", "--format=%(objectname)")
        for commit in {git.default_branch(), *git.ask("for-each-ref", *newest, *refs).split()} - {""}:
            listing = git.ask("--literal-pathspecs", "ls-tree", "-z", "--name-only", commit, "--", f"{folder}/")
            yield from (path.rpartition("/")[2] for path in listing.split("\0")[:-1])


def _is_inside(root: Path, path: str) -> bool:
    return Path(os.path.realpath(root / path)).is_relative_to(root.resolve())
