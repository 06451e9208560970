"""A new record goes to the log nearest its design, through the real command line and the real Action."""

from tests.material.log.logs import NYGARD
from tests.support.github.story import Story
from tests.support.models import DOC

DESIGN = "packages/login/docs/design/cache.md"
LOGS = {"docs/adr/0001-a.md": NYGARD, "packages/login/.adr-dir": "notes\n"}
NEW_RECORD = "packages/login/notes/0001-cache-user-profiles.md"


def test_at_a_terminal_and_later_items_follow_a_moved_record(desk, models):
    desk.write(LOGS | {DESIGN: DOC})
    folder = desk.debate(doc=DESIGN).folder
    desk.run("decide", folder, "O2")

    assert desk.run("record", folder, "O2", "--yes").code == 0
    assert (desk.root / NEW_RECORD).read_text().startswith("# 1. Cache user profiles")

    moved = (desk.root / NEW_RECORD).rename(desk.root / "docs/adr/0002-moved.md")
    desk.run("decide", folder, "O4")
    desk.run("record", folder, "O4", "--yes")
    assert "### O4." in moved.read_text() and not (desk.root / NEW_RECORD).exists()


def test_on_a_pull_request(hub, models):
    hub.commit(LOGS)
    story = Story(hub, models, {DESIGN: DOC})
    story.comment("/debate")
    story.pr.comment("maintainer", "/debate decide O2")

    assert story.label("debate:record").result == (0, "recorded")
    assert hub.file(NEW_RECORD).startswith("# 1. Cache user profiles")
