"""Decision records, apart from GitHub."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.report.decisions import (
    Confirmation,
    Decision,
    Recordable,
    add_to_record,
    record_path,
    recorded_ids,
)
from reviewbot.report.links import Links

ITEMS = [
    Decision(id="O1", title="Entries go stale", decision="Expire entries.", cautions=["Clocks drift."]),
    Decision(id="O2", title="Cold start", decision="Leave it.", proposed=False),
    Decision(id="O10", title="Memory use", decision="Cap the cache."),
]
DEBATE = Recordable(id="7f3a", date="2026-03-04", title="Cache user profiles", items=ITEMS)
ON_A_PULL = Confirmation("maintainer", datetime(2026, 3, 5, tzinfo=UTC), 12, "https://github.example/a/b/pull/12")


def add(existing, *ids, debate=DEBATE, confirmation=ON_A_PULL):
    return add_to_record(existing, debate, ids, confirmation, Links())


def test_a_record_is_madr_with_only_the_confirmed_items():
    record = add(add(None, "O10"), "O1", "O2")
    front = yaml.safe_load(record.split("---")[1])

    assert (front["status"], str(front["date"]), front["items"]) == ("proposed", "2026-03-05", ["O1", "O2", "O10"])
    assert "Judge's caution: Clocks drift." in record and "No action: both sides agreed" in record
    assert "Cap the cache." not in add(None, "O1")


def test_at_a_terminal_it_is_accepted_at_once():
    record = add(None, "O1", confirmation=Confirmation("A User", ON_A_PULL.when))
    assert "status: accepted" in record and "pull request" not in record


def test_a_refined_point_says_that_its_fix_was_not_applied():
    assert "proposed, not applied" in add(None, "O1", debate=DEBATE.model_copy(update={"mode": "refine"}))


@pytest.mark.parametrize(
    "edit",
    [
        lambda record: record,
        lambda record: record.replace("\n", "\r\n"),
        lambda record: record.rpartition("---\n")[2],
        lambda record: record.partition("### O1")[0] + "We changed our minds.",
        lambda record: record.replace("proposed", "superseded"),
    ],
    ids=["as it was", "CRLF", "no front matter", "item removed", "another status"],
)
def test_peoples_edits_stay_and_nothing_is_added_twice(edit):
    edited = edit(add(None, "O1"))
    assert add(edited, "O1") == edited

    grown = add(edited, "O1", "O10")
    assert grown.replace("[O1, O10]", "[O1]").startswith(edited) and recorded_ids(grown) == {"O1", "O10"}
    assert ("\r" in grown) == ("\n" not in grown.replace("\r\n", ""))


def test_a_merge_accepts_only_a_proposed_record():
    merged = replace(ON_A_PULL, merged=True)
    assert "status: accepted" in add(add(None, "O1"), confirmation=merged)
    assert "status: rejected" in add(add(None, "O1").replace("s: proposed", "s: rejected"), confirmation=merged)


@given(st.text() | st.sampled_from(["O7 is next", "\n### O7. More", "items: [O7]", "status: proposed"]))
def test_no_text_passes_for_an_item_or_a_status(text):
    item = Decision(id="O1", title=text, decision=text, cautions=[text])
    debate = DEBATE.model_copy(update={"title": text, "headline": text, "items": [item]})
    record = add(None, "O1", debate=debate, confirmation=replace(ON_A_PULL, merged=True))
    assert recorded_ids(record) == {"O1"} and record.count("status: accepted") == 1


@given(st.text(max_size=400) | st.just("𠀀" * 400))
def test_any_title_gives_one_short_file_name(title):
    folder, name = record_path("log", DEBATE.model_copy(update={"title": title}), 12).split("/")
    assert folder == "log" and name.startswith("2026-03-04-pr12-") and name.endswith("-7f3a.md")
    assert len(name.encode()) <= 255


def test_names_keep_their_script():
    debate = DEBATE.model_copy(update={"title": "缓存 C++ 设计"})
    assert record_path("log", debate, None) == "log/2026-03-04-缓存-c-设计-7f3a.md"
