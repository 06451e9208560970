"""GitHub fails, tokens fall short, comments vanish and runs are stopped."""

import os
import signal

import pytest

from tests.support.github.hub import APP
from tests.support.github.server import FAULTS
from tests.support.models import HANG, REVIEW, defence, ruling

MAIN_STORY = (
    (lambda story: story.pr.comment("maintainer", "/debate --diff"), "requested"),
    (lambda story: story.pr.label("maintainer", "debate:share"), "complete"),
    (lambda story: story.pr.label("maintainer", "debate:record"), "recorded"),
)


@pytest.fixture(autouse=True)
def _with_a_follow_up(models):
    (rulings,) = (reply["rulings"] for reply in REVIEW["defence"])
    models.script(defence=[defence(*rulings[:2], ruling("O3", destination="issue"), rulings[3])])


def assert_told_once(story, branch=None):
    assert story.models.steps == ["attack", "defence", "final"]
    (report,) = story.said
    assert "verified consensus" in report and "**Recorded: O1**" in report and "O3 is [issue 2]" in report
    (record,) = story.records(branch).values()
    assert record.count("### O") == record.count("- [Issue 2]") == len(story.hub.issues) == 1
    assert not story.pr.approvals and len(story.pr.reviews) == 1


@pytest.mark.parametrize("landed", [False, True])
@pytest.mark.parametrize(("kind", "protected"), [*((kind, False) for kind in FAULTS), ("502", True)])
def test_every_call_of_the_main_story_fails_once(story, kind, landed, protected):
    story.configure("commit_status = true")
    story.hub.protected = {"main"} if protected else set()
    struck = set()

    def fail_each_first_try(call):
        if not call.is_git and (key := (str(call), str(call.query), str(call.body))) not in struck:
            struck.add(key)
            story.hub.fail(kind, landed=landed)

    story.hub.on_request = fail_each_first_try
    for act, status in MAIN_STORY:
        struck.clear()
        act(story)
        assert story.run().result == (0, status)

    assert len(story.hub.faults) > 30
    assert len(story.hub.pulls) == 1 + protected
    assert_told_once(story, story.hub.pulls[3].branch if protected else None)


@pytest.mark.parametrize("landed", [False, True])
@pytest.mark.parametrize("stage", range(3), ids=["request", "share", "record"])
def test_github_goes_away_at_each_call(story, stage, landed):
    """The job is red, or the result is there. Running it again then finishes, or says what was lost."""
    story.hub.checked = False
    for act, _ in MAIN_STORY[:stage]:
        act(story)
        story.run()
    act, status = MAIN_STORY[stage]
    act(story)
    result = {"requested": "Request to share", "complete": "verified consensus", "recorded": "**Recorded"}[status]
    rewind = story.bookmark()

    for position in range(1, 100):
        outage = story.hub.fail("dropped" if landed else "502", at=position, landed=landed, times=1_000)
        first = story.run()
        story.hub.faults.clear()
        assert first.exit_code == 1 or result in story.last
        assert story.run().exit_code == 0

        assert len(story.said) == 1 and not story.pr.approvals
        assert story.models.steps.count("attack") <= 1
        if result not in story.last:
            assert stage == 1 and "comment `/debate --diff`" in story.next_step
            assert "verified consensus" in first.summary or not story.models.steps
        if stage == 2:
            assert_told_once(story)
        if not outage.struck:
            break
        rewind()
    assert 8 < position < 30


@pytest.mark.parametrize("landed", [False, True])
@pytest.mark.parametrize(("ending", "status"), [("merge", "accepted"), ("close", "withdrawn")])
def test_github_goes_away_at_each_call_after_a_merge_or_a_close(story, ending, status, landed):
    story.hub.checked = False
    story.comment("/debate")
    story.label("debate:record")
    getattr(story.pr, ending)()
    rewind = story.bookmark()

    for position in range(1, 30):
        outage = story.hub.fail("dropped" if landed else "502", at=position, landed=landed, times=1_000)
        story.run("record")
        story.hub.faults.clear()
        assert story.run("record").exit_code == 0
        assert f"status: {status}" in story.record and "says `proposed`" not in story.last
        if not outage.struck:
            break
        rewind()
    assert 4 < position < 20


def test_the_report_outlasts_a_longer_outage_than_other_writes(story):
    story.hub.fail("502", only="PATCH", times=10)
    assert story.comment("/debate").result == (0, "complete")


def test_a_failed_fetch_is_tried_again(story):
    story.hub.fail("502", only="git-upload-pack")
    assert story.comment("/debate").result == (0, "complete")

    story.hub.fail("502", only="git-upload-pack", times=100)
    assert story.comment("/debate").result == (1, "incomplete")
    assert "git fetch" in story.last and story.hub.token not in story.last


def test_a_report_whose_comment_was_deleted_is_posted_anew(story):
    def delete_it(call):
        if call.method == "PATCH" and "verified consensus" in call.body["body"]:
            story.hub.on_request = lambda call: None
            story.pr.delete(story.pr.bot_comments[0])

    story.hub.on_request = delete_it
    assert story.comment("/debate").result == (0, "complete")
    assert story.label("debate:record").result == (0, "recorded")
    assert_told_once(story)


def test_history_that_lags_the_label_is_awaited(story):
    story.comment("/debate --diff")
    story.hub.history_lag = 2
    assert story.label("debate:share").result == (0, "complete")


@pytest.mark.parametrize("trouble", ["history", "permission"])
def test_a_lookup_that_keeps_failing_stops_the_run_and_leaves_the_label(story, trouble):
    story.comment("/debate --diff")
    story.hub.requests.clear()
    if trouble == "history":
        story.hub.history_lag = 4
    else:
        story.hub.fail("502", only="permission", times=4)

    assert story.label("debate:share").exit_code == 1
    assert not story.hub.writes and story.pr.labels == ["debate:share"]
    assert story.comment("/debate continue").result == (0, "complete")


@pytest.mark.parametrize("stage", range(2), ids=["command", "label"])
def test_a_read_only_token_fails_before_anything_is_spent(story, stage, capsys):
    if stage:
        story.comment("/debate --diff")
    story.hub.read_only = True
    run = story.label("debate:share") if stage else story.comment("/debate")

    assert run.exit_code == 1 and not story.models.calls("probe")
    assert "`pull-requests: write`" in run.summary
    assert "::error::GitHub answered 403" in capsys.readouterr().out


def test_another_token_than_the_workflows_sends_nothing(story):
    story.variables["GITHUB_TOKEN"] = story.hub.record_token
    run = story.comment("/debate")
    assert run.exit_code == 1 and APP in run.summary and not story.models.steps


@pytest.mark.parametrize("step", ["probe", "defence"])
def test_sigterm_leaves_the_comment_saying_so_and_no_model_running(story, step):
    story.models.script({f"blue:{step}": [HANG]})
    story.pr.comment("maintainer", "/debate")
    with story.start() as process:
        assert story.wait_for(step, "blue")
        process.send_signal(signal.SIGTERM)
        log = process.communicate(timeout=30)[0]

    assert process.returncode == 1 and "Traceback" not in log
    assert "(incomplete)" in story.last and "stopped" in story.last
    for call in story.models.calls(step):
        with pytest.raises(ProcessLookupError):
            os.kill(call["pid"], 0)


@pytest.mark.parametrize(("moment", "text"), [("POST /issues/1/comments", "stopped"), ("verified consensus",) * 2])
def test_sigterm_in_the_middle_of_a_call(story, moment, text):
    story.pr.comment("maintainer", "/debate")
    with story.start() as process:
        story.hub.on_request = lambda call: moment in f"{call} {call.body}" and process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.communicate(timeout=30)[0]

    assert len(story.said) == 1 and text in story.last


def test_a_killed_run_is_found_dead_and_never_resent(story):
    story.configure("commit_status = true")
    story.comment("/debate --diff")
    story.pr.label("maintainer", "debate:share")
    with story.start() as process:
        story.hub.on_request = lambda call: "statuses" in call.path and process.kill()
        process.communicate(timeout=30)
    assert "In progress" in story.last and "/actions/runs/" in story.next_step

    story.comment("/debate continue")
    (said,) = story.said
    assert "stopped before it had a report" in said and "approved by `maintainer`" in said and "src/cache.py" in said
    assert not story.models.steps and story.hub.statuses[-1]["state"] == "error"
