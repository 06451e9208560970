"""`journal.jsonl`: what was approved, then each finished call. It is written as they happen, so it survives a kill."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Literal

from reviewbot.cli.terminal import Terminal
from reviewbot.debate.asking.journal import Journal, JournalEntry
from reviewbot.debate.modes import load_mode
from reviewbot.errors import InputError
from reviewbot.model.disclosure import Redaction
from reviewbot.model.outcome import History
from reviewbot.model.upgrades import DAMAGED, upgrade_journal_header
from reviewbot.request import Request
from reviewbot.route import Route
from reviewbot.value import Value

JOURNAL = "journal.jsonl"
MAX_JOURNAL_BYTES = 100_000_000


class Header(Value):
    """All that it takes to plan the same debate again."""

    version: Literal[1]
    id: str
    request: Request  # redacted
    note_redactions: list[Redaction] = []  # which scanning that note again would not find
    digest: str
    routes: list[Route]
    approval: str
    directory: Path  # where the command was typed
    base: str | None = None
    config: Path | None = None
    shared: Path | None = None
    agent_vendor: str = ""
    history: History = History()
    untracked: list[str] | None = None  # a file that appears later neither joins the debate nor voids it
    changed: list[str] | None = None  # nor does a file that is first edited later


def start_journal(folder: Path, header: Header, terminal: Terminal) -> Journal:
    # Plain `json`, as a path may hold bytes that are not UTF-8.
    line = json.dumps(header.model_dump(exclude_defaults=True), default=str)
    (folder / JOURNAL).write_text(f"{line}\n", encoding="ascii")
    return _appending(folder / JOURNAL, [], terminal)


def read_journal(folder: Path, terminal: Terminal) -> tuple[Header, Journal]:
    path = folder / JOURNAL
    if not path.is_file():
        if (folder / "debate.json").exists():
            cause = f"`{folder}` has no {JOURNAL}: reviewbot 0.1 kept none, so its debates cannot be resumed."
            raise InputError(cause, "Start a new debate.")
        raise InputError(f"There is no debate to resume in `{folder}`.", "Name the folder that a debate left.")
    if path.stat().st_size > MAX_JOURNAL_BYTES:
        raise InputError(f"`{path}` is larger than {MAX_JOURNAL_BYTES:,} bytes.", "Start a new debate.")
    lines, number = path.read_bytes().splitlines(keepends=True), 1
    if len(lines) > 1 and not lines[-1].endswith(b"\n") and not _is_json(lines[-1]):
        lines.pop()  # the run was killed as it wrote this
    try:
        stored = json.loads(lines[0])
        if stored["version"] > 1:
            raise InputError(f"`{path}` was written by a newer reviewbot.", "Upgrade, then try again.")
        header, entries = Header.model_validate(upgrade_journal_header(stored)), []
        load_mode(header.request.mode)
        for number, line in enumerate(lines[1:], 2):  # noqa: B007  (the error names it)
            entries += [JournalEntry.model_validate(json.loads(line))] if line.strip() else []
    except DAMAGED:
        advice = "Delete that line and those after it to pay for them again" if number > 1 else "Restore it"
        raise InputError(f"`{path}` is damaged at line {number}.", f"{advice}, or start a new debate.") from None
    return header, _appending(path, entries, terminal, whole=sum(map(len, lines)))


def _is_json(line: bytes) -> bool:
    with suppress(ValueError, RecursionError):
        return bool(json.loads(line))
    return False


def _appending(path: Path, entries: list[JournalEntry], terminal: Terminal, whole: int | None = None) -> Journal:
    """`whole` is where its last whole line ends."""
    end = path.stat().st_size if whole is None else whole
    broken = False

    def save(entry: JournalEntry) -> None:
        nonlocal end, broken
        if broken:  # a journal with a gap would fit no debate
            return
        try:
            with path.open("r+b") as file:
                file.seek(end - 1)
                lead = b"" if file.read(1) == b"\n" else b"\n"
                file.write(lead + json.dumps(entry.model_dump(exclude_defaults=True)).encode() + b"\n")
                end = file.truncate()
        except OSError as error:
            broken = True
            terminal.note(f"  {path} could not be written ({error.strerror}). The debate goes on without it.")

    return Journal(entries, save)
