"""One label sends each finding where the report says: to the pull request's one record, to an issue, or nowhere."""

import pytest

from reviewbot.report.decisions import FOLLOW_UPS, REVERSED, recorded_ids
from tests.material.log.logs import NYGARD
from tests.support.github.story import Story
from tests.support.models import DOC, DOC_PATH, anchor, attack, defence, final, ruling

RECORD = "debate:record"
EXPIRY = "Entries expire after an hour."
# O1 is for the log, O2 is disputed, O3 is a follow-up and O4 is a correction.
MIXED = {
    "defence": [
        defence(
            ruling("O1"),
            ruling("O2", "reject"),
            ruling("O3", destination="issue"),
            ruling("O4", destination="pr"),
            summary="Reads are slow, so profiles are cached.",
        )
    ],
    "final": [final(O1="agree", O2="dispute", O3="agree", O4="agree")],
}


@pytest.fixture
def debated(story):
    story.models.script(MIXED)
    story.comment("/debate")
    return story


def revise(story, sentence, **statuses):
    """The author rewrites the sentence that every finding quotes, and the design is debated again."""
    story.pr.push({DOC_PATH: DOC.replace("Entries never expire.", sentence)})
    earlier = [{"id": id, "status": status, "anchors": [anchor(sentence)]} for id, status in statuses.items()]
    story.models.script(attack=[attack(earlier=earlier)])
    assert story.comment("/debate").result == (0, "complete")


def test_the_label_does_what_the_report_says_and_nothing_else(debated):
    assert (
        "write **O1** to a decision record in `docs/decisions/` on `main`, and open an issue for **O3**"
        in debated.next_step
    )
    assert "Not for the decisions log" in debated.finding("O4") and not debated.hub.issues

    assert debated.label(RECORD).result == (0, "recorded")
    (issue,) = debated.hub.issues.values()
    assert issue.title == "Memory use" and "The decision on O3." in issue.body and "/pull/1)" in issue.body
    assert recorded_ids(debated.record) == {"O1"} and "O4" not in debated.record
    assert "Reads are slow" in debated.record and f"/blob/{debated.pr.head}/{DOC_PATH})" in debated.record
    assert all("/issues/2)" in text for text in (debated.record, debated.next_step, debated.finding("O3")))
    assert debated.label(RECORD).result == (0, "refused") and len(debated.hub.issues) == 1


@pytest.mark.parametrize("id", ["O3", "O4"])
def test_a_named_item_goes_to_the_log_whatever_was_proposed(debated, id):
    debated.comment(f"/debate record {id}")
    assert f"write **{id}**" in debated.next_step and "an issue" not in debated.next_step
    debated.label(RECORD)
    assert recorded_ids(debated.record) == {id} and not debated.hub.issues


def test_issues_alone_need_no_record_and_a_later_record_links_them(debated):
    debated.comment("/debate track O1\n/debate track O2 Warm it later, @octocat. Closes #1")
    assert "open an issue for each of **O1, O2 and O3**" in debated.next_step
    assert debated.label(RECORD).result == (0, "recorded")
    assert "/issues/2), O2 is" in debated.next_step
    assert len(debated.hub.issues) == 3 and not debated.records()
    assert "`@octocat`. Closes `#1`" in debated.hub.issues[3].body
    assert debated.comment("/debate dismiss O1").result == (0, "refused") and "issue 2" in debated.last

    debated.pr.comment("maintainer", "/debate record O4")
    debated.label(RECORD)
    assert debated.record.count("- [Issue ") == 3


@pytest.mark.parametrize("known_before", [False, True])
def test_where_issues_are_turned_off_the_record_lists_the_follow_ups(story, known_before):
    story.hub.has_issues = not known_before
    story.models.script(MIXED)
    story.comment("/debate")
    assert ("list **O3** for later" in story.next_step) == known_before
    story.hub.has_issues = False

    assert story.label(RECORD).result == (0, "recorded") and recorded_ids(story.record) == {"O1"}
    assert "The decision on O3." in story.record.partition(FOLLOW_UPS)[2] and "Listed in" in story.finding("O3")


@pytest.mark.parametrize("permission", ["may_write_issues", "may_write_contents"])
def test_a_refusal_costs_only_its_own_part(debated, permission):
    setattr(debated.hub, permission, False)
    assert debated.label(RECORD).exit_code == 1 and f"`{permission.rpartition('_')[2]}: write`" in debated.next_step
    assert len(debated.hub.issues) + len(debated.records()) == 1

    setattr(debated.hub, permission, True)
    assert debated.label(RECORD).result == (0, "recorded")
    assert len(debated.hub.issues) == 1 and "/issues/2)" in debated.record and recorded_ids(debated.record) == {"O1"}


def test_what_the_author_has_fixed_is_still_a_decision_but_needs_no_issue(debated):
    revise(debated, EXPIRY, O1="fixed", O3="fixed")
    debated.label(RECORD)
    assert recorded_ids(debated.record) == {"O1"} and not debated.hub.issues


@pytest.mark.parametrize("labelled", [False, True])
def test_a_reversed_decision_is_not_accepted(debated, labelled):
    debated.pr.comment("maintainer", "/debate decide O2 Warm it.")
    debated.label(RECORD)
    revise(debated, "Nothing is kept between requests.", O1="replaced")
    assert "mark **O1** as reversed" in debated.next_step
    if labelled:
        assert debated.label(RECORD).result == (0, "recorded") and recorded_ids(debated.record) == {"O2"}
    debated.pr.merge()
    debated.run()

    assert "status: accepted" in debated.record and recorded_ids(debated.record) == {"O2"}
    assert "The decision on O1." in debated.record.partition(REVERSED)[2] and "reversed" not in debated.next_step


@pytest.mark.parametrize("protected", [False, True])
def test_a_deleted_report_leads_to_no_second_record_or_issue(story, protected):
    hub = story.hub
    hub.commit({"doc/adr/0009-use-queues.md": NYGARD})
    hub.protected = {"main"} if protected else set()
    for title in ("Cache user profiles", "Something else"):
        story.pr.retitle(title)
        story.models.script(MIXED)
        if title == "Something else":  # ids go on from the next hundred
            later = [ruling("O101"), ruling("O102"), ruling("O103", destination="issue"), ruling("O104", "reject")]
            story.models.script(defence=[defence(*later)], final=[final(**{each["id"]: "agree" for each in later})])
        story.comment("/debate")
        assert story.label(RECORD).result == (0, "recorded")
        story.pr.delete(story.pr.bot_comments[-1])

    (branch,) = [name for name in hub.branches if name.startswith("reviewbot/")] if protected else [None]
    (path,) = [path for path in hub.paths(branch) if path.startswith("doc/adr/001")]
    assert recorded_ids(hub.file(path, branch)) == {"O1", "O101", "O102"}
    assert len(hub.issues) == 1 and hub.file(path, branch).count("- [Issue ") == 1


@pytest.mark.parametrize("added_later", [False, True])
def test_the_record_avoids_the_pull_requests_own_number(hub, models, added_later):
    own = {"doc/adr/0010-cache-user-profiles.md": "# 10. By the author\n"}
    hub.commit({"doc/adr/0009-use-queues.md": NYGARD})
    story = Story(hub, models, {DOC_PATH: DOC, **({} if added_later else own)})
    story.comment(f"/debate {DOC_PATH}")
    story.pr.comment("maintainer", "/debate record O1")
    story.label(RECORD)
    if added_later:
        story.pr.push(own)
        story.label(RECORD)
    story.pr.merge()
    story.run()

    assert hub.file("doc/adr/0010-cache-user-profiles.md") == "# 10. By the author\n"
    assert hub.file("doc/adr/0011-cache-user-profiles.md").startswith("# 11. Cache user profiles")
    assert "Accepted" in hub.file("doc/adr/0011-cache-user-profiles.md")


def test_after_the_merge_the_author_is_not_asked_to_push(debated):
    debated.comment("/debate decide O2 Entries expire after a day.")
    debated.label(RECORD)
    assert "When you have pushed" in debated.pr.bot_comments[-1].body
    debated.pr.merge()
    debated.run()
    report = debated.pr.bot_comments[-1].body
    assert "When you have pushed" not in report and "before this is merged" not in report


def test_a_finding_that_a_person_has_decided_is_not_called_open(debated):
    revise(debated, "Entries never expire. They are small.", O2="standing")
    assert "still open" in debated.finding("O2")
    debated.comment("/debate decide O2 Entries expire after a day.")
    assert "still open" not in debated.finding("O2")
