"""`reviewbot decisions`."""

import argparse
import html
import json
import re
import unicodedata
from dataclasses import asdict
from pathlib import Path

from reviewbot.cli.local_log import local_logs, read_inside
from reviewbot.cli.project import load_config
from reviewbot.cli.terminal import Terminal
from reviewbot.encoding import decode
from reviewbot.material.branch import Branch
from reviewbot.material.git import project_root
from reviewbot.material.log import LogEntry, read_entry
from reviewbot.report.templates import count
from reviewbot.text import cut, visible

_STATUS_COLUMNS = 28


def main(arguments: argparse.Namespace) -> int:
    terminal, root = Terminal(), project_root(Path.cwd())
    logs = local_logs(root, load_config(Branch(root), arguments.config, terminal))
    folder = logs.nearest()
    records = sorted(logs.records, key=_in_natural_order)
    words, entries = _searchable(arguments.query).split(), []
    for path in records:
        data = read_inside(root, path)
        if data is None or (text := decode(data)) is None:
            terminal.note(f"{path} is left out: it cannot be read as text of this project. Save it here as UTF-8.")
        elif not words or _holds(f"{path} {text}", words):
            entries.append(read_entry(path, text))
    if arguments.json:
        print(json.dumps([asdict(entry) for entry in entries], indent=2))
    elif entries:
        _show(entries, terminal)
    elif records and words:
        terminal.say(f"Nothing matches among the {count(records, 'record')} in {folder}/.")
    else:
        terminal.say(f"There are no records in {folder}/. If your log is elsewhere, set `decisions` to its folder.")
    return 0


def _show(entries: list[LogEntry], terminal: Terminal) -> None:
    statuses = [cut(entry.status or "no status", _STATUS_COLUMNS) for entry in entries]
    width = max(map(len, statuses))
    for entry, status in zip(entries, statuses, strict=True):
        path = " ".join(entry.path.splitlines())
        terminal.say(
            f"{status:{width}}  {entry.date or 'no date':10}  {entry.title}  {path}", "" if entry.binds else "dim"
        )


def _holds(text: str, words: list[str]) -> bool:
    text = _searchable(text)
    return all(word in text for word in words)


def _searchable(text: str) -> str:
    """Without case, or what escaping adds."""
    return unicodedata.normalize("NFKC", visible(re.sub(r"[\\`]", "", html.unescape(text)))).casefold()


def _in_natural_order(path: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), path.lower())
