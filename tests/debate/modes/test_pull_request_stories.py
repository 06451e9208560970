"""Each mode from a comment to the decisions log."""

import pytest

from tests.debate.modes.scripts import SCRIPTS
from tests.support.github.story import SOURCE_PATH
from tests.support.models import CRASH, DOC, DOC_PATH, anchor, attack, defence, objection, ruling
from tests.support.rendering import OUR_TAGS, Page


@pytest.mark.parametrize(
    ("mode", "shown", "decision"),
    [
        ("options", "The judge chose: In a shared store", "Said of verdict."),
        ("verdict", "Verdict: accept, in round 2", "Accept the proposal. Conditions: (1) Measure the hit rate."),
        ("refine", "+Entries expire after an hour.", "proposed, not applied"),
        ("duet", "Expiry matters more than size.", "Names must not be cached for ever"),
    ],
)
def test_a_mode_ends_in_a_recorded_decision(story, mode, shown, decision):
    story.models.script(SCRIPTS[mode])

    story.comment(f"/debate --mode {mode} --diff")
    assert f"Mode **{mode}**: at most" in story.last and SOURCE_PATH in story.last
    assert story.models.calls() == []

    assert story.label("debate:share").result == (0, "complete")
    assert shown in story.last
    Page(story.last).assert_inert({*OUR_TAGS, "!--"}, story.hub.url)

    assert story.label("debate:record").result == (0, "recorded")
    assert decision in story.record
    assert story.hub.file(DOC_PATH, story.pr.branch) == DOC


def test_a_diff_too_long_for_the_comment_is_in_the_job_summary(story):
    long = DOC + "".join(f"A new line, number {n}, of the draft.\n" for n in range(3_000))
    story.models.script(SCRIPTS["refine"], draft=[{**SCRIPTS["refine"]["draft"][0], "text": long}])
    run = story.comment("/debate --mode refine")

    assert "number 2999" in run.summary and "number 2999" not in "".join(story.said)
    assert "job summary" in story.said[0]


def test_the_rounds_of_an_incomplete_debate_are_in_the_job_summary(story):
    story.models.script(SCRIPTS["options"], choice=[CRASH])

    assert "Red opens" in story.comment("/debate --mode options").summary


def test_a_report_too_long_for_one_comment_is_recorded_whole(story):
    story.configure("max_objections = 20")
    ids, long = [f"O{n}" for n in range(1, 21)], "word " * 800
    sentence = "Stale avatars are acceptable" + " for a very long time and then" * 40 + " no more."
    story.pr.push({DOC_PATH: DOC.replace("Stale avatars are acceptable for up to a day.", sentence)})
    quotes = [anchor(), anchor(sentence[:100], 8)]
    story.models.script(
        attack=[attack(*(objection(id, quotes, scenario=long, alternative=long) for id in ids))],
        defence=[defence(*(ruling(id, reason=long, check=long) for id in ids))],
        final=[{"positions": [{"id": id, "position": "agree", "reason": long} for id in ids]}],
    )
    story.comment("/debate")
    story.label("debate:record")

    assert [item.text for item in story.outcome.items] == [long.strip()] * 20
    assert all(f"The decision on {id}." in story.record for id in ids)
    assert story.record.count(long.strip()) == 20
