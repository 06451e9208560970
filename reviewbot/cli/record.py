"""`reviewbot record`."""

import argparse
import getpass
import json
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from pathlib import Path

from reviewbot.cli.project import load_config
from reviewbot.cli.terminal import Terminal
from reviewbot.config import Config
from reviewbot.debate.outcome import Outcome
from reviewbot.encoding import decode
from reviewbot.errors import InputError
from reviewbot.material.branch import Branch
from reviewbot.material.git import Git, GitError, project_root
from reviewbot.report import decisions
from reviewbot.report.links import Links
from reviewbot.report.templates import render
from reviewbot.request import parse_items

MAX_STORED_BYTES = 50_000_000


def main(arguments: argparse.Namespace) -> int:
    terminal, root = Terminal(), project_root(Path.cwd())
    debate = decisions.recordable(load_outcome(arguments.folder))
    path = log_file(root, load_config(Branch(root), arguments.config, terminal), debate)
    present = decisions.recorded_ids(_read(path) or "")
    offered = [item for item in _chosen(debate, parse_items(arguments.items)) if item.id not in present]
    if not offered:
        terminal.say(f"Already recorded in {path}" if present else "This debate proposed nothing for the log.")
        return 0
    if not (arguments.yes or terminal.interactive):
        raise InputError("Recording needs a yes, and there is no terminal to ask at.", "Read the report; add `--yes`.")

    confirmed = []
    for item in offered:
        terminal.offer(render("confirmation", item=item, links=Links()))
        if arguments.yes or terminal.agrees(f"Record {item.id}?"):
            confirmed.append(item.id)
    if not confirmed:
        terminal.say("Nothing was recorded.")
        return 0
    write_record(path, debate, confirmed, _user_name(root))
    terminal.say(f"Recorded {', '.join(confirmed)} in {path}\nreviewbot has not committed it.")
    return 0


def load_outcome(folder: Path) -> Outcome:
    path = folder if folder.suffix == ".json" and folder.is_file() else folder / "debate.json"
    if not path.is_file() or path.stat().st_size > MAX_STORED_BYTES:
        raise InputError(f"There is no debate in `{folder}`.", "Name the folder that `reviewbot debate` left.")
    try:
        stored = json.loads(decode(path.read_bytes()) or "")
        if stored["version"] > 1:
            raise InputError(f"`{path}` was written by a newer reviewbot.", "Upgrade, then try again.")
        outcome = Outcome.model_validate(stored)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError(f"`{path}` is not a debate that reviewbot wrote.", "Restore it, or debate again.") from None
    if outcome.status != "complete":
        raise InputError("This debate is incomplete, so nothing from it can be recorded.", "Debate again.")
    if outcome.self_review:
        raise InputError("This debate was a self-review, so nothing from it can be recorded.", "Add a second vendor.")
    return outcome


def log_file(root: Path, config: Config, debate: decisions.Recordable) -> Path:
    folders = [folder for folder in decisions.KNOWN_FOLDERS if (root / folder).is_dir()]
    adr_dir = (root / ".adr-dir").read_bytes() if (root / ".adr-dir").is_file() else None
    path = root / decisions.record_path(decisions.decisions_folder(config, folders, adr_dir), debate, None)
    if not path.resolve().is_relative_to(root.resolve()):
        raise InputError(f"`{path}` leaves the project through a symlink.", "Set `decisions` to another folder.")
    return path


def write_record(path: Path, debate: decisions.Recordable, ids: Collection[str], by: str) -> None:
    text = decisions.add_to_record(_read(path), debate, ids, decisions.Confirmation(by, datetime.now(UTC)), Links())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(errors="surrogateescape"))


def _chosen(debate: decisions.Recordable, named: Sequence[str]) -> list[decisions.Decision]:
    ids = [item.id for item in debate.items]
    if wrong := [id for id in named if id not in ids]:
        advice = f"Choose from {', '.join(ids)}." if ids else "This debate reached none."
        raise InputError(f"Only verified consensus can be recorded, and that leaves out {', '.join(wrong)}.", advice)
    return [item for item in debate.items if (item.id in named if named else item.proposed)]


def _read(path: Path) -> str | None:
    return path.read_bytes().decode(errors="surrogateescape") if path.exists() else None


def _user_name(root: Path) -> str:
    try:
        return Git(root).ask("config", "user.name") or getpass.getuser()
    except (GitError, KeyError, OSError):
        return "the user at the terminal"
