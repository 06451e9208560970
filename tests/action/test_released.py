"""Pull requests as earlier releases left them. Never regenerate the files."""

import base64
import hashlib
import json
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from reviewbot.report.decisions import recorded_ids
from tests.support.github.hub import Hub
from tests.support.github.story import SOURCE, SOURCE_PATH, Story
from tests.support.models import DOC, DOC_PATH, attack, defence, final, objection, ruling
from tests.support.rendering import Page

FROZEN = Path(__file__).parents[1] / "model/frozen"
WITH_REQUEST = "c8dc923/pull-request-v1.json"  # a report and, below it, an open request
REPORTED = "fe3aa63/pull-request-reported.json"  # two debates, an answer, a ruling, and O1 recorded
BROKEN_OFF = "fe3aa63/pull-request-broken-off.json"  # the same, then a debate with source that broke off
SHARE, RECORD = "debate:share", "debate:record"


def on(*names):
    return pytest.mark.parametrize("released", names, indirect=True)


@pytest.fixture
def released(request, tmp_path, models):
    """The same files at the same times give the same commits as the release saw."""
    frozen = json.loads((FROZEN / request.param).read_text(encoding="utf-8"))
    with Hub(tmp_path / "github", now=datetime(2026, 12, 1, 12, tzinfo=UTC)) as hub:
        story = Story(hub, models, pr=hub.open_pull({DOC_PATH: DOC, SOURCE_PATH: SOURCE}))
        assert story.pr.head == frozen["head"]
        for stored in frozen["comments"]:
            comment = story.pr.comment(stored["user"], stored["body"])
            comment.id, comment.reactions = stored["id"], [tuple(given) for given in stored["reactions"]]
        while hub.new_id() < comment.id + 10:
            pass
        hub.now += timedelta(hours=1)
        if records := frozen.get("records"):
            hub.commit(records)
        yield story


def recorded(story):
    return {id for text in story.records().values() for id in recorded_ids(text)}


def what_was_sent(story):
    lines = (line for text in story.said for line in text.splitlines())
    return [line for line in lines if line.startswith(("**Sent to", "| [`"))]


@on(WITH_REQUEST, REPORTED, BROKEN_OFF)
def test_nothing_is_due_on_it(released):
    assert released.comment("Thanks.", by="author").result == (0, "idle")
    assert not released.models.calls("probe") and not any(comment.revisions for comment in released.pr.comments)
    assert len(released.states) == len(released.said) and not any(state.edited for state in released.states)


@on(REPORTED, BROKEN_OFF)
def test_it_opens_whole(released):
    outcome = released.outcome
    statuses = {"O1": "verified", "O2": "fixed", "O3": "verified", "O4": "decided", "O5": "verified"}

    assert {item.id: item.status for item in outcome.all_items} == statuses
    assert outcome.item("O1").recorded and outcome.item("O4").wording == "Measure the hit rate first."
    assert (outcome.item("O2").title, outcome.item("O3").ruled.reason) == ("Cold start", "The reason for O3.")
    assert outcome.note == "We measured 40 ms." and outcome.answers[0].text == "The cache is warmed at deploy."


@pytest.mark.parametrize(
    ("released", "written"), [(WITH_REQUEST, {"O1", "O3"}), (REPORTED, {"O1", "O3", "O4", "O5"})], indirect=["released"]
)
def test_its_report_can_be_recorded(released, written):
    assert released.label(RECORD).result == (0, "recorded")
    assert recorded_ids(released.record) == written


@on(WITH_REQUEST, REPORTED, BROKEN_OFF)
def test_it_can_be_ruled_on_and_debated_again_and_keeps_its_record_of_what_was_sent(released):
    sent, known = what_was_sent(released), {item.id: item.title for item in released.outcome.all_items}
    released.comment("/debate decide O4 Count the hits.\n/debate answer O3 It is 9 GB.")
    assert sent and what_was_sent(released) == sent and "Count the hits." in "".join(released.said)

    id = f"O{max(getattr(state, 'last_number', 0) for state in [*released.states, released.outcome]) + 1}"
    released.models.script(
        attack=[attack(objection("New"))], defence=[defence(ruling(id))], final=[final(**{id: "agree"})]
    )
    assert released.comment(f"/debate {DOC_PATH}").result == (0, "complete")
    *earlier, new = released.outcome.all_items
    assert {item.id: item.title for item in earlier} == known and new.title == "New"
    assert "It is 9 GB." in released.models.received and what_was_sent(released)[: len(sent)] == sent
    assert not any(Page(text).open for text in released.said)

    assert released.label(RECORD).result == (0, "recorded") and {"O1", "O3", "O4"} <= recorded(released)
    assert "Count the hits." in "".join(released.records().values())


@on(WITH_REQUEST, REPORTED)
def test_a_report_that_filled_its_comment_keeps_its_text_when_it_is_ruled_on(released):
    report = [comment for comment in released.pr.bot_comments if "**Sent to" in comment.body][-1]
    marker, _, text = report.body.partition("\n")
    filler = "x" * (65_000 - len(report.body))
    text = text.replace("**Sent to", f"{filler}\n\n**Sent to")
    stored = json.loads(zlib.decompress(base64.b64decode(marker.split()[2])))
    stored["text_hash"] = hashlib.sha256(text.strip().encode()).hexdigest()
    report.body = (
        f"<!-- reviewbot:1 {base64.b64encode(zlib.compress(json.dumps(stored).encode())).decode()} -->\n{text}"
    )

    released.pr.comment("maintainer", "/debate decide O4 Count the hits.")
    assert released.label(RECORD).result == (0, "recorded")
    assert any(filler in said and "Count the hits." in said for said in released.said)


@on(WITH_REQUEST)
def test_its_request_can_be_approved(released):
    assert released.label(SHARE).result == (0, "complete")
    assert all(text in released.models.received for text in ("PROFILES", "We measured 40 ms.", "Cold start"))


@on(BROKEN_OFF)
def test_its_debate_can_be_resumed(released):
    released.models.script(defence=[defence(ruling("O6"))], final=[final(O6="agree")])

    assert released.comment("/debate resume").result == (0, "complete")
    assert "attack" not in released.models.steps and released.outcome.item("O6").title == "Loads on every hit"
