"""Turns an outcome into the job summary, files, outputs and comment. A debate that was paid for is never lost."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import DebateState
from reviewbot.action.debating.final_comment import FinalComment
from reviewbot.action.debating.progress import Progress
from reviewbot.action.github.client import GitHubError, with_retries
from reviewbot.action.github.conversation import GoneError
from reviewbot.action.handlers.close_debate import fold
from reviewbot.action.rules.housekeeping import foldable
from reviewbot.action.rules.thread import Posted
from reviewbot.debate.asking.journal import JournalEntry
from reviewbot.debate.events import Event
from reviewbot.errors import DebateError, StoppedError
from reviewbot.model.outcome import Outcome
from reviewbot.report.debate import render_report
from reviewbot.report.files import render_transcript, write_files

T = TypeVar("T")
_BYTES_PER_CHARACTER = 4


class Publisher:
    def __init__(
        self,
        bot: Bot,
        posted: Posted,
        outcome: Outcome,
        folder: str,
        approval: str,
        replies: Sequence[JournalEntry] = (),
    ) -> None:
        self._replies = replies
        self._bot, self._posted, self._outcome = bot, posted, outcome
        self._folder, self._approval = folder, approval

    def publish(self, progress: Progress) -> None:
        _despite_a_signal(lambda: self._tell_the_runner(progress.events))
        _despite_a_signal(progress.close)
        state, content = _despite_a_signal(self._final_comment)
        if state.report:
            _despite_a_signal(self._make_way)
        _despite_a_signal(lambda: self._write(state, content))
        _despite_a_signal(lambda: self._bot.set_commit_status(state))
        if failure := self._outcome.failure:
            self._bot.job.fail(DebateError(failure.cause, failure.next_step))
        else:
            self._bot.job.did("complete")

    def _render(self, limit: int | None = None) -> str:
        links = self._bot.links(self._outcome.disclosure.material.commit, self._posted.state.log_read)
        return render_report(self._outcome, links, approval=self._approval, limit=limit)

    def _tell_the_runner(self, events: Sequence[Event]) -> None:
        job, whole = self._bot.job, self._render()
        room = job.summary_room - 10_000  # an error may follow
        job.summarise(whole if len(whole.encode()) <= room else self._render(room // _BYTES_PER_CHARACTER))
        if self._outcome.failure:  # its rounds may be nowhere else once the runner is gone
            job.summarise(render_transcript(self._outcome, events))
        try:
            folder = Path(tempfile.mkdtemp(prefix="reviewbot-report-", dir=job.temporary))
            write_files(self._outcome, events, folder, whole)
            job.count(self._outcome, str(folder / "report.md"))
        except OSError as error:
            job.warn(f"The report's files could not be written ({error.strerror}).")
            job.count(self._outcome, "")

    def _final_comment(self) -> tuple[DebateState, str]:
        final = FinalComment(self._bot, self._posted.state, self._outcome, self._approval)
        return final.report(self._folder) if self._outcome.status == "complete" else final.incomplete(self._replies)

    def _make_way(self) -> None:
        self._bot.create_labels()
        for older in foldable(self._bot.thread):
            with suppress(GoneError, GitHubError):  # the rules come back to it
                fold(self._bot, older)

    def _write(self, state: DebateState, content: str) -> None:
        with_retries(lambda: self._edit_or_post(state, content))

    def _edit_or_post(self, state: DebateState, content: str) -> None:
        try:
            self._bot.rewrite(Posted(self._posted.comment, state), content)
        except GoneError:
            self._bot.post(state, content)


def _despite_a_signal(task: Callable[[], T]) -> T:
    """A signal interrupts only once, and the runner allows a few seconds after it."""
    try:
        return task()
    except StoppedError:
        return task()
