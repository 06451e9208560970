"""Turns an outcome into the job summary, files, outputs and comment. A debate that was paid for is never lost."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from reviewbot.action.bot import Bot
from reviewbot.action.comments.body import APPENDIX_PART_CHARACTERS, paged, report_pages, room
from reviewbot.action.comments.next_steps import steps_for
from reviewbot.action.comments.state import DebateState, Report
from reviewbot.action.debating.progress import Progress
from reviewbot.action.github.client import GitHubError, with_retries
from reviewbot.action.github.conversation import GoneError
from reviewbot.action.handlers.close_debate import fold
from reviewbot.action.inline.keeper import comments_due
from reviewbot.action.rules.housekeeping import foldable
from reviewbot.action.rules.thread import Posted
from reviewbot.debate.asking.journal import JournalEntry
from reviewbot.debate.events import Event
from reviewbot.errors import DebateError, StoppedError
from reviewbot.model.outcome import Outcome
from reviewbot.report.debate import render_appendix, render_arguments, render_findings, render_report
from reviewbot.report.decisions import record_path
from reviewbot.report.files import render_transcript, write_files
from reviewbot.report.pages import split_pages

T = TypeVar("T")
_BYTES_PER_CHARACTER = 4


class Publisher:
    def __init__(
        self, bot: Bot, posted: Posted, outcome: Outcome, folder: str, replies: Sequence[JournalEntry], *, inline: bool
    ) -> None:
        self._inline = inline
        self._bot, self._posted, self._outcome, self._folder, self._replies = bot, posted, outcome, folder, replies
        self._links = bot.links(outcome.disclosure.material.commit)

    def publish(self, progress: Progress) -> None:
        _despite_a_signal(lambda: self._write_summary_and_files(progress.events))
        _despite_a_signal(progress.close)
        state, pages = _despite_a_signal(self._final_comment)
        if state.report:
            _despite_a_signal(self._fold_older_reports)
        _despite_a_signal(lambda: self._write(state, pages))
        _despite_a_signal(lambda: self._bot.set_commit_status(state))
        if failure := self._outcome.failure:
            self._bot.job.fail(DebateError(failure.cause, failure.next_step))
        else:
            self._bot.job.did("complete")

    def _write_summary_and_files(self, events: Sequence[Event]) -> None:
        job, whole = self._bot.job, render_report(self._outcome, self._links)
        limit = job.summary_room - 10_000  # an error may follow
        if len(whole.encode()) <= limit:
            job.summarise(whole)
        else:
            limit //= _BYTES_PER_CHARACTER
            job.summarise(split_pages(render_findings(self._outcome, self._links), limit, limit)[0])
            job.summarise("**This is too long for a job summary.** The output `report-path` has everything.")
        if self._outcome.failure:  # its rounds may be nowhere else once the runner is gone
            job.summarise(render_transcript(self._outcome, events))
        else:
            job.summarise(render_arguments(self._outcome, self._links))
        try:
            folder = Path(tempfile.mkdtemp(prefix="reviewbot-report-", dir=job.temporary))
            write_files(self._outcome, events, folder, whole)
            job.count(self._outcome, str(folder / "report.md"))
        except OSError as error:
            job.warn(f"The report's files could not be written ({error.strerror}).")
            job.count(self._outcome, "")

    def _final_comment(self) -> tuple[DebateState, list[str]]:
        outcome, pull = self._outcome, self._bot.pull
        state = self._posted.state.model_copy(update={"replies": None, "last_number": outcome.last_number})
        appendix = render_appendix(outcome, self._links, APPENDIX_PART_CHARACTERS)
        if outcome.status != "complete":
            replies = list(self._replies) if outcome.failure and outcome.failure.resumable else None
            state = state.model_copy(update={"status": "incomplete", "replies": replies})
            return state, paged(
                render_findings(outcome, self._links, steps=steps_for(state, pull)), appendix, room(state)
            )
        older = newest.report if (newest := self._bot.thread.newest_report) else None
        outcome.on_lines = comments_due(older.outcome if older else None, opens_threads=self._inline)
        report = Report(
            outcome=outcome,
            path=record_path(self._folder, outcome, pull.number),
            replaces=bool(older and not older.folded and (older.selected or older.choice)),
        )
        state = state.model_copy(update={"status": "reported", "report": report, "note": ""})
        return state, report_pages(state, pull, self._links, appendix)

    def _fold_older_reports(self) -> None:
        self._bot.create_labels()
        for older in foldable(self._bot.thread):
            with suppress(GoneError, GitHubError):  # a later step folds it
                fold(self._bot, older)

    def _write(self, state: DebateState, pages: Sequence[str]) -> None:
        def edit_or_post() -> None:
            try:
                self._bot.write(self._posted.comment, state, pages)
            except GoneError:
                self._bot.write(None, state, pages)

        with_retries(edit_or_post)


def _despite_a_signal(task: Callable[[], T]) -> T:
    """Run the task again if a signal stops it. That happens only once, and the runner then allows a few seconds."""
    try:
        return task()
    except StoppedError:
        return task()
