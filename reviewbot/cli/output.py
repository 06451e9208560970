"""The folder that a debate leaves behind."""

import os
import tempfile
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from reviewbot.channels.folder import write_whole
from reviewbot.cli.terminal import Terminal
from reviewbot.debate.outcome import Outcome
from reviewbot.errors import InputError
from reviewbot.report.debate import render_report
from reviewbot.report.links import Links

_OURS = ("debate.json", "report.md", "transcript.md", "verdict.md", "refined.md", "refined.patch")
_NUMBERED = ("round-[0-9]*-*.md", "interjection-[0-9]*.md")


def make_folder(folder: Path, flag: str = "--out") -> None:
    """Fail now, before anything is paid for, if it cannot be written to."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = f"`{folder.absolute()}` cannot be used as a folder: {error.strerror}."
        raise InputError(cause, f"Name another with `{flag} DIR`.") from None


def prepare_output(named: Path | None, debate_id: str, terminal: Terminal) -> Path:
    """Files that would be overwritten move to a folder inside it."""
    folder = named or Path(f"debate-{datetime.now(UTC):%Y-%m-%d}-{debate_id}")
    make_folder(folder)
    if named is None:
        (folder / ".gitignore").write_text("*\n")  # or the next --diff would offer this report
    earlier = [folder / name for name in _OURS if os.path.lexists(folder / name)]
    if earlier:
        kept = next(path for number in count(1) if not (path := folder / f"earlier-{number}").exists())
        kept.mkdir()
        for path in [*earlier, *(path for pattern in _NUMBERED for path in folder.glob(pattern))]:
            path.rename(kept / path.name)
        terminal.note(f"The earlier files in {folder} were moved to {kept}.")
    return folder


def save_outcome(outcome: Outcome, folder: Path) -> None:
    """After a ruling or a record, so that the report shows it."""
    write_whole(folder / "debate.json", outcome.model_dump_json(indent=2) + "\n")
    write_whole(folder / "report.md", render_report(outcome, Links()) + "\n")
