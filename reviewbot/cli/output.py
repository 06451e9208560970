"""The folder that a debate leaves behind."""

import errno
import fcntl
import json
import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from reviewbot.channels.folder import write_whole
from reviewbot.cli.journal_file import JOURNAL
from reviewbot.cli.terminal import Terminal
from reviewbot.debate.modes import load_mode
from reviewbot.encoding import decode
from reviewbot.errors import InputError
from reviewbot.model.outcome import Outcome
from reviewbot.model.upgrades import DAMAGED, upgrade_outcome
from reviewbot.report.debate import render_report
from reviewbot.report.links import Links

MAX_STORED_BYTES = 50_000_000
YOUR_TURN = "your-turn.md"
ROOM_BYTES = 1_000_000  # that must be free before a debate starts
_OURS = ("debate.json", "report.md", "transcript.md", "verdict.md", "refined.md", "refined.patch", JOURNAL, YOUR_TURN)
_NUMBERED = ("round-[0-9]*-*.md", "interjection-[0-9]*.md")


def make_folder(folder: Path, flag: str = "--out") -> None:
    """Fail now, before anything is paid for, if it cannot be written to."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(bytes(ROOM_BYTES))
    except OSError as error:
        cause = f"`{folder.absolute()}` cannot be used as a folder: {error.strerror}."
        raise InputError(cause, f"Name another with `{flag} DIR`.") from None


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """One run at a time in a folder. The system lets go for a run that is killed."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # any other error means that this file system has no locks
            if error.errno in (errno.EAGAIN, errno.EACCES):
                cause = f"Another run of reviewbot is using `{folder}`."
                raise InputError(cause, "Wait for it to end, or name another folder.") from None
        yield
    finally:
        os.close(handle)


def new_output(named: Path | None, debate_id: str) -> Path:
    folder = named or Path(f"debate-{datetime.now(UTC):%Y-%m-%d}-{debate_id}")
    is_new = not folder.exists()
    make_folder(folder)
    if is_new:
        (folder / ".gitignore").write_text("*\n")  # or the next --diff or --lookup would offer this report
    return folder


def prepare_output(named: Path | None, debate_id: str, terminal: Terminal) -> Path:
    """Files that would be overwritten move to a folder inside it."""
    folder = new_output(named, debate_id)
    earlier = [folder / name for name in _OURS if os.path.lexists(folder / name)]
    if earlier:
        kept = next(path for number in count(1) if not (path := folder / f"earlier-{number}").exists())
        kept.mkdir()
        for path in [*earlier, *(path for pattern in _NUMBERED for path in folder.glob(pattern))]:
            path.rename(kept / path.name)
        terminal.note(f"The earlier files in {folder} were moved to {kept}.")
    return folder


def load_outcome(folder: Path) -> Outcome:
    path = stored_in(folder)
    if not path.is_file() or path.stat().st_size > MAX_STORED_BYTES:
        raise InputError(f"There is no debate in `{folder}`.", "Name the folder that `reviewbot debate` left.")
    try:
        stored = json.loads(decode(path.read_bytes()) or "")
        if stored["version"] > 1:
            raise InputError(f"`{path}` was written by a newer reviewbot.", "Upgrade, then try again.")
        outcome = Outcome.model_validate(upgrade_outcome(stored))
        load_mode(outcome.disclosure.terms.mode)
    except DAMAGED:
        raise InputError(f"`{path}` is not a debate that reviewbot wrote.", "Restore it, or debate again.") from None
    if outcome.status != "complete":
        cause = f"This debate is {outcome.status}, so its findings cannot be recorded, decided or used with `--after`."
        can_go_on = outcome.status == "waiting" or (outcome.failure and outcome.failure.resumable)
        raise InputError(cause, f"Finish it with `reviewbot resume {folder}`." if can_go_on else "Debate again.")
    return outcome


def stored_in(folder: Path) -> Path:
    return folder if folder.suffix == ".json" and folder.is_file() else folder / "debate.json"


def save_outcome(outcome: Outcome, folder: Path) -> None:
    """After a ruling or a record, so that the report shows it."""
    write_whole(folder / "debate.json", outcome.model_dump_json(indent=2) + "\n")
    write_whole(folder / "report.md", render_report(outcome, Links(), folder=as_typed(folder)) + "\n")


def as_typed(folder: Path, config: Path | None = None) -> str:
    """For the commands that a report suggests."""
    return shlex.join([str(folder), *(["--config", str(config)] if config else [])])
