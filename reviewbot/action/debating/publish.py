"""Turns an outcome into the job summary, files, outputs and comment. A debate that was paid for is never lost."""

import itertools
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from reviewbot.action.bot import Bot
from reviewbot.action.comments.body import STATE_GROWTH, room
from reviewbot.action.comments.state import Debate, Report, fits
from reviewbot.action.debating.progress import Progress
from reviewbot.action.github.client import GitHubError
from reviewbot.action.github.conversation import GoneError
from reviewbot.action.handlers.close_debate import fold
from reviewbot.action.rules.housekeeping import foldable
from reviewbot.action.rules.thread import Posted
from reviewbot.debate.carryover import may_travel
from reviewbot.debate.events import Event
from reviewbot.debate.outcome import Outcome
from reviewbot.errors import DebateError, StoppedError
from reviewbot.report.debate import render_report
from reviewbot.report.decisions import record_path, recordable
from reviewbot.report.files import render_transcript, write_files
from reviewbot.report.templates import MAX_CITED
from reviewbot.text import cut, visible

T = TypeVar("T")
_BYTES_PER_CHARACTER = 4


class Publisher:
    def __init__(self, bot: Bot, posted: Posted, outcome: Outcome, folder: str, approval: str) -> None:
        self._bot, self._posted, self._outcome = bot, posted, outcome
        self._folder, self._approval = folder, approval

    def publish(self, progress: Progress) -> None:
        _despite_a_signal(lambda: self._tell_the_runner(progress.events))
        _despite_a_signal(progress.close)
        state = _despite_a_signal(self._final_state)
        content = _despite_a_signal(lambda: self._render(room(state)))
        if state.report:
            _despite_a_signal(partial(_keep_what_is_shown, state.report, content))
            _despite_a_signal(self._make_way)
        _despite_a_signal(lambda: self._write(state, content))
        _despite_a_signal(lambda: self._bot.set_commit_status(state))
        if failure := self._outcome.failure:
            self._bot.job.fail(DebateError(failure.cause, failure.next_step))
        else:
            self._bot.job.did("complete")

    def _render(self, limit: int | None = None) -> str:
        links = self._bot.links(self._outcome.disclosure.material.commit)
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

    def _final_state(self) -> Debate:
        if self._outcome.status != "complete":
            return self._posted.state.model_copy(update={"status": "incomplete"})
        thread, material = self._bot.thread, self._outcome.disclosure.material
        debate, older = recordable(self._outcome), thread.newest_report
        held_back = [item for item in thread.earlier_items if not may_travel(item, material)]
        report = Report(
            recordable=debate,
            path=record_path(self._folder, debate, self._bot.pull.number),
            earlier=self._outcome.for_next_debate() + held_back,
            replaces=bool(older and not older.report.folded and (older.report.selected or older.report.narrowing)),
        )
        state = self._posted.state.model_copy(update={"status": "reported", "report": report})
        # Whole items go, from the lowest rank up: a decision that is cut short could say the opposite.
        while not fits(state, STATE_GROWTH) and (report.earlier or report.items):
            report.too_long += not report.earlier
            (report.earlier or report.items).pop()
        return state

    def _make_way(self) -> None:
        self._bot.create_labels()
        for older in foldable(self._bot.thread):
            with suppress(GoneError, GitHubError):  # the rules come back to it
                fold(self._bot, older)

    def _write(self, state: Debate, content: str) -> None:
        for attempt in itertools.count():
            try:
                self._edit_or_post(state, content)
                return
            except GitHubError as error:
                error.pause(attempt)

    def _edit_or_post(self, state: Debate, content: str) -> None:
        try:
            self._bot.rewrite(Posted(self._posted.comment, state), content)
        except GoneError:
            self._bot.post(state, content)


def _keep_what_is_shown(report: Report, content: str) -> None:
    """A label confirms what can be read in the comment, so an item that was shortened there cannot be recorded."""
    shown = _letters(content)
    whole = [item for item in report.items if all(_letters(text) in shown for text in (item.decision, *item.cautions))]
    report.too_long += len(report.items) - len(whole)
    report.recordable.items = whole
    for item in whole:
        item.evidence = [quote for quote in item.evidence if _letters(cut(quote.sentence, MAX_CITED)) in shown]


def _letters(text: str) -> str:
    """What escaping leaves as it is."""
    return "".join(filter(str.isalnum, visible(text)))


def _despite_a_signal(task: Callable[[], T]) -> T:
    """A signal interrupts only once, and the runner allows a few seconds after it."""
    try:
        return task()
    except StoppedError:
        return task()
