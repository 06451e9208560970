"""Whatever happens to the review, the report stays and no thread is opened twice."""

import pytest

from tests.support.edits import FOUR_FINDINGS, HOURLY, NEVER
from tests.support.models import DOC, DOC_PATH, anchor, attack

REVIEW = "POST .*/reviews"


@pytest.fixture
def asked(story):
    story.models.script(FOUR_FINDINGS)
    story.pr.comment("maintainer", "/debate")
    return story


def assert_commented_once(story):
    assert len(story.pr.reviews) == 1 and len(story.pr.threads) == 3
    assert "1 suggestion" in story.last and "could not" not in story.last
    assert story.models.steps.count("attack") == 1 and len(story.said) == 1


def test_a_refused_review_is_explained_and_not_tried_again(asked):
    asked.hub.fail("422", only=REVIEW)
    assert asked.run().result == (0, "complete")
    assert "could not be posted" in asked.last and "422" in asked.last and f"+{HOURLY}" in asked.last
    assert asked.label("debate:record").result == (0, "recorded") and not asked.pr.reviews


@pytest.mark.parametrize("landed", [False, True])
@pytest.mark.parametrize("call", [REVIEW, "GET .*/pulls/1/files"])
def test_after_an_outage_the_next_run_posts_what_is_missing(asked, call, landed):
    asked.hub.fail("502", only=call, landed=landed, times=100)
    assert asked.run().result == (0, "complete") and asked.finding("O1")
    if not asked.pr.reviews:
        assert "could not be posted" in asked.last and "502" in asked.last
        asked.hub.faults.clear()
        asked.comment("/debate continue")
    assert_commented_once(asked)


@pytest.mark.parametrize("moment", ["before the review", "after the review"])
def test_the_next_run_finishes_for_a_killed_one(asked, moment):
    with asked.start() as process:

        def kill(call):
            if asked.pr.reviews if moment == "after the review" else call.path.endswith("/pulls/1/files"):
                process.kill()
                asked.hub.fail("dropped")

        asked.hub.on_request = kill
        process.communicate(timeout=60)
    asked.hub.on_request = lambda _: None
    asked.hub.faults.clear()
    assert asked.finding("O1") and "suggestion" not in asked.last

    asked.comment("/debate continue")
    assert_commented_once(asked)


def test_after_a_push_during_the_debate_the_comments_are_on_the_commit_that_was_read(asked):
    debated = asked.pr.head

    def push(call):
        if str(call) == "GET /pulls/1/files" and asked.pr.head == debated:
            asked.pr.push({DOC_PATH: f"A new first line.\n{DOC}"})

    asked.hub.on_request = push
    assert asked.run().result == (0, "complete")
    assert {thread.commit for thread in asked.pr.threads} == {debated} and "a push" in asked.last
    asked.pr.apply_suggestions(asked.pr.threads[0])
    assert asked.hub.storage.read(asked.pr.head, DOC_PATH).decode().endswith(DOC.replace(NEVER, HOURLY))


def test_a_job_that_may_not_resolve_still_marks_the_thread(reviewed, capsys):
    reviewed.hub.may_write_contents = False
    assert reviewed.comment("/debate dismiss O2").exit_code == 0
    cold = reviewed.pr.threads[1]
    assert "Dismissed" in cold.body and not cold.resolved_by and "contents: write" in capsys.readouterr().out

    reviewed.hub.may_write_contents = True
    reviewed.run()
    assert cold.resolved_by


@pytest.mark.parametrize("landed", [False, True])
def test_github_goes_away_at_each_call_about_threads_in_a_second_debate(reviewed, landed):
    reviewed.hub.checked = False
    reviewed.pr.reply("author", reviewed.pr.threads[1], "We warm the cache.")
    reviewed.pr.push({DOC_PATH: DOC.replace(NEVER, HOURLY)})
    updates = [{"id": "O1", "status": "fixed", "anchors": [anchor(HOURLY)]}, {"id": "O2", "status": "standing"}]
    reviewed.models.script(attack=[attack(earlier=updates)])
    reviewed.pr.comment("maintainer", "/debate")
    rewind = reviewed.bookmark()

    for position in range(1, 20):
        outage = reviewed.hub.fail("502", only="/pulls/1/|graphql", at=position, landed=landed, times=1_000)
        assert [reviewed.run().result, reviewed.run().exit_code] == [(0, "complete"), 0]
        reviewed.hub.faults.clear()
        reviewed.run()

        assert [bool(thread.resolved_by) for thread in reviewed.pr.threads] == [True, False, False]
        assert "Fixed" in reviewed.pr.threads[0].body and "could not" not in reviewed.last
        assert len(reviewed.outcome.answers) == 1 or "The next debate will read it" in reviewed.last
        if not outage.struck:
            break
        rewind()
    assert 4 < position < 12
