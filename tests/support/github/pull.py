"""A pull request, with one method for each thing that a person can do to it."""

import json
from dataclasses import dataclass, field
from datetime import datetime

from tests.support.github import shapes
from tests.support.github.reviews import Review, ReviewComment, ReviewThread, file_lines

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
        self.hub, self.number = hub, hub.next_number()
        self.title, self.body, self.user = title, body, user
        self.branch, self.base, self.fork, self.head = branch, base, fork, head
        self.base_sha = hub.storage.branch(base)
        self.state, self.created_at, self.merged_at = "open", hub.tick(), None
        self.comments, self.events, self.labels = [], [], []
        self.reviews, self.threads = [], []
        self.last_event, self.mergeable, self.fork_is_deleted = None, None, False
        self.draft, self.locked = draft, False
        hub.pulls[self.number] = self
        hub.storage.point(f"refs/pull/{self.number}/head", head)

    @property
    def bot_comments(self):
        return [comment for comment in self.comments if comment.user == BOT]

    @property
    def approvals(self):
        """The labels that the bot has neither used nor refused yet."""
        return [name for name in self.labels if name.startswith("debate:")]

    @property
    def bot_threads(self):
        return [thread for thread in self.threads if thread.comments[0].user == BOT]

    def changes(self, commit=None):
        """The pull request's diff, at its head or at an earlier commit."""
        storage, commit = self.hub.storage, commit or self.head
        return storage.changes(storage.merge_base(self.base_sha, commit), commit)

    def is_outdated(self, thread):
        return thread.last is not None and thread.lines_at(self.hub.storage, self.head) is None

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

    def review(self, user, comments=(), body="", *, state="COMMENTED", commit=None):
        """Each of `comments` is (path, first line, last line, text), and starts a thread. This starts no run."""
        review = Review(self.hub.new_id(), user, body, state, commit or self.head, self.hub.tick())
        self.reviews.append(review)
        for path, first, last, text in comments:
            self.threads.append(ReviewThread(self.hub.new_id(), path, first, last, review.commit))
            self._add_to(self.threads[-1], review, text)
        return review

    def reply(self, user, thread, body):
        """As on GitHub, each reply is a review of its own."""
        return self._add_to(thread, self.review(user), body)

    def resolve(self, user, thread):
        thread.resolved_by = user

    def apply_suggestions(self, *threads):
        """Commit the suggestions as one batch and resolve their threads. It fails where GitHub offers no button."""
        assert self.state == "open", "the pull request is closed"
        assert not any(self.is_outdated(thread) or thread.resolved_by for thread in threads), "outdated or resolved"
        storage, files, changed_from = self.hub.storage, {}, {}
        for thread in sorted(threads, key=lambda thread: thread.lines_at(storage, self.head), reverse=True):
            assert thread.suggestion is not None, "the comment holds no suggestion"
            assert thread.comments[0].review.state != "PENDING", "the review is pending"
            first, last = thread.lines_at(storage, self.head)
            assert last < changed_from.get(thread.path, last + 1), "a batch takes one suggestion for each line"
            lines = files.setdefault(thread.path, file_lines(storage, self.head, thread.path))
            old = b"".join(lines[first - 1 : last])
            end = b"\r\n" if lines[0].endswith(b"\r\n") else b"\n"
            new = b"".join(line.encode() + end for line in thread.suggestion)
            new = new if old.endswith(b"\n") else new.removesuffix(end)
            assert new != old, "the suggestion changes nothing"
            lines[first - 1 : last], changed_from[thread.path] = [new], first
        for thread in threads:
            self.resolve(self.user, thread)
        message = f"Apply suggestions\n\nCo-authored-by: {threads[0].comments[0].user} <git@example.com>"
        return self.push({path: b"".join(lines) for path, lines in files.items()}, message)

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

    def reopen(self):
        assert not self.merged_at
        self.state = "open"
        self._note("reopened", "maintainer")
        self.announce("maintainer", "pull_request", "reopened")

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

    def _add_to(self, thread, review, body):
        thread.comments.append(ReviewComment(self.hub.new_id(), review, body, review.created_at, review.created_at))
        return thread.comments[-1]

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
