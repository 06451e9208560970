"""`reviewbot record`."""

import argparse
import fcntl
import getpass
import json
import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from reviewbot.cli.local_log import log_folder, names_on_other_branches, open_log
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
    config = load_config(Branch(root), arguments.config, terminal)
    path = log_file(root, config, debate)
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
    with _alone_in(root):  # the number is taken now: the log may have grown while the person read
        path = log_file(root, config, debate)
        write_record(path, debate, confirmed, _user_name(root), root)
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
    """The debate's record, or the name that a new one would get now."""
    folder = log_folder(root, config)
    log, ours = open_log(root, folder), Path(decisions.record_path(folder, debate, None)).name
    name = ours if ours in log.names else log.find(debate.id, debate.title, others=len(log.names))
    today = datetime.now(UTC).date().isoformat()
    path = root / folder / (name or log.new_name(ours, today, debate.title, names_on_other_branches(root, folder)))
    if path.is_symlink():
        raise InputError(f"`{path}` is a symlink.", "Move it away.")
    return path


def write_record(
    path: Path, debate: decisions.Recordable, ids: Collection[str], by: str, root: Path | None = None
) -> None:
    root = root or project_root(path.parent)
    confirmation = decisions.Confirmation(by, datetime.now(UTC))
    log = open_log(root, os.path.relpath(path.parent.absolute(), root))
    text = _read(path) or decisions.start_record(debate, confirmation, log.layout(path.name))
    text = decisions.add_to_record(text, debate, ids, confirmation, Links())
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(".reviewbot-unfinished")  # a full disk or a kill must not cut a record short
    unfinished.unlink(missing_ok=True)
    unfinished.write_bytes(text.encode(errors="surrogateescape"))
    unfinished.replace(path)


@contextmanager
def _alone_in(root: Path) -> Iterator[None]:
    handle = os.open(root, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


def _chosen(debate: decisions.Recordable, named: Sequence[str]) -> list[decisions.Decision]:
    ids = [item.id for item in debate.items]
    if wrong := [id for id in named if id not in ids]:
        advice = f"Choose from {', '.join(ids)}." if ids else "This debate reached none."
        raise InputError(f"Only verified consensus can be recorded, and that leaves out {', '.join(wrong)}.", advice)
    return [item for item in debate.items if (item.id in named if named else item.proposed)]


def _read(path: Path) -> str | None:
    if not path.exists():
        return None
    if (text := decisions.record_text(path.read_bytes())) is None:
        raise InputError(f"`{path}` exists, and is not a text file.", "Move it away.")
    return text


def _user_name(root: Path) -> str:
    try:
        return Git(root).ask("config", "user.name") or getpass.getuser()
    except (GitError, KeyError, OSError):
        return "the user at the terminal"
