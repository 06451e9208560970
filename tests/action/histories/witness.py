"""Knows what every person could read when they acted, and holds each send and each record against that.

It reads the bot's state only to learn which label the bot claims as its approval.
"""

import re
from contextlib import contextmanager
from dataclasses import dataclass, field

from reviewbot.action.comments.markers import unseal
from reviewbot.action.comments.state import DebateState
from tests.support.github.pull import BOT, Comment
from tests.support.reports import findings_in

MAINTAINERS = ("maintainer", "co-maintainer")


class Broken(BaseException):
    """A failed check, which the Action must not take for a fault of its own and answer with a comment."""


@contextmanager
def watching():
    try:
        yield
    except AssertionError as error:
        raise Broken from error


@dataclass
class Choice:
    """A `/debate record` and the ids that it named. With None it means all that are proposed."""

    comment: Comment
    items: set | None
    used: bool = False


@dataclass
class Ruling:
    comment: Comment
    verb: str
    id: str
    words: str


@dataclass
class Yes:
    """A label, with the untouched text of each debate's comments as it was applied, by command."""

    by: str
    screens: dict
    choices: list = field(default_factory=list)
    rulings: list = field(default_factory=list)
    used: bool = False


class Witness:
    def __init__(self, pr):
        self.pr = pr
        self.commands, self.labels, self.choices, self.rulings, self.claims = {}, {}, [], [], {}
        self.reported, self.followed = {}, set()
        self.sent, self.resumed, self.recorded, self.in_log = {}, set(), set(), set()
        self.heads, self.already_edited = set(), set()

    def saw_deleted(self, comment):
        """Only a report knows what it recorded. Once people delete one, they may confirm its items again."""
        if comment.user == BOT and "Design debate" in comment.body:
            self.in_log = None

    def saw_label(self):
        event, screens = self.pr.events[-1], {}
        for comment in self.pr.bot_comments:
            if isinstance(state := unseal(comment.body), DebateState) and "Edited." not in comment.body:
                screens.setdefault(state.command.id or comment.id, []).append(comment.body)
        self.labels[event.id] = Yes(event.actor, screens, list(self.choices), list(self.rulings))

    def saw_run_start(self):
        """What changes after this moment, a run may miss."""
        self.heads = {self.pr.head}
        self.already_edited = {id for id, command in self.commands.items() if command.revisions}

    def saw_comment_written(self, body):
        if isinstance(state := unseal(body), DebateState):
            self.claims[state.command.id] = state
            if state.report:
                self.reported.setdefault(state.command.id, self.pr.hub.now)
                self.followed |= {act.id for act in state.report.rulings.values()}
            if state.status == "recorded":
                for choice in self.labels[state.report.confirmation.id].choices:
                    choice.used = True

    @watching()
    def check_send(self, disclosure, command_id, replayed):
        material, claim = disclosure.material, self.claims[command_id]
        assert material.commit in self.heads, "sent a commit that a push had replaced"
        answers = " ".join(line.text for file in material.files if file.kind == "note" for line in file.lines)
        assert not re.search("SECRET|stranger|triager", answers + str(disclosure.earlier)), (
            "sent a secret or an intruder"
        )
        if command_id in self.sent:
            self._check_resuming(claim.resumed, self.sent[command_id] == disclosure.digest(), command_id)
            return
        assert not replayed and not claim.resumed, "resumed what never began"
        self.sent[command_id] = disclosure.digest()
        if command := self.commands.get(command_id):  # or else `auto` asked, which always takes a label
            assert command.user in MAINTAINERS, "sent for a stranger"
        if command and not material.needs_approval:
            assert command_id not in self.already_edited, "sent for an edited command"
            return
        yes = self._use(claim.approval)
        wanted = ["To send exactly this", material.commit[:7], material.title, *(file.path for file in material.files)]
        wanted += ["Look-ups", *material.scope.globs] if material.scope else []
        shown = any(all(text in screen for text in wanted) for screen in yes.screens.get(command_id, []))
        assert shown, "sent what the labeller could not read"

    def _check_resuming(self, act, unchanged, command_id):
        assert act and act.id not in self.resumed and command_id not in self.reported, "sent twice"
        self.resumed.add(act.id)
        assert self.commands[act.id].user in MAINTAINERS, "sent for a stranger"
        assert act.id not in self.already_edited, "sent for an edited command"
        assert unchanged, "resumed with what the labeller could not read"

    @watching()
    def check_record(self, path, text):
        command_id = int(path.removesuffix(".md").rpartition("-")[2])
        sections = re.findall(r"(?ms)^### (O\d+)(.*?)(?=^### |\Z)", text)
        assert len(sections) == len(dict(sections)), "recorded twice"
        assert "SECRET" not in text and ("status: accepted" not in text or self.pr.merged_at), "recorded wrongly"
        added = {id: section for id, section in sections if (command_id, id) not in self.recorded}
        self.recorded |= {(command_id, id) for id in added}
        if not added:
            return
        yes = self._use(self.claims[command_id].report.confirmation)
        assert added.keys() <= self._confirmed(yes, command_id), "recorded what the labeller did not confirm"
        readable = "".join(
            [*yes.screens[command_id], *(r.words + " " for r in yes.rulings if r.comment.user == yes.by)]
        )
        for section in added.values():
            for words in re.findall(r"Words\d+", section):
                assert words in readable, "recorded words that the labeller could not read"
                assert next(r for r in self.rulings if r.words == words).comment.user in MAINTAINERS, (
                    "ruled for a stranger"
                )
        if self.in_log is not None:
            names = {item.title for item in self.claims[command_id].report.outcome.all_items if item.id in added}
            assert not names & self.in_log, "recorded twice"
            self.in_log |= names

    def _use(self, label):
        yes = self.labels[label.id]
        assert yes.by in MAINTAINERS, "acted on a label from somebody without write access"
        assert not yes.used, "used one label twice"
        yes.used = True
        return yes

    def _confirmed(self, yes, command_id):
        screen = next(
            (s for s in yes.screens.get(command_id, []) if "verified consensus" in s and "(incomplete)" not in s), ""
        )
        if not screen or "An earlier debate." in screen:
            return set()
        offered = set(re.findall(r"O\d+", "".join(re.findall(r"To write \*\*(.*?)\*\*", screen))))
        proposed = {id for id, finding in findings_in(screen).items() if "For the decisions log" in finding}
        since = self.reported[command_id]
        # A choice of one's own is known without reading it, and so is a ruling of one's own, once it was followed.
        rulings = [r for r in yes.rulings if r.comment.user == yes.by and r.comment.id in self.followed]
        decided = {ruling.id for ruling in rulings if ruling.verb == "decide"}
        choices = [choice for choice in yes.choices if choice.comment.created_at > since]
        own = {id(c): proposed | decided if c.items is None else c.items for c in choices if c.comment.user == yes.by}
        last = choices[-1] if choices else None
        if id(last) in own and not last.used and not last.comment.revisions and last.comment in self.pr.comments:
            later = [r for r in yes.rulings if r.verb == "decide" and r.comment.id > last.comment.id]
            return own[id(last)] | ({ruling.id for ruling in later} & (offered | decided))
        return offered.union(decided, *own.values())
