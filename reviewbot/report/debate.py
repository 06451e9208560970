"""The three-category report."""

from typing import NamedTuple

from reviewbot.debate.outcome import Outcome
from reviewbot.report.disclosure import render_sent
from reviewbot.report.links import Links
from reviewbot.report.templates import Markdown, render


class Room(NamedTuple):
    """How much a report shows. It shrinks by whole parts and by cutting text, so its markup always closes."""

    text: int = 10_000
    decision: int = 100_000  # what can be recorded is the last thing to be cut
    items: int = 1_000
    arguments: bool = True


_SHRINKING = (
    Room(),
    Room(text=500),
    Room(text=500, arguments=False),
    Room(text=150, arguments=False),
    Room(text=60, decision=200, arguments=False),
    Room(text=60, decision=200, items=5, arguments=False),
    Room(text=60, decision=200, items=0, arguments=False),
)


def render_report(
    outcome: Outcome,
    links: Links,
    *,
    approval: str = "",
    limit: int | None = None,
    folds: bool = True,
) -> str:
    """At most `limit` characters, given a few thousand. Without `folds` it is only the first screen."""
    vendors = [seat.route for seat in outcome.seats]
    sent = render_sent(outcome.disclosure, links, vendors=vendors, approval=approval, limit=limit and limit // 4)
    for room in _SHRINKING:
        text = render(
            f"modes/{outcome.disclosure.terms.mode}",
            outcome=outcome,
            details=outcome.details,
            links=links,
            sent=Markdown(sent),
            folds=folds,
            room=room,
            shortened=room != _SHRINKING[0],
        )
        if limit is None or len(text) <= limit:
            break
    return text
