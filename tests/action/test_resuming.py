"""`/debate resume`."""

import random

import pytest

from reviewbot.config import CONFIG_PATH
from tests.debate.modes.scripts import AGREE
from tests.support.models import CRASH, DOC, DOC_PATH, attack, defence, objection, ruling


@pytest.fixture
def broken(story):
    story.models.script(final=[CRASH])
    story.comment("/debate --diff\nA note")
    assert story.label("debate:share").result == (1, "incomplete")
    story.models.script()
    return story


def test_it_pays_only_for_what_is_left_and_needs_no_label(broken):
    assert "`/debate resume`" in broken.next_step
    paid = broken.models.steps

    assert broken.comment("/debate resume", by="co-maintainer").result == (0, "complete")
    assert broken.models.steps == [*paid, "final"]
    (report,) = broken.said
    assert "with the label `debate:share`" in report and "resumed by `co-maintainer`" in report
    assert broken.states[0].report.selected == ["O1", "O3"] and broken.states[0].replies is None

    assert broken.run().result == (0, "idle")
    assert broken.comment("/debate resume").result == (0, "refused")
    assert broken.label("debate:record").result == (0, "recorded")


def test_one_command_is_one_try(broken):
    broken.models.script(final=[CRASH])
    assert [broken.comment("/debate resume").result, broken.run().result] == [(1, "incomplete"), (0, "idle")]

    broken.models.script()
    assert broken.comment("/debate resume").result == (0, "complete")
    assert broken.models.steps.count("defence") == 1


def test_a_change_refuses_it_and_keeps_the_replies(broken):
    pr, config, paid = broken.pr, broken.models.config(), broken.models.steps

    def assert_refused(because, by="maintainer"):
        assert broken.comment("/debate resume", by).result == (0, "refused")
        assert because in broken.last and broken.models.steps == paid

    assert_refused("write access", by="author")
    title, head = pr.title, pr.head
    pr.retitle("Another")
    assert_refused("What would be sent has changed")
    pr.retitle(title)
    pr.push({DOC_PATH: DOC + "More.\n"})
    assert_refused("push")
    pr.head = head
    broken.hub.commit({CONFIG_PATH: config.replace('"bolt"', '"newcomer"')})
    assert_refused("answered through")
    broken.hub.commit({CONFIG_PATH: config})

    assert broken.comment("/debate resume").result == (0, "complete")


def test_an_answer_since_waits_for_the_next_debate_and_a_ruling_since_is_named(story):
    story.comment("/debate")
    story.models.script(final=[CRASH])
    story.comment("/debate")
    story.comment("/debate answer O2 We warm it.", by="author")
    story.models.script()
    assert story.comment("/debate resume").result == (0, "complete")
    assert "We warm it." in story.last and "We warm it." not in story.models.received

    story.models.script(attack=[CRASH])
    story.comment("/debate")
    story.comment("/debate dismiss O2")
    assert story.comment("/debate resume").result == (0, "refused")
    assert "was settled" in story.last and "resume" not in story.next_step


def test_a_later_debate_takes_its_place(broken):
    broken.comment("/debate --diff")
    assert broken.comment("/debate resume").result == (0, "refused") and "latest debate" in broken.last


def test_a_debate_whose_label_was_taken_off_cannot_be_resumed(story):
    story.comment("/debate --diff\nAn unapproved note")
    story.hub.on_request = lambda call: (
        call.is_git and story.pr.labels and story.pr.unlabel("maintainer", "debate:share")
    )
    story.label("debate:share")

    assert "Resuming is not possible" in story.next_step
    assert story.comment("/debate resume").result == (0, "refused") and not story.models.steps
    story.comment("/debate")
    assert "An unapproved note" not in story.models.received


def test_replies_too_large_for_one_comment_still_resume(story):
    source = random.Random(1)
    long = ["".join(chr(source.randrange(0x4E00, 0x9FA0)) for _ in range(3_900)) for _ in range(12)]
    story.models.script(attack=[attack(*(objection(text[:40], scenario=text) for text in long))], defence=[CRASH])
    story.comment("/debate")

    assert "`/debate resume`" in story.next_step and len(story.pr.bot_comments) > 2

    story.models.script(defence=[defence(*(ruling(f"O{number}") for number in range(1, 13)))], final=[AGREE])
    assert story.comment("/debate resume").result == (0, "complete")
    assert story.models.steps.count("attack") == 1 and [item.text for item in story.outcome.items] == long


def test_a_fault_in_writing_the_report_loses_no_reply(story, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("reviewbot.action.debating.publish.report_pages", None)
        story.comment("/debate")

    assert story.comment("/debate resume").result == (0, "complete")
    assert story.models.steps == ["attack", "defence", "final"]


def test_the_note_of_a_debate_that_broke_off_goes_to_later_ones_once(story):
    story.models.script(attack=[CRASH])
    story.comment("/debate\nWe measured 40 ms.")
    story.comment("/debate\nAnd 9 GB.")
    story.models.script()
    assert story.comment("/debate resume").result == (0, "complete")

    story.models.script(attack=[attack()])
    story.comment("/debate")
    for call in story.models.calls("attack")[-2:]:
        assert call["prompt"].count("We measured 40 ms.") == call["prompt"].count("And 9 GB.") == 1


def test_a_vendor_that_was_replaced_is_named_once(story):
    story.models.script(defence=[CRASH])
    config = story.models.config().replace('defender = ["blue"]', 'defender = ["blue", "green"]')
    story.hub.commit({CONFIG_PATH: config})
    story.comment("/debate")
    story.models.script({"blue:probe": [CRASH]})

    assert story.comment("/debate resume").result == (0, "complete")
    assert "Sent to acme, core and bolt" in story.last and "also sent to" not in story.last
