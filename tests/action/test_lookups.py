"""`--lookup` on a pull request."""

import os
import secrets
import signal

import pytest

from tests.support.github.story import Story
from tests.support.models import CRASH, DOC, DOC_PATH, HANG, anchor, attack, objection

SHARE = "debate:share"
STORE = "src/store.py"
READ = [{"lookups": [{"read": STORE}, {"read": "private/plan.txt"}]}, {"lookups": []}]
KEY = f"ghp_{secrets.token_hex(18)}"


@pytest.fixture
def story(hub, models):
    hub.commit(
        {STORE: f'EXPIRY = 3600\nTOKEN = "{KEY}"\n', "src/other.py": "UNASKED = 1\n", "private/plan.txt": "Merger\n"}
    )
    models.script({"red:lookup": READ})
    return Story(hub, models, {DOC_PATH: DOC})


def fetched(story, path):
    blob = story.hub.storage.resolve(f"{story.pr.head}:{path}")
    return any(blob in call.wants for call in story.hub.requests)


def test_the_label_releases_the_scope_and_the_report_lists_what_went(story):
    assert story.comment("/debate --lookup src/").result == (0, "requested")
    assert "Look-ups." in story.last and fetched(story, DOC_PATH) and not fetched(story, STORE)
    story.hub.commit({"docs/decisions/0001-expire.md": "# Expire everything\n\nStatus: accepted\n"})
    assert story.label(SHARE).result == (0, "refused") and not fetched(story, STORE)

    story.comment("/debate --lookup src/")
    assert story.label(SHARE).result == (0, "complete")
    received = story.models.received
    assert "EXPIRY = 3600" in received and "Expire everything" in received
    assert not any(text in received for text in (KEY, "UNASKED", "Merger")) and not fetched(story, "private/plan.txt")
    assert STORE in story.last and "src/other.py" not in story.last
    story.comment("/debate")
    assert story.states[-1].staged.command_line == "/debate --lookup src/"


@pytest.mark.parametrize(
    "change",
    [
        lambda story: story.pr.push({"src/other.py": "MORE = 1\n"}),
        lambda story: story.configure('deny = ["src/other.py"]'),
        lambda story: story.pr.comment("maintainer", "/debate --lookup"),
    ],
    ids=["push", "deny", "glob"],
)
def test_a_change_voids_the_approval(story, change):
    story.comment("/debate --lookup src/")
    change(story)
    story.label(SHARE)

    assert "withdrawn" in story.said[0] and "nothing was sent" in story.last
    assert not story.models.calls("probe") and not fetched(story, STORE)


def test_a_glob_that_matches_nothing_is_refused(story):
    assert story.comment("/debate --lookup scr/").result == (0, "refused") and "scr/" in story.last


def test_a_debate_that_breaks_off_lists_what_went_and_resumes(story):
    story.models.script({"red:lookup": READ}, defence=[CRASH])
    story.comment("/debate --lookup src/")
    assert story.label(SHARE).result == (1, "incomplete") and STORE in story.last

    story.models.script()
    looked = len(story.models.calls("lookup"))
    assert story.comment("/debate resume").result == (0, "complete")
    assert STORE in story.last and len(story.models.calls("lookup")) == looked


def test_a_killed_run_has_listed_what_went_and_saved_its_replies(story):
    story.models.script({"red:lookup": READ}, attack=[HANG])
    story.comment("/debate --lookup src/")
    story.pr.label("maintainer", SHARE)
    with story.start() as process:
        assert story.wait_for("attack")
        process.kill()
    os.killpg(story.models.calls("attack")[0]["pid"], signal.SIGKILL)

    story.comment("/debate continue")
    assert "stopped before it had a report" in story.last and STORE in story.last
    story.models.script()
    assert story.comment("/debate resume").result == (0, "complete") and STORE in story.last


@pytest.mark.parametrize("debates", [1, 2])
def test_a_quoted_decision_is_linked_where_it_was_read(story, debates):
    path, rule = "docs/decisions/expire.md", "Every cache entry must expire within an hour."
    story.hub.commit({path: f"# Expire\n\nStatus: accepted\n\n{rule}\n"})  # the pull request's commit lacks it
    link = f"/blob/{story.hub.storage.branch('main')}/{path}?plain=1#L5"
    conflict = objection(anchors=[anchor(), anchor(rule, 5, path)], conflicts=path)
    reading = {"red:lookup": [{"lookups": [{"read": path}]}, {"lookups": []}]}
    story.models.script(reading, attack=[attack(conflict, *map(objection, "BCD"))])
    story.comment("/debate --lookup src/")
    story.label(SHARE)
    if debates == 2:
        story.models.script(attack=[attack()])
        assert story.comment(f"/debate {DOC_PATH}").result == (0, "complete")
    story.label("debate:record")

    assert link in story.record and link in story.last and f"{story.pr.head}/{path}" not in story.last
