"""Knows what every person could read when they acted, and holds each send and each record against that.

It reads the bot's state only to learn which label the bot claims as its approval.
"""

import re
from contextlib import contextmanager
from dataclasses import dataclass, field

from reviewbot.action.comments.markers import unseal
from reviewbot.action.comments.state import DebateState
from tests.support.github.pull import Comment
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
        self.sent, self.resumed, self.recorded, self.reversed = {}, set(), set(), set()
        self.paths, self.issues, self.recording, self.may_record = set(), set(), None, True
        self.heads, self.already_edited = set(), set()

    def saw_label(self):
        event, screens = self.pr.events[-1], {}
        for comment in self.pr.bot_comments:
            if isinstance(state := unseal(comment.body), DebateState) and "Edited." not in comment.body:
                screens.setdefault(state.command.id or comment.id, []).append(comment.body)
        self.labels[event.id] = Yes(event.actor, screens, list(self.choices), list(self.rulings))

    def saw_run_start(self):
        """What changes after this moment, a run may miss."""
        self.heads, self.may_record = {self.pr.head}, self.pr.state == "open" or bool(self.pr.merged_at)
        self.already_edited = {id for id, command in self.commands.items() if command.revisions}

    @watching()
    def saw_comment_written(self, body):
        if isinstance(state := unseal(body), DebateState):
            self.claims[state.command.id] = state
            if state.report:
                self.reported.setdefault(state.command.id, self.pr.hub.now)
                self.followed |= {act.id for act in state.report.rulings.values()}
            if state.status == "recording":
                is_new = not self.recording or self.recording.report.confirmation != state.report.confirmation
                assert self.may_record or not is_new, "took a label on a closed pull request"
                self.recording = state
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
            assert command.user in (*MAINTAINERS, "author"), "sent for a stranger"
        if command and command.user in MAINTAINERS and not material.needs_approval and not claim.approval:
            assert command_id not in self.already_edited, "sent for an edited command"
            return
        yes = self._use(claim.approval)
        wanted = ["To send exactly", material.commit[:7], material.title, *(file.path for file in material.files)]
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
        self.paths.add(path)
        assert len(self.paths) == 1, "wrote a second record"
        sections = re.findall(r"(?ms)^### (O\d+)(.*?)(?=^##|\Z)", text)
        named = {re.search(r"Item\d+x\d|A follow-up", section)[0] + id: (id, section) for id, section in sections}
        assert len(named) == len(sections), "recorded twice"
        assert "SECRET" not in text and ("status: accepted" not in text or self.pr.merged_at), "recorded wrongly"
        added = dict(section for name, section in named.items() if name not in self.recorded)
        self.recorded |= named.keys()
        self.reversed |= set(re.findall(r"### Reversed: (O\d+)", text))
        if not added:
            return
        claim = self.recording
        yes = self._use(claim.report.confirmation)
        assert added.keys() <= self._confirmed(yes, claim.command.id), "recorded what the labeller did not confirm"
        chosen = {id for choice in yes.choices for id in choice.items or ()}
        for id in added.keys() - chosen:
            assert claim.report.outcome.item(id).destination == "log", "recorded what was not meant for the log"
        self._check_words(yes, claim, "".join(added.values()))

    @watching()
    def check_issue(self, title, body):
        claim, id = self.recording, re.search(r"raised this as (O\d+)", body)[1]
        assert title not in self.issues, "opened an issue twice"
        self.issues.add(title)
        yes = self.labels[claim.report.confirmation.id]
        assert yes.by in MAINTAINERS, "acted on a label from somebody without write access"
        assert id in self._confirmed(yes, claim.command.id), "opened an issue that the labeller did not confirm"
        tracked = {r.id for r in yes.rulings if r.verb == "track" and r.comment.user in MAINTAINERS}
        tracked |= {r.id for r in self.rulings if r.verb == "track" and r.comment.id < claim.command.id}
        assert id in tracked or claim.report.outcome.item(id).destination == "issue", "opened an issue unasked"
        assert "SECRET" not in title + body, "showed a secret"
        self._check_words(yes, claim, body)

    @watching()
    def check_threads(self):
        keys = [re.search(r"reviewbot-key (\S+)", thread.body)[1] for thread in self.pr.bot_threads]
        assert len(keys) == len(set(keys)), "opened a second thread for a finding"

    def _check_words(self, yes, claim, text):
        own = (ruling.words + " " for ruling in yes.rulings if ruling.comment.user == yes.by)
        readable = "".join([*yes.screens[claim.command.id], *own])
        for words in re.findall(r"Words\d+", text):
            assert words in readable, "recorded words that the labeller could not read"
            assert next(r for r in self.rulings if r.words == words).comment.user in MAINTAINERS, "ruled for a stranger"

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
        offered = set(re.findall(r"O\d+", "".join(re.findall(r"(?:write|issue for|each of) \*\*(.*?)\*\*", screen))))
        proposed = {
            id
            for id, finding in findings_in(screen).items()
            if re.search("For the decisions log|For a follow-up", finding)
        }
        since = self.reported[command_id]
        # A choice of one's own is known without reading it, and so is a ruling of one's own, once it was followed.
        rulings = [r for r in yes.rulings if r.comment.user == yes.by and r.comment.id in self.followed]
        decided = {ruling.id for ruling in rulings if ruling.verb != "dismiss"}
        choices = [choice for choice in yes.choices if choice.comment.created_at > since]
        own = {id(c): proposed | decided if c.items is None else c.items for c in choices if c.comment.user == yes.by}
        last = choices[-1] if choices else None
        if id(last) in own and not last.used and not last.comment.revisions and last.comment in self.pr.comments:
            later = [r for r in yes.rulings if r.verb != "dismiss" and r.comment.id > last.comment.id]
            return own[id(last)] | ({ruling.id for ruling in later} & (offered | decided))
        return offered.union(decided, *own.values())
