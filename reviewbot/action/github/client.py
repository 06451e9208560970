"""Sends calls to one repository's API, and retries those that fail. This is the only module that imports PyGithub.

Replies are plain JSON, because PyGithub's objects make a request of their own for each field that a reply lacks.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from io import BytesIO
from types import SimpleNamespace
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlsplit

import requests
from github import Auth, Github, GithubException, GithubRetry
from github.PaginatedList import PaginatedList
from github.Requester import Requester
from urllib3 import HTTPResponse, Retry
from urllib3.exceptions import HTTPError

from reviewbot.errors import ReviewbotError

T = TypeVar("T")

PAUSES = (0.2, 1.0, 4.0)  # seconds before each retry
LONGEST_WAIT = 90  # seconds, for a rate limit
TIMEOUT_SECONDS = 15
PAGE_SIZE = 100
UNLOCK = "The conversation is locked, so the bot cannot comment. Unlock it, then comment `/debate continue`."
_GRAPHQL = "/graphql"
_TRY_AGAIN = "Run this job again, or comment `/debate continue`."
# GitHub refuses these with the same status as a missing permission.
_REMEDIES_BY_WORD = {
    "locked": UNLOCK,
    "archived": "The repository is archived, so nothing can be written. Unarchive it, then comment `/debate continue`.",
}
# The permission that a call needs, by how its path starts. All other calls need `pull-requests`.
_PERMISSIONS = {"(contents|git|compare)/": "contents", "statuses/": "statuses", "issues$": "issues"}
# GraphQL reports a failure inside a 200 reply. These are the statuses that REST gives for the same failures.
_GRAPHQL_STATUSES = {"FORBIDDEN": 403, "RATE_LIMITED": 429, "INTERNAL": 500, "SERVICE_UNAVAILABLE": 503}


class GitHubError(ReviewbotError):
    """GitHub refused a call, or did not answer it. If the error is `transient`, the same call may work later."""

    def __init__(self, call: str, status: int | None, said: str, headers: Mapping[str, str] | None = None) -> None:
        self.call, self.status, self.said = call, status, said.strip()
        self.wait_headers = {k: v for k, v in (headers or {}).items() if k in ("retry-after", "x-ratelimit-reset")}
        rate_limited = status == 429 or "retry-after" in self.wait_headers or Requester.isRateLimitError(self.said)
        self.transient = status is None or status >= 500 or rate_limited
        self.retried = False  # if so, an earlier try may have taken effect
        answer = f"answered {status} ({' '.join(said.split()).rstrip('.')})" if status else f"gave no answer ({said})"
        remedy = _TRY_AGAIN if self.transient else _remedy(call, status, said)
        super().__init__(f"GitHub {answer} to `{call}`.", remedy)


def raise_if_transient(error: ReviewbotError) -> None:
    """An outage is no reason to refuse a command or label. Raising leaves it for the next run to handle."""
    if isinstance(error, GitHubError) and error.transient:
        raise error


def with_retries(attempt: Callable[[], T], find_result: Callable[[], T | None] = lambda: None) -> T:
    """Try up to four times while the failure is transient, and wait out a rate limit of up to `LONGEST_WAIT`.

    A write that seemed to fail may have taken effect. If repeating it would do harm, pass `find_result`, which looks
    for what it wrote before it is sent again. PyGithub's own retries cannot do that, and do not notice a reply that
    was cut short or is not JSON. So they are turned off, and its retry policy is applied here.
    """
    retry: Retry = _RetryPolicy(total=len(PAUSES), max_rate_limit_wait=LONGEST_WAIT)
    while True:
        try:
            return attempt()
        except GitHubError as error:
            error.retried = bool(retry.history)
            retry = _wait_or_raise(retry, error)
        if (result := find_result()) is not None:
            return result


class _RetryPolicy(GithubRetry):
    def get_backoff_time(self) -> float:
        return PAUSES[len(self.history) - 1]


def _wait_or_raise(retry: Retry, error: GitHubError) -> Retry:
    # GithubRetry looks for a rate limit only in a 403, though GitHub also reports one with a 429.
    status = 403 if Requester.isRateLimitError(error.said) else 503
    body = BytesIO(json.dumps({"message": error.said}).encode())
    response = HTTPResponse(body, error.wait_headers, status, preload_content=False)
    with suppress(HTTPError, GithubException):  # no tries are left, or the wait is too long
        if error.transient and (retry.get_retry_after(response) or 0) <= LONGEST_WAIT:
            retry = retry.increment(response=response)
            retry.sleep(response)
            return retry
    raise error


class Api:
    """Paths are relative to the repository, as in `/pulls/1`."""

    def __init__(self, url: str, repository: str, token: str) -> None:
        self.owner, _, self.name = repository.partition("/")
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
        """Retries, so use it only for calls that do no harm when repeated."""
        return with_retries(lambda: self.call_once(method, path, **fields))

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
        """Every item of a list. A page is fetched only when it is reached, and is retried by itself."""

        def fetch(method: str, url: str, parameters: dict[str, Any], headers: None) -> tuple[dict[str, str], Any]:
            # Only the query is taken from a link to the next page. Behind a proxy, its host is not the one we call.
            query = parameters | dict(parse_qsl(urlsplit(url).query))
            received, items = with_retries(lambda: self.exchange(method, path, query))
            return {name: value for name, value in received.items() if value}, items

        requester: Any = SimpleNamespace(requestJsonAndCheck=fetch, per_page=PAGE_SIZE)
        as_json: Any = lambda _requester, _headers, item: item  # noqa: E731
        return iter(PaginatedList(as_json, requester, path, fields))

    def graphql(self, query: str, **variables: Any) -> Any:
        """The reply's `data`, with None for anything that no longer exists. It retries, as `call` does."""

        def attempt() -> Any:
            headers, reply = self.exchange("POST", _GRAPHQL, {"query": query, "variables": variables})
            for error in reply.get("errors") or ():
                if error.get("type") != "NOT_FOUND":
                    status = _GRAPHQL_STATUSES.get(error.get("type"), 422)
                    raise GitHubError(f"POST {_GRAPHQL}", status, error["message"], headers)
            return reply["data"]

        return with_retries(attempt)

    def exchange(self, method: str, path: str, fields: dict[str, Any]) -> tuple[Mapping[str, str], Any]:
        """Send one request, and return the reply's headers and JSON."""
        query, body = (fields, None) if method == "GET" else (None, fields or None)
        call = f"{method} {path}"
        url = self._requester.graphql_url if path == _GRAPHQL else f"/repos/{self.owner}/{self.name}{path}"
        try:
            headers, reply = self._requester.requestJsonAndCheck(method, url, query, input=body)
        except GithubException as error:
            raise GitHubError(call, error.status, _reason(error.data), error.headers) from None
        except (requests.RequestException, ValueError) as error:  # ValueError: JSON that was cut short
            raise GitHubError(call, None, type(error).__name__) from None
        if not (_is_json(reply) or (method == "DELETE" and reply is None)):
            raise GitHubError(call, None, "what came was not JSON")  # a proxy's sign-in page, or GitHub's outage page
        with suppress(ValueError):
            self.now = parsedate_to_datetime(headers.get("date", "")).astimezone(UTC)
        return headers, reply


def _is_json(reply: Any) -> bool:
    """PyGithub hands any other body over as {"data": TEXT}, and an empty one as None."""
    return isinstance(reply, list) or (isinstance(reply, dict) and not isinstance(reply.get("data"), str))


def _reason(reply: Any) -> str:
    """For a refused review, `message` is only "Unprocessable Entity", and the reasons are strings in `errors`."""
    if not isinstance(reply, dict):
        reply = {}
    details = dict.fromkeys(detail for detail in reply.get("errors") or () if isinstance(detail, str))
    return ": ".join([str(reply.get("message") or "no reason given"), *details])


def _remedy(call: str, status: int | None, said: str) -> str:
    if status == 403 and (word := re.search(rf"\b({'|'.join(_REMEDIES_BY_WORD)})\b", said.lower())):
        return _REMEDIES_BY_WORD[word[1]]
    if status == 401:
        return "Pass a valid token: the workflow's own `github.token` for everything but the decisions log."
    if status not in (403, 404):
        return _TRY_AGAIN
    method, _, path = call.partition(" /")
    permission = next((name for start, name in _PERMISSIONS.items() if re.match(start, path)), "pull-requests")
    return f"Check that this job has `{permission}: {'read' if method == 'GET' else 'write'}`."
