"""What needs no command: `auto` asks when a design is ready, and a record follows its pull request."""

from pathlib import Path

import pytest

from reviewbot.action.bot import Bot
from reviewbot.action.github.client import Api
from reviewbot.action.github.conversation import PullConversation
from reviewbot.action.github.ended_records import as_it_stands
from reviewbot.action.job import Job
from reviewbot.report.decisions import recorded_ids
from tests.support.github.story import SOURCE, SOURCE_PATH, Story
from tests.support.models import CRASH, DOC, DOC_PATH

SHARE, RECORD = "debate:share", "debate:record"


@pytest.mark.parametrize("flags", ["", "--diff", "/debate --diff src/"])
def test_an_opened_design_gets_one_request_and_one_label_runs_it(story, flags):
    story.configure(f'auto = "{flags}"')

    assert [story.run().result for _ in range(2)] == [(0, "requested"), (0, "idle")]
    assert "Nothing has been sent" in story.last and not story.models.calls("probe")
    assert story.label(SHARE).result == (0, "complete")
    assert ("PROFILES" in story.models.received) == bool(flags)
    assert story.label(RECORD, by="co-maintainer").result == (0, "recorded")
    story.pr.push({DOC_PATH: DOC + "More.\n"})
    story.pr.leave_draft()
    assert story.run().result == (0, "idle") and len(story.said) == 1


@pytest.mark.parametrize("story", [{"draft": True}], indirect=True)
def test_a_draft_is_asked_about_when_it_is_ready_and_a_label_in_advance_counts_for_nothing(story):
    story.configure('auto = ""')
    assert story.run().result == (0, "idle")

    story.pr.label("maintainer", SHARE)
    story.pr.leave_draft()
    assert story.run().result == (0, "requested")
    assert "added before" in story.last and not story.models.steps


@pytest.mark.parametrize(
    ("setting", "pull"),
    [("", {}), ('auto = ""', {"fork": True}), ('auto = "--dif"', {"files": {SOURCE_PATH: SOURCE}}), ("atuo = 1", {})],
    ids=["off", "fork", "no design", "unreadable"],
)
def test_other_pull_requests_hear_nothing(hub, models, setting, pull):
    story = Story(hub, models, **pull)
    story.configure(setting)

    assert story.run().result == (0, "idle") and not hub.writes


@pytest.mark.parametrize(("flags", "why"), [("--dif", "Did you mean `--diff`?"), ("record O1", "flags of a debate")])
def test_a_bad_value_is_explained(story, flags, why):
    story.configure(f'auto = "{flags}"')

    assert [story.run().result for _ in range(2)] == [(0, "refused"), (0, "idle")]
    story.comment("/debate doctor")
    assert len(story.said) == 2 and all("`auto` in" in said and why in said for said in story.said)


def test_a_maintainers_own_command_comes_first(story):
    story.configure('auto = "--diff"')
    story.pr.comment("maintainer", f"/debate --file {SOURCE_PATH}:1")
    story.pr.leave_draft()
    story.run()

    assert len(story.said) == 1
    story.label(SHARE)
    assert "PROFILES" not in story.models.received


def test_a_command_given_while_the_request_is_posted_is_not_lost(story):
    story.configure('auto = "--diff"')
    story.hub.on_request = lambda call: str(call) == "GET /labels" and story.pr.comment("maintainer", "/debate")
    story.run()
    story.hub.on_request = lambda call: None

    assert story.run().result == (0, "complete")
    assert "withdrawn" in story.said[0]


@pytest.fixture
def recorded(story):
    story.comment("/debate")
    story.pr.comment("maintainer", "/debate record O1")
    story.label(RECORD)
    return story


def test_the_merge_accepts_the_one_record_and_adds_nothing(recorded):
    recorded.comment("/debate")
    recorded.label(RECORD)
    proposed = recorded.record
    recorded.pr.merge()

    results = [recorded.run(phase).result for phase in ("debate", "record", None)]
    assert results == [(0, "idle"), (0, "recorded"), (0, "idle")]
    assert "The record says `proposed`" not in "".join(recorded.said)
    assert recorded.record == proposed.replace("status: proposed", "status: accepted")


def test_closing_withdraws_the_record_and_ends_recording_until_it_is_reopened(recorded):
    recorded.pr.close()
    recorded.run()
    assert "status: withdrawn" in recorded.record and RECORD not in recorded.next_step
    assert recorded.label(RECORD).result == (0, "refused") and recorded_ids(recorded.record) == {"O1"}

    recorded.pr.reopen()
    recorded.label(RECORD)
    assert "status: proposed" in recorded.record and recorded_ids(recorded.record) == {"O1", "O3"}


def test_a_merge_into_another_branch_accepts_nothing(hub, models):
    hub.commit({}, "release")
    story = Story(hub, models, base="release")
    story.comment("/debate")
    story.label(RECORD)
    story.pr.merge()
    story.run()

    assert "status: proposed" in story.record and "merged into `release`" in story.next_step


def test_a_merge_without_the_label_says_what_was_not_recorded_and_how_to_do_it(story):
    story.comment("/debate")
    story.pr.merge()

    assert story.run().result == (0, "idle") and not story.records() and len(story.said) == 1
    assert "O1 and O3 were not recorded" in story.next_step and RECORD in story.next_step


@pytest.mark.parametrize(("ending", "status"), [("merge", "accepted"), ("close", "withdrawn")])
def test_an_ending_that_started_no_run_is_found_by_the_next_reader_and_writer(recorded, ending, status):
    hub, ((path, text),) = recorded.hub, recorded.records().items()
    api = Api(hub.api_url, hub.name, hub.token)
    assert as_it_stands(api, path, text) == text
    getattr(recorded.pr, ending)()
    copied = text.replace(hub.name, "another/repository")
    assert f"status: {status}" in as_it_stands(api, path, text) and as_it_stands(api, path, copied) == copied

    other = Story(hub, recorded.models, {DOC_PATH: f"{DOC}More.\n"})
    other.comment("/debate")
    other.pr.comment("maintainer", "/debate decide O2 Warm it.")
    assert other.label(RECORD).result == (0, "recorded")
    assert f"status: {status}" in recorded.record and "status: proposed" in other.record


@pytest.mark.parametrize("debated_again", [False, True])
def test_the_merge_accepts_a_record_whose_report_was_deleted(recorded, debated_again):
    recorded.pr.delete(recorded.pr.bot_comments[0])
    if debated_again:
        recorded.comment("/debate")
    recorded.pr.merge()

    assert recorded.run().exit_code == 0 and "status: accepted" in recorded.record


def test_the_label_debated_comes_with_a_debate_comes_back_and_approves_nothing(story):
    story.comment("/debate --diff")
    story.label("debated")
    assert not story.models.steps
    story.pr.unlabel("maintainer", "debated")

    story.models.script(final=[CRASH])
    story.label(SHARE)
    assert story.pr.labels == ["debated"] and story.hub.labels["debated"]["description"]
    story.models.script()
    story.comment("/debate resume")
    story.pr.unlabel("maintainer", "debated")
    story.comment("/debate help")
    assert story.pr.labels == ["debated"] and not story.records()


def test_a_refused_label_debated_costs_no_debate(story):
    story.hub.may_create_labels = False
    assert story.comment("/debate").result == (0, "complete") and not story.pr.labels


def test_under_a_workflow_without_the_event_continue_accepts(recorded):
    recorded.pr.merge()

    assert recorded.comment("/debate continue").result == (0, "recorded")
    assert "status: accepted" in recorded.record and recorded_ids(recorded.record) == {"O1"}
    assert len(recorded.said) == 1


def test_a_refusal_is_explained_and_tried_again_only_on_request(recorded):
    recorded.hub.may_write_contents = False
    recorded.pr.merge()

    assert [recorded.run().result for _ in range(2)] == [(1, "refused"), (0, "idle")]
    assert "still says `proposed`" in recorded.last and "`contents: write`" in recorded.last
    recorded.hub.may_write_contents = True
    assert recorded.comment("/debate continue").result == (0, "recorded")


def test_a_record_that_people_removed_stays_removed(recorded):
    recorded.hub.commit(dict.fromkeys(recorded.records()))
    recorded.pr.merge()
    recorded.run()

    assert not recorded.records() and "is no longer there" in recorded.last


@pytest.mark.parametrize("log_merged", [False, True])
def test_on_a_protected_branch_the_acceptance_goes_through_a_pull_request(story, log_merged):
    story.hub.protected.add("main")
    story.comment("/debate")
    story.label(RECORD)
    if log_merged:
        story.hub.pulls[2].merge()
    story.pr.merge()

    assert story.run().result == (0, "recorded")
    assert f"/pull/{2 + log_merged}" in story.next_step
    story.hub.pulls[2 + log_merged].merge()
    assert "status: accepted" in story.record


def test_the_records_of_an_earlier_release_are_each_accepted_and_otherwise_left_as_they_are(recorded):
    """It wrote one for each debate, and kept no notes in them."""
    recorded.comment("/debate")
    recorded.label(RECORD)
    frozen = (Path(__file__).parents[1] / "model/frozen/c8dc923/decision-v1.md").read_text()
    api = Api(recorded.hub.api_url, recorded.hub.name, recorded.hub.token)
    second = Bot(PullConversation(api, 1, None), Job(recorded.pr.environment()))
    posted = second.thread.newest_report
    second.amend_report(posted, path=f"docs/decisions/2026-12-26-pr1-cache-{posted.report.outcome.id}.md")
    old = dict.fromkeys([*recorded.records(), second.thread.newest_report.report.path], frozen)
    recorded.hub.commit(old)
    recorded.pr.merge()
    recorded.run()

    assert recorded.records() == dict.fromkeys(old, frozen.replace("status: proposed", "status: accepted"))
