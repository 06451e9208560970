"""A pull request that has a design and its code is debated, and then checked."""

import pytest

from tests.debate.modes.scripts import BROKEN, CODE, CODE_PATH, breach, checked, requirement
from tests.support.edits import FOUR_FINDINGS, HOURLY
from tests.support.github.story import Story
from tests.support.models import DOC, DOC_PATH, anchor, final, ruling

OLD_RECORD, NEW_RECORD = "docs/adr/0001-keep-profiles.md", "docs/adr/0002-cache-user-profiles.md"
RULE, SUMMARY = "A profile must never expire.", "Each process caches the profiles."
QUOTES = [anchor(RULE, 9, OLD_RECORD), BROKEN[1]]


@pytest.fixture
def debated(hub, models):
    hub.commit({OLD_RECORD: f"# Keep profiles\n\n## Status\n\nAccepted\n\n## Decision\n\n{RULE}\n"})
    models.script(FOUR_FINDINGS, defence=[FOUR_FINDINGS["defence"][0] | {"summary": SUMMARY}])
    return Story(hub, models, {DOC_PATH: DOC, CODE_PATH: CODE})


def check(story):
    story.models.script(
        attack=[checked(requirement("broken", QUOTES), objections=[breach(anchors=QUOTES, conflicts=OLD_RECORD)])],
        defence=[{"rulings": [ruling("O5", anchors=QUOTES)]}],
        final=[final(O5="agree")],
    )
    story.comment("/debate --mode check")
    assert story.label("debate:share").result == (0, "complete")


def test_the_suggestions_for_the_design_stay(debated):
    debated.comment("/debate")
    check(debated)
    assert debated.pr.threads[0].suggestion == [HOURLY] and "1 suggestion" in debated.last


def test_no_suggestion_is_put_on_lines_that_may_have_moved(debated):
    debated.configure("inline = false")
    debated.comment("/debate")
    debated.configure()
    debated.pr.push({DOC_PATH: f"A new first line.\n{DOC}"})
    check(debated)
    assert not any(thread.suggestion for thread in debated.pr.threads) and f"+{HOURLY}" in debated.last


@pytest.mark.parametrize("was_recorded", [False, True])
def test_the_record_links_the_design_and_its_summary_is_in_the_report(debated, hub, was_recorded):
    debated.comment("/debate")
    if was_recorded:
        debated.label("debate:record")
    check(debated)
    assert SUMMARY in debated.last
    debated.comment("/debate decide O5 Profiles may expire.")
    debated.label("debate:record")
    assert f"The design is in [`{DOC_PATH}`]" in hub.file(NEW_RECORD) and SUMMARY in hub.file(NEW_RECORD)


def test_a_check_says_that_its_line_comments_could_not_be_posted(debated, hub):
    debated.comment("/debate")
    hub.fail("422", only="POST /pulls/.*/reviews", times=9)
    check(debated)
    assert "could not be posted" in debated.last
