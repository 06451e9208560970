"""Fits an outcome into one comment, where the text and the state share the room."""

from collections.abc import Callable, Sequence

from reviewbot.action.bot import Bot
from reviewbot.action.comments.body import advice, room, with_rest
from reviewbot.action.comments.state import DebateState, Report, fits
from reviewbot.debate.asking.journal import JournalEntry
from reviewbot.model.outcome import Outcome
from reviewbot.report.debate import Advice, ComposedReport, compose_report, redraw_report
from reviewbot.report.decisions import record_path, recordable
from reviewbot.report.standing import worst_first

ROOM_FOR_RULINGS = 4_000  # characters that a report leaves free, in its text and in its marker


class FinalComment:
    def __init__(self, bot: Bot, running: DebateState, outcome: Outcome, approval: str) -> None:
        self._bot, self._outcome, self._approval = bot, outcome, approval
        self._links = bot.links(outcome.disclosure.material.commit, running.log_read)
        self._state = running.model_copy(update={"replies": None, "last_number": outcome.last_number})

    def incomplete(self, replies: Sequence[JournalEntry]) -> tuple[DebateState, str]:
        """The replies that were paid for come before the report's length."""
        state = self._state.model_copy(update={"status": "incomplete"})
        if self._outcome.failure and self._outcome.failure.resumable:
            saved = state.model_copy(update={"replies": list(replies)})
            if len(text := self._text_beside(saved)) <= room(saved):
                return saved, text
            return state, self._text_beside(state, "Resuming is not possible: the replies do not fit in a comment.")
        return state, self._text_beside(state)

    def report(self, folder: str) -> tuple[DebateState, str]:
        debate, older = recordable(self._outcome), self._bot.thread.newest_report
        report = Report(
            recordable=debate,
            path=record_path(folder, debate, self._bot.pull.number),
            replaces=bool(older and not older.report.folded and (older.report.selected or older.report.narrowing)),
        )

        def showing(rendered: ComposedReport) -> DebateState:
            shown = report.changed(shown=rendered.shown)
            return self._state.model_copy(update={"status": "reported", "report": shown, "note": ""})

        def leaves_room(rendered: ComposedReport) -> bool:
            state = showing(rendered)
            return fits(state, 2 * ROOM_FOR_RULINGS) and len(rendered.text) + ROOM_FOR_RULINGS <= room(state)

        outcome = self._outcome
        rendered = self._compose(outcome, leaves_room)
        while not leaves_room(rendered) and (less := self._with_less(outcome)):
            outcome, rendered = less, self._compose(less, leaves_room)
        report.too_long = sum(item.proposed for item in self._outcome.items) - sum(i.proposed for i in outcome.items)
        rendered = self._with_whole_decisions(rendered, leaves_room)
        state = showing(rendered)
        top = redraw_report(rendered.shown, self._links, "", Advice(then=advice(state, self._bot.pull))).top
        return state, with_rest(top, rendered.rest)

    def _with_whole_decisions(
        self, rendered: ComposedReport, is_short_enough: Callable[[ComposedReport], bool]
    ) -> ComposedReport:
        """Only a decision that is shown whole can be recorded, so as many as fit get their words back."""
        cut = {item.id for item in rendered.shown.items if item.shortened}
        for item in (item for item in worst_first(self._outcome) if item.id in cut and item.proposed):
            whole = item.model_dump(include={"title", "decision", "cautions", "shortened"})
            items = [each.model_copy(update=whole) if each.id == item.id else each for each in rendered.shown.items]
            fuller = redraw_report(rendered.shown.model_copy(update={"items": items}), self._links, rendered.rest)
            if not is_short_enough(fuller):
                break
            rendered = fuller
        return rendered

    def _text_beside(self, state: DebateState, then: str = "") -> str:
        limit = room(state)
        then = then or advice(state, self._bot.pull)
        return self._compose(self._outcome, lambda rendered: len(rendered.text) <= limit, then).text

    def _compose(
        self, outcome: Outcome, is_short_enough: Callable[[ComposedReport], bool], then: str = ""
    ) -> ComposedReport:
        return compose_report(outcome, self._links, is_short_enough, approval=self._approval, advice=Advice(then=then))

    def _with_less(self, outcome: Outcome) -> Outcome | None:
        """When even the shortest report is too much: without the answers and notes, then the least pressing items."""
        if outcome.answers or outcome.note:
            less = outcome.model_copy(update={"answers": [], "note": ""})
        elif outcome.items:
            ranked = sorted(worst_first(outcome), key=lambda item: not (item.closed and item.proposed))
            kept = {item.id for item in ranked[: len(ranked) * 3 // 4]}
            less = outcome.model_copy(update={"items": [item for item in outcome.items if item.id in kept]})
            less.follow_ups = [follow_up for follow_up in outcome.follow_ups if follow_up.id in kept]
        else:
            return None
        lost = ["the notes and answers"] * bool(self._outcome.answers or self._outcome.note)
        lost += [f"{count} of the items"] if (count := len(self._outcome.items) - len(less.items)) else []
        warning = f"This comment has no room for {' or for '.join(lost)}, so no later debate will get them."
        less.warnings = [*self._outcome.warnings, f"{warning} The job summary has the whole report."]
        return less
