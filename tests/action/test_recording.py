"""The record label, and the routes into the decisions log."""

import pytest

from reviewbot.action.comments.markers import unseal
from reviewbot.report.decisions import recorded_ids
from tests.material.log.logs import NYGARD
from tests.support.github.hub import APP
from tests.support.github.pull import BOT
from tests.support.github.story import Story
from tests.support.models import DOC, DOC_PATH, final

RECORD = "debate:record"


@pytest.fixture
def debated(story):
    story.comment("/debate")
    return story


@pytest.fixture
def numbered(story):
    story.hub.commit({"doc/adr/0009-use-queues.md": NYGARD})
    story.comment("/debate")
    return story


def path_of(story):
    return unseal(story.pr.bot_comments[0].body).report.path


def headings(hub, branch=None):
    """The first line of each file in the numbered log, by its number."""
    paths = [path for path in hub.paths(branch) if path.startswith("doc/adr/")]
    return [(path[8:12], hub.file(path, branch).partition("\n")[0]) for path in paths][1:]


def once_before(hub, request, act):
    def on_request(call):
        if str(call).startswith(request):
            hub.on_request = lambda call: None
            act()

    hub.on_request = on_request


def assert_refused(story, run, because):
    assert run.result == (0, "refused")
    assert "nothing was recorded" in story.last and because in story.last
    assert not story.records() and not story.pr.approvals


def test_the_label_records_what_was_proposed(debated):
    debated.hub.requests.clear()
    assert debated.label(RECORD, by="co-maintainer").result == (0, "recorded")

    ((path, record),) = debated.records().items()
    assert path.startswith("docs/decisions/") and "-pr1-cache-user-profiles-" in path
    assert recorded_ids(record) == {"O1", "O3"} and "O2" not in record and "O4" not in record
    assert all(text in record for text in ("status: proposed", "`co-maintainer`", debated.pr.head, "/pull/1)"))
    (report,) = debated.said
    assert "**Recorded: O1 and O3**" in report and f"/blob/main/{path}" in report and "Sent to acme" in report
    assert not debated.pr.approvals and not any(call.is_git for call in debated.hub.requests)

    assert debated.label(RECORD).result == (0, "refused")
    assert debated.record == record


def test_each_job_does_only_its_own_part(story):
    story.pr.comment("maintainer", "/debate")
    assert [story.run(phase).result for phase in ("record", "debate")] == [(0, "idle"), (0, "complete")]
    story.pr.label("maintainer", RECORD)
    assert [story.run(phase).result for phase in ("debate", "record")] == [(0, "idle"), (0, "recorded")]


def test_some_now_and_more_later_go_to_one_file_that_keeps_peoples_edits(debated):
    debated.comment("/debate record O1")
    assert "write **O1**" in debated.next_step
    debated.label(RECORD)
    assert "For the decisions log" in debated.finding("O3") and "write **O3**" in debated.next_step

    ((path, record),) = debated.records().items()
    debated.hub.commit({path: record.replace("The decision on O1.", "Reworded by the team.")})
    debated.label(RECORD)
    assert "Reworded by the team." in debated.record and "The decision on O3." in debated.record


def test_narrowing_and_labelling_at_once(debated):
    debated.pr.comment("maintainer", "/debate record o3")
    debated.label(RECORD)
    assert recorded_ids(debated.record) == {"O3"}


def test_a_label_that_lands_while_the_narrowing_is_being_shown_counts(debated):
    debated.hub.on_request = lambda call: call.method == "PATCH" and debated.pr.label("maintainer", RECORD)
    debated.comment("/debate record O3")
    debated.hub.on_request = lambda call: None

    debated.run()
    assert recorded_ids(debated.record) == {"O3"}


def test_a_narrowing_after_the_label_needs_a_new_label(debated):
    debated.pr.label("maintainer", RECORD)
    assert_refused(debated, debated.comment("/debate record O1"), "added before")


@pytest.mark.parametrize("typed", ["record 01", "record O2", "record O1 O9", "recrod O1", "record O1 please"])
def test_a_mistyped_narrowing_never_means_all(debated, typed):
    debated.pr.comment("maintainer", f"/debate {typed}")
    assert_refused(debated, debated.label(RECORD), "no findings are chosen")
    assert "No findings were chosen" in debated.said[1]
    assert_refused(debated, debated.label(RECORD), "no findings are chosen")

    debated.pr.comment("maintainer", "/debate record")
    debated.label(RECORD)
    assert recorded_ids(debated.record) == {"O1", "O3"}


def test_a_narrowing_of_the_old_report_does_not_carry_over_to_the_new(debated):
    debated.pr.comment("maintainer", "/debate")
    debated.pr.comment("maintainer", "/debate record O1")
    debated.run("debate")

    assert_refused(debated, debated.label(RECORD), "no findings are chosen")
    assert "older than the newest report" in debated.said[-2]


def test_when_somebody_else_narrowed_the_second_label_counts(debated):
    choice = debated.pr.comment("co-maintainer", "/debate record O3")
    debated.run()

    assert_refused(debated, debated.label(RECORD), f"#issuecomment-{choice.id}")
    debated.label(RECORD)
    assert recorded_ids(debated.record) == {"O3"}


def test_when_somebody_else_replaced_the_report_the_second_label_counts(debated):
    debated.comment("/debate", by="co-maintainer")
    assert_refused(debated, debated.label(RECORD), "replaced an earlier one")
    assert debated.label(RECORD).result == (0, "recorded")


def test_an_agreed_rejection_is_recorded_only_when_it_is_named(story):
    story.models.script(final=[final(O1="agree", O2="agree", O3="dispute", O4="agree")])
    story.comment("/debate")
    story.label(RECORD)
    assert recorded_ids(story.record) == {"O1"}
    assert "nothing more" in story.next_step and "`/debate record O2`" in story.next_step

    story.comment("/debate record O2")
    assert "write **O2**" in story.next_step
    story.label(RECORD)
    assert recorded_ids(story.record) == {"O1", "O2"} and "No action" in story.record


def test_something_in_the_records_place_is_not_overwritten(debated):
    path = unseal(debated.pr.bot_comments[0].body).report.path
    debated.hub.commit({path: b"\0binary"})

    assert debated.label(RECORD).result == (1, "refused")
    assert "is not a text file" in debated.next_step and debated.hub.file(path) == "\0binary"


def test_a_strangers_narrowing_changes_nothing(debated):
    debated.comment("/debate record O1", by="stranger")
    debated.label(RECORD)
    assert recorded_ids(debated.record) == {"O1", "O3"}


def test_labels_that_confirm_nothing(story):
    assert_refused(story, story.label(RECORD), "no finished report")

    story.pr.comment("maintainer", "/debate")
    story.pr.label("maintainer", RECORD)
    story.run("debate")
    assert_refused(story, story.run(), "added before")

    assert_refused(story, story.label(RECORD, by="triager"), "write access")


def test_an_edited_report_confirms_nothing_and_a_narrowing_does_not_mend_it(debated):
    report = debated.pr.bot_comments[0]
    debated.pr.edit(report, report.body.replace("The decision on O1.", "Something harmless."))
    debated.comment("/debate record O1")
    assert_refused(debated, debated.label(RECORD), "edited")


def test_deleting_the_newest_report_does_not_put_an_older_one_on_offer(debated):
    debated.comment("/debate")
    debated.pr.label("maintainer", RECORD)
    debated.pr.delete(debated.pr.bot_comments[-1])
    assert_refused(debated, debated.run(), "later debate")


def test_recording_after_a_push_cites_the_debated_commit(debated):
    commit = debated.pr.head
    debated.pr.push({DOC_PATH: DOC + "More.\n"})
    debated.label(RECORD)
    assert commit in debated.record and debated.pr.head not in debated.record


def test_a_record_is_accepted_once_the_pull_request_is_merged(debated):
    debated.label(RECORD)
    proposed = debated.record
    assert "merging this pull request into `main` makes it `accepted`" in debated.next_step

    debated.pr.merge()
    assert debated.label(RECORD).result == (0, "recorded")
    assert debated.record == proposed.replace("status: proposed", "status: accepted")
    assert "proposed" not in debated.next_step and "not recorded" not in debated.next_step


def test_recording_after_the_merge(debated):
    debated.pr.merge()
    debated.label(RECORD)
    assert "status: accepted" in debated.record


@pytest.mark.parametrize(
    ("files", "setting", "folder"),
    [
        ({"docs/adr/0001-start.md": "#"}, "", "docs/adr"),
        ({".adr-dir": "notes/why we did\n", "docs/adr/0001-start.md": "#"}, "", "notes/why we did"),
        ({".adr-dir": "notes\n"}, 'decisions = "log"', "log"),
    ],
)
def test_the_repositorys_own_folder_is_used(story, files, setting, folder):
    story.hub.commit(files)
    story.configure(setting)
    story.comment("/debate")
    assert f"`{folder}/` on `main`" in story.next_step

    story.label(RECORD)
    assert "The decision on O1." in story.hub.file(path_of(story)) and path_of(story).startswith(f"{folder}/")


def test_a_protected_branch_gets_a_pull_request_that_later_items_join(debated):
    hub = debated.hub
    hub.protected.add("main")
    debated.pr.comment("maintainer", "/debate record O1")
    assert debated.label(RECORD).result == (0, "recorded")
    log = hub.pulls[2]
    assert not debated.records() and f"{hub.repository_url}/pull/2" in debated.next_step

    hub.protected.clear()
    debated.label(RECORD)
    (record,) = debated.records(log.branch).values()
    assert recorded_ids(record) == {"O1", "O3"} and len(hub.pulls) == 2 and not debated.records()


def test_after_the_logs_pull_request_is_merged_more_items_get_a_new_one(debated):
    debated.hub.protected.add("main")
    debated.pr.comment("maintainer", "/debate record O1")
    debated.label(RECORD)
    debated.hub.pulls[2].merge()

    debated.label(RECORD)
    debated.hub.pulls[3].merge()
    assert debated.record.count("### O1") == debated.record.count("### O3") == 1


def test_where_actions_may_not_open_pull_requests_there_is_a_ready_made_link(debated):
    debated.hub.protected.add("main")
    debated.hub.may_open_pulls = False

    assert debated.label(RECORD).result == (0, "recorded")
    (branch,) = (name for name in debated.hub.branches if name.startswith("reviewbot/"))
    assert debated.records(branch)
    assert f"{debated.hub.repository_url}/compare/main...{branch}?expand=1" in debated.next_step


def test_when_every_route_is_refused_the_report_says_why_and_stays_on_offer(debated):
    debated.hub.may_write_contents = False
    assert debated.label(RECORD).result == (1, "refused")
    assert "`contents: write`" in debated.next_step and "write **O1 and O3**" in debated.next_step

    debated.hub.may_write_contents = True
    assert debated.run().result == (0, "idle")
    assert debated.label(RECORD).result == (0, "recorded")
    assert "could not be written" not in debated.last


def test_the_record_token_writes_the_log_and_nothing_else(debated):
    debated.hub.protected.add("main")
    debated.variables["REVIEWBOT_RECORD_TOKEN"] = debated.hub.record_token
    debated.label(RECORD)

    assert debated.records()
    assert {(call.user, call.path.split("/")[1]) for call in debated.hub.writes if call.user != BOT} == {
        (APP, "contents")
    }


def test_two_pull_requests_record_at_once(debated):
    other = Story(debated.hub, debated.models)
    other.comment("/debate")
    debated.hub.lost_races = 2

    assert [story.label(RECORD).result for story in (debated, other)] == [(0, "recorded")] * 2
    assert len(debated.records() | other.records()) == 2


def test_a_number_is_taken_when_writing_even_if_the_log_grows_at_that_moment(numbered):
    hub = numbered.hub
    hub.commit({"doc/adr/0010-later.md": NYGARD.replace("9", "10")})
    once_before(hub, "PATCH /git/refs", lambda: hub.commit({"doc/adr/0011-rival.md": "# 11. Rival\n"}))

    assert numbered.label(RECORD).result == (0, "recorded")
    assert headings(hub)[1:] == [("0011", "# 11. Rival"), ("0012", "# 12. Cache user profiles")]
    assert "/blob/main/doc/adr/0012-cache-user-profiles.md" in numbered.last


def test_a_run_that_died_after_writing_finds_its_record_again(numbered):
    hub = numbered.hub
    once_before(hub, "PATCH /git/refs", lambda: hub.fail("502", times=99, only="PATCH /issues/comments"))
    assert numbered.label(RECORD).exit_code == 1
    hub.faults.clear()
    hub.commit({"doc/adr/0011-cache-user-profiles.md": "# 11. By the team\n"})

    assert numbered.run().result == (0, "recorded")
    assert headings(hub) == [("0010", "# 10. Cache user profiles"), ("0011", "# 11. By the team")]
    assert path_of(numbered) == "doc/adr/0010-cache-user-profiles.md"


def test_a_renamed_record_is_added_to_and_accepted_with_its_line_ends(numbered):
    hub, renamed = numbered.hub, "doc/adr/0010-expiry.md"
    numbered.pr.comment("maintainer", "/debate record O1")
    numbered.label(RECORD)
    hub.commit({path_of(numbered): None, renamed: hub.file(path_of(numbered)).replace("\n", "\r\n")})
    numbered.pr.merge()
    numbered.label(RECORD)

    assert recorded_ids(hub.file(renamed)) == {"O1", "O3"} and "## Status\r\n\r\nAccepted\r\n" in hub.file(renamed)
    assert len(headings(hub)) == 1


def test_a_record_under_our_own_name_keeps_it_when_the_log_gains_numbers(debated):
    debated.pr.comment("maintainer", "/debate record O1")
    debated.label(RECORD)
    debated.hub.commit({"docs/decisions/0001-start.md": NYGARD})
    debated.label(RECORD)
    assert recorded_ids(debated.record) == {"O1", "O3"}


def test_records_that_wait_on_branches_get_numbers_of_their_own(numbered):
    hub, other = numbered.hub, Story(numbered.hub, numbered.models)
    other.comment("/debate")
    hub.protected.add("main")
    numbered.label(RECORD)
    rival = {"doc/adr/0011-rival.md": "# 11. Rival\n"}  # its run looked before ours had written
    once_before(hub, "PATCH /git/refs/heads/reviewbot", lambda: hub.commit(rival, "reviewbot/decisions-9-1"))

    assert other.label(RECORD).result == (0, "recorded")
    hub.pulls[3].merge()
    hub.pulls[4].merge()
    assert headings(hub) == [("0010", "# 10. Cache user profiles"), ("0012", "# 12. Cache user profiles")]
    assert path_of(other) == "doc/adr/0012-cache-user-profiles.md"
