"""`reviewbot decisions`."""

import argparse
import html
import json
import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from reviewbot.cli.local_log import local_logs, project_files, read_inside
from reviewbot.cli.project import load_config
from reviewbot.cli.terminal import Terminal
from reviewbot.encoding import decode
from reviewbot.errors import InputError
from reviewbot.material.branch import Branch
from reviewbot.material.git import project_root
from reviewbot.material.log.changes import Match, decisions_for
from reviewbot.material.log.finding import Logs
from reviewbot.material.log.reading import LogEntry, read_entry
from reviewbot.report.templates import count
from reviewbot.text import cut, visible

_STATUS_COLUMNS = 28
_MOST_LISTED = 5


def main(arguments: argparse.Namespace) -> int:
    terminal, root = Terminal(), project_root(Path.cwd())
    files = project_files(root)
    logs = local_logs(root, load_config(Branch(root), arguments.config, terminal), files)
    texts = _read_records(root, logs, terminal)
    words = _searchable(arguments.query).split()
    wanted = {path for path, text in texts.items() if _holds(f"{path} {text}", words)} if words else texts.keys()
    if arguments.paths:
        matches = decisions_for(_files_meant(root, arguments.paths, files, terminal), texts, files)
        matches = [match for match in matches if match.entry.path in wanted]
    else:
        matches = [Match(read_entry(path, text), []) for path, text in texts.items() if path in wanted]

    if arguments.json:
        rows = [asdict(entry) | ({"files": named} if arguments.paths else {}) for entry, named in matches]
        print(json.dumps(rows, indent=2))
    elif matches:
        _show(matches, terminal)
    else:
        terminal.say(_why_nothing_is_listed(logs, for_files=bool(arguments.paths) and not words))
    return 0


def _read_records(root: Path, logs: Logs, terminal: Terminal) -> dict[str, str]:
    texts = {}
    for path in sorted(logs.records, key=_in_natural_order):
        data = read_inside(root, path)
        if data is None or (text := decode(data)) is None:
            terminal.note(f"{path} is left out: it cannot be read as text of this project. Save it here as UTF-8.")
        else:
            texts[path] = text
    return texts


def _files_meant(root: Path, typed_paths: Iterable[str], files: Collection[str], terminal: Terminal) -> set[str]:
    """A folder stands for the files in it. A path need not exist, since the change may create or delete it."""
    meant: set[str] = set()
    unknown = []
    for typed in typed_paths:
        folder, name = os.path.split(os.path.normpath(Path.cwd() / typed))
        path = Path(os.path.relpath(Path(os.path.realpath(folder), name), root)).as_posix()
        if path.partition("/")[0] == "..":
            raise InputError(f"`{typed}` is outside this project.", f"Name files in {root}.")
        if path in files:
            meant.add(path)
        elif os.path.isdir(root / path):  # noqa: PTH112 - this one does not fail on a name that is too long
            meant.update(file for file in files if path == "." or file.startswith(f"{path}/"))
        else:
            meant.add(path)
            unknown.append(path)
    if unknown:
        terminal.note(f"Not among the project's files, so taken as new or deleted: {_listed(unknown)}")
    return meant


def _show(matches: list[Match], terminal: Terminal) -> None:
    statuses = [cut(entry.status or "no status", _STATUS_COLUMNS) for entry, _ in matches]
    width = max(map(len, statuses))
    for (entry, files), status in zip(matches, statuses, strict=True):
        line = f"{status:{width}}  {entry.date or 'no date':10}  {entry.title}  {_listed([entry.path])}"
        terminal.say("\n".join([line, *_details(entry, files)]), "" if entry.binds else "dim")


def _details(entry: LogEntry, files: list[str]) -> list[str]:
    return [f"  {verb} {_listed(paths)}" for verb, paths in (("amends", entry.amends), ("covers", files)) if paths]


def _why_nothing_is_listed(logs: Logs, for_files: bool) -> str:
    places = _listed([f"{folder}/" for folder in logs.folders or [logs.nearest()]])
    if not logs.records:
        return f"There are no records in {places}. If your log is elsewhere, set `decisions` to its folder."
    searched = f"the {count(logs.records, 'record')}" + (f" in {places}" if logs.folders else "")
    if for_files:
        return f"Among {searched}, no decision in force names these files. `reviewbot decisions` lists them all."
    return f"Nothing matches among {searched}."


def _listed(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - _MOST_LISTED:,} more" if len(paths) > _MOST_LISTED else ""
    return " ".join(", ".join(paths[:_MOST_LISTED]).splitlines()) + more


def _holds(text: str, words: list[str]) -> bool:
    text = _searchable(text)
    return all(word in text for word in words)


def _searchable(text: str) -> str:
    """In lower case, and without the backslashes and entities that escaping adds."""
    return unicodedata.normalize("NFKC", visible(re.sub(r"[\\`]", "", html.unescape(text)))).casefold()


def _in_natural_order(path: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), path.lower())
