"""An issue is opened exactly once."""

import pytest

from reviewbot.action.github.client import GitHubError
from reviewbot.action.github.issues import MAX_TITLE, BotIssues, IssuesDisabledError
from reviewbot.action.github.markers import with_marker
from tests.support.github.pull import BOT
from tests.support.github.server import FAULTS


@pytest.fixture
def new_run(hub, api):
    since = hub.now
    return lambda: BotIssues(api, since)


def test_a_later_run_finds_the_issue_after_people_have_edited_and_closed_it(hub, new_run):
    issues = new_run()
    first, second = (issues.open_once(key, "Add a helper", "Details") for key in ("pr1-O1", "pr1-O10"))
    assert issues.open_once("pr1-O1", "Again", "") == first != second
    assert len(hub.api_calls) == 3

    stored = hub.issues[first.number]
    stored.state, stored.title, stored.body = "closed", "Renamed", f"Done.\r\n\r\n{stored.body}"
    assert new_run().open_once("pr1-O1", "Add a helper", "Details") == first
    assert len(hub.issues) == 2 and first.url == f"{hub.repository_url}/issues/{first.number}"


def test_a_marker_counts_only_at_the_top_of_an_issue_of_the_bots(hub, new_run):
    copied = with_marker("key", "Text")
    hub.open_issue("stranger", "Copy", copied)
    hub.open_pull({"a.md": "A\n"}, user=BOT, body=copied)
    hub.open_issue(BOT, "Another workflow's issue")
    new_run().open_once("other", "Quotes a marker", copied)
    assert new_run().find("key") is None


@pytest.mark.parametrize("landed", [False, True])
@pytest.mark.parametrize("kind", FAULTS)
@pytest.mark.parametrize("failures", [1, 4])
def test_one_issue_whether_or_not_a_failed_try_took_effect(hub, new_run, kind, landed, failures):
    issues = new_run()
    hub.fail(kind, only="POST /issues", landed=landed, times=failures)
    if failures == 4 and not landed:
        with pytest.raises(GitHubError):
            issues.open_once("key", "Title", "Text")
    assert issues.open_once("key", "Title", "Text").number == 1 and len(hub.issues) == 1


def test_old_issues_are_not_read_and_new_ones_are_read_to_the_last_page(hub, api):
    hub.checked = False
    for _ in range(300):
        hub.open_issue(BOT, "Nightly build failed")
    since = hub.tick()
    ours = hub.open_issue(BOT, "Ours", with_marker("key", ""))
    for _ in range(150):
        hub.open_issue(BOT, "Nightly build failed")

    assert BotIssues(api, since).find("key").number == ours.number and len(hub.api_calls) == 2


def test_a_title_is_one_line_that_github_takes(hub, new_run):
    new_run().open_once("key", "Two\nlines " + "é" * 300, "Text")
    assert hub.issues[1].title.startswith("Two lines é") and len(hub.issues[1].title) == MAX_TITLE


def test_disabled_issues_and_a_missing_permission_are_told_apart(hub, new_run):
    hub.may_write_issues = False
    with pytest.raises(GitHubError, match="`issues: write`"):
        new_run().open_once("key", "Title", "Text")
    hub.has_issues = False
    with pytest.raises(IssuesDisabledError):
        new_run().open_once("key", "Title", "Text")
