"""Whose decision a record says it is, and which arguments it keeps."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from reviewbot.model.item import Closure, Item, Ruled, Stance, Voice
from reviewbot.model.outcome import Outcome
from reviewbot.model.quote import Quote
from reviewbot.report.decisions import Confirmation, Recordable, add_to_record, decision_of, recordable
from reviewbot.report.links import Links

FROZEN = Path(__file__).parents[2] / "model/frozen/c8dc923"
ATTACKER, DEFENDER = Voice(name="attacker", vendor="a"), Voice(name="defender", vendor="b")


def argued(category, ruling="accept", kind=None, words="", **fields):
    disputed = category == "disputed"
    return Item(
        **{"id": "O2", "title": "Entries go stale", "text": "CLAIM", "decision": "Expire entries.", **fields},
        category=category,
        by=ATTACKER,
        ruled=ruling and Ruled(by=DEFENDER, ruling=ruling, reason="RULING"),
        stances=[Stance(by=ATTACKER if ruling else DEFENDER, position="dispute" if disputed else "agree", reason="NO")],
        closed=kind and Closure(kind=kind, by="maintainer", text=words, on="2026-03-04"),
    )


def written(item, existing=None):
    debate = Recordable(id="7f3a", date="2026-03-04", items=[decision_of(item)])
    confirmation = Confirmation("co-maintainer", datetime(2026, 3, 5, tzinfo=UTC))
    return add_to_record(existing, debate, [item.id], confirmation, Links("https://github.example/a/b", "new"))


def test_consensus_is_headed_by_its_decision_and_keeps_the_reasons():
    assert written(argued("consensus")).partition("## Decision Outcome\n\n")[2] == (
        "### O2. Expire entries.\n\n"
        "- Verified consensus: models from different vendors agreed.\n"
        "- In answer to: Entries go stale\n"
        "- Reason (attacker): CLAIM\n"
        "- Reason (defender): RULING\n"
        "- Confirmed by `co-maintainer` on 2026-03-05.\n"
    )


def test_a_long_decision_is_headed_by_its_first_sentence_and_then_given_whole():
    decision = "Expire entries, e.g. hourly. " + "Then measure it. " * 12
    assert f"### O2. Expire entries, e.g. hourly.\n\n{decision.strip()}\n" in written(
        argued("consensus", decision=decision)
    )


@pytest.mark.parametrize("category", ["consensus", "unresolved", "disputed"])
@pytest.mark.parametrize("words", ["", "Evict on write."])
def test_a_ruling_is_that_persons_and_never_consensus(category, words):
    record = written(argued(category, kind="decided", words=words))

    assert f"### O2. {words or 'Expire entries.'}\n" in record and "Decided by `maintainer` on 2026-03-04" in record
    assert "consensus" not in record and "agreed" not in record
    assert ("own words" in record, "Dissent" in record) == (bool(words), category == "disputed")


@pytest.mark.parametrize(
    ("item", "reasons", "dissent"),
    [
        (argued("disputed", "partial", "decided"), ["CLAIM", "RULING"], ["NO"]),
        (argued("disputed", "reject", "decided"), ["RULING"], ["CLAIM", "NO"]),
        (argued("disputed", "reject", "decided", "Mine."), [], ["CLAIM", "RULING", "NO"]),
        (argued("disputed", "reject", "dismissed"), ["RULING"], ["CLAIM", "NO"]),
        (argued("consensus", "accept", "dismissed"), [], ["CLAIM", "RULING"]),
        (argued("consensus", "reject"), ["RULING"], []),
        (argued("disputed", None, "decided"), ["CLAIM"], ["NO"]),
        (argued("disputed", None, "dismissed"), ["NO"], ["CLAIM"]),
    ],
)
def test_the_dissent_is_the_side_that_the_ruling_went_against(item, reasons, dissent):
    decision = decision_of(item)
    assert [[said.text for said in side] for side in (decision.reasons, decision.dissent)] == [reasons, dissent]


def test_a_dismissal_is_not_proposed_and_drops_the_models_decision():
    item = argued("consensus", kind="dismissed", words="Too rare.")

    assert not decision_of(item).proposed and "Expire" not in written(item)
    assert "### O2. No action: Entries go stale\n\nToo rare.\n\n- Dismissed by `maintainer`" in written(item)


def test_a_carried_item_cites_the_commit_that_it_quoted():
    item = argued("consensus", commit="old", evidence=[Quote(path="a.py", line=1, sentence="x = 1")])
    assert "/blob/old/a.py#L1" in written(item)


def test_a_version_1_record_does_not_call_a_later_ruling_consensus():
    stored = (FROZEN / "decision-v1.md").read_text()

    assert written(argued("consensus"), stored).startswith(stored.replace("[O1]", "[O1, O2]"))
    assert "vendors agreed" not in written(argued("disputed", kind="decided"), stored)


@pytest.mark.parametrize(
    ("state", "offered"), [({}, ["O1", "O2"]), ({"self_review": True}, ["O2"]), ({"status": "incomplete"}, [])]
)
def test_what_a_debate_offers(state, offered):
    items = [argued("consensus", id="O1"), argued("disputed", kind="decided"), argued("unresolved", id="O3")]
    items.append(argued("consensus", kind="decided", id="O4", recorded=True))
    outcome = Outcome.model_validate_json((FROZEN / "debate.json").read_text())

    assert [item.id for item in recordable(outcome.model_copy(update={"items": items, **state})).items] == offered
