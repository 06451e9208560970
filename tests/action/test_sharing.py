"""The disclosure request, and the label that approves it."""

import secrets

import pytest

from reviewbot.config import CONFIG_PATH
from tests.support.github.story import SOURCE, SOURCE_PATH, Story
from tests.support.models import CRASH, DOC, DOC_PATH

SHARE = "debate:share"


def assert_refused(story, run, because):
    assert run.result == (0, "refused")
    assert "nothing was sent" in story.last and because in story.last
    assert not story.models.steps and not story.pr.labels


def test_the_label_releases_exactly_the_request(story):
    secret = f"ghp_{secrets.token_hex(18)}"
    story.pr.push({SOURCE_PATH: f'{SOURCE}TOKEN = "{secret}"\n', "src/billing.py": "RATE = 'not offered'\n"})

    assert story.comment(f"/debate --diff {SOURCE_PATH}").result == (0, "requested")
    assert all(text in story.last for text in ("Nothing has been sent", SOURCE_PATH, "acme", story.pr.head[:7]))
    assert "add the label `debate:share`." in story.next_step and SHARE in story.hub.labels
    assert not story.models.calls("probe")

    assert story.label(SHARE, by="co-maintainer").result == (0, "complete")
    assert "PROFILES.setdefault" in story.models.received
    assert not any(text in story.models.received for text in (secret, "not offered", story.hub.token))
    (report,) = story.said
    assert "approved by `co-maintainer` with the label `debate:share`" in report
    assert SHARE not in story.pr.labels


def test_one_yes_has_one_use(story):
    story.comment("/debate --diff")
    story.label(SHARE)
    assert story.run().result == (0, "idle")
    assert story.label(SHARE).result == (0, "refused")
    assert story.models.steps.count("attack") == 1


@pytest.mark.parametrize("story", [{"fork": True}], indirect=True)
@pytest.mark.parametrize("deleted", [False, True])
def test_on_a_fork_the_label_is_followed_by_continue(story, deleted):
    story.pr.fork_is_deleted = deleted
    story.hub.checked = not deleted  # GitHub sends a null `repo` then, which its own description does not allow
    story.comment("/debate --diff")
    assert "add the label `debate:share` and then comment `/debate continue`" in story.next_step

    story.pr.label("maintainer", SHARE)
    assert story.comment("/debate continue").result == (0, "complete")
    assert "`debate:record` and then comment `/debate continue`" in story.next_step

    story.pr.label("maintainer", "debate:record")
    story.pr.comment("maintainer", "/debate continue")
    assert [story.run(phase).result for phase in ("record", "debate")] == [(0, "recorded"), (0, "idle")]
    assert len(story.said) == 1


def test_with_conflicts_the_label_is_followed_by_continue(story):
    story.pr.mergeable = False
    story.comment("/debate --diff")
    assert "`/debate continue`" in story.next_step


@pytest.mark.parametrize("who", ["triager", "labeller[bot]"])
def test_only_a_maintainer_who_is_a_person_approves(story, who):
    story.hub.roles["labeller[bot]"] = "write"
    story.comment("/debate --diff")
    assert_refused(story, story.label(SHARE, by=who), "write access")

    assert not story.pr.bot_comments[0].revisions
    assert story.label(SHARE).result == (0, "complete")


def test_the_labeller_must_still_be_a_maintainer(story):
    story.comment("/debate --diff")
    story.pr.label("co-maintainer", SHARE)
    story.hub.roles["co-maintainer"] = "read"
    assert_refused(story, story.run(), "write access")


def test_a_label_in_advance_counts_for_nothing(story):
    assert_refused(story, story.label(SHARE), "no open request")

    story.pr.comment("maintainer", "/debate --diff")
    assert story.label(SHARE).result == (0, "requested")
    assert "added before" in story.last and not story.models.steps and not story.pr.labels


def retarget(story):
    story.hub.storage.point("refs/heads/release", story.pr.base_sha)
    story.pr.retarget("release")


@pytest.mark.parametrize(
    ("change", "because"),
    [
        (lambda story: story.pr.push({"notes.txt": "More"}), "push"),
        (retarget, "base has changed"),
        (lambda story: story.pr.retitle("Cache everything"), "title"),
        (lambda story: story.pr.edit(story.pr.comments[0], "/debate --diff\nAnother note"), "note"),
        (lambda story: story.configure('deny = ["src/**"]'), "configuration"),
    ],
)
def test_a_change_voids_the_request(story, change, because):
    story.comment("/debate --diff\nA note")
    change(story)

    assert_refused(story, story.label(SHARE), because)
    assert "withdrawn" in story.said[0] and "comment `/debate --diff`" in story.next_step
    assert not story.models.calls("probe")


def test_a_note_and_a_redacted_topic_survive_the_wait(story):
    secret = f"ghp_{secrets.token_hex(18)}"
    story.comment(f'/debate --topic "Is {secret} enough?" --file {SOURCE_PATH}:1-2\nWe measured 40 ms.')

    assert story.label(SHARE).result == (0, "complete")
    assert "We measured 40 ms." in story.models.received
    assert secret not in story.models.received + story.last + story.stored


def test_an_edited_request_approves_nothing_even_if_the_edit_is_undone(story):
    story.comment("/debate --diff")
    request = story.pr.bot_comments[0]
    original = request.body

    story.pr.edit(request, original.replace(SOURCE_PATH, "README.md"))
    assert_refused(story, story.label(SHARE), "edited")

    story.pr.label("maintainer", SHARE)
    story.pr.edit(request, original)
    assert_refused(story, story.run(), "added before")


def test_when_somebody_else_replaced_the_request_the_second_label_counts(story):
    story.comment(f"/debate --file {SOURCE_PATH}:1")
    wider = story.pr.comment("co-maintainer", "/debate --diff")
    story.run()
    assert "withdrawn" in story.said[0]

    assert_refused(story, story.label(SHARE), f"#issuecomment-{wider.id}")
    assert story.label(SHARE).result == (0, "complete")


def test_deleting_the_old_request_does_not_hide_that_it_was_replaced(story):
    story.comment(f"/debate --file {SOURCE_PATH}:1")
    story.pr.delete(story.pr.bot_comments[0])
    story.comment("/debate --diff", by="co-maintainer")
    assert_refused(story, story.label(SHARE), "replaced an earlier one")


def test_your_own_replacement_needs_one_label(story):
    story.comment("/debate --diff", by="co-maintainer")
    story.comment(f"/debate --file {SOURCE_PATH}:1")
    assert story.label(SHARE).result == (0, "complete")
    assert "PROFILES" not in story.models.received


def test_a_mistyped_narrower_command_withdraws_the_wider_request(story):
    story.comment("/debate --diff")
    story.pr.comment("maintainer", f"/debate --fil {SOURCE_PATH}:1")
    assert_refused(story, story.label(SHARE), "no open request")


def test_a_mistyped_continue_leaves_the_request_open(story):
    story.comment("/debate --diff")
    story.comment("/debate contineu")
    assert story.label(SHARE).result == (0, "complete")


def test_a_vendor_that_the_request_did_not_name_is_not_even_probed(story):
    story.comment("/debate --diff")
    story.hub.commit({CONFIG_PATH: story.models.config().replace('"core"', '"newcomer"')})

    assert story.label(SHARE).result == (0, "complete")
    assert {call["channel"] for call in story.models.calls("probe")} == {"red", "blue"}


def test_a_side_that_changed_its_vendor_needs_a_new_request(story):
    story.comment("/debate --diff")
    story.hub.commit({CONFIG_PATH: story.models.config().replace('"bolt"', '"newcomer"')})
    assert_refused(story, story.label(SHARE), "models")
    assert "withdrawn" in story.said[0]


def test_a_failed_probe_leaves_the_request_open(story):
    story.comment("/debate --diff")
    story.models.script({"blue:probe": [CRASH, "ready"]})

    assert story.label(SHARE).result == (1, "incomplete")
    assert "nothing was sent" in story.last and "the open request" in story.next_step
    assert story.label(SHARE).result == (0, "complete")


def test_taking_the_label_off_in_time_stops_the_debate(story):
    story.comment("/debate --diff")
    story.hub.on_request = lambda call: call.is_git and story.pr.labels and story.pr.unlabel("maintainer", SHARE)

    assert story.label(SHARE).result == (1, "incomplete")
    assert "taken off" in story.last and not story.models.steps


def test_a_closed_pull_request_shares_nothing(story):
    story.comment("/debate --diff")
    story.pr.close()
    assert_refused(story, story.label(SHARE), "closed")
    assert "reopen this pull request and comment `/debate --diff`." in story.next_step


def test_an_unchanged_doc_needs_the_label(hub, models):
    hub.commit({DOC_PATH: DOC})
    story = Story(hub, models, {SOURCE_PATH: SOURCE})
    assert story.comment(f"/debate {DOC_PATH}").result == (0, "requested")
    assert story.label(SHARE).result == (0, "complete")


def test_a_request_too_large_to_show_is_refused_with_a_narrower_one(story):
    story.pr.push({f"src/generated/module_{number}.py": f"VALUE = {number}\n" for number in range(500)})
    assert story.comment("/debate --diff").result == (0, "refused")
    assert "does not fit in one comment" in story.last

    narrower = story.last.split("starting from `")[1].split("`")[0]
    assert story.comment(narrower).result == (0, "requested")


def test_the_doc_is_found_last_among_3500_files(story):
    story.pr.push({f"assets/{number}.svg": "<svg/>" for number in range(3_500)})
    assert story.comment("/debate").result == (0, "complete")
    assert "Entries never expire." in story.models.received


def test_a_duplicate_request_is_withdrawn_and_the_first_wins(story):
    story.comment("/debate --diff")
    first = story.pr.bot_comments[0]
    story.pr.comment(first.user, first.body)

    assert story.label(SHARE).result == (0, "complete")
    assert [state.status for state in story.states] == ["reported", "superseded"]
