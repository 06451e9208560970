"""Hunks between decoded texts.

git compares copies under generated names, outside any repository. So odd paths, encodings, line ends, attributes and
the user's configuration cannot change the result, and finding renames fetches nothing.
"""

import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from reviewbot.material.git import Git

_OPTIONS = ("--no-index", "--text", "-M", "-U3", "--no-color", "--no-ext-diff", "--no-textconv")
_SECTION = re.compile(r"(?m)^diff --git a/\w+/(\d+) b/\w+/(\d+)$")


class Row(NamedTuple):
    """A line of a hunk, by its numbers. An added line has no old one, and a removed line no new one."""

    old: int | None
    new: int | None
    before: int  # the line of the new file that it is, or stands above


class Patch(NamedTuple):
    old_path: str
    hunks: str

    def rows(self) -> list[Row]:
        from unidiff import PatchSet

        rows = []
        for file in PatchSet(f"--- a/f\n+++ b/f\n{self.hunks}"):
            for hunk in file:
                before = hunk.target_start
                for line in hunk:
                    rows.append(Row(line.source_line_no, line.target_line_no, before))
                    before += not line.is_removed
        return rows


def compare(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, Patch]:
    """The patch for each path whose text differs. A file that was renamed appears under its new path only."""
    paths = list({**old, **new})
    if not paths:
        return {}
    with tempfile.TemporaryDirectory(prefix="reviewbot-diff-") as name:
        folder = Path(name)
        for side, texts in (("old", old), ("new", new)):
            (folder / side).mkdir()
            for index, path in enumerate(paths):
                if text := texts.get(path):
                    (folder / side / str(index)).write_bytes(text.removesuffix("\n").encode() + b"\n")
        alone = {"GIT_DIR": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        git = Git(folder, {"core.attributesFile": os.devnull, "core.autocrlf": "false"}, alone)
        parts = _SECTION.split(git.run("diff", *_OPTIONS, "old", "new", ok=(0, 1)).decode(errors="replace"))
    return {
        paths[int(target)]: Patch(paths[int(origin)], "".join(section.partition("\n@@ ")[1:]).lstrip("\n"))
        for origin, target, section in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    }
