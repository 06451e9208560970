"""The decisions log of the project around the working directory."""

import fcntl
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from reviewbot.config import Config
from reviewbot.errors import InputError
from reviewbot.material.git import Git, GitError
from reviewbot.material.log.finding import USUAL_FOLDERS, Logs, find_logs
from reviewbot.model.item import FollowUp
from reviewbot.model.outcome import Outcome
from reviewbot.report.conventions import MAX_RECORD_BYTES, MAX_WAITING_BRANCHES, WAITING_BRANCHES, LogFolder
from reviewbot.report.decisions import Record, record_id, record_path, record_text, record_title, recorded_ids
from reviewbot.report.links import Links
from reviewbot.report.recording import Confirmation, RecordChange, holds, lists


def local_logs(root: Path, config: Config, files: Collection[str]) -> Logs:
    """The logs as the disk has them now, with records that are not committed yet."""
    read, paths = partial(read_inside, root), set(files)
    paths |= {f"{folder}/" for folder in USUAL_FOLDERS if _is_spelled_so(root, folder)}  # git lists no empty folder
    for folder in find_logs(config, paths, read).folders:
        if not _is_inside(root, folder):
            raise InputError(f"`{folder}` leaves the project through a symlink.", "Set `decisions` to another folder.")
        paths.update(_files_under(root, folder))  # a log counts even if git ignores it
    return find_logs(config, paths, read)


def log_file(root: Path, config: Config, outcome: Outcome) -> Path:
    """The record of this chain of debates in whichever log holds it, or the path that a new one would get now."""
    logs, title = local_logs(root, config, project_files(root)), record_title(outcome)
    nearest = logs.nearest(doc.path for doc in outcome.disclosure.material.design if doc.in_repository)
    ours = Path(record_path(nearest, outcome, None)).name

    def is_ours(text: str) -> bool:
        return Record(text).debate in (outcome.id, record_id(outcome))

    for folder in dict.fromkeys([nearest, *logs.folders]):
        log = _open_log(root, folder)
        if name := ours if ours in log.names else log.find(is_ours, [*log.named_after(title, None), *log.records]):
            break
    else:
        folder, today = nearest, datetime.now(UTC).date().isoformat()
        name = _open_log(root, folder).new_name(ours, today, title, _names_on_other_branches(root, folder))
    path = root / folder / name
    if path.is_symlink() or not _is_inside(root, folder):
        raise InputError(f"`{path}` is a symlink, or behind one that leaves the project.", "Move the symlink away.")
    return path


def write_record(path: Path, outcome: Outcome, ids: Collection[str], by: str, root: Path) -> None:
    """Those items become its decisions. It also gains the follow-ups, and loses what the design has reversed."""
    change = RecordChange(outcome, ids, Confirmation(by, datetime.now(UTC)), Links())
    folder = os.path.relpath(path.parent.absolute(), root)
    text = read_record(path) or change.start(_open_log(root, folder).layout(path.name))
    text = change.apply(f"{folder}/{path.name}", text)
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(".reviewbot-unfinished")  # a full disk or a kill must not cut a record short
    unfinished.unlink(missing_ok=True)
    unfinished.write_bytes(text.encode(errors="surrogateescape"))
    unfinished.replace(path)


def mark_recorded(outcome: Outcome, text: str, again: Collection[str] = ()) -> bool:
    """Marks the items that the record's text holds, and says whether that changed any.

    An item that the record has lost stays marked, unless it is to be recorded `again`.
    """
    record, before = Record(text), [item.model_copy() for item in outcome.all_items]
    for item in outcome.all_items:
        is_lost = item.id in again and not item.carried
        if item.is_reversed:
            if item.id not in recorded_ids(text):
                item.recorded = item.revises_record = False
        elif holds(record, outcome, item):
            item.recorded, item.revises_record, item.destination = True, False, "log"
        elif is_lost:
            item.recorded = False
        if lists(record, outcome, item):
            item.follow_up = FollowUp()
    return before != outcome.all_items


@contextmanager
def alone_in(root: Path) -> Iterator[None]:
    handle = os.open(root, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


def read_record(path: Path) -> str | None:
    if not path.exists():
        return None
    if (text := record_text(path.read_bytes())) is None:
        raise InputError(f"`{path}` exists, and is not a text file.", "Move it away.")
    return text


def read_inside(root: Path, path: str) -> bytes | None:
    """The start of an ordinary file of the project, else None."""
    with suppress(OSError):
        if _is_inside(root, path) and (root / path).is_file():
            with (root / path).open("rb") as file:
                return file.read(MAX_RECORD_BYTES)
    return None


def _open_log(root: Path, folder: str) -> LogFolder:
    names = [path.name for path in (root / folder).iterdir()] if (root / folder).is_dir() else []
    return LogFolder(folder, names, partial(read_inside, root))


def project_files(root: Path) -> set[str]:
    """The files on disk that git does not ignore. Outside a repository, all of them."""
    if not os.path.lexists(root / ".git"):
        return set(_files_under(root, ""))
    git = Git(root)
    present, deleted = (
        set(os.fsdecode(git.run("ls-files", "-z", "--exclude-standard", *which)).split("\0")[:-1])
        for which in (("--cached", "--others"), ("--deleted",))
    )
    return present - deleted


def _files_under(root: Path, folder: str) -> Iterator[str]:
    for above, _, names in os.walk(root / folder):
        yield from (Path(above, name).relative_to(root).as_posix() for name in names)


def _is_spelled_so(root: Path, folder: str) -> bool:
    """Whether the folder exists under exactly this name, even on a file system that ignores case."""
    path = root / folder
    return path.is_dir() and all(part in part.parent.iterdir() for part in (path, *path.parents[: folder.count("/")]))


def _names_on_other_branches(root: Path, folder: str) -> Iterator[str]:
    """What the folder holds on the default branch and where records wait, as far as this clone has fetched them."""
    with suppress(GitError):
        git = Git(root)
        refs = (f"refs/{place}/{WAITING_BRANCHES}*" for place in ("heads", "remotes/*"))
        newest = ("--sort=-committerdate", f"--count={MAX_WAITING_BRANCHES}", "--format=%(objectname)")
        for commit in {git.default_branch(), *git.ask("for-each-ref", *newest, *refs).split()} - {""}:
            listing = git.ask("--literal-pathspecs", "ls-tree", "-z", "--name-only", commit, "--", f"{folder}/")
            yield from (path.rpartition("/")[2] for path in listing.split("\0")[:-1])


def _is_inside(root: Path, path: str) -> bool:
    return Path(os.path.realpath(root / path)).is_relative_to(root.resolve())
