"""Gets a decision record into the repository: on the default branch, else through a pull request, else on a branch.

Every step looks before it writes, so a run that was cut off can be repeated.
"""

import base64
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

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
    debate_in,
    number_in,
    renumbered,
)
from reviewbot.report.decisions import record_text, recorded_ids

TRIES = 5  # another pull request's record may move the branch between our read and our write
MAX_SEARCHED = 30  # of the newest records, for one that somebody renamed
_RULE = re.compile(r"rule|protected|pull request|status check", re.IGNORECASE)


class _Seen(NamedTuple):
    """The log at a branch or a commit, and our record if it is there."""

    ref: str
    log: LogFolder
    name: str = ""
    text: str | None = None
    blob: str | None = None


class LogWriter:
    """`amend` gives the record as it should be. One that gives None for None writes no new record, as on a merge.

    `path` is where the record was last seen, or our own name for it; `write` leaves there where it is now. With
    `start`, which begins a record in a layout, a new one follows the log's conventions and is named for `title`.
    """

    def __init__(
        self,
        api: Api,
        pull: Pull,
        path: str,
        debate_id: str,
        amend: Callable[[str | None], str | None],
        *,
        title: str = "",
        start: Callable[[Layout], str] | None = None,
        written_before: bool = True,
    ) -> None:
        self._api, self._pull, self._debate_id, self._amend = api, pull, debate_id, amend
        self._title, self._start, self._searched = title, start, MAX_SEARCHED if written_before else 0
        self._folder, _, self._name = path.rpartition("/")
        self._subject = f"Record design decisions from pull request {pull.number}"

    @property
    def path(self) -> str:
        return f"{self._folder}/{self._name}"

    def write(self) -> RecordPlace:
        """Raises GitHubError or InputError; one that is not transient means that every route was refused."""
        default = self._pull.default_branch
        current = self._look(default)
        # A record that is waiting on a branch grows there. Once it is merged, the count gives the next a new branch.
        merged = len(recorded_ids(current.text or ""))
        branch = f"{WAITING_BRANCHES}{self._pull.number}-{self._debate_id}" + (f"-{merged}" if merged else "")
        is_whole = current.name and self._amend(current.text) == current.text
        if is_whole or not calls.has_branch(self._api, branch):
            try:
                self._write(default, current)
                return RecordPlace(branch=default, on_default_branch=True)
            except GitHubError as error:
                if error.transient:
                    raise
            self._create(branch)
        self._write(branch)
        if not current.name and number_in(self._name):
            self._give_way(branch)
        return RecordPlace(branch=branch, pull_number=self._propose(branch))

    def _look(self, ref: str) -> _Seen:
        contents = cache(lambda path: calls.find_contents(self._api, path, ref))

        def read(path: str) -> bytes | None:
            found = contents(path)
            readable = isinstance(found, dict) and found.get("encoding") == "base64" and found["path"] == path
            return base64.b64decode(found["content"]) if readable else None

        def text_of(name: str) -> str:
            data = read(f"{self._folder}/{name}")
            if data is None or (text := record_text(data)) is None:
                raise InputError(f"`{self._folder}/{name}` exists, and is not a text file under 1 MB.", "Move it away.")
            return text

        log = LogFolder(self._folder, calls.list_folder(self._api, self._folder, ref), read)
        in_place = self._name in log.names and self._is_ours(text_of(self._name))
        name = self._name if in_place else log.find(self._debate_id, self._title, self._searched)
        return (
            _Seen(ref, log, name, text_of(name), contents(f"{self._folder}/{name}")["sha"]) if name else _Seen(ref, log)
        )

    def _is_ours(self, text: str) -> bool:
        """People may have removed the id, but a name in the log's style may also have passed to another record."""
        return self._name.endswith(f"-{self._debate_id.lower()}.md") or debate_in(text) == self._debate_id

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
        begun = None
        if seen.name:
            self._name = seen.name
        elif self._start:
            self._name = self._free_name(seen.log, branch)
            begun = self._start(seen.log.layout(self._name))
        text = self._amend(seen.text or begun)
        if text is None or text == seen.text:
            return
        if seen.name or seen.ref == branch:
            calls.put_file(self._api, self.path, branch, text, self._subject, seen.blob)
        else:
            commit_files(self._api, branch, seen.ref, {self.path: text}, self._subject)

    def _give_way(self, branch: str) -> None:
        """A waiting record takes the next number while its own is in use elsewhere. Branches share no lock."""
        for _ in range(TRIES):
            if number_in(self._name) not in map(number_in, self._names_elsewhere(branch)):
                return
            seen = self._look_at_head(branch)
            if seen.text is None:
                return
            name = self._free_name(seen.log, branch)
            moved = {f"{self._folder}/{name}": renumbered(seen.text, seen.name, name)}
            commit_files(self._api, branch, seen.ref, {f"{self._folder}/{seen.name}": None, **moved}, self._subject)
            self._name = name
        raise GitHubError(f"PATCH /git/refs/heads/{branch}", None, "other records kept taking this one's number")

    def _look_at_head(self, branch: str) -> _Seen:
        """A number must be counted in the very commit that ours will follow."""
        return self._look(calls.get_branch_head(self._api, branch))

    def _free_name(self, log: LogFolder, branch: str) -> str:
        return log.new_name(self._name, self._api.now.date().isoformat(), self._title, self._names_elsewhere(branch))

    def _names_elsewhere(self, branch: str) -> Iterator[str]:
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
        body = f"A maintainer confirmed these decisions on #{self._pull.number}. Merge this to add them to the log."
        try:
            return int(calls.create_pull(self._api, branch, base, self._subject, body)["number"])
        except GitHubError as error:
            if error.transient:
                raise
        existing = calls.list_open_pulls(self._api, branch, base)
        return int(existing[0]["number"]) if existing else None
