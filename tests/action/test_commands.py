"""Comments with several commands, the author's `/debate`, and a report that was deleted."""

import pytest

from tests.support.github.story import SOURCE_PATH
from tests.support.models import CRASH, DOC, DOC_PATH, attack, defence, final, objection, ruling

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
    assert "No finding was changed" in story.last and not closures(story)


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


def test_ids_start_above_all_that_a_deleted_report_can_have_used(story):
    story.comment("/debate")
    story.models.script(attack=[attack()])
    story.comment("/debate")
    story.pr.delete(story.pr.bot_comments[-1])
    story.comment("/debate --diff")

    assert requests(story)[0].last_number == 104


def test_asking_again_for_the_same_request_changes_nothing(story):
    for _ in range(4):
        story.comment("/debate", by="author")
    assert len(story.said) == 1 and not story.pr.bot_comments[0].revisions

    assert story.label(SHARE).result == (0, "complete")
    story.comment("/debate", by="author")
    assert "deleted" not in "".join(story.said) and story.label(SHARE).result == (0, "complete")


def test_the_author_cannot_discard_a_debate_that_can_be_resumed(story):
    story.models.script(final=[CRASH])
    story.comment("/debate")
    story.models.script()

    assert story.comment("/debate", by="author").result == (0, "refused")
    assert story.comment("/debate resume\n/debate").result == (0, "refused") and story.models.steps.count("final") <= 2
    assert story.comment("/debate resume").result == (0, "complete") and story.models.steps.count("attack") == 1


def test_the_authors_bare_command_repeats_a_maintainers_flags(story):
    story.comment(f"/debate {DOC_PATH} --topic Expiry")
    story.comment("/debate", by="author")

    assert requests(story)[0].staged.command_line == f"/debate {DOC_PATH} --topic Expiry"


def test_the_authors_flags_need_a_second_label_and_never_become_a_maintainers(story):
    story.comment(f"/debate --file {SOURCE_PATH}:1")
    story.comment("/debate --lookup", by="author")

    assert story.label(SHARE).result == (0, "refused") and not story.models.calls("probe")
    assert story.comment("/debate").result == (0, "complete") and "PROFILES" not in story.models.received


def test_no_mix_of_commands_lets_the_author_flood_the_pull_request(story):
    story.comment("/debate")
    mistakes = ["/debate help", "/debate why?", "/debate resume", "/debate record", "/debate none.md", "/debate doctor"]
    counts = []
    for number in range(5):
        story.comment("\n".join([*mistakes, "/debate dismiss O1", "/debate answer O9 No."]), by="author")
        story.comment(f"/debate --topic T{number}", by="author")
        counts.append(len(story.said))

    assert counts[2] == counts[4] <= 10 and len(story.models.steps) == 3


def test_the_authors_answers_cannot_grow_the_report_without_end(story):
    story.comment("/debate")
    answers = f"/debate answer O1 O2 O3 O4: {'word ' * 390}\n" * 10
    story.comment(answers, by="author")

    assert story.comment(answers, by="author").result == (0, "refused") and len(story.outcome.answers) == 10
    story.comment(answers)
    assert len(story.outcome.answers) == 20


def test_a_reply_by_mail_runs_no_command_of_the_mail_that_it_answers(story):
    body = "Thanks!\n\nFrom: Ann ***@***.***>\nSent: Tuesday\nSubject: Re: Cache\n\n/debate"

    assert story.comment(body).result == (0, "idle") and not story.hub.writes
