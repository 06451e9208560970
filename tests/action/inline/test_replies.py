"""A reply in a finding's thread is its answer."""

import pytest

from reviewbot.action.inline import replies
from tests.support.models import CRASH, attack

STANDING = [attack(earlier=[{"id": "O2", "status": "standing", "reason": "The doc does not say so."}])]
WARM = "We warm the cache on deploy."


@pytest.fixture
def thread(reviewed):
    reviewed.models.script(attack=STANDING)
    return reviewed.pr.threads[1]


@pytest.mark.parametrize("by", ["author", "co-maintainer"])
def test_it_is_redacted_sent_shown_and_taken_once(reviewed, thread, by):
    token = "ghp_" + "a1B2c3" * 6
    reviewed.pr.reply(by, thread, f"> **O2. Cold start**\r\n\r\n{WARM} Use {token}.")
    reviewed.comment("/debate")
    assert f"{by} answers O2" in reviewed.models.received and WARM in reviewed.finding("O2")
    assert token not in reviewed.models.received + reviewed.stored + "".join(reviewed.said)

    reviewed.comment("/debate")
    (answer,) = reviewed.outcome.answers
    assert answer.text.startswith(WARM)


@pytest.mark.parametrize("by", ["reader", "triager", "dependabot[bot]"])
def test_nobody_elses_counts(reviewed, thread, by):
    reviewed.pr.reply(by, thread, WARM)
    reviewed.comment("/debate")
    assert WARM not in reviewed.models.received + reviewed.stored and "The reply" not in reviewed.last


def test_a_thread_that_a_person_started_with_a_copied_marker_does_not_count(reviewed, thread):
    reviewed.pr.review("author", [(thread.path, 6, 6, thread.body)])
    reviewed.pr.reply("author", reviewed.pr.threads[-1], WARM)
    reviewed.comment("/debate")
    assert not reviewed.outcome.answers


def test_an_edited_reply_is_not_taken_until_it_is_posted_again(reviewed, thread):
    reviewed.pr.edit(reviewed.pr.reply("author", thread, "Mine."), "Somebody else's words.")
    reviewed.comment("/debate")
    assert not reviewed.outcome.answers and "it was edited" in reviewed.last

    reviewed.pr.reply("author", thread, WARM)
    reviewed.comment("/debate")
    assert [answer.text for answer in reviewed.outcome.answers] == [WARM] and "edited" not in reviewed.last


def test_a_reply_that_waited_in_a_pending_review_is_not_edited(reviewed, thread):
    reviewed.pr.reply("author", thread, WARM).updated_at = reviewed.hub.tick()
    reviewed.comment("/debate")
    assert WARM in reviewed.models.received


@pytest.mark.parametrize(("text", "why"), [("word " * 500, "2,000"), ("/debate dismiss O2", "main conversation")])
def test_the_report_says_why_a_reply_was_not_taken(reviewed, thread, text, why):
    reviewed.pr.reply("maintainer", thread, text)
    reviewed.comment("/debate")
    assert not reviewed.outcome.answers and why in reviewed.last and not reviewed.outcome.item("O2").closed


def test_the_answer_command_works_in_the_findings_own_thread(reviewed, thread):
    reviewed.pr.reply("author", thread, f"/debate answer O2 {WARM}")
    reviewed.comment("/debate")
    assert [answer.text for answer in reviewed.outcome.answers] == [WARM]


def test_replies_count_towards_the_limit_on_answers(reviewed, thread, monkeypatch):
    monkeypatch.setattr(replies, "MAX_ANSWERS", 2)
    reviewed.comment("/debate answer O2 The first.", by="author")
    for text in ("The second.", "The third."):
        reviewed.pr.reply("author", thread, text)
    reviewed.comment("/debate")
    assert len(reviewed.outcome.answers) == 2 and "limit of answers" in reviewed.last


def test_a_reply_on_a_closed_finding_is_no_answer(reviewed, thread):
    reviewed.comment("/debate dismiss O2")
    reviewed.pr.reply("author", thread, "Thanks.")
    assert reviewed.comment("/debate").result == (0, "complete") and not reviewed.outcome.answers


def test_a_label_sends_only_the_replies_that_the_request_listed(reviewed, thread):
    listed = reviewed.pr.reply("author", thread, WARM)
    reviewed.comment("/debate", by="author")
    assert WARM in reviewed.said[0] and "people's answers" in reviewed.last

    reviewed.pr.edit(listed, "Changed afterwards.")
    reviewed.pr.reply("author", thread, "Added afterwards.")
    assert reviewed.label("debate:share").result == (0, "complete")
    assert WARM in reviewed.models.received and "afterwards" not in reviewed.models.received
    assert "The next debate will read it" in reviewed.last

    reviewed.comment(f"/debate {thread.path}")
    assert [answer.text for answer in reviewed.outcome.answers] == [WARM, "Added afterwards."]


def test_a_debate_is_resumed_although_a_reply_came_later(reviewed, thread):
    reviewed.pr.reply("author", thread, WARM)
    reviewed.models.script(attack=[CRASH])
    assert reviewed.comment("/debate").result == (1, "incomplete")

    reviewed.pr.reply("author", thread, "Added afterwards.")
    reviewed.models.script(attack=STANDING)
    assert reviewed.comment("/debate resume").result == (0, "complete")
    assert "afterwards" not in reviewed.models.received and WARM in reviewed.finding("O2")


def test_the_authors_replies_and_answers_share_one_limit_of_characters(reviewed, thread, monkeypatch):
    monkeypatch.setattr("reviewbot.action.rules.items.MAX_AUTHORS_CHARACTERS", 25)
    reviewed.comment("/debate answer O2 The first.", by="author")
    for text in ("The second.", "The third."):
        reviewed.pr.reply("author", thread, text)
    reviewed.pr.reply("maintainer", thread, WARM)
    reviewed.comment("/debate")
    assert [answer.text for answer in reviewed.outcome.answers] == ["The first.", "The second.", WARM]
    assert [(reply.by, reply.why) for reply in reviewed.outcome.on_lines.unread] == [("author", "too-many")]


def test_a_reply_on_a_finding_of_a_deleted_report_is_said_to_be_lost(reviewed, thread):
    reviewed.pr.reply("author", thread, WARM)
    reviewed.pr.delete(reviewed.pr.bot_comments[-1])
    for _ in range(2):
        assert reviewed.comment("/debate").result == (0, "complete")
        assert "was not sent" in reviewed.last and WARM not in reviewed.models.received
        assert thread.body.count("was deleted") == 1 and "Cold start" in thread.body
    assert reviewed.pr.threads[0].suggestion


def test_a_reply_is_sent_if_an_older_report_still_holds_its_finding(reviewed, thread):
    reviewed.comment("/debate")
    reviewed.pr.reply("author", thread, WARM)
    reviewed.pr.delete(reviewed.pr.bot_comments[-1])
    assert reviewed.comment("/debate").result == (0, "complete") and WARM in reviewed.models.received


def test_a_request_for_the_design_alone_offers_no_way_to_share_less(reviewed):
    assert reviewed.comment("/debate", by="author").result == (0, "requested") and "share less" not in reviewed.last
