"""The second debate, through the pipeline."""

import pytest

from reviewbot import pipeline
from reviewbot.cli.project import open_setting
from reviewbot.cli.terminal import Terminal
from reviewbot.material.selection import FileRange, Selection
from reviewbot.report.debate import render_report
from reviewbot.report.links import Links
from reviewbot.request import Request
from tests.support.models import DOC, DOC_PATH, anchor, attack, defence, final, objection, ruling

COLD = anchor("The cache is filled on the first read of each profile.", 6)
FIX = anchor("Entries expire after an hour.")


def debate(earlier=(), files=()):
    with open_setting(None, Terminal()) as setting:
        setting.earlier = earlier
        disclosure = pipeline.plan(Request(Selection(DOC_PATH, files=files)), setting)
        return pipeline.run(disclosure, pipeline.convene(disclosure, setting), setting, debate_id="1")


def statuses(outcome):
    return {follow_up.title: follow_up.status for follow_up in outcome.follow_ups}


@pytest.fixture
def earlier(desk, models):
    """`Stale` reached consensus, and `Cold` is disputed."""
    models.script(
        attack=[attack(objection("Stale"), objection("Cold", [COLD]))],
        defence=[defence(ruling(), ruling("O2", "reject", anchors=[COLD]))],
    )
    return debate().for_next_debate()


def test_each_item_is_reported_as_fixed_still_standing_or_new(desk, models, earlier):
    desk.write({DOC_PATH: DOC.replace("never expire", "expire after an hour")})
    raised = [objection("Memory", [FIX]), objection("A cold start hurts", [COLD], continues="E2")]
    models.script(
        attack=[attack(*raised, earlier=[{"id": "E1", "status": "fixed", "anchors": [FIX]}])],
        defence=[defence(ruling(anchors=[FIX]), ruling("O2", "reject", anchors=[COLD]))],
    )
    outcome = debate(earlier)
    report = render_report(outcome, Links())

    assert '**Fixed:** Stale (was O1).  "Entries expire after an hour."' in report
    assert "**Still standing:** Cold (was O2, now O2)" in report
    assert "(new)" in report
    assert [item.title for item in outcome.for_next_debate()] == ["Memory", "A cold start hurts"]


def test_a_claim_of_fixed_needs_a_quote_or_a_changed_text(models, earlier):
    models.script(attack=[attack(earlier=[{"id": "E1", "status": "fixed", "anchors": []}])])
    outcome = debate(earlier)

    assert statuses(outcome) == {"Stale": "unchecked", "Cold": "standing"}
    assert len(outcome.for_next_debate()) == 2


def test_a_recorded_decision_is_settled_until_its_text_changes(desk, models, earlier):
    earlier[0].recorded = True
    models.script(attack=[attack(objection("Stale again", continues="E1")), attack()])
    assert statuses(debate(earlier))["Stale"] == "settled"
    assert "E1 is settled" in models.calls()[-1]["prompt"]

    desk.write({DOC_PATH: DOC.replace("never expire", "rarely expire")})
    assert statuses(debate(earlier))["Stale"] != "settled"
    assert "Already settled" not in models.calls()[-1]["prompt"]


def test_what_rests_on_an_excerpt_does_not_travel_into_a_brief_only_debate(desk, models):
    desk.write({"src/cache.py": "profiles = LeakyCache(max_size=None)\n"})
    source, shared = [anchor("profiles = LeakyCache(max_size=None)", 1, "src/cache.py")], (FileRange("src/cache.py"),)
    models.script(
        attack=[attack(objection("Unbounded", source), objection("LeakyCache is odd", []), objection("Stale"))],
        defence=[defence(ruling(anchors=source), ruling("O2", anchors=[]), ruling("O3"))],
        final=[final(O1="agree", O2="agree", O3="agree")],
    )
    earlier = debate(files=shared).for_next_debate()
    models.script(attack=[attack()])

    assert debate(earlier).disclosure.held_back == ["O1", "O2"]
    assert "LeakyCache" not in models.calls()[-1]["prompt"]
    assert debate(earlier, shared).disclosure.held_back == []


def test_an_item_that_borrows_a_files_words_waits_for_that_file(desk, models):
    desk.write({"src/cache.py": "profiles = LeakyCache(max_size=None)\n"})
    models.script(attack=[attack(objection())], defence=[defence(ruling(decision="Give LeakyCache a size."))])
    earlier = debate(files=(FileRange("src/cache.py"),)).for_next_debate()

    assert debate(earlier).disclosure.held_back == ["O1"]


def test_a_quoted_line_that_a_narrower_range_leaves_out_is_neither_sent_nor_called_fixed(desk, models):
    desk.write({"src/cache.py": "import leaky\nprofiles = LeakyCache(max_size=None)\n"})
    models.script(
        attack=[attack(objection(anchors=[anchor("profiles = LeakyCache(max_size=None)", 2, "src/cache.py")]))]
    )
    earlier = debate(files=(FileRange("src/cache.py"),)).for_next_debate()
    outcome = debate(earlier, (FileRange("src/cache.py", (1, 1)),))

    assert (outcome.disclosure.held_back, outcome.follow_ups) == (["O1"], [])
