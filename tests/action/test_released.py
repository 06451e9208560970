"""A pull request that release 0.1.0 left with a report and, below it, an open request. Never regenerate the file."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from reviewbot.report.decisions import recorded_ids
from tests.support.github.hub import Hub
from tests.support.github.story import SOURCE, SOURCE_PATH, Story
from tests.support.models import DOC, DOC_PATH

FROZEN = json.loads(
    (Path(__file__).parents[1] / "model/frozen/c8dc923" / "pull-request-v1.json").read_text(encoding="utf-8")
)


@pytest.fixture
def released(tmp_path, models):
    """The same files at the same times give the same commits as the release saw."""
    with Hub(tmp_path / "github", now=datetime(2026, 12, 1, 12, tzinfo=UTC)) as hub:
        story = Story(hub, models, pr=hub.open_pull({DOC_PATH: DOC, SOURCE_PATH: SOURCE}))
        assert story.pr.head == FROZEN["head"]
        for frozen in FROZEN["comments"]:
            comment = story.pr.comment(frozen["user"], frozen["body"])
            comment.id, comment.reactions = frozen["id"], [tuple(given) for given in frozen["reactions"]]
        while hub.new_id() < comment.id:
            pass
        yield story


def test_its_report_can_be_recorded(released):
    assert released.label("debate:record").result == (0, "recorded")
    assert recorded_ids(released.record) == {"O1", "O3"}


def test_its_report_can_be_ruled_on(released):
    released.comment("/debate decide O4")
    released.label("debate:record")
    assert recorded_ids(released.record) == {"O1", "O3", "O4"}


def test_its_request_can_be_approved(released):
    assert released.label("debate:share").result == (0, "complete")
    assert all(text in released.models.received for text in ("PROFILES", "We measured 40 ms.", "Cold start"))
