"""Gets a decision record into the repository: on the default branch, else through a pull request, else on a branch.

Every step looks before it writes, so a run that was cut off can be repeated.
"""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from reviewbot.action.comments.state import RecordPlace
from reviewbot.action.github import calls
from reviewbot.action.github.client import Api, GitHubError
from reviewbot.action.github.git_data import commit_files
from reviewbot.action.rules.thread import Pull
from reviewbot.errors import InputError
from reviewbot.report.conventions import (
    MAX_WAITING_BRANCHES,
    WAITING_BRANCHES,
    Layout,
    LogFolder,
    number_in,
    renumbered,
)
from reviewbot.report.decisions import Record, record_text, recorded_ids

TRIES = 5  # another pull request's record may move the branch between our read and our write
MAX_SEARCHED = 200  # of the newest records, for one that was renamed or whose report was deleted
_RULE = re.compile(r"rule|protected|pull request|status check", re.IGNORECASE)


@dataclass(frozen=True)
class WantedRecord:
    """How to find a pull request's record, and what to call a new one."""

    pull_number: int
    paths: Sequence[str]  # where it was last seen; the first is also our own name for a new one
    is_it: Callable[[str], bool]  # by its text
    title: str = ""
    branch: str = ""  # where it last waited
    may_be_elsewhere: Callable[[], bool] = lambda: False  # whether it is worth reading records of any name


class _Seen(NamedTuple):
    """The log at a branch or a commit, and our record if it is there."""

    ref: str
    log: LogFolder
    name: str = ""
    text: str | None = None
    blob: str | None = None


def open_log(api: Api, folder: str, ref: str) -> tuple[LogFolder, Callable[[str], Any]]:
    """The log at a branch or a commit, and a function for GitHub's reply on a file. Each file is fetched once."""
    contents = cache(lambda path: calls.find_contents(api, path, ref))

    def read(path: str) -> bytes | None:
        found = contents(path)
        readable = isinstance(found, dict) and found.get("encoding") == "base64" and found["path"] == path
        return base64.b64decode(found["content"]) if readable else None

    return LogFolder(folder, calls.list_folder(api, folder, ref), read), contents


class LogWriter:
    """`amend` takes a record's path and text, and gives the text as it should be.

    A new record is made only with `start`, which begins one in the log's layout. Afterwards, `path` says where it is.
    """

    def __init__(
        self,
        api: Api,
        pull: Pull,
        wanted: WantedRecord,
        amend: Callable[[str, str], str],
        start: Callable[[Layout], str] | None = None,
    ) -> None:
        self._api, self._pull, self._wanted, self._amend, self._start = api, pull, wanted, amend, start
        self._folder, _, self._name = wanted.paths[0].rpartition("/")
        self._may_be_elsewhere = cache(wanted.may_be_elsewhere)
        self._subject = f"Record design decisions from pull request {wanted.pull_number}"
        self._branches = f"{WAITING_BRANCHES}{wanted.pull_number}-"

    @property
    def path(self) -> str:
        return f"{self._folder}/{self._name}"

    def write(self) -> RecordPlace | None:
        """None if there is no record and none may be started, or if a change to another one's record waits already.

        Raises GitHubError or InputError; one that is not transient means that every route was refused.
        """
        default = self._pull.default_branch
        current = self._look(default, everywhere=True)
        is_whole = current.text is not None and self._amend(self.path, current.text) == current.text
        branch = "" if is_whole else self._waiting_branch(current)
        is_own = self._wanted.pull_number == self._pull.number
        if branch and not is_own:  # if people closed that branch's pull request, no other run may open it again
            return None
        if not branch:
            if not (current.name or self._start):
                return None
            try:
                self._write(default, current)
                if current.name and self._pull.is_open and is_own:
                    self._give_way(default)
                return RecordPlace(branch=default, on_default_branch=True)
            except GitHubError as error:
                if error.transient:
                    raise
                if is_whole:  # only its number could not be changed
                    return RecordPlace(branch=default, on_default_branch=True)
            self._create(branch := self._branch_for(current))
        self._write(branch)
        if not current.name:
            self._give_way(branch)
        return RecordPlace(branch=branch, pull_number=self._propose(branch))

    def _branch_for(self, current: _Seen) -> str:
        """Each version on the default branch has its own, so that a branch which was merged is not used again."""
        return self._branches + (current.blob[:7] if current.blob else "new")

    def _waiting_branch(self, current: _Seen) -> str:
        """The branch on which the record, or a change to it, already waits. Later changes join it there."""
        branches = calls.list_branches(self._api, self._branches)
        if current.text is not None:
            earlier_release = f"{self._branches}{Record(current.text).debate}-{len(recorded_ids(current.text))}"
            return next((name for name in (self._branch_for(current), earlier_release) if name in branches), "")
        branches.sort(key=lambda name: name != self._wanted.branch)
        return next((name for name in branches if self._look(name, everywhere=True).name), "")

    def _look(self, ref: str, *, everywhere: bool = False) -> _Seen:
        """A record that is found sets `path`."""
        others = [path.rpartition("/")[0] for path in self._wanted.paths] if everywhere else []
        folders = dict.fromkeys([self._folder, *others])
        looks = (self._look_in(folder, ref) for folder in folders)
        first = next(looks)
        seen = first if first.name else next((seen for seen in looks if seen.name), first)
        if seen.name:
            self._folder, self._name = seen.log.folder, seen.name
        return seen

    def _look_in(self, folder: str, ref: str) -> _Seen:
        log, contents = open_log(self._api, folder, ref)

        def text_of(name: str) -> str:
            data = log.read(f"{folder}/{name}")
            if data is None or (text := record_text(data)) is None:
                raise InputError(f"`{folder}/{name}` exists, and is not a text file under 1 MB.", "Move it away.")
            return text

        wanted = self._wanted
        known = [name for name in log.names if f"{folder}/{name}" in (self.path, *wanted.paths)]
        known.sort(key=lambda name: name != self._name)
        # People may have removed what a record says of itself. Our own kind of name still tells whose it is.
        name = next((n for n in known if wanted.is_it(text_of(n)) or f"-pr{wanted.pull_number}-" in n), None)
        name = name or log.find(wanted.is_it, log.named_after(wanted.title, wanted.pull_number))
        if not name and log.records and self._may_be_elsewhere():
            name = log.find(wanted.is_it, log.records[:MAX_SEARCHED])
        return _Seen(ref, log, name, text_of(name), contents(f"{folder}/{name}")["sha"]) if name else _Seen(ref, log)

    def _write(self, branch: str, seen: _Seen | None = None) -> None:
        for tries_left in reversed(range(TRIES)):
            try:
                self._put(branch, seen or self._look(branch))
                return
            except GitHubError as error:
                # A ruleset's refusal has the same status as a lost race.
                if error.status not in (409, 422) or _RULE.search(error.said.replace(self.path, "")) or not tries_left:
                    raise
            seen = None

    def _put(self, branch: str, seen: _Seen) -> None:
        if self._start and not seen.name and number_in(seen.log.new_name(self._name, "", "")):
            seen = self._look_at_head(branch)
        if seen.text is not None:
            text = self._amend(self.path, seen.text)
        elif self._start:
            self._name = self._free_name(seen.log, branch)
            text = self._amend(self.path, self._start(seen.log.layout(self._name)))
        else:
            return
        if text == seen.text:
            return
        if seen.name or seen.ref == branch:
            calls.put_file(self._api, self.path, branch, text, self._subject, seen.blob)
        else:
            commit_files(self._api, branch, seen.ref, {self.path: text}, self._subject)

    def _give_way(self, branch: str) -> None:
        """A record that is not final yet takes the next number while another file has its own."""
        for _ in range(TRIES):
            if not (number_in(self._name) and self._has_rival(branch)):
                return
            seen = self._look_at_head(branch)
            if seen.text is None:
                return
            name = self._free_name(seen.log, branch)
            moved = {f"{self._folder}/{name}": renumbered(seen.text, seen.name, name)}
            commit_files(self._api, branch, seen.ref, {f"{self._folder}/{seen.name}": None, **moved}, self._subject)
            self._name = name
        raise GitHubError(f"PATCH /git/refs/heads/{branch}", None, "other records kept taking this one's number")

    def _has_rival(self, branch: str) -> bool:
        """Waiting branches give way to the default one. The pull request's branch may hold a copy of our record."""
        if branch != self._pull.default_branch:
            return number_in(self._name) in map(number_in, self._names_on_other_branches(branch))
        log, _ = open_log(self._api, self._folder, self._pull.head)
        same_number = (name for name in log.names if number_in(name) == number_in(self._name))
        return any(not self._wanted.is_it(log.text(name)) for name in same_number)

    def _look_at_head(self, branch: str) -> _Seen:
        """A number must be counted in the very commit that ours will follow."""
        return self._look(calls.get_branch_head(self._api, branch))

    def _free_name(self, log: LogFolder, branch: str) -> str:
        taken = chain(self._names_on_other_branches(branch), self._names_in_pull_request())
        return log.new_name(self._name, self._api.now.date().isoformat(), self._wanted.title, taken)

    def _names_in_pull_request(self) -> Iterator[str]:
        """A file of ours under one of these names would keep the pull request from being merged."""
        yield from calls.list_folder(self._api, self._folder, self._pull.head)

    def _names_on_other_branches(self, branch: str) -> Iterator[str]:
        """What the folder holds on the default branch, and on those of the latest pull requests' waiting records."""
        waiting = calls.list_branches(self._api, WAITING_BRANCHES)
        waiting.sort(key=lambda name: name.removeprefix(WAITING_BRANCHES).partition("-")[0].zfill(12))
        for other in (self._pull.default_branch, *waiting[-MAX_WAITING_BRANCHES:]):
            if other != branch:
                yield from calls.list_folder(self._api, self._folder, other)

    def _create(self, branch: str) -> None:
        start = calls.get_branch_head(self._api, self._pull.default_branch)
        try:
            calls.create_branch(self._api, branch, start)
        except GitHubError as error:
            if "already exists" not in error.said:
                raise

    def _propose(self, branch: str) -> int | None:
        base = self._pull.default_branch
        body = (
            f"A maintainer confirmed these decisions on #{self._wanted.pull_number}. Merge this to add them to the log."
        )
        try:
            return int(calls.create_pull(self._api, branch, base, self._subject, body)["number"])
        except GitHubError as error:
            if error.transient:
                raise
        existing = calls.list_open_pulls(self._api, branch, base)
        return int(existing[0]["number"]) if existing else None
