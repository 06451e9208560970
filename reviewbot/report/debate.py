"""The report. Its top can be drawn again from what it showed, after a person has ruled."""

from collections.abc import Callable
from typing import Any, NamedTuple

from reviewbot.debate.modes import load_mode
from reviewbot.model.outcome import Outcome
from reviewbot.report import standing
from reviewbot.report.condensing import Room, condensed, totals_of
from reviewbot.report.disclosure import render_sent
from reviewbot.report.links import Links
from reviewbot.report.templates import Markdown, render

_SHRINKING = (
    Room(),
    Room(text=500),
    Room(text=500, arguments=False),
    Room(text=150, arguments=False),
    Room(text=60, decision=200, arguments=False),
    Room(text=60, decision=200, items=5, arguments=False),
    Room(text=60, decision=200, items=0, arguments=False),
)


class Advice(NamedTuple):
    """What only a front door knows about the next step."""

    folder: str = "DIR"  # at a terminal, as it would be typed
    then: str = ""  # Markdown, in place of the sentence on recording or resuming


class ComposedReport(NamedTuple):
    top: str  # what to do, the table and every item
    rest: str  # the mode's own part, what was sent and the cost
    shown: Outcome  # cut exactly as `top` shows it, and without what `top` does not need

    @property
    def text(self) -> str:
        return f"{self.top}\n\n{self.rest}".strip()


def render_report(
    outcome: Outcome,
    links: Links,
    *,
    approval: str = "",
    limit: int | None = None,
    folds: bool = True,
    advice: Advice = Advice(),
) -> str:
    """At most `limit` characters, given a few thousand. Without `folds` it is the first screen, the summary last."""
    if not folds:
        lead = Markdown(_render_rest(outcome, links, Room(), ""))
        return render("terminal", lead=lead, **_facts(outcome, links, Room(), advice))

    def fits(report: ComposedReport) -> bool:
        return limit is None or len(report.text) <= limit

    record_limit = limit and limit // 4
    return compose_report(outcome, links, fits, approval=approval, advice=advice, record_limit=record_limit).text


def compose_report(
    outcome: Outcome,
    links: Links,
    fits: Callable[[ComposedReport], bool],
    *,
    approval: str = "",
    advice: Advice = Advice(),
    record_limit: int | None = 8_000,
) -> ComposedReport:
    """The fullest report that `fits`, or else the shortest."""
    vendors, approval = [*(seat.route for seat in outcome.seats), *outcome.recipients], approval or outcome.approval
    sent = render_sent(outcome.disclosure, links, vendors=vendors, approval=approval, limit=record_limit)
    for room in _SHRINKING:
        report = _compose(outcome, links, room, advice, _render_rest(outcome, links, room, sent))
        if fits(report):
            break
    return report


def redraw_report(shown: Outcome, links: Links, rest: str, advice: Advice = Advice()) -> ComposedReport:
    """For an outcome that `compose_report` showed, with the rulings, answers and records since."""
    return _compose(shown, links, Room(items=totals_of(shown).get("items", Room().items)), advice, rest)


def _compose(outcome: Outcome, links: Links, room: Room, advice: Advice, rest: str) -> ComposedReport:
    shown = condensed(outcome, room)
    return ComposedReport(render("report", **_facts(shown, links, room, advice)), rest, shown)


def _facts(outcome: Outcome, links: Links, room: Room, advice: Advice) -> dict[str, Any]:
    items = standing.worst_first(outcome)
    # What a person has ruled on is always shown, since the next label may record it.
    listed = [item for rank, item in enumerate(items) if item.closed or not (item.shortened and rank >= room.items)]
    return {
        "outcome": outcome,
        "items": listed,
        "todo": standing.todo(items),
        "totals": totals_of(outcome),
        "standing": standing,
        "links": links.for_material(outcome.disclosure.material),
        "advice": advice,
    }


def _render_rest(outcome: Outcome, links: Links, room: Room, sent: str) -> str:
    """Without `sent`, only what the mode shows outside its folds."""
    mode = outcome.disclosure.terms.mode
    return render(
        f"modes/{mode}",
        outcome=outcome,
        details=load_mode(mode).Details.model_validate(outcome.details),
        links=links,
        sent=Markdown(sent),
        room=room,
        shortened=room != Room(),
    )
