"""A change to a design that already exists, in every mode that debates a design."""

import json

import pytest

from tests.debate.modes.scripts import SCRIPTS
from tests.support.models import DOC, DOC_PATH, EASY, REVIEW, anchor, attack, defence, objection, ruling

REMOVED = anchor("A rename clears the entry at once.", 6)
ADDED = anchor("Stale avatars are acceptable for up to a day.", 8)
UNTOUCHED = anchor("Profile reads make up 80% of the database load.", 3)
BEFORE = DOC.replace(f"{ADDED['quote']}\n", "").replace("Each web", f"{REMOVED['quote']}\nEach web")
every_mode = pytest.mark.parametrize("mode", [mode for mode in SCRIPTS if mode != "check"])  # it debates code


@pytest.fixture(autouse=True)
def _edited(desk):
    desk.write({DOC_PATH: BEFORE})
    desk.commit()
    desk.write({DOC_PATH: DOC})


def debate(desk, mode, quoting):
    """The mode's script, with every anchor replaced."""
    script = json.dumps({**REVIEW, **EASY, **SCRIPTS[mode]})
    desk.models.script(json.loads(script.replace(json.dumps(anchor()), json.dumps(quoting))))
    return desk.debate("--mode", mode)


@every_mode
def test_every_session_sees_what_changed_and_a_removed_line_can_be_quoted(desk, models, mode):
    run = debate(desk, mode, REMOVED)
    first_prompts = {call["session"]: call["prompt"] for call in reversed(models.calls())}.values()
    item = run.outcome.items[0]

    assert all(f"-| {REMOVED['quote']}" in prompt and f"8+| {ADDED['quote']}" in prompt for prompt in first_prompts)
    assert (run.code, item.category, item.older) == (0, "consensus", False)
    assert [(quote.sentence, quote.removed) for quote in item.evidence] == [(REMOVED["quote"], True)]
    assert "which this change removes" in run.finding(item.id)


@every_mode
def test_a_fault_in_untouched_text_is_older_and_does_not_block(desk, mode):
    run = debate(desk, mode, UNTOUCHED)
    quoting = [item for item in run.outcome.items if item.evidence]

    assert run.code == 0 and not any(item.blocks for item in quoting)
    assert [item.older for item in quoting] == [not item.concludes for item in quoting]
    assert [f"**{item.id}." in run.report.partition("<details>")[0] for item in quoting] == [
        bool(item.concludes) for item in quoting
    ]


@pytest.mark.parametrize(
    ("raised", "ruled"), [([ADDED], []), ([REMOVED], []), ([UNTOUCHED, ADDED], []), ([UNTOUCHED], [ADDED]), ([], [])]
)
def test_a_fault_that_either_side_ties_to_the_change_blocks(desk, models, raised, ruled):
    models.script(attack=[attack(objection(anchors=raised))], defence=[defence(ruling(anchors=ruled))])

    assert desk.debate().outcome.item("O1").blocks
