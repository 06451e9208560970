"""Calls to one repository's REST API, with bounded retries. The only module that knows PyGithub.

It uses PyGithub's requester and plain JSON, because its objects fetch missing fields with requests of their own.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import sleep, time
from typing import Any

import requests
from github import Auth, Github, GithubException, RateLimitExceededException

from reviewbot.errors import ReviewbotError

PAUSES = (0.2, 1.0, 4.0)  # seconds before each retry
LONGEST_WAIT = 90
TIMEOUT_SECONDS = 15
GRAPHQL = "/graphql"
_TRY_AGAIN = "Run this job again, or comment `/debate continue`."
UNLOCK = "The conversation is locked, which shuts the bot out. Unlock it, then comment `/debate continue`."
# GitHub refuses these with the same status as a missing permission.
_REMEDIES_BY_WORD = {
    "locked": UNLOCK,
    "archived": "The repository is archived, so nothing can be written. Unarchive it, then comment `/debate continue`.",
}


class GitHubError(ReviewbotError):
    """GitHub refused a call, or did not answer it."""

    def __init__(self, call: str, status: int | None, said: str, *, wait: float | None = None) -> None:
        self.call, self.status, self.said = call, status, said.strip()
        self.wait = wait  # what a rate limit asks for
        self.passing = status is None or status >= 500 or wait is not None
        self.retried = False  # an earlier try may have landed
        answer = f"answered {status} ({' '.join(said.split()).rstrip('.')})" if status else f"gave no answer ({said})"
        super().__init__(f"GitHub {answer} to `{call}`.", _TRY_AGAIN if self.passing else _remedy(call, status, said))

    def pause(self, attempt: int) -> None:
        """Wait before the next try, or raise this error if there is to be none."""
        if not self.passing or attempt >= len(PAUSES) or (self.wait or 0) > LONGEST_WAIT:
            raise self
        sleep(max(PAUSES[attempt], self.wait or 0))


def raise_if_passing(error: ReviewbotError) -> None:
    """While GitHub is away, a command or label gets no refusal, and so stays due for the next run."""
    if isinstance(error, GitHubError) and error.passing:
        raise error


class Api:
    def __init__(self, url: str, repository: str, token: str) -> None:
        self.owner, self._prefix = repository.partition("/")[0], f"/repos/{repository}"
        self.now = datetime.now(UTC)  # GitHub's own clock, once it has answered
        self._requester = Github(
            auth=Auth.Token(token),
            base_url=url.rstrip("/"),
            user_agent="reviewbot",
            api_version="2022-11-28",
            timeout=TIMEOUT_SECONDS,
            retry=0,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    def call(self, method: str, path: str, **fields: Any) -> Any:
        """For calls that do no harm when repeated."""
        return self._retried(method, path, fields)[1]

    def call_once(self, method: str, path: str, **fields: Any) -> Any:
        return self.exchange(method, path, fields)[1]

    def find(self, path: str, **fields: Any) -> Any:
        """What is at `path`, or None."""
        try:
            return self.call("GET", path, **fields)
        except GitHubError as error:
            if error.status != 404:
                raise
            return None

    def pages(self, path: str, **fields: Any) -> Iterator[Any]:
        page, more = 1, True
        while more:
            headers, items = self._retried("GET", path, {**fields, "per_page": 100, "page": page})
            yield from items
            page, more = page + 1, bool(items) and 'rel="next"' in headers.get("link", "")

    def exchange(self, method: str, path: str, fields: dict[str, Any]) -> tuple[Mapping[str, str], Any]:
        query, body = (fields, None) if method == "GET" else (None, fields or None)
        call = f"{method} {path}"
        url = self._requester.graphql_url if path == GRAPHQL else self._prefix + path
        try:
            headers, reply = self._requester.requestJsonAndCheck(method, url, query, input=body)
        except GithubException as error:
            said = error.data.get("message") if isinstance(error.data, dict) else None
            raise GitHubError(call, error.status, str(said or "no reason given"), wait=_wait(error)) from None
        except (requests.RequestException, ValueError) as error:  # ValueError: JSON that was cut short
            raise GitHubError(call, None, type(error).__name__) from None
        if not (
            _is_json(reply) or (method == "DELETE" and reply is None)
        ):  # a proxy's sign-in page, or GitHub's own in an outage
            raise GitHubError(call, None, "what came was not JSON")
        with suppress(ValueError):
            self.now = parsedate_to_datetime(headers.get("date", "")).astimezone(UTC)
        return headers, reply

    def _retried(self, method: str, path: str, fields: dict[str, Any]) -> tuple[Mapping[str, str], Any]:
        attempt = 0
        while True:
            try:
                return self.exchange(method, path, fields)
            except GitHubError as error:
                error.retried = attempt > 0
                error.pause(attempt)
            attempt += 1


def _is_json(reply: Any) -> bool:
    """PyGithub hands any other body over as {"data": TEXT}, and an empty one as None."""
    return isinstance(reply, list) or (isinstance(reply, dict) and not isinstance(reply.get("data"), str))


def _wait(error: GithubException) -> float | None:
    headers = error.headers or {}
    if headers.get("retry-after", "").isdigit():
        return float(headers["retry-after"])
    if error.status != 429 and not isinstance(error, RateLimitExceededException):
        return None
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        return max(0, int(headers["x-ratelimit-reset"]) - time()) + 1
    return 60  # what GitHub's documentation asks for when no header says


def _remedy(call: str, status: int | None, said: str) -> str:
    if status == 403 and (word := re.search(rf"\b({'|'.join(_REMEDIES_BY_WORD)})\b", said.lower())):
        return _REMEDIES_BY_WORD[word[1]]
    if status == 401:
        return "Pass a valid token: the workflow's own `github.token` for everything but the decisions log."
    if status not in (403, 404):
        return _TRY_AGAIN
    method, _, path = call.partition(" /")
    area = path.partition("/")[0]
    permission = {"contents": "contents", "git": "contents", "compare": "contents", "statuses": "statuses"}.get(area)
    return f"Check that this job has `{permission or 'pull-requests'}: {'read' if method == 'GET' else 'write'}`."
