"""Knows what every person could read when they acted, and holds each send and each record against that.

It reads the bot's state only to learn which label the bot claims as its approval.
"""

import re
from dataclasses import dataclass, field

from reviewbot.action.comments.state import Debate, unseal
from tests.support.github.pull import Comment

MAINTAINERS = ("maintainer", "co-maintainer")


@dataclass
class Choice:
    """A `/debate record` and the items that its author meant; none if it was mistyped."""

    comment: Comment
    items: set
    used: bool = False


@dataclass
class Yes:
    """A label, with the untouched text of each debate's comments as it was applied, by command."""

    by: str
    screens: dict
    choices: list = field(default_factory=list)
    used: bool = False


class Witness:
    def __init__(self, pr):
        self.pr = pr
        self.commands, self.labels, self.choices, self.claims = {}, {}, [], {}
        self.reported = {}
        self.sent, self.recorded = set(), set()
        self.heads, self.already_edited = set(), set()

    def saw_label(self):
        event, screens = self.pr.events[-1], {}
        for comment in self.pr.bot_comments:
            if isinstance(state := unseal(comment.body), Debate) and "Edited." not in comment.body:
                screens.setdefault(state.command.id, []).append(comment.body)
        self.labels[event.id] = Yes(event.actor, screens, list(self.choices))

    def saw_run_start(self):
        """What changes after this moment, a run may miss."""
        self.heads = {self.pr.head}
        self.already_edited = {id for id, command in self.commands.items() if command.revisions}

    def saw_comment_written(self, body):
        if isinstance(state := unseal(body), Debate):
            self.claims[state.command.id] = state
            if state.report:
                self.reported.setdefault(state.command.id, self.pr.hub.now)
            if state.status == "recorded":
                for choice in self.labels[state.report.confirmation.id].choices:
                    choice.used = True

    def check_send(self, material, command_id):
        assert command_id not in self.sent, "sent twice"
        self.sent.add(command_id)
        assert self.commands[command_id].user in MAINTAINERS, "sent for a stranger"
        assert material.commit in self.heads, "sent a commit that a push had replaced"
        if not material.needs_approval:
            assert command_id not in self.already_edited, "sent for an edited command"
            return
        yes = self._use(self.claims[command_id].approval)
        wanted = ["To send exactly this", material.commit[:7], material.title, *(file.path for file in material.files)]
        shown = any(all(text in screen for text in wanted) for screen in yes.screens.get(command_id, []))
        assert shown, "sent what the labeller could not read"

    def check_record(self, path, text):
        command_id = int(path.removesuffix(".md").rpartition("-")[2])
        written = re.findall(r"(?m)^### (O\d)", text)
        assert len(written) == len(set(written)), "recorded twice"
        added = {id for id in written if (command_id, id) not in self.recorded}
        self.recorded |= {(command_id, id) for id in added}
        if added:
            yes = self._use(self.claims[command_id].report.confirmation)
            assert added <= self._confirmed(yes, command_id), "recorded what the labeller did not confirm"

    def _use(self, label):
        yes = self.labels[label.id]
        assert yes.by in MAINTAINERS, "acted on a label from somebody without write access"
        assert not yes.used, "used one label twice"
        yes.used = True
        return yes

    def _confirmed(self, yes, command_id):
        screen = next((s for s in yes.screens.get(command_id, []) if "Verified consensus" in s), "")
        if not screen or "An earlier debate." in screen:
            return set()
        offered = set(re.findall(r"O\d", "".join(re.findall(r"To write \*\*(.*?)\*\*", screen))))
        choices = [c for c in yes.choices if c.comment.created_at > self.reported[command_id]]
        own = [choice for choice in choices if choice.comment.user == yes.by]
        last = choices[-1] if choices else None
        if last in own and not last.used and not last.comment.revisions and last.comment in self.pr.comments:
            return last.items
        return offered.union(*(choice.items for choice in own))
