"""A pull request, with one method for each thing that a person can do to it."""

import json
from dataclasses import dataclass, field
from datetime import datetime

from tests.support.github import shapes

BOT = "github-actions[bot]"


@dataclass(eq=False)
class Comment:
    id: int
    user: str
    body: str
    created_at: datetime
    updated_at: datetime
    reactions: list[tuple[str, str]] = field(default_factory=list)  # (user, content)
    revisions: list[str] = field(default_factory=list)  # earlier bodies, oldest first


@dataclass
class Event:
    id: int
    event: str
    actor: str
    label: str | None
    created_at: datetime


class Pull:
    def __init__(self, hub, *, title, body, user, branch, base, fork, head, draft=False):
        self.hub, self.number = hub, len(hub.pulls) + 1
        self.title, self.body, self.user = title, body, user
        self.branch, self.base, self.fork, self.head = branch, base, fork, head
        self.base_sha = hub.storage.branch(base)
        self.state, self.created_at, self.merged_at = "open", hub.tick(), None
        self.comments, self.events, self.labels = [], [], []
        self.last_event, self.mergeable, self.fork_is_deleted = None, None, False
        self.draft, self.locked = draft, False
        hub.pulls[self.number] = self
        hub.storage.point(f"refs/pull/{self.number}/head", head)

    @property
    def bot_comments(self):
        return [comment for comment in self.comments if comment.user == BOT]

    def comment(self, user, body):
        now = self.hub.tick()
        comment = Comment(self.hub.new_id(), user, body, now, now)
        self.comments.append(comment)
        self.announce(user, "issue_comment", "created", comment=shapes.comment(self, comment))
        return comment

    def edit(self, comment, body):
        comment.revisions.append(comment.body)
        comment.body, comment.updated_at = body, self.hub.tick()

    def delete(self, comment):
        self.comments.remove(comment)

    def label(self, user, name):
        self.hub.labels.setdefault(name, {"color": "ededed", "description": ""})
        if name not in self.labels:
            self.labels.append(name)
            self._note("labeled", user, name)
            self.announce(user, "pull_request", "labeled", label=shapes.label(self.hub, name))

    def unlabel(self, user, name):
        self.labels.remove(name)
        self._note("unlabeled", user, name)

    def push(self, files, message="Revise the proposal"):
        ref = f"refs/pull/{self.number}/head"
        self.head = self.hub.storage.commit(ref, self.head, files, message, self.user, self.hub.tick())
        if not self.fork:
            self.hub.storage.point(f"refs/heads/{self.branch}", self.head)
        return self.head

    def retitle(self, title):
        self.title = title
        self._note("renamed", self.user)

    def retarget(self, base):
        self.base, self.base_sha = base, self.hub.storage.branch(base)
        self._note("base_ref_changed", self.user)

    def merge(self):
        self.merged_at = self.hub.tick()
        self.hub.storage.merge(f"refs/heads/{self.base}", self.base, self.head, self.merged_at)
        self._note("merged", "maintainer")
        self.close()

    def close(self):
        self.state = "closed"
        self._note("closed", "maintainer")
        self.announce("maintainer", "pull_request", "closed")

    def leave_draft(self):
        self.draft = False
        self.announce(self.user, "pull_request", "ready_for_review")

    def environment(self, event=None):
        """A runner's variables for the last thing that a person did. `event` renames it: pull_request_target."""
        name, payload = self.last_event
        hub, run = self.hub, self.hub.new_id()
        folder = hub.folder / f"run-{run}"
        (folder / "temp").mkdir(parents=True)
        (folder / "event.json").write_text(json.dumps(payload))
        (folder / "output").touch()
        (folder / "summary.md").touch()
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTOR": payload["sender"]["login"],
            "GITHUB_API_URL": hub.api_url,
            "GITHUB_EVENT_NAME": event or name,
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "GITHUB_OUTPUT": str(folder / "output"),
            "GITHUB_REPOSITORY": hub.name,
            "GITHUB_RUN_ATTEMPT": "1",
            "GITHUB_RUN_ID": str(run),
            "GITHUB_SERVER_URL": hub.url,
            "GITHUB_SHA": hub.storage.branch(hub.default_branch),
            "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
            "GITHUB_TOKEN": hub.token,
            "RUNNER_TEMP": str(folder / "temp"),
        }

    def _note(self, event, actor, label=None):
        self.events.append(Event(self.hub.new_id(), event, actor, label, self.hub.tick()))

    def announce(self, user, event, action, **details):
        if user == BOT:  # what GITHUB_TOKEN does starts no run
            return
        if event == "issue_comment":
            details["issue"] = shapes.issue(self)
        else:
            details |= {"number": self.number, "pull_request": shapes.pull(self)}
        common = {"action": action, "sender": shapes.user(self.hub, user), "repository": shapes.repository(self.hub)}
        self.last_event = event, {**common, **details}
