"""One repository on the loopback GitHub. Tests change it directly; the code under test reaches it over HTTP.

pr = hub.open_pull({"docs/design/cache.md": "..."}, fork=True)
pr.comment("maintainer", "/debate")
run(["reviewbot", "action"], env=pr.environment())
assert "Still disputed" in pr.bot_comments[-1].body
"""

import itertools
import secrets
import threading
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.server import ThreadingHTTPServer

from tests.support.github.api import ROUTES
from tests.support.github.pull import BOT, Pull
from tests.support.github.routing import found
from tests.support.github.server import FAULTS, Fault, Handler
from tests.support.github.storage import Storage

APP = "recorder[bot]"


@dataclass
class Issue:
    number: int
    user: str
    title: str
    body: str
    labels: list[str]
    created_at: datetime
    state: str = "open"


class Hub:
    name = "acme/widgets"
    routes = ROUTES

    def __init__(self, folder, *, enterprise=False, checked=True, default_branch="main", now=None):
        self.folder, self.checked, self.default_branch = folder, checked, default_branch
        self.storage = self._open_storage()
        self.pulls, self.labels, self.statuses = {}, {}, []
        self.issues, self.has_issues = {}, True  # by number; set `has_issues` to False to disable them
        self.now = now or datetime.now(UTC).replace(microsecond=0) - timedelta(hours=1)
        self._ids = itertools.count(1001)

        self.token, self.record_token = (f"ghs_{secrets.token_hex(18)}" for _ in range(2))
        self.tokens = {self.token: BOT, self.record_token: APP}
        # Anyone else can read, as on a public repository. A role of None is a deleted account.
        self.roles = {"owner": "admin", "maintainer": "write", "co-maintainer": "maintain", "triager": "triage"}
        self.associations = {}  # `author_association` by login, which says nothing about a role

        # What GITHUB_TOKEN may do. The record token is an App's that bypasses these.
        self.read_only = self.archived = False
        self.may_write_contents = self.may_create_branches = self.may_open_pulls = self.may_write_statuses = True
        self.may_create_labels = self.may_write_issues = True
        self.protected = set()

        self.lost_races = 0  # this many more commits through the API will find that the branch has just moved
        self.rate_limit_status, self.rate_limit_headers = 403, {"Retry-After": "0"}
        self.history_lag = 0  # this many more reads of a PR's events will lack the newest
        self.on_request = lambda call: None  # runs before each call is answered: the place for a race or a kill
        self.requests, self.faults, self.errors = [], [], []
        self.lock = threading.RLock()

        self.url = self._listen()
        self.api_url = f"{self.url}/api/v3" if enterprise else self.url
        self.repository_url, self.repository_api_url = f"{self.url}/{self.name}", f"{self.api_url}/repos/{self.name}"
        self.commit({"README.md": "# Widgets\n"})

    def _open_storage(self):
        return Storage(self.folder / "repository.git", self.default_branch)

    def _listen(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.hub = self
        return f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        if self.errors:
            raise self.errors[0]

    def tick(self):
        """Every change takes a second. Move `now` to make something old."""
        self.now += timedelta(seconds=1)
        return self.now

    def new_id(self):
        return next(self._ids)

    def next_number(self):
        return len(self.pulls) + len(self.issues) + 1

    def commit(self, files, branch=None, message="Change files", author="maintainer"):
        """Commit to a branch; a new one starts from the default branch. See Storage.commit for `files`."""
        branch = branch or self.default_branch
        parent = self.storage.branch(branch) or self.storage.branch(self.default_branch)
        sha = self.storage.commit(f"refs/heads/{branch}", parent, files, message, author, self.tick())
        for pr in self.pulls.values():
            if pr.branch == branch and pr.state == "open" and not pr.fork:
                pr.head = sha
                self.storage.point(f"refs/pull/{pr.number}/head", sha)
        return sha

    def open_pull(
        self, files, *, title="Cache user profiles", body="", fork=False, user="author", base=None, draft=False
    ):
        base = base or self.default_branch
        branch, start = f"proposal-{self.next_number()}", self.storage.branch(base)
        pr = Pull(self, title=title, body=body, user=user, branch=branch, base=base, fork=fork, head=start, draft=draft)
        pr.push(files, "Propose a change")
        pr.announce(user, "pull_request", "opened")
        return pr

    def open_issue(self, user, title, body="", labels=()):
        for name in labels:
            self.labels.setdefault(name, {"color": "ededed", "description": ""})
        issue = Issue(self.next_number(), user, title, body, list(labels), self.tick())
        self.issues[issue.number] = issue
        return issue

    def pull(self, number):
        return found(self.pulls.get(int(number)))

    def file(self, path, branch=None):
        data = self.storage.read(branch or self.default_branch, path)
        return None if data is None else data.decode()

    def paths(self, branch=None):
        return self.storage.paths(branch or self.default_branch)

    @property
    def branches(self):
        return self.storage.branches()

    @property
    def api_calls(self):
        return [call for call in self.requests if not call.is_git]

    @property
    def writes(self):
        return [call for call in self.api_calls if call.is_write]

    def fail(self, kind, *, at=1, landed=False, times=1, only=""):
        """Fail the `at`-th API call from now, after doing what it asks if `landed`.

        With `only`, a regular expression such as "PATCH /issues/comments" or "git-upload-pack", just those count.
        """
        assert kind in (*FAULTS, "422")
        self.faults.append(Fault(kind, at, landed, times, only))
        return self.faults[-1]
