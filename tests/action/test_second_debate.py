"""A debate after a push hears of the one before."""

from tests.support.github.story import SOURCE_PATH
from tests.support.models import DOC, DOC_PATH, anchor, attack, defence, final, objection, ruling

MEMORY = [anchor("Each web process keeps its own copy in memory.", 7)]
AVATARS = [anchor("Stale avatars are acceptable for up to a day.", 8)]
LOOKUP = [anchor("return PROFILES.setdefault(user_id, load(user_id))", 2, SOURCE_PATH)]


def script(story, *items):
    """Each item is a title and its anchors, and reaches consensus."""
    ids = [f"O{number}" for number in range(1, len(items) + 1)]
    story.models.script(
        attack=[attack(*(objection(*item) for item in items))],
        defence=[defence(*(ruling(id, anchors=item[1]) for id, item in zip(ids, items, strict=True)))],
        final=[final(**dict.fromkeys(ids, "agree"))],
    )


def test_it_says_what_was_fixed_what_stands_and_what_is_new(story):
    script(story, ("Entries go stale", [anchor()]), ("Memory use", MEMORY))
    story.comment("/debate")
    story.pr.push({DOC_PATH: DOC.replace("Entries never expire.", "Entries expire after an hour.")})
    script(story, ("Memory use", MEMORY), ("Old avatars", AVATARS))
    story.comment("/debate")

    older, newer = story.said
    assert "**Fixed:** Entries go stale" in newer and "**Still standing:** Memory use" in newer and "(new)" in newer
    assert older.startswith("**An earlier debate.**") and "Sent to acme" in older and "To write" not in older


def test_a_recorded_decision_is_settled_until_its_quote_changes(story):
    script(story, ("Entries go stale", [anchor()]), ("Memory use", MEMORY))
    story.comment("/debate")
    story.pr.comment("maintainer", "/debate record O1")
    story.label("debate:record")

    script(story, ("Old avatars", AVATARS))
    for _ in range(2):
        story.comment("/debate")
        assert "**Settled, and not argued again:** Entries go stale" in story.last
        assert "**Still standing:** Memory use" in story.last

    story.pr.push({DOC_PATH: DOC.replace("Entries never expire.", "Entries expire after an hour.")})
    story.comment("/debate")
    assert "Settled" not in story.last


def test_an_old_item_is_not_taken_for_a_recorded_one_with_its_id(story):
    script(story, ("Memory use", MEMORY))
    story.comment("/debate")
    script(story, ("Old avatars", AVATARS))
    story.comment("/debate")
    story.label("debate:record")

    script(story)
    story.comment("/debate")
    assert "**Still standing:** Memory use" in story.last and "argued again:** Old avatars" in story.last


def test_an_item_that_quotes_an_excerpt_waits_until_that_is_shared_again(story):
    script(story, ("Loads on every hit", LOOKUP), ("Memory use", MEMORY))
    story.comment("/debate --diff")
    story.label("debate:share")

    script(story)
    story.comment("/debate")
    prompt = story.models.calls("attack")[-1]["prompt"]
    assert "Memory use" in prompt and "PROFILES" not in prompt and "Loads on every hit" not in prompt
    assert "**Not carried over:** its O1" in story.last

    story.comment("/debate --diff")
    story.label("debate:share")
    assert "**Still standing:** Loads on every hit" in story.last


def test_the_request_names_the_items_that_would_travel(story):
    story.comment("/debate")
    story.comment("/debate --diff")
    assert "O1, O2, O3 and O4 from the earlier debate" in story.last
    assert story.label("debate:share").result == (0, "complete")
