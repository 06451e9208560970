"""Holds one debate. RUNNING is written before anything is sent, so that nothing is ever sent twice."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from reviewbot.action.bot import Bot
from reviewbot.action.comments.body import compose, next_step, room, with_record
from reviewbot.action.comments.state import Debate
from reviewbot.action.debating.progress import Progress
from reviewbot.action.debating.publish import Publisher
from reviewbot.action.faults import OwnFaultError, naming_own_faults
from reviewbot.action.github import calls
from reviewbot.action.github.conversation import GoneError
from reviewbot.action.handlers.close_debate import close_dead
from reviewbot.action.rules.thread import SHARE, Posted
from reviewbot.action.workspace import Workspace
from reviewbot.debate.events import Asked, Event, Notice
from reviewbot.errors import DebateError, ReviewbotError
from reviewbot.material.disclosure import Disclosure
from reviewbot.report.disclosure import render_sent
from reviewbot.report.status import render_progress


class DebateRun:
    def __init__(self, bot: Bot, workspace: Workspace, disclosure: Disclosure, state: Debate) -> None:
        """Does all that can still fail without a debate to show for it, the probes last."""
        self._bot, self._workspace, self._disclosure = bot, workspace, disclosure
        self._folder = workspace.decisions_folder()
        self._cast = workspace.convene(disclosure)
        vendors = list({channel.route.name: channel.route for channel in self._cast.channels.values()}.values())
        run = {"run_url": bot.job.run_url, "has_commit_status": workspace.config.commit_status}
        self._state = state.model_copy(update={"status": "running", "vendors": vendors, **run})
        links = bot.links(disclosure.material.commit)
        self._record = render_sent(disclosure, links, vendors=vendors, approval=self._approval)

    def hold(self, request: Posted | None = None) -> None:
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
        self._bot.set_commit_status(self._state)
        progress = Progress(partial(self._show, posted))
        try:
            listener = partial(self._hear, progress)
            outcome = self._workspace.run(self._disclosure, self._cast, str(self._state.command.id), listener)
            Publisher(self._bot, posted, outcome, self._folder, self._approval).publish(progress)
        finally:
            progress.close()

    @property
    def _approval(self) -> str:
        act = self._state.approval or self._state.command
        how = f"with the label `{SHARE}`" if self._state.approval else "with the command"
        return f"approved by `{act.by}` {how} at {act.at:%H:%M} UTC on {act.at:%Y-%m-%d}"

    def _claim(self, request: Posted | None) -> Posted:
        if request is None:
            return self._bot.answer(self._state, self._content([]))
        posted = self._bot.rewrite(Posted(request.comment, self._state), self._content([]))
        if not self._state.automatic:
            self._bot.conversation.mark_answered(self._state.command.id)  # the run that asked may have died first
        if not self._bot.conversation.remove_label(SHARE):
            raise DebateError("The label was taken off before the debate began, so nothing was sent.")
        return posted

    def _content(self, events: Sequence[Event]) -> str:
        return with_record(render_progress(self._disclosure, events), self._record)

    def _hear(self, progress: Progress, event: Event) -> None:
        if isinstance(event, Asked):
            self._bot.job.log(f"Asking the {event.seat} ({event.route.name}): {event.step}")
        elif isinstance(event, Notice):
            self._bot.job.log(event.text)
        progress.hear(event)

    def _show(self, posted: Posted, events: Sequence[Event]) -> None:
        content = self._content(events)
        if len(content) <= room(self._state):
            body = compose(self._state, content, next_step(self._state, self._bot.pull))
            calls.edit_comment(self._bot.conversation.api, posted.comment.id, body, retry=False)

    def _say_that_it_stopped(self, error: ReviewbotError) -> bool:
        """If this fails too, the next run finds the debate dead."""
        with suppress(ReviewbotError):
            self._bot.conversation.read()  # the write that failed may have landed
            if running := self._bot.thread.first("running"):
                close_dead(self._bot, running, error.cause)
                return True
        return False
