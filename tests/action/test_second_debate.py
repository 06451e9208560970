"""A debate after a push hears of the one before."""

from reviewbot.report.decisions import recorded_ids
from tests.support.github.story import SOURCE_PATH
from tests.support.models import CRASH, DOC, DOC_PATH, anchor, attack, defence, final, objection, ruling

MEMORY = [anchor("Each web process keeps its own copy in memory.", 7)]
AVATARS = [anchor("Stale avatars are acceptable for up to a day.", 8)]
LOOKUP = [anchor("return PROFILES.setdefault(user_id, load(user_id))", 2, SOURCE_PATH)]


def script(story, earlier=(), **items):
    """Each item is a title and its anchors, under the id that it must get, and reaches consensus."""
    story.models.script(
        attack=[attack(*(objection(*item) for item in items.values()), earlier=list(earlier))],
        defence=[defence(*(ruling(id, anchors=item[1]) for id, item in items.items()))],
        final=[final(**dict.fromkeys(items, "agree"))],
    )


def proposed(story):
    return [item.id for item in story.outcome.all_items if item.proposed]


def test_it_says_what_was_fixed_what_stands_and_what_is_new(story):
    script(story, O1=("Entries go stale", [anchor()]), O2=("Memory use", MEMORY))
    story.comment("/debate")
    story.pr.push({DOC_PATH: DOC.replace("Entries never expire.", "Entries expire after an hour.")})
    fixed = {"id": "O1", "status": "fixed", "anchors": [anchor("Entries expire after an hour.")]}
    script(story, [fixed], O2=("Memory use", MEMORY), O3=("Old avatars", AVATARS))
    story.comment("/debate")

    older, newer = story.said
    assert "1 fixed" in newer and [item.id for item in story.outcome.fixed] == ["O1"]
    assert "argued again" in story.finding("O2") and "New" in story.finding("O3")
    assert older.startswith("**An earlier debate.**") and "Sent to acme" in older and "debate:record" not in older


def test_a_debate_that_fixes_nothing_still_counts_and_offers_every_item(story):
    story.comment("/debate")
    script(story)
    counts = {"disputed": "1", "unresolved": "1", "consensus": "2"}

    assert story.comment("/debate").outputs.items() >= counts.items()
    assert story.label("debate:record").outputs.items() >= counts.items()
    assert recorded_ids(story.record) == {"O1", "O3"}


def test_a_recorded_decision_is_settled_until_its_quote_changes(story):
    script(story, O1=("Entries go stale", [anchor()]), O2=("Memory use", MEMORY))
    story.comment("/debate")
    story.pr.comment("maintainer", "/debate record O1")
    story.label("debate:record")

    script(story, O3=("Old avatars", AVATARS))
    for _ in range(2):
        story.comment("/debate")
        assert story.outcome.item("O1").recorded and "changed" not in story.finding("O1")
        assert proposed(story) == ["O2", "O3"]

    story.pr.push({DOC_PATH: DOC.replace("Entries never expire.", "Entries expire after an hour.")})
    story.comment("/debate")
    assert story.outcome.item("O1").carried == "changed" and "changed" in story.finding("O1")


def test_an_id_is_never_used_again_even_after_a_debate_that_broke_off(story):
    script(story, O1=("Memory use", MEMORY))
    story.comment("/debate")
    story.models.script(attack=[attack(objection("Cold start"))], defence=[CRASH])
    story.comment("/debate")
    assert "Cold start" in story.finding("O2")

    script(story, O3=("Old avatars", AVATARS))
    story.comment("/debate")
    assert "Memory use" in story.finding("O1") and "Old avatars" in story.finding("O3")


def test_an_item_whose_record_was_finished_late_is_not_offered_again(story):
    story.comment("/debate")
    story.hub.fail("502", only="PUT", times=4)
    story.label("debate:record")
    script(story)
    story.pr.comment("maintainer", "/debate")
    story.run("debate")

    assert story.run().result == (0, "recorded")
    assert story.outcome.item("O1").recorded and not proposed(story)


def test_the_items_of_a_debate_that_saw_source_wait_until_that_is_shared_again(story):
    script(story, O1=("Loads on every hit", LOOKUP), O2=("Memory use", MEMORY))
    story.comment("/debate --diff")
    story.label("debate:share")
    assert story.comment("/debate").result == (0, "requested")

    script(story)
    assert story.comment(f"/debate {DOC_PATH}").result == (0, "complete")
    prompt = story.models.calls("attack")[-1]["prompt"]
    assert not any(text in prompt for text in ("Memory use", "PROFILES", "Loads on every hit"))
    assert [item.carried for item in story.outcome.items] == ["held-back"] * 2 and SOURCE_PATH in story.finding("O2")

    story.comment("/debate --diff")
    story.label("debate:share")
    assert "held-back" not in [item.carried for item in story.outcome.items]
    assert "Loads on every hit" in story.models.calls("attack")[-1]["prompt"]


def test_the_request_names_the_items_that_would_travel(story):
    story.comment("/debate")
    story.comment("/debate --diff")
    assert "O1, O2, O3 and O4 from the earlier debate" in story.last
    assert story.label("debate:share").result == (0, "complete")
