"""How things stand: what `doctor` found, and who is speaking in a debate, without what they said."""

from collections.abc import Sequence

from reviewbot.channels.checkup import Checkup
from reviewbot.debate.events import Asked, Event, Replied
from reviewbot.debate.modes import load_mode
from reviewbot.model.disclosure import Disclosure
from reviewbot.report.templates import render


def render_progress(disclosure: Disclosure, events: Sequence[Event]) -> str:
    seconds = {id(event.asked): event.seconds for event in events if isinstance(event, Replied)}
    steps = [(event, seconds.get(id(event))) for event in events if isinstance(event, Asked)]
    return render("progress", disclosure=disclosure, seats=load_mode(disclosure.terms.mode).SEATS, steps=steps)


def render_checkup(checkup: Checkup) -> str:
    return render("checkup", checkup=checkup)
