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
from reviewbot.material.limits import MAX_EXCERPT_BYTES, check_total

_OPTIONS = ("--no-index", "--text", "-M", "-U3", "--no-color", "--no-ext-diff", "--no-textconv")
_HEADER = re.compile(rb"(?m)^diff --git a/\w+/(?P<old>\d+) b/\w+/(?P<new>\d+)\n(?:(?!@@ |diff ).*\n)*")


class Row(NamedTuple):
    """A line of a hunk, by its numbers. An added line has no old one, and a removed line no new one."""

    old: int | None
    new: int | None
    before: int  # the line of the new file that it is, or stands above


class Patch(NamedTuple):
    old_path: str
    hunks: str

    def rows(self) -> list[Row]:
        from unidiff.patch import PatchSet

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
    if old == new:
        return {}
    if sum(map(len, new.values())) - sum(map(len, old.values())) > MAX_EXCERPT_BYTES:  # no need to ask git
        growth = {path: max(0, len(text) - len(old.get(path, ""))) for path, text in new.items()}
        check_total("The additions", growth, MAX_EXCERPT_BYTES)
    with tempfile.TemporaryDirectory(prefix="reviewbot-diff-") as name:
        folder = Path(name)
        for side, texts in (("old", old), ("new", new)):
            (folder / side).mkdir()
            for index, path in enumerate(paths):
                if text := texts.get(path):
                    (folder / side / str(index)).write_bytes(text.removesuffix("\n").encode() + b"\n")
        alone = {"GIT_DIR": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        git = Git(folder, {"core.attributesFile": os.devnull, "core.autocrlf": "false"}, alone)
        git.run("diff", *_OPTIONS, "--output=patch", "old", "new", ok=(0, 1))
        output = (folder / "patch").read_bytes()
    headers = list(_HEADER.finditer(output))
    ends = [*(header.start() for header in headers[1:]), len(output)]
    sections = {paths[int(header["new"])]: (header, end) for header, end in zip(headers, ends, strict=False)}
    check_total(
        "The excerpts", {path: end - header.end() for path, (header, end) in sections.items()}, MAX_EXCERPT_BYTES
    )
    return {
        path: Patch(paths[int(header["old"])], output[header.end() : end].decode(errors="replace"))
        for path, (header, end) in sections.items()
    }
