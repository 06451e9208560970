"""A debate that is under way. It shows who is speaking, and nothing that they said."""

from collections.abc import Sequence

from reviewbot.debate.events import Asked, Event, Turn
from reviewbot.debate.modes import load_mode
from reviewbot.material.disclosure import Disclosure
from reviewbot.report.templates import render


def render_progress(disclosure: Disclosure, events: Sequence[Event]) -> str:
    seconds = {id(event.asked): event.seconds for event in events if isinstance(event, Turn)}
    steps = [(event, seconds.get(id(event))) for event in events if isinstance(event, Asked)]
    return render("progress", disclosure=disclosure, seats=load_mode(disclosure.terms.mode).SEATS, steps=steps)
