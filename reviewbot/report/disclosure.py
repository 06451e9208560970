"""What would be sent, and the record of what was."""

from collections.abc import Sequence

from reviewbot.debate.modes import load_mode
from reviewbot.model.disclosure import Disclosure
from reviewbot.report.links import Links
from reviewbot.report.templates import render
from reviewbot.route import Route


def render_request(disclosure: Disclosure, links: Links, *, narrower: str = "", warnings: Sequence[str] = ()) -> str:
    """Never shortened: a person must see all that they approve."""
    seats = load_mode(disclosure.terms.mode).SEATS
    return render("request", disclosure=disclosure, links=links, seats=seats, narrower=narrower, warnings=warnings)


def render_sent(
    disclosure: Disclosure, links: Links, *, vendors: Sequence[Route], approval: str, limit: int | None = 8_000
) -> str:
    """Who approved, which vendor got which files and how much was redacted. It lists as many files as fit."""
    to = {
        "vendors": list(dict.fromkeys(route.vendor for route in vendors)),
        "hosts": list(dict.fromkeys(route.host for route in vendors if route.host)),
    }
    shown = max(len(disclosure.material.files), len(disclosure.material.withheld))
    while True:
        text = render("sent", disclosure=disclosure, links=links, approval=approval, shown=shown, **to)
        if limit is None or len(text) <= limit or not shown:
            return text
        shown = min(shown - 1, shown * limit // len(text))
