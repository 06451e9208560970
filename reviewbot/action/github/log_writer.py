"""Gets a decision record into the repository: on the default branch, else through a pull request, else on a branch.

Every step looks before it writes, so a run that was cut off can be repeated.
"""

import base64
import re
from collections.abc import Callable
from typing import NamedTuple

from reviewbot.action.comments.state import Destination
from reviewbot.action.github import calls
from reviewbot.action.github.client import Api, GitHubError
from reviewbot.action.rules.thread import Pull
from reviewbot.encoding import decode
from reviewbot.errors import InputError
from reviewbot.report.decisions import recorded_ids

TRIES = 5  # another pull request's record may move the branch between our read and our write
_RULE = re.compile(r"rule|protected|pull request|status check", re.IGNORECASE)


class _File(NamedTuple):
    text: str | None
    sha: str | None


class LogWriter:
    def __init__(self, api: Api, pull: Pull, path: str, debate_id: str, amend: Callable[[str | None], str]) -> None:
        self._api, self._pull, self._path, self._debate_id, self._amend = api, pull, path, debate_id, amend
        self._subject = f"Record design decisions from pull request {pull.number}"

    def write(self) -> Destination:
        """Raises GitHubError or InputError; one that is not passing means that every route was refused."""
        default = self._pull.default_branch
        current = self._read(default)
        # A record that is waiting on a branch grows there. Once it is merged, the count gives the next a new branch.
        merged = len(recorded_ids(current.text or ""))
        branch = f"reviewbot/decisions-{self._pull.number}-{self._debate_id}" + (f"-{merged}" if merged else "")
        if self._amend(current.text) == current.text:
            return Destination(branch=default, on_default_branch=True)
        if not calls.has_branch(self._api, branch):
            try:
                self._write(default, current)
                return Destination(branch=default, on_default_branch=True)
            except GitHubError as error:
                if error.passing:
                    raise
            self._create(branch)
        self._write(branch, self._read(branch))
        return Destination(branch=branch, pull_number=self._propose(branch))

    def _read(self, branch: str) -> _File:
        found = calls.find_contents(self._api, self._path, branch)
        if found is None:
            return _File(None, None)
        readable = isinstance(found, dict) and found.get("encoding") == "base64" and found["path"] == self._path
        text = decode(base64.b64decode(found["content"])) if readable else None
        if text is None:
            raise InputError(f"`{self._path}` exists, and is not a text file under 1 MB.", "Move it away.")
        return _File(text, found["sha"])

    def _write(self, branch: str, current: _File) -> None:
        for tries_left in reversed(range(TRIES)):
            text = self._amend(current.text)
            if text == current.text:
                return
            try:
                calls.put_file(self._api, self._path, branch, text, self._subject, current.sha)
                return
            except GitHubError as error:
                # A ruleset's refusal has the same status as a stale `sha`.
                if error.status not in (409, 422) or _RULE.search(error.said.replace(self._path, "")) or not tries_left:
                    raise
            current = self._read(branch)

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
            if error.passing:
                raise
        existing = calls.list_open_pulls(self._api, branch, base)
        return int(existing[0]["number"]) if existing else None
