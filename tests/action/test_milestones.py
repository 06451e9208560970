"""What needs no command: `auto` asks when a design is ready, and the merge accepts its records."""

import pytest

from reviewbot.report.decisions import recorded_ids
from tests.support.github.story import SOURCE, SOURCE_PATH, Story
from tests.support.models import DOC, DOC_PATH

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
    assert "applied before" in story.last and not story.models.steps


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


def test_the_merge_accepts_every_record_and_adds_nothing(recorded):
    assert "If the merge starts no run, comment `/debate continue`" in recorded.last
    recorded.comment("/debate")
    recorded.label(RECORD)
    proposed = recorded.records()
    recorded.pr.merge()

    assert [recorded.run(phase).result for phase in ("debate", "record", None)] == [
        (0, "idle"),
        (0, "recorded"),
        (0, "idle"),
    ]
    assert len(proposed) == 2 and "The record says `proposed`" not in "".join(recorded.said)
    assert recorded.records() == {
        path: text.replace("status: proposed", "status: accepted") for path, text in proposed.items()
    }


def test_closing_accepts_nothing(recorded):
    recorded.pr.close()
    assert recorded.run().result == (0, "idle") and "status: proposed" in recorded.record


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
