"""`reviewbot apply`: makes the edits that both sides agreed to."""

import argparse
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from difflib import unified_diff
from pathlib import Path

import webencodings

from reviewbot.cli.output import load_outcome
from reviewbot.cli.terminal import Terminal
from reviewbot.debate.edits import find_lines, is_already_made
from reviewbot.errors import InputError
from reviewbot.material.git import project_root
from reviewbot.material.limits import MAX_FILE_BYTES
from reviewbot.material.stage import split_lines
from reviewbot.model.item import Edit
from reviewbot.model.outcome import Outcome
from reviewbot.report import escape
from reviewbot.report.edits import offered_edits


class SkippedError(Exception):
    """Its text says why an edit is not made."""


def main(arguments: argparse.Namespace) -> int:
    terminal, root = Terminal(), project_root(Path.cwd()).resolve()
    edits = _chosen(load_outcome(arguments.folder), arguments.items)
    docs: dict[Path, Doc] = {}
    for name, edit in edits.items():
        try:
            path = _inside(root, edit.path)
            docs[path] = docs.get(path) or Doc(path, edit.path.removeprefix("./"))
            docs[path].add(name, edit)
        except SkippedError as reason:
            terminal.say(f"Skipped {name} in {edit.path}: {reason}.")
    changed = [doc for doc in docs.values() if doc.names]
    if not changed:
        terminal.say("Nothing was changed." if edits else "This debate has no agreed edits.")
        return 0
    for doc in changed:
        terminal.offer(f"{', '.join(doc.names)}:\n\n{escape.fence(doc.diff(), 'diff')}")
    if not (arguments.yes or terminal.interactive):
        raise InputError(
            "Editing needs your approval, and there is no terminal to ask at.", "Read the diff; add `--yes`."
        )
    if not (arguments.yes or terminal.agrees("Make these edits?")):
        terminal.say("Nothing was changed. To make only some, name them after the folder.")
        return 0
    for doc in changed:
        doc.save()
        terminal.say(f"Made {', '.join(doc.names)} in {doc.name}")
    terminal.say("reviewbot has not committed anything.")
    return 0


def _chosen(outcome: Outcome, words: Sequence[str]) -> Mapping[str, Edit]:
    edits = offered_edits(outcome)
    named = [name for word in words for name in word.upper().split(",") if name]
    for name in (name for name in named if name not in edits):
        item = outcome.item(name)
        why = f", as {item.edit_dropped}" if item and item.edit_dropped else ""
        choice = f"Choose from {', '.join(edits)}." if edits else "This debate has none."
        raise InputError(f"There is no agreed edit for {name[:10]}{why}.", choice)
    return {name: edits[name] for name in named} or edits


def _inside(root: Path, name: str) -> Path:
    """The file itself, if links lead to it."""
    try:
        path = (root / name).resolve(strict=True)
    except (OSError, RuntimeError, ValueError):
        raise SkippedError("this project has no such file") from None
    if not path.is_relative_to(root) or ".git" in (part.lower() for part in path.relative_to(root).parts):
        raise SkippedError("the file is outside the project")
    if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
        raise SkippedError("it is no longer a doc")
    return path


class Doc:
    """A file and the edits to make in it. Its encoding, byte-order mark and line ends stay as they are."""

    def __init__(self, path: Path, name: str) -> None:
        self.name, self._path, self._data = name, path, path.read_bytes()
        try:
            text, encoding = webencodings.decode(self._data, "utf-8", "strict")
        except UnicodeDecodeError:
            raise SkippedError("the file is no longer UTF-8 text") from None
        self._codec = encoding.codec_info.name
        self._mark = self._data.removesuffix(text.encode(self._codec))
        self._lines: list[str] = re.findall(r"[^\n]*\n|[^\n]+", text)
        self._text = "".join(f"{line}\n" for line in split_lines(text.replace("\r\n", "\n")))
        self._replacements: dict[range, list[str]] = {}
        self.names: list[str] = []

    def add(self, name: str, edit: Edit) -> None:
        """Its text is looked for, since other changes may have moved it."""
        found = find_lines(self._text, edit.old)
        if len(found) == 1 and not is_already_made(self._text, found[0], edit.old, edit.new):
            start = self._text.count("\n", 0, found[0])
            lines = range(start, start + edit.old.count("\n"))
            if not any(set(lines) & set(other) for other in self._replacements):
                self._replacements[lines] = split_lines(edit.new)
                self.names.append(name)
                return
        if edit.new.strip() and find_lines(self._text, edit.new):
            raise SkippedError("the doc already says that")
        raise SkippedError("its text has changed since the debate")

    def diff(self) -> str:
        old, new = ([line.rstrip("\r\n") for line in lines] for lines in (self._lines, self._edited()))
        return "\n".join(unified_diff(old, new, self.name, self.name, n=1, lineterm=""))

    def save(self) -> None:
        """In one step, so that a full disk cannot leave half a doc."""
        with self._path.open("r+b") as file:  # a file that is read-only stays as it is
            if file.read() != self._data:
                raise InputError(f"`{self.name}` has changed since the diff was shown.", "Run this command again.")
        with tempfile.TemporaryDirectory(prefix=".reviewbot-", dir=self._path.parent) as folder:
            new = Path(folder, "new")
            new.write_bytes(self._mark + "".join(self._edited()).encode(self._codec))
            shutil.copymode(self._path, new)
            new.replace(self._path)

    def _edited(self) -> list[str]:
        lines, has_final_end = list(self._lines), self._lines[-1].endswith("\n")
        if not has_final_end:
            lines[-1] += _line_end(lines[0])
        for span in sorted(self._replacements, key=lambda span: span.start, reverse=True):
            end = _line_end(lines[span.start])
            lines[span.start : span.stop] = [line + end for line in self._replacements[span]]
        if lines and not has_final_end:
            lines[-1] = lines[-1].removesuffix(_line_end(lines[-1]))
        return lines


def _line_end(line: str) -> str:
    return "\r\n" if line.endswith("\r\n") else "\n"
