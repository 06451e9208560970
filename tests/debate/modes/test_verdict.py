import pytest

from tests.debate.modes.scripts import VERDICT, case, critique, decision, point

MODE = ("--mode", "verdict")
ROUND = ["case", "critique", "decision"]


def test_a_revision_is_answered_and_every_promise_becomes_a_condition(desk, models):
    declined = {**case(C1="Expire entries after an hour."), "changes": [{"id": "C1", "text": "No.", "promised": False}]}
    models.script(VERDICT, case=[case(C1="Expire entries after an hour."), declined])
    run = desk.debate(*MODE)

    assert models.steps == [*ROUND * 2, "final", "final", "judge"]
    assert all(len({call["session"] for call in models.calls(step)}) == 1 for step in ROUND)
    assert 'C1: "Add an expiry."' in models.calls("case")[1]["prompt"]
    assert run.items["O1"]["decision"] == (
        "Accept the proposal. Conditions: (1) Measure the hit rate. (2) Expire entries after an hour."
    )
    assert list(run.items) == ["O1", "O2", "O3", "O4"]
    assert run.stored["stopped"] is None


@pytest.mark.parametrize(("verdict", "rounds"), [("reject", 1), ("accept", 2), ("revise", 4)])
def test_how_many_rounds_each_verdict_takes(desk, models, verdict, rounds):
    models.script(VERDICT, decision=[decision(verdict)])
    run = desk.debate(*MODE)

    assert (run.code, models.steps.count("decision")) == (0, rounds)
    assert run.stored["stopped"] == ("round-limit" if verdict == "revise" else None)
    assert ("needs a person's call" in run.report.split("\n")[2]) == (verdict == "revise")


def test_an_attack_that_does_not_land_is_no_item_unless_the_judge_upholds_it(desk, models):
    ruled = decision("accept", "reject", "accept", "reject")
    models.script(VERDICT, critique=[critique(False, False, True)], decision=[ruled])
    run = desk.debate(*MODE)

    assert {id: item["title"] for id, item in run.items.items()} == {
        "O1": "Accept the proposal",
        "O2": "Attack 2",
        "O3": "Attack 3",
    }
    assert "Attack 1" in run.transcript.split("Tried, and the proposal held")[1]


def test_an_attack_stands_as_last_ruled(desk, models):
    models.script(VERDICT, decision=[decision("revise"), decision("accept", "reject", "accept", "accept")])

    assert desk.debate(*MODE).items["O2"]["ruled"]["ruling"] == "reject"


def test_a_thirteenth_attack_is_dropped(desk, models):
    models.script(VERDICT, critique=[critique(*[True] * 13)], decision=[decision("reject", *["accept"] * 12)])
    run = desk.debate(*MODE)

    assert (run.code, len(run.items)) == (0, 1 + 12)


@pytest.mark.parametrize(
    ("step", "reply", "complaint"),
    [
        ("critique", critique(True, True), "at least 3"),
        ("critique", {"attacks": [point(severity="low")] * 3}, "different title"),
        ("critique", {"attacks": [point(title) for title in "abc"]}, "severity"),
        ("decision", decision("accept", "accept", "accept"), "each of: O3"),
        ("decision", decision("revise", changes=[]), "`changes`"),
        ("case", case(), "each of: C1"),
        ("case", {"points": [point(anchors=[])]}, "needs an anchor"),
    ],
)
def test_a_rule_that_stays_broken_leaves_the_debate_incomplete(desk, models, step, reply, complaint):
    models.script({**VERDICT, step: [reply]})
    run = desk.debate(*MODE)

    assert run.code == 1
    assert complaint in run.err
    assert "consensus" not in run.categories.values()
