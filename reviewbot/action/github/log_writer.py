"""Gets a decision record into the repository: on the default branch, else through a pull request, else on a branch.

Every step looks before it writes, so a run that was cut off can be repeated.
"""

import base64
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from reviewbot.action.comments.state import Destination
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
        if self._api.find(f"/git/ref/heads/{quote(branch)}") is None:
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
        found = self._api.find(f"/contents/{quote(self._path)}", ref=branch)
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
            fields = {"message": self._subject, "content": base64.b64encode(text.encode()).decode(), "branch": branch}
            fields |= {"sha": current.sha} if current.sha else {}
            try:
                self._api.call("PUT", f"/contents/{quote(self._path)}", **fields)
                return
            except GitHubError as error:
                # A ruleset's refusal has the same status as a stale `sha`.
                if error.status not in (409, 422) or _RULE.search(error.said.replace(self._path, "")) or not tries_left:
                    raise
            current = self._read(branch)

    def _create(self, branch: str) -> None:
        start = self._api.call("GET", f"/git/ref/heads/{quote(self._pull.default_branch)}")["object"]["sha"]
        try:
            self._api.call("POST", "/git/refs", ref=f"refs/heads/{branch}", sha=start)
        except GitHubError as error:
            if "already exists" not in error.said:
                raise

    def _propose(self, branch: str) -> int | None:
        base = self._pull.default_branch
        body = f"A maintainer confirmed these decisions on #{self._pull.number}. Merge this to add them to the log."
        try:
            return int(
                self._api.call("POST", "/pulls", title=self._subject, body=body, head=branch, base=base)["number"]
            )
        except GitHubError as error:
            if error.passing:
                raise
        existing = self._api.call("GET", "/pulls", head=f"{self._api.owner}:{branch}", base=base, state="open")
        return int(existing[0]["number"]) if existing else None
