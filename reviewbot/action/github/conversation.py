"""Reads a pull request into a Thread, and updates the Thread after every write, so that nothing is read twice."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from reviewbot.action.comments.state import Act
from reviewbot.action.github import calls
from reviewbot.action.github.client import Api, GitHubError, raise_if_transient, with_retries
from reviewbot.action.rules.thread import BOT, DEBATED, RECORD, SHARE, Comment, KnownFacts, Label, Pull, Thread
from reviewbot.errors import ReviewbotError

SEEN, ANSWERED = "eyes", "rocket"
_TIMESTAMP_TOLERANCE = timedelta(seconds=1)


class GoneError(ReviewbotError):
    def __init__(self) -> None:
        super().__init__("A comment was deleted while this run was using it.")


class PullConversation:
    def __init__(
        self, api: Api, number: int, woken_by: int | None, as_posted: str | None = None, made_ready: bool = False
    ) -> None:
        self._as_posted, self._made_ready = as_posted, made_ready
        self.api, self._number, self._woken_by = api, number, woken_by
        self._facts = KnownFacts({}, {})
        self.read()

    def read(self) -> None:
        pull = calls.get_pull(self.api, self._number)
        # Labels are read first, so that every comment written before a label was applied is sure to be seen.
        labels = self._labels({label["name"].lower() for label in pull["labels"]} & {SHARE, RECORD})
        comments = self._comments()
        self.thread = Thread(
            _pull(pull),
            comments,
            labels,
            self.api.now,
            self._woken_by,
            self._facts.is_maintainer,
            self._facts.is_marked,
            self._made_ready,
        )

    def post(self, body: str) -> Comment:
        """A POST that seemed to fail may have taken effect, so the comment is looked for before it is sent again."""
        known = {comment.id for comment in self.thread.comments}
        posted = with_retries(
            lambda: _comment(calls.create_comment_once(self.api, self._number, body)),
            lambda: next((c for c in self._comments() if c.id not in known and _same(c, body)), None),
        )
        if posted.author != BOT:
            cause = f"The token posts as `{posted.author}`, and only comments by `{BOT}` are trusted."
            raise ReviewbotError(cause, "Pass the workflow's own `github.token`; any other is only for the log.")
        self.thread = replace(self.thread, comments=[*self.thread.comments, posted])
        return posted

    def edit(self, id: int, body: str) -> Comment:
        with self._noticing_deletion(id):
            edited = _comment(calls.edit_comment(self.api, id, body))
        self.thread = replace(self.thread, comments=[edited if c.id == id else c for c in self.thread.comments])
        return edited

    def acknowledge(self, id: int) -> None:
        """React to a command. This is the first write of a run, so a read-only token fails before any model call."""
        with self._noticing_deletion(id):
            calls.create_reaction(self.api, id, SEEN)

    def mark_answered(self, id: int) -> None:
        """React to an answered command. People can delete the bot's answer, but not its reaction."""
        with suppress(GoneError), self._noticing_deletion(id):
            calls.create_reaction(self.api, id, ANSWERED)
        self._learn(marked={id: True})

    def remove_label(self, name: str) -> bool:
        """False if a person had already taken it off."""
        removed = True
        try:
            calls.remove_label(self.api, self._number, name)
        except GitHubError as error:
            if error.status != 404:
                raise
            removed = error.retried
        self.thread = replace(self.thread, labels={n: label for n, label in self.thread.labels.items() if n != name})
        return removed

    def add_debated_label(self) -> None:
        """It counts as added even if GitHub refuses, so that the rules do not ask for it again."""
        self.thread = replace(self.thread, pull=replace(self.thread.pull, has_debated_label=True))
        calls.add_label(self.api, self._number, DEBATED)

    def list_record_labels(self) -> list[int]:
        """The id of each time that the record label was applied. Nobody can delete these."""
        events = (event for event in calls.list_events(self.api, self._number) if event["event"] == "labeled")
        return [event["id"] for event in events if event["label"]["name"].lower() == RECORD]

    def clear_made_ready(self) -> None:
        """Forget that the pull request has just become ready for review, so that this is acted on only once."""
        self._made_ready = False
        self.thread = replace(self.thread, made_ready=False)

    def look_up_permission(self, login: str) -> None:
        self._learn(maintainers={login: calls.get_permission(self.api, login) in ("admin", "write")})

    def look_up_mark(self, id: int) -> None:
        given = calls.list_reactions(self.api, id, ANSWERED)
        self._learn(marked={id: any(r["content"] == ANSWERED and account(r["user"])[0] == BOT for r in given)})

    def _learn(self, maintainers: dict[str, bool] | None = None, marked: dict[int, bool] | None = None) -> None:
        known = self._facts
        self._facts = KnownFacts({**known.maintainers, **(maintainers or {})}, {**known.marked, **(marked or {})})
        self.thread = replace(self.thread, is_maintainer=self._facts.is_maintainer, is_marked=self._facts.is_marked)

    @contextmanager
    def _noticing_deletion(self, id: int) -> Iterator[None]:
        try:
            yield
        except GitHubError as error:
            if error.status != 404:
                raise
            self.thread = replace(self.thread, comments=[c for c in self.thread.comments if c.id != id])
            raise GoneError from None

    def _comments(self) -> list[Comment]:
        listed = {raw["id"]: raw for raw in calls.list_comments(self.api, self._number)}
        found = {id: _comment(listed[id]) for id in sorted(listed)}
        # GitHub can stamp a new comment as updated a second later, and a script can edit one that fast.
        edited = [c for c in found.values() if c.edited and c.by_kind]
        unclear = [c for c in edited if c.updated - c.created <= _TIMESTAMP_TOLERANCE]
        for comment in self._never_edited({listed[c.id]["node_id"]: c for c in unclear[-100:]}):
            found[comment.id] = replace(comment, updated=comment.created)
        return list(found.values())

    def _never_edited(self, by_node: dict[str, Comment]) -> list[Comment]:
        """The comment that started this run is compared with its event. If in doubt, a comment counts as edited."""
        doubted = [node for node, c in by_node.items() if c.id != self._woken_by or self._as_posted is None]
        unedited = [c for node, c in by_node.items() if node not in doubted and c.body == self._as_posted]
        try:
            return unedited + [by_node[node] for node in (doubted and calls.list_never_edited(self.api, doubted))]
        except GitHubError as error:
            raise_if_transient(error)
            return unedited

    def _labels(self, names: set[str]) -> dict[str, Label | None]:
        labels: dict[str, Label | None] = dict.fromkeys(names)
        for event in calls.list_events(self.api, self._number) if names else ():
            if event["event"] in ("labeled", "unlabeled") and (name := event["label"]["name"].lower()) in names:
                login, by_person = account(event["actor"])
                applied = Act(id=event["id"], by=login, at=event["created_at"])
                labels[name] = Label(name, applied, by_person) if event["event"] == "labeled" else None
        return labels


def post_unless_last(api: Api, number: int, body: str) -> None:
    """Post unless the bot's last comment says the same, so that a failure in every run is reported only once."""
    ours = [raw["body"] for raw in calls.list_comments(api, number) if account(raw["user"])[0] == BOT]
    if not ours or ours[-1].strip() != body.strip():
        calls.create_comment_once(api, number, body)


def _pull(raw: Any) -> Pull:
    head, base = raw["head"], raw["base"]
    same_repository = head["repo"] is not None and head["repo"]["full_name"] == base["repo"]["full_name"]
    return Pull(
        number=raw["number"],
        url=raw["html_url"],
        title=raw["title"],
        description=raw["body"] or "",
        head=head["sha"],
        base=base["sha"],
        base_branch=base["ref"],
        default_branch=base["repo"]["default_branch"],
        is_open=raw["state"] == "open",
        merged=bool(raw.get("merged")),
        label_starts_run=same_repository and raw.get("mergeable") is not False,
        author=account(raw["user"])[0],
        same_repository=same_repository,
        draft=bool(raw.get("draft")),
        locked=bool(raw.get("locked")),
        has_issues=base["repo"].get("has_issues", True),
        created=datetime.fromisoformat(raw["created_at"]),
        has_debated_label=any(label["name"].lower() == DEBATED for label in raw["labels"]),
    )


def _comment(raw: Any) -> Comment:
    created, updated = datetime.fromisoformat(raw["created_at"]), datetime.fromisoformat(raw["updated_at"])
    may_be_marked = "reactions" not in raw or bool(raw["reactions"][ANSWERED])
    return Comment(raw["id"], *account(raw["user"]), raw.get("body") or "", created, updated, may_be_marked)


def account(raw: Any) -> tuple[str, bool]:
    """The login, and whether it is a person's. A deleted account has neither."""
    return (raw["login"], raw["type"] == "User") if raw else ("ghost", False)


def _same(comment: Comment, body: str) -> bool:
    return comment.author == BOT and comment.body.strip() == body.strip()
