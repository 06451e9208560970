"""How a record changes after it was first written."""

from dataclasses import replace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.material.log.reading import read_entry
from reviewbot.model.item import FollowUp, Recheck
from reviewbot.report.decisions import FOLLOW_UPS, REVERSED, record_path, recorded_ids
from reviewbot.report.recording import settled
from tests.report.records import ON_A_PULL, accepted, add, agreed, debate_of

MERGED = replace(ON_A_PULL, status="accepted")
REVERSED_O1 = agreed("O1", recorded=True, recheck=Recheck(status="replaced"))


def test_a_record_is_madr_with_only_the_confirmed_items():
    record = add(add(None, "O10"), "O1", "O2")
    front = yaml.safe_load(record.split("---")[1])

    assert (front["status"], str(front["date"]), front["items"]) == ("proposed", "2026-03-05", ["O1", "O2", "O10"])
    assert "Expire O10." not in add(None, "O1")


@pytest.mark.parametrize(
    "edit",
    [
        lambda record: record,
        lambda record: record.replace("\n", "\r\n"),
        lambda record: record.rpartition("---\n")[2],
        lambda record: record.partition("### O1")[0] + "We changed our minds.",
        lambda record: record.replace("proposed", "superseded"),
        lambda record: record.replace("Expire O1.", "Reworded.").replace("Cache them.", "Cache some."),
        lambda record: "\n".join(line for line in record.split("\n") if not line.startswith("[//]")),
    ],
    ids=["as it was", "CRLF", "no front matter", "item removed", "another status", "reworded", "no notes"],
)
def test_peoples_edits_stay_and_nothing_is_added_twice(edit):
    edited = edit(add(None, "O1"))
    assert add(edited, "O1") == edited

    grown = add(edited, "O1", "O10")
    kept = [line for line in edited.splitlines() if line and not line.startswith(("[//]", "items:"))]
    assert [line for line in grown.splitlines() if line in kept][: len(kept)] == kept and recorded_ids(grown) == {
        "O1",
        "O10",
    }
    assert ("\r" in grown) == ("\n" not in grown.replace("\r\n", ""))


def test_the_summary_follows_the_newest_debate_until_a_person_changes_it():
    first, later = add(None, "O1"), debate_of(summary="Now another way.", seen=["a", "b"])
    renewed = add(first, debate=later)

    assert "Now another way." in renewed and "Cache them." not in renewed and add(renewed) == renewed
    for edit in ("Cache them all.", "Cache them.\nAnd more."):
        assert "Now another way." not in add(first.replace("Cache them.", edit), debate=later)


def test_decisions_come_before_follow_ups_and_a_reversed_one_goes_last_with_peoples_words():
    later = [agreed("O3", follow_up=FollowUp()), agreed("O4", follow_up=FollowUp(number=7, url="https://a.example/7"))]
    record = add(None, "O1", debate=debate_of(agreed("O1"), *later)).replace("Expire O1.", "Expire O1.\n\nOurs.")
    second = debate_of(REVERSED_O1, agreed("O2"), *later, agreed("O5", follow_up=FollowUp()))
    record = add(record, "O2", debate=second)

    order = ["### O2.", FOLLOW_UPS, "- O3. Fault O3", "- [Issue 7]", "- O5.", REVERSED, "Reversed: O1.", "Ours."]
    assert sorted(order, key=record.index) == order and recorded_ids(record) == {"O2"}
    assert add(record, "O2", debate=second) == record


def test_a_decision_that_was_argued_again_takes_the_place_of_the_old_one():
    record = add(add(None, "O1"), "O1", debate=debate_of(agreed("O1", decision="Evict.", revises_record=True)))
    assert record.index("### O1. Evict.") < record.index(REVERSED) < record.index("Expire O1.")


def test_the_same_decision_under_a_new_id_is_not_added():
    first = add(None, "O1")
    assert add(first, "O101", debate=debate_of(agreed("O101", title="Fault O1", decision="Expire O1."))) == first


def test_a_merge_accepts_no_reversed_decision():
    second = debate_of(REVERSED_O1)
    both, only = (settled(add(None, *ids), "accepted", second) for ids in (["O1", "O2"], ["O1"]))

    assert "status: accepted" in both and recorded_ids(both) == {"O2"} and "status: withdrawn" in only


def test_only_a_status_that_reviewbot_set_is_changed():
    proposed = add(None, "O1")
    withdrawn = settled(proposed, "withdrawn", None)

    assert "status: withdrawn" in withdrawn and settled(withdrawn, "proposed", None) == proposed
    assert accepted(withdrawn) == accepted(proposed) == settled(accepted(proposed), "withdrawn", None)
    for status in ("rejected", "withdrawn"):
        assert f"status: {status}" in accepted(proposed.replace("s: proposed", f"s: {status}"))


FIELDS = ["\n### O7. More", "items: [O7]", "status: proposed", "Amends: a.md", "Superseded by ADR-5", REVERSED]


@given(st.text() | st.sampled_from([*FIELDS, "This decision was reverted.", "O7 is next"]))
def test_no_text_passes_for_an_item_a_status_or_an_amendment(text):
    item = agreed("O1", title=text, text=text, decision=f"{text}\n" * 30, cautions=[text])
    debate = debate_of(item, agreed("O2", title=text, decision=text, follow_up=FollowUp()), summary=text)
    record = add(None, "O1", debate=debate, confirmation=MERGED)
    entry = read_entry("a.md", record)

    assert (recorded_ids(record), entry.status, entry.binds, entry.amends) == ({"O1"}, "accepted", True, ())
    assert add(record, "O1", debate=debate, confirmation=MERGED) == record


@given(st.text(max_size=400) | st.just("𠀀" * 400))
def test_any_title_gives_one_short_file_name(title):
    folder, name = record_path("log", debate_of(title=title), 12).split("/")
    assert folder == "log" and name.startswith("2026-03-04-pr12-") and name.endswith("-7f3a.md")
    assert len(name.encode()) <= 255


def test_names_keep_their_script():
    assert record_path("log", debate_of(title="缓存 C++ 设计"), None) == "log/2026-03-04-缓存-c-设计-7f3a.md"
