"""One pull request, from its opening to its merge."""

from reviewbot.report.decisions import recorded_ids
from tests.support.github.story import SOURCE, SOURCE_PATH, Story
from tests.support.models import DOC, DOC_PATH, anchor, attack


def test_a_week_on_a_pull_request_takes_the_maintainer_five_actions(hub, models):
    hub.commit({SOURCE_PATH: SOURCE})
    story = Story(hub, models, {DOC_PATH: DOC})
    story.configure('auto = "--lookup src/"')
    models.script({"red:lookup": [{"lookups": [{"define": "lookup"}]}, {"lookups": []}]})

    # Monday: the author opens it, and one label has it checked against the code.
    assert story.run().result == (0, "requested") and not models.calls("probe")
    assert story.label("debate:share").result == (0, "complete")
    assert "PROFILES.setdefault" in models.received
    assert "1 still disputed · 1 unresolved · 2 verified consensus" in story.last

    # Tuesday: the author answers one item and fixes another.
    story.comment("/debate answer O2 We warm the cache on deploy.", by="author")
    story.pr.push({DOC_PATH: DOC.replace("Entries never expire.", "Entries expire after an hour.")})

    # Wednesday: the second debate, with the command that the report gives.
    assert "To debate a revised design, comment `/debate --lookup src/`." in story.next_step
    fixed = {"id": "O1", "status": "fixed", "anchors": [anchor("Entries expire after an hour.")]}
    models.script(
        attack=[attack(earlier=[fixed, {"id": "O2", "status": "standing", "reason": "The doc does not say so."}])]
    )
    story.comment("/debate --lookup src/")
    story.label("debate:share")
    assert "We warm the cache on deploy." in models.received
    assert "1 still disputed · 1 unresolved · 1 verified consensus · 1 fixed (O1)" in story.last

    # Thursday: the maintainer settles the dispute and records.
    assert story.comment("/debate decide O2 Warm the cache on every deploy.").outputs["disputed"] == "0"
    assert story.label("debate:record").result == (0, "recorded")
    assert recorded_ids(story.record) == {"O2", "O3"} and "status: proposed" in story.record
    assert "Warm the cache on every deploy." in story.record and "The last word on O2." in story.record

    # Friday: it is merged.
    story.pr.merge()
    assert story.run().result == (0, "recorded")
    assert "status: accepted" in story.record and recorded_ids(story.record) == {"O2", "O3"}

    commands = [comment for comment in story.pr.comments if comment.user == "maintainer"]
    labels = [event for event in story.pr.events if event.event == "labeled"]
    assert len(commands) + len(labels) == 5 and len(story.said) == 2
