"""The marker: it survives any input, stays small, and opens in every later release."""

import base64
import json
import tracemalloc
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.action.comments.markers import MAX_STATE_BYTES, pack, unseal
from reviewbot.report.decisions import recorded_ids
from tests.support.github.pull import BOT
from tests.support.models import DOC

# Written by version 0.1.0 for scripted models. Never regenerate these: they stand for what is on people's PRs.
FROZEN = Path(__file__).parents[1] / "model/frozen/c8dc923"
REPORT = (FROZEN / "report-comment-v1.md").read_text(encoding="utf-8")
STORED = json.loads(zlib.decompress(base64.b64decode(REPORT.split()[2])))

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda values: st.lists(values) | st.dictionaries(st.text(), values),
    max_leaves=5,
)


def marker(data, version=1):
    return f"<!-- reviewbot:{version} {base64.b64encode(zlib.compress(data)).decode()} -->\nText"


def changed(stored, path, value):
    stored = json.loads(json.dumps(stored))
    *parents, key = path
    node = stored
    for parent in parents:
        node = node[parent]
    node[key] = value
    return marker(json.dumps(stored).encode())


def paths_in(node, path=()):
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    return [found for key, child in children for found in [(*path, key), *paths_in(child, (*path, key))]]


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [("request", "status", "requested"), ("report", "status", "recorded"), ("reply", "to", "label")],
)
def test_version_one_comments_open(name, field, value):
    state = unseal((FROZEN / f"{name}-comment-v1.md").read_text(encoding="utf-8"))
    assert getattr(state, field) == value and not getattr(state, "edited", False)


def test_a_version_one_report_can_add_to_its_version_one_record(story):
    record = (FROZEN / "decision-v1.md").read_text(encoding="utf-8")
    story.hub.commit({unseal(REPORT).report.path: record})
    story.pr.comment(BOT, REPORT)

    assert story.label("debate:record").result == (0, "recorded")
    assert recorded_ids(story.record) == {"O1", "O3"}
    assert record.partition("reviewbot: 1")[2] in story.record


def test_the_state_holds_no_line_that_was_not_quoted(story):
    story.comment("/debate --diff\nA note about latency.")
    stored = story.stored
    assert "latency" not in stored
    story.label("debate:share")
    stored += story.stored

    assert [line for line in DOC.splitlines()[1:] if line and line in stored] == ["Entries never expire."]
    assert "PROFILES" not in stored


@given(st.text(), st.sampled_from(["", "\n", "  \r\n"]))
def test_what_is_sealed_opens_unedited_after_github_has_tidied_it(text, tail):
    state, text = unseal(REPORT), text.replace("\r", "")
    assert unseal(pack(state, text).seal(text).replace("\n", "\r\n").rstrip() + tail) == state
    assert unseal(pack(state, text).seal(text) + "!").edited


@given(st.text() | st.binary().map(marker) | st.text("Aa9+/=").map("<!-- reviewbot:1 {} -->".format))
def test_anything_else_holds_no_state(body):
    assert unseal(body) is None


@given(st.sampled_from(paths_in(STORED)), json_values)
def test_any_value_in_any_field_is_refused_or_can_be_sealed_again(path, value):
    state = unseal(changed(STORED, path, value))
    assert state is None or unseal(pack(state, "Text").seal("Text")) == state


@pytest.mark.parametrize(
    "body",
    [
        "Text\n" + REPORT,
        "> " + REPORT,
        marker(json.dumps(STORED).encode(), version=2),
        marker(b"[" * 100_000),
        marker(b'{"state": {"kind": "debate", "command": {"id": ' + b"9" * 10_000 + b"}}}"),
        changed(STORED, ("state", "report", "path"), "docs/../.github/workflows/x.md"),
        changed(STORED, ("state", "report", "path"), "docs/run.sh"),
        changed(STORED, ("state", "command", "at"), "2026-01-01T00:00:00"),
        changed(STORED, ("state", "report"), None),
        changed(STORED, ("state", "offer"), None),
        changed(STORED, ("state", "status"), "running"),
        changed(STORED, ("state", "report", "destination"), None),
        changed(STORED, ("state", "report", "recordable", "id"), "../../main"),
    ],
    ids=range(13),
)
def test_a_marker_that_cannot_be_relied_on_holds_no_state(body):
    assert unseal(body) is None


def test_a_field_from_a_later_release_is_skipped():
    assert unseal(changed(STORED, ("state", "added_later"), 1)).status == "recorded"


def test_a_small_marker_cannot_unpack_into_a_huge_one():
    bomb = marker(b" " * 20_000_000)
    assert len(bomb) < 32_000
    tracemalloc.start()
    state, (_, peak) = unseal(bomb), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert state is None and peak < 5 * MAX_STATE_BYTES
