"""The differences between old and new texts, and their lines once both sides are redacted.

git compares copies under generated names, outside any repository. So odd paths, encodings, line ends, attributes and
the user's configuration cannot change the result, and finding renames fetches nothing.
"""

import os
import posixpath
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewbot.material.git import Git
from reviewbot.material.redaction import Redactor
from reviewbot.model.disclosure import Line, Redaction

_OPTIONS = ("--no-index", "--text", "-M", "--no-color", "--no-ext-diff", "--no-textconv")
_NO_CONFIGURATION = {"GIT_DIR": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
_HEADER_BYTES, _HEADER_LINES = 200, 7  # the most that git writes above one file's hunks


class Row(NamedTuple):
    """A line of a hunk, by its numbers. An added line has no old number, and a removed line no new one."""

    old: int | None
    new: int | None
    position: int  # its number in the new file; for a removed line, that of the line which follows it there


class Patch(NamedTuple):
    old_path: str
    rows: Sequence[Row] = ()
    size: int = 0  # in bytes


class Diff:
    """Compares two sets of texts, each by path. Its size is known before it is parsed, which takes far more memory."""

    def __init__(self, old: Mapping[str, str], new: Mapping[str, str], context: int = 3) -> None:
        self._paths = list({**old, **new})
        self._output = self._run_git(old, new, context) if old != new else b""
        self.least_size = len(self._output) - _HEADER_BYTES * len(self._paths)
        self.least_lines = self._output.count(b"\n") - _HEADER_LINES * len(self._paths)

    def patches(self) -> dict[str, Patch]:
        """The patch for each path whose text differs. A file that was renamed appears under its new path only."""
        if not self._output:
            return {}
        from unidiff.patch import PatchSet

        patches = {}
        for file in PatchSet(self._output.decode()):
            names = [name for name in (file.source_file, file.target_file) if name != os.devnull]
            paths = [self._paths[int(posixpath.basename(name))] for name in names]
            rows, size = [], 0
            for hunk in file:
                position = hunk.target_start
                for line in hunk:
                    rows.append(Row(line.source_line_no, line.target_line_no, position))
                    position += not line.is_removed
                    size += len(line.value.encode())
            patches[paths[-1]] = Patch(paths[0], rows, size)
        return patches

    def _run_git(self, old: Mapping[str, str], new: Mapping[str, str], context: int) -> bytes:
        with tempfile.TemporaryDirectory(prefix="reviewbot-diff-") as name:
            folder = Path(name)
            for side, texts in (("old", old), ("new", new)):
                (folder / side).mkdir()
                for index, path in enumerate(self._paths):
                    if text := texts.get(path):
                        (folder / side / str(index)).write_bytes(text.removesuffix("\n").encode() + b"\n")
            git = Git(folder, {"core.attributesFile": os.devnull, "core.autocrlf": "false"}, _NO_CONFIGURATION)
            git.run("diff", *_OPTIONS, f"-U{context}", "--output=patch", "old", "new", ok=(0, 1))
            return (folder / "patch").read_bytes()


class Side:
    """The old or the new version of a file, redacted whole."""

    def __init__(self, text: str, path: str, redactor: Redactor) -> None:
        redacted = redactor.redact(text, path)
        self._raw, self.lines = text.split("\n"), redacted.text.split("\n")
        self.kinds: dict[int, list[str]] = {}
        for finding in redacted.findings:
            self.kinds.setdefault(finding.line, []).append(finding.kind)

    def hides(self, number: int) -> bool:
        return self.lines[number - 1] != self._raw[number - 1]


def redacted_lines(rows: Iterable[Row], old: Side, new: Side) -> tuple[list[Line], list[Redaction]]:
    """The text of each row with its mark, and what was removed from those lines."""
    lines, findings = [], []
    for row in rows:
        # An unchanged line may be recognised as a secret on one side only, as when a key's first line was removed.
        use_old = row.new is None or (row.old and old.hides(row.old) and not new.hides(row.new))
        side, index = (old, row.old or 0) if use_old else (new, row.new or 0)
        number = row.new or index
        lines.append(Line(number, side.lines[index - 1], "-" if row.new is None else "+" if row.old is None else " "))
        findings += [Redaction(kind=kind, line=number) for kind in side.kinds.get(index, ())]
    return lines, findings
