"""Comments with several commands, the author's `/debate`, and a report that was deleted."""

import pytest

from tests.support.github.story import SOURCE_PATH
from tests.support.models import DOC, DOC_PATH, attack, defence, final, objection, ruling

SHARE = "debate:share"


def closures(story):
    return {item.id: (item.closed.kind, item.closed.text) for item in story.outcome.items if item.closed}


def requests(story):
    return [state for state in story.states if getattr(state, "status", "") == "requested"]


def test_each_command_of_a_comment_is_followed_once(story):
    story.comment("/debate")
    story.models.script(attack=[attack(earlier=[{"id": "O4", "status": "standing"}])])
    story.comment("/debate decide O2\n/debate dismiss O3\n/debate answer O4 It is 97%.\n/debate\nA note.")

    assert closures(story) == {"O2": ("decided", ""), "O3": ("dismissed", "")}
    assert [answer.text for answer in story.outcome.answers] == ["It is 97%."] and story.outcome.note == "A note."
    assert story.run().result == (0, "idle") and story.models.steps.count("attack") == 2


def test_one_bad_ruling_stops_the_others_of_its_comment(story):
    story.comment("/debate")

    assert story.comment("/debate decide O2\n/debate dismiss O9").result == (0, "refused")
    assert "None of the rulings" in story.last and not closures(story)


def test_an_authors_answer_counts_beside_a_ruling_that_is_not_theirs_to_give(story):
    story.comment("/debate")
    story.comment("/debate dismiss O2\n/debate answer O2 We warm it.", by="author")

    assert not closures(story) and story.outcome.answers[0].text == "We warm it."


@pytest.mark.parametrize("by", ["maintainer", "author"])
def test_a_question_gets_a_reply_and_leaves_a_request_open(story, by):
    story.comment("/debate --diff")

    assert story.comment("/debate why does O1 matter?", by).result == (0, "refused")
    assert "/debate answer O1" in story.last and len(requests(story)) == 1


def test_a_bare_command_repeats_the_flags_and_naming_the_doc_does_not(story):
    story.comment("/debate --diff src/")
    story.label(SHARE)

    assert story.comment("/debate").result == (0, "requested")
    assert SOURCE_PATH in story.last and requests(story)[0].staged.command_line == "/debate --diff src/"
    story.models.script(attack=[attack()])
    assert story.comment(f"/debate {DOC_PATH}").result == (0, "complete")
    assert "PROFILES" not in story.models.calls("attack")[-1]["prompt"]


def test_the_authors_command_sends_nothing_until_a_label_and_never_their_note(story):
    assert story.comment("/debate\nTrust me.", by="author").result == (0, "requested")
    assert not story.models.calls() and not story.models.calls("probe") and "is not sent" in story.last

    assert story.label(SHARE).result == (0, "complete")
    assert "Trust me." not in story.models.received


def test_however_often_the_author_asks_there_is_one_request(story):
    for number in range(4):
        story.pr.push({DOC_PATH: f"{DOC}\nRevision {number}.\n"})
        story.comment("/debate", by="author")
        story.comment("/debate", by="author")
        story.comment("/debate --dif", by="author")

    assert len(story.said) == 4 and [state.staged.head for state in requests(story)] == [story.pr.head]
    assert story.label(SHARE).result == (0, "refused") and not story.models.calls()  # it was replaced unapproved
    assert story.label(SHARE).result == (0, "complete") and "Revision 3." in story.models.received


def test_the_author_refreshes_a_maintainers_request_with_its_flags_and_note(story):
    story.comment("/debate --diff\nThe hit rate is 97%.")
    story.pr.push({DOC_PATH: f"{DOC}\nRevised.\n"})
    story.comment("/debate", by="author")
    story.label(SHARE)
    story.label(SHARE)

    assert all(text in story.models.received for text in ("97%", "PROFILES", "Revised."))


def test_the_author_cannot_hide_a_maintainers_command(story):
    story.pr.comment("maintainer", "/debate")

    assert story.comment("/debate", by="author").result == (0, "complete")


def test_after_a_deleted_report_the_next_says_what_was_lost_and_reuses_no_id(story):
    story.comment("/debate\nThe hit rate is 97%.")
    story.comment("/debate dismiss O3")
    story.comment("/debate answer O2 We warm it.", by="author")
    story.pr.delete(story.pr.bot_comments[0])
    story.models.script(attack=[attack(objection())], defence=[defence(ruling("O101"))], final=[final(O101="agree")])
    story.comment("/debate --diff")
    assert "1 note, 1 ruling, 1 answer" in story.last

    assert story.label(SHARE).result == (0, "complete")
    assert "was deleted" in story.last and [item.id for item in story.outcome.items] == ["O101"]
