"""What a comment says is true, and the next step that it gives works."""

from reviewbot.report.decisions import recorded_ids
from tests.support.models import CRASH, DOC, DOC_PATH, attack

RECORD = "debate:record"


def test_after_a_push_neither_the_old_request_nor_resuming_is_advised(story):
    story.models.script(final=[CRASH])
    story.comment("/debate")
    story.pr.push({DOC_PATH: DOC + "More.\n"})
    story.comment("/debate help")
    assert story.next_step == "For a new debate, comment `/debate`."

    story.comment("/debate --diff\nA note")
    story.pr.push({DOC_PATH: DOC})
    story.comment("/debate help")
    assert story.next_step == "For a new debate, comment `/debate --diff` with its note."


def test_no_label_is_advised_while_the_log_is_being_written(story):
    story.comment("/debate")
    story.hub.fail("502", only="PUT", times=4)
    story.label(RECORD)
    story.pr.comment("maintainer", "/debate help")
    story.run("debate")
    assert "`/debate continue`" in story.next_step and RECORD not in story.next_step


def test_a_later_report_knows_what_an_earlier_one_recorded(story):
    story.comment("/debate")
    story.label(RECORD)
    story.models.script(attack=[attack()])
    story.comment("/debate")
    assert "There is nothing more to record until you decide a finding." in story.next_step

    story.comment("/debate decide O4")
    assert (
        "write **O4** to this pull request's decision record" in story.next_step and "only the" not in story.next_step
    )
    for id, cause in [("O1", "already in the decisions log"), ("O2", "`/debate decide O2`"), ("O9", "no finding O9")]:
        story.comment(f"/debate record {id}")
        assert cause in story.last


def test_a_choice_that_a_dismissal_emptied_is_no_mistake(story):
    story.comment("/debate")
    story.comment("/debate record O1")
    story.comment("/debate dismiss O1")
    assert story.label(RECORD).result == (0, "refused") and "dismissed or recorded since" in story.last

    story.comment("/debate decide O4")
    story.label(RECORD)
    assert recorded_ids(story.record) == {"O4"}

    story.comment("/debate record")
    assert "write **O3**" in story.said[0]


def test_a_merged_pull_request_is_not_to_be_reopened(story):
    story.comment("/debate")
    story.label(RECORD)
    story.pr.merge()
    story.run()

    story.label(RECORD)
    assert "until you decide a finding" in story.next_step and "reopen" not in story.next_step
    story.label("debate:share")
    assert "open another pull request" in story.next_step
