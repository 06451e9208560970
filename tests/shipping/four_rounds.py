"""Scripted replies for the loopback model API, which take a review through all four rounds."""

import re

from tests.support.models import REVIEW, defence, ruling

_ROUND_BY_KEY = {"objections": "attack", "rulings": "defence", "positions": "final", "findings": "judge"}
ROUNDS = list(_ROUND_BY_KEY.values())

# As in REVIEW, O1 and O3 reach consensus, O2 is disputed and O4 is unresolved. O1 prohibits, which calls the judge.
REPLIES = {step: replies[0] for step, replies in REVIEW.items()} | {
    "defence": defence(
        ruling("O1", prohibits=True), ruling("O2", "reject"), ruling("O3"), ruling("O4", "partial", "reasoned")
    ),
    "probe": "ready",
}


def round_of(request):
    """A prompt ends with the shape of the reply that it wants."""
    keys = re.findall(r'{"(objections|rulings|positions|findings)": \[', request.prompt)
    return _ROUND_BY_KEY[keys[-1]] if keys else "probe"


def answer(request):
    return REPLIES[round_of(request)]


def rounds(api):
    """The requests that were not probes."""
    return [request for request in api.requests if round_of(request) != "probe"]


def codex_and_claude(api):
    """A configuration that aims both CLIs at `api`."""
    return "".join(f'[channels.{name}]\nbase_url = "{api.url}"\n' for name in ("codex", "claude"))
