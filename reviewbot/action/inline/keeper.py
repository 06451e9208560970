"""Keeps the threads in step with the newest report. This comes after the report, so no failure here can lose it."""

from collections.abc import Iterator
from contextlib import contextmanager

from reviewbot.action.bot import Bot
from reviewbot.action.faults import ending_in_a_message
from reviewbot.action.rules.thread import Posted
from reviewbot.errors import ReviewbotError
from reviewbot.model.inline import OnLines
from reviewbot.model.outcome import Outcome


def comments_due(earlier: Outcome | None, *, opens_threads: bool) -> OnLines | None:
    """What a new report starts with. None if no debate on this pull request was to comment on the lines."""
    if before := earlier and earlier.on_lines:
        kept = before.model_dump(include={"replies_taken", "commented"})
        return OnLines(due=True, opens_threads=opens_threads, **kept)
    return OnLines(due=True) if opens_threads else None


class ThreadKeeper:
    """Most runs have nothing to do here. They make no call, and skip the slow imports."""

    def __init__(self, bot: Bot) -> None:
        self._bot, self._tried = bot, set[str]()

    def comment_if_due(self, *, by_this_run: bool) -> None:
        """A run tries once for each report. `by_this_run` says that no other run can have tried."""
        posted, state = self._newest()
        if posted and state.due and self._bot.pull.is_open and posted.report.outcome.id not in self._tried:
            self._tried.add(posted.report.outcome.id)
            from reviewbot.action.inline.threads import comment_on_lines

            is_first = by_this_run and not posted.state.numbered_after and len(self._bot.thread.reports) == 1
            with self._only_warning("The report does not yet say which findings have comments."):
                comment_on_lines(self._bot, posted, is_first=is_first)

    def resolve_finished(self) -> None:
        """Only the job that may write to the repository can do this."""
        posted, state = self._newest()
        items = posted.report.outcome.all_items if posted else []
        is_any_finished = any(item.id in state.commented and (item.closed or not item.stands) for item in items)
        if posted and (is_any_finished or state.has_old_changes):
            from reviewbot.action.inline.threads import resolve_finished

            with self._only_warning("The threads of fixed and closed findings were not resolved."):
                resolve_finished(self._bot, posted)

    def _newest(self) -> tuple[Posted | None, OnLines]:
        posted = self._bot.thread.newest_report
        state = posted.report.outcome.on_lines if posted and not posted.report.folded else None
        return (posted, state) if state else (None, OnLines())

    @contextmanager
    def _only_warning(self, what_is_missing: str) -> Iterator[None]:
        """Trouble with GitHub fails no job here, since the next run tries again. A fault of ours does."""
        with ending_in_a_message(self._bot.conversation.api, self._bot.job):
            try:
                yield
            except ReviewbotError as error:
                self._bot.job.warn(f"{what_is_missing} {error}")
