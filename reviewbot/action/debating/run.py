"""Runs one debate. Its comment says "running" before anything is sent, so that no other run sends it again."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from reviewbot.action.bot import Bot
from reviewbot.action.comments.body import room, with_record
from reviewbot.action.comments.state import DebateState
from reviewbot.action.debating.history import history_of, notes_in
from reviewbot.action.debating.progress import Progress
from reviewbot.action.debating.publish import Publisher
from reviewbot.action.faults import OwnFaultError, naming_own_faults
from reviewbot.action.github.client import GitHubError
from reviewbot.action.github.conversation import GoneError
from reviewbot.action.handlers.close_debate import close_dead
from reviewbot.action.rules.thread import SHARE, Posted
from reviewbot.action.workspace import Workspace
from reviewbot.debate.asking.journal import Journal
from reviewbot.debate.events import Asked, Event, Notice, Served
from reviewbot.errors import DebateError, ReviewbotError
from reviewbot.model.disclosure import Disclosure, Material
from reviewbot.report.disclosure import render_sent
from reviewbot.report.status import render_progress


class DebateRun:
    def __init__(self, bot: Bot, workspace: Workspace, disclosure: Disclosure, state: DebateState) -> None:
        """Does everything that can fail before the debate has a comment. Probes cost money, so they come last."""
        self._bot, self._workspace, self._disclosure = bot, workspace, disclosure
        self._folder = workspace.decisions_folder(disclosure.material)
        self._journal, self._editing, self._began = Journal(state.replies or ()), threading.Lock(), False
        history = history_of(bot.thread)
        self._late_answers = history.answers[state.answers_sent :] if state.resumed else []
        if state.resumed:
            self._cast, material = workspace.reconvene(disclosure, self._journal)
        else:
            self._cast, material = workspace.convene(disclosure), disclosure.material
            so_far = {
                "numbered_after": max(history.last_number, state.last_number),
                "answers_sent": len(history.answers),
            }
            state = state.model_copy(update={**so_far, "note": notes_in(material)})
        seated = [channel.route for channel in self._cast.channels.values()]
        # A killed run may have sent to a vendor after it last saved its journal.
        named = {route.vendor for route in (*seated, *self._journal.recipients)}
        self._replaced = sorted({route.vendor for route in state.vendors} - named)
        vendors = list({route.name: route for route in (*state.vendors, *seated)}.values())
        run = {"run_url": bot.job.run_url, "has_commit_status": workspace.config.commit_status}
        self._state = state.model_copy(update={"status": "running", "vendors": vendors, **run})
        self._record = self._record_of(material)

    def hold(self, request: Posted | None = None) -> None:
        """`request` is the comment that this debate already has, if it waited for a label or broke off."""
        try:
            with naming_own_faults():
                self._debate(self._claim(request))
        except GoneError:
            raise
        except ReviewbotError as error:
            if not (self._say_that_it_stopped(error) and isinstance(error, OwnFaultError)):
                raise
            self._bot.job.fail(error)

    def _debate(self, posted: Posted) -> None:
        self._began = True
        self._bot.set_commit_status(self._state)
        self._bot.mark_debated()
        progress = Progress(partial(self._show, posted))
        try:
            listener, id = partial(self._hear, posted, progress), str(self._state.command.id)
            outcome = self._workspace.run(self._disclosure, self._cast, id, listener, self._journal)
            outcome.answers = [*outcome.answers, *self._late_answers]  # for the next debate
            outcome.approval = self._approval
            outcome.warnings[:0] = filter(None, [self._state.warning])
            inline = self._workspace.config.inline
            Publisher(self._bot, posted, outcome, self._folder, self._journal.entries, inline=inline).publish(progress)
        finally:
            progress.close()

    @property
    def _approval(self) -> str:
        act, resumed = self._state.approval or self._state.command, self._state.resumed
        how = f"with the label `{SHARE}`" if self._state.approval else "with the command"
        approval = f"approved by `{act.by}` {how} at {act.at:%H:%M} UTC on {act.at:%Y-%m-%d}"
        approval += f", and resumed by `{resumed.by}`" if resumed else ""
        return approval + (
            f" (before that, perhaps also sent to {', '.join(self._replaced)})" if self._replaced else ""
        )

    def _claim(self, request: Posted | None) -> Posted:
        """Mark the debate as running, and use up the command or label that started it."""
        state, conversation = self._state, self._bot.conversation
        if request is None:
            return self._bot.answer(state, self._content([]))
        posted = self._bot.rewrite(Posted(request.comment, state), self._content([]))
        if state.resumed:
            conversation.mark_answered(state.resumed.id)
            return posted
        if not state.automatic:
            conversation.mark_answered(state.command.id)  # the run that asked may have died first
        if not conversation.remove_label(SHARE):
            raise DebateError("The label was taken off before the debate began, so nothing was sent.")
        return posted

    def _record_of(self, material: Material) -> str:
        sent, links = self._disclosure.model_copy(update={"material": material}), self._bot.links(material.commit)
        return render_sent(sent, links, vendors=self._state.vendors, approval=self._approval)

    def _content(self, events: Sequence[Event]) -> str:
        return with_record(render_progress(self._disclosure, events), self._record)

    def _hear(self, posted: Posted, progress: Progress, event: Event) -> None:
        match event:
            case Asked(replayed=False):
                self._bot.job.log(f"Asking the {event.seat} ({event.route.name}): {event.step}")
            case Notice(text):
                self._bot.job.log(text)
            case Served(material) if not self._journal.is_replaying:
                self._list_before_sending(posted, progress.events, material)
        progress.hear(event)

    def _list_before_sending(self, posted: Posted, events: Sequence[Event], material: Material) -> None:
        """A run that is killed writes no report, so what it looked up must be in the comment already."""
        self._record = self._record_of(material)
        try:
            self._show(posted, list(events))
        except (GitHubError, GoneError) as error:
            looked_up = "; ".join(f"{file.path} {file.ranges}" for file in material.files if file.kind == "lookup")
            self._bot.job.warn(f"The comment does not yet list what was looked up: {looked_up}. {error.cause}")

    def _show(self, posted: Posted, events: Sequence[Event]) -> None:
        """With the replies so far, so that the debate can be resumed even if its run is killed."""
        with self._editing:
            state = self._state.model_copy(update={"replies": list(self._journal.entries)})
            content = self._content(events)
            self._bot.rewrite(
                Posted(posted.comment, state), content if len(content) <= room(state) else self._content([])
            )

    def _say_that_it_stopped(self, error: ReviewbotError) -> bool:
        """If this fails too, the next run sees a debate that is still marked as running, and closes it."""
        with suppress(ReviewbotError):
            self._bot.conversation.read()  # the write that failed may have landed
            if running := self._bot.thread.first("running"):
                kept: dict[str, Any] = {}
                if self._began:
                    kept["replies"] = list(self._journal.entries)
                elif not self._state.resumed:  # the label that approved the note may have been taken off
                    kept["note"] = ""
                running = running._replace(state=running.state.model_copy(update=kept))
                close_dead(self._bot, running, error.cause)
                return True
        return False
