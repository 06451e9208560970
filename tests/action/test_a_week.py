"""One pull request, from its opening to its merge."""

from tests.support.edits import FIRST_READ, HOURLY, NEVER, OWN_COPY, edit
from tests.support.github.story import SOURCE, SOURCE_PATH, Story
from tests.support.models import DOC, DOC_PATH, anchor, attack, defence, final, objection, ruling

SUMMARY = "Profile reads dominate the database load, so each web process caches them."
EXPIRE, MEASURE = "Cached profiles expire after an hour.", "Measure the memory that each process uses."
WARM = "We warm the cache on every deploy."
FIRST_DEBATE = {
    "red:lookup": [{"lookups": [{"define": "lookup"}], "last": True}],
    "attack": [
        attack(
            objection("Entries go stale"),
            objection("A deploy empties the cache", [anchor(FIRST_READ, 6)]),
            objection("Memory use has no bound", [anchor(OWN_COPY, 7)], verdict="ship"),
        )
    ],
    "defence": [
        defence(
            ruling("O1", decision=EXPIRE, destination="log", edit=edit(NEVER, HOURLY)),
            ruling("O2", "reject", anchors=[anchor(FIRST_READ, 6)]),
            ruling("O3", decision=MEASURE, destination="issue", anchors=[anchor(OWN_COPY, 7)]),
            summary=SUMMARY,
        )
    ],
    "final": [final(O1="agree", O2="dispute", O3="agree")],
}
SECOND_DEBATE = {
    "attack": [
        attack(
            earlier=[
                {"id": "O1", "status": "fixed", "anchors": [anchor(HOURLY)]},
                {"id": "O2", "status": "fixed", "anchors": [anchor(WARM, 2, "answers")]},
                {"id": "O3", "status": "standing"},
            ]
        )
    ]
}


def test_a_week_on_a_pull_request_takes_the_maintainer_three_labels_and_the_merge(hub, models):
    hub.commit({SOURCE_PATH: SOURCE})
    story = Story(hub, models, {DOC_PATH: DOC})
    story.configure('auto = "--lookup src/"')
    pr = story.pr

    # Monday: the author opens it. The bot asks, and the first label has the design checked against the code.
    assert story.run().result == (0, "requested") and not models.calls("probe")
    models.script(FIRST_DEBATE)
    assert story.label("debate:share").result == (0, "complete")
    assert "PROFILES.setdefault" in models.received
    stale, cold_start, memory = pr.threads
    assert [thread.last for thread in pr.threads] == [5, 6, 7] and stale.suggestion == [HOURLY]

    # Tuesday: the author takes the suggestion, replies in a thread and asks again, which spends nothing.
    pr.apply_suggestions(stale)
    pr.reply("author", cold_start, WARM)
    paid_for = models.steps
    assert story.comment("/debate", by="author").result == (0, "requested") and models.steps == paid_for

    # Wednesday: the second label. The models see the edit and the reply, and no finding gets a second thread.
    models.script(SECOND_DEBATE)
    assert story.label("debate:share").result == (0, "complete")
    assert WARM in models.received and len(pr.threads) == 3
    assert "Fixed" in stale.body and "No longer applies" in cold_start.body
    assert "write **O1**" in story.next_step and "an issue for **O3**" in story.next_step
    assert not story.records() and not hub.issues

    # Thursday: the third label does what the report said. The decision that the author adopted is recorded.
    assert story.label("debate:record").result == (0, "recorded")
    assert SUMMARY in story.record and EXPIRE in story.record and "status: proposed" in story.record
    assert cold_start.resolved_by and not memory.resolved_by

    # Friday: it is merged, and leaves one record and one issue.
    pr.merge()
    assert story.run().result == (0, "recorded")
    ((number, issue),) = hub.issues.items()
    assert MEASURE in issue.body and f"/issues/{number}" in story.record
    assert "status: accepted" in story.record and "A deploy empties the cache" not in story.record

    done = [event.label or event.event for event in pr.events if event.actor == "maintainer"]
    assert done == ["debate:share", "debate:share", "debate:record", "merged", "closed"]
    assert not [comment for comment in pr.comments if comment.user == "maintainer"] and len(story.said) == 2
