"""Opens an issue once, however often it is asked to. GitHub has no way to ask for that, so we look first."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from reviewbot.action.github.client import Api, GitHubError, with_retries
from reviewbot.action.github.markers import key_of, with_marker
from reviewbot.action.rules.thread import BOT
from reviewbot.errors import ReviewbotError

MAX_TITLE = 256  # GitHub's limit, in characters


class IssuesDisabledError(ReviewbotError):
    def __init__(self) -> None:
        super().__init__("Issues are turned off in this repository.")


@dataclass(frozen=True)
class Issue:
    number: int
    url: str


class BotIssues:
    """The bot's issues, open or closed, by key. `api` must hold the workflow's own token.

    Issues that were last changed before `since` are not read, so it must be earlier than any that could have a key.
    """

    def __init__(self, api: Api, since: datetime) -> None:
        self._api, self._since = api, since.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._known: dict[str, Issue] | None = None

    def find(self, key: str) -> Issue | None:
        return self._list().get(key)

    def open_once(self, key: str, title: str, body: str) -> Issue:
        """The issue with that key, which is opened if there is none. One that exists is left as it is."""
        issue = self.find(key) or with_retries(lambda: self._open(key, title, body), lambda: self.find(key))
        self._list()[key] = issue
        return issue

    def _open(self, key: str, title: str, body: str) -> Issue:
        title = " ".join(title.split())
        if len(title) > MAX_TITLE:
            title = f"{title[: MAX_TITLE - 1]}…"
        try:
            return _issue(self._api.call_once("POST", "/issues", title=title, body=with_marker(key, body)))
        except GitHubError as error:
            if error.status == 410:
                raise IssuesDisabledError from None
            if error.transient:
                self._known = None  # the issue may exist now
            raise

    def _list(self) -> dict[str, Issue]:
        """Search and label filters lag behind a new issue, so neither is used. The oldest issue with a key wins."""
        if self._known is None:
            listed = self._api.pages("/issues", creator=BOT, state="all", since=self._since)  # newest first
            self._known = {key: _issue(raw) for raw in listed if "pull_request" not in raw and (key := key_of(raw))}
        return self._known


def _issue(raw: Any) -> Issue:
    return Issue(raw["number"], raw["html_url"])
