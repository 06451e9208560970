"""A wrong premise or a conflict is stated as fact only when both sides agree."""

from copy import deepcopy

import pytest

from tests.debate.modes.scripts import SCRIPTS
from tests.support.models import REVIEW, anchor, attack, defence, final, objection, ruling
from tests.support.repository import ADR, CONFLICT, DECIDED, EXPIRY, OLD_ADR, OWN_COPY, READ_ALL, lookups, premise
from tests.support.terminal import CONFIG

WRONG = premise("Copies are kept for ever", "contradicted", OWN_COPY, EXPIRY)
WRONG_AS_FACT, CONFLICT_AS_FACT = "**The design is wrong about the code.**", "**This conflicts with a recorded"


def answer(position):
    return [{"id": "P1", "position": position, "reason": "The defending side's own reading."}]


def with_wrong_premise(mode, position):
    script = deepcopy({**REVIEW, **SCRIPTS[mode]})
    for reply in (reply for replies in script.values() for reply in replies):  # each counts only where it is asked for
        reply |= {"premises": [WRONG], "premise_answers": answer(position) if position else []}
    return script


def debate(project, script, *flags):
    project.models.script({"red:lookup": READ_ALL, **script})
    return project.debate("--yes", "--lookup", *flags)


@pytest.mark.parametrize("position", ["agree", "dispute", "no-evidence", None])
@pytest.mark.parametrize("mode", [mode for mode in SCRIPTS if mode != "check"])  # which lists no premises
def test_the_defending_side_answers_a_wrong_premise_in_every_mode(project, models, mode, position):
    run = debate(project, with_wrong_premise(mode, position), "--mode", mode)
    (claim,), asked = run.outcome.premises, [call for call in models.calls() if "P1: " in call["prompt"]]

    assert {call["channel"] for call in asked} == {"blue"} and claim.by.vendor == "acme"
    assert claim.agreed_wrong == (WRONG_AS_FACT in run.report) == (position == "agree")
    assert (f"The {claim.by.name} says that the design is wrong" in run.report) == (position != "agree")
    if position in ("dispute", "no-evidence"):
        assert f"The {claim.answer.by.name} answers: The defending side's own reading." in run.report


def test_a_premise_with_no_objection_beside_it_is_answered_too(project, models):
    script = {"attack": [attack(premises=[WRONG])], "defence": [defence(premise_answers=answer("agree"))]}
    run = debate(project, script)

    assert [step for step in models.steps if step != "lookup"] == ["attack", "defence"]
    assert run.items == {} and WRONG_AS_FACT in run.report and EXPIRY["quote"] in run.report
    assert "1 wrong statement in the design" in run.report and "After your changes" in run.out + run.err


def test_a_premise_that_only_a_record_contradicts_is_not_said_to_be_about_the_code(project):
    raised = attack(premises=[premise("Nothing was decided", "contradicted", OWN_COPY, DECIDED)])
    run = debate(project, {"attack": [raised], "defence": [defence(premise_answers=answer("agree"))]})

    assert "**The design is wrong about a record.**" in run.report and "about the code" not in run.report


def test_a_disputed_premise_is_not_counted_and_does_not_run_into_its_answer(project):
    run = debate(
        project, {"attack": [attack(premises=[WRONG])], "defence": [defence(premise_answers=answer("dispute"))]}
    )

    assert "Copies are kept for ever. The defender answers:" in run.report and "wrong statement" not in run.report


@pytest.mark.parametrize(("position", "status"), [("agree", "contradicted"), ("dispute", "unchecked")])
def test_withdrawing_a_finding_takes_back_its_premise_unless_that_was_conceded(project, position, status):
    raised = attack(objection("Copies expire", [OWN_COPY, EXPIRY]), premises=[WRONG])
    answered = defence(ruling(ruling="reject"), premise_answers=answer(position))
    run = debate(project, {"attack": [raised], "defence": [answered]})

    assert [claim.status for claim in run.outcome.premises] == [status]
    assert (WRONG_AS_FACT in run.report) == (position == "agree")


def test_one_vendor_agreeing_with_itself_makes_no_fact(project, models):
    project.write({CONFIG: models.config().replace('"bolt"', '"acme"')})
    project.commit()
    run = debate(project, with_wrong_premise("verdict", "agree"), "--mode", "verdict", "--one-vendor")

    assert WRONG["claim"] in run.report and WRONG_AS_FACT not in run.report


@pytest.mark.parametrize("shared", [OWN_COPY, EXPIRY])
def test_accepting_another_finding_on_the_same_line_confirms_no_premise(project, shared):
    raised = attack(objection("Memory grows", [shared]), premises=[WRONG])
    run = debate(project, {"attack": [raised], "defence": [defence(ruling())]})

    assert WRONG_AS_FACT not in run.report and "wrong about the code" not in run.finding("O1")


def test_withdrawing_another_finding_on_the_same_line_hides_no_premise(project):
    raised = attack(objection("Memory grows", [OWN_COPY]), premises=[WRONG])
    answered = defence(ruling(ruling="reject"), premise_answers=answer("agree"))

    assert WRONG_AS_FACT in debate(project, {"attack": [raised], "defence": [answered]}).report


@pytest.mark.parametrize(
    ("ruled", "said", "is_fact"),
    [
        ("accept", "agree", True),
        ("accept", "dispute", True),  # of its fix
        ("partial", "agree", False),
        ("reject", "dispute", False),
        ("reject", "agree", False),
        ("accept", "no-evidence", False),
    ],
)
def test_a_conflict_is_a_fact_only_when_both_agree_and_else_has_the_answer_beside_it(project, ruled, said, is_fact):
    script = {"attack": [attack(CONFLICT)], "defence": [defence(ruling(ruling=ruled))], "final": [final(O1=said)]}
    run = debate(project, script)
    shown = run.finding("O1")

    assert run.items["O1"]["conflicts"] == ADR and DECIDED["quote"] in shown
    assert (CONFLICT_AS_FACT in shown) == is_fact
    assert ("The attacker says that this conflicts" in shown and "The reason for O1." in shown) != is_fact


def test_a_record_that_binds_nobody_is_quoted_with_its_status(project):
    differs = objection("It was once ruled out", [OWN_COPY, anchor("We keep no cache of any kind.", 9, OLD_ADR)])
    run = debate(project, {"attack": [attack(differs | {"conflicts": OLD_ADR})], "defence": [defence(ruling())]})

    assert "status: superseded by 2" in run.finding("O1") and "conflicts with" not in run.report


def test_code_that_is_quoted_across_lines_is_cited_with_its_range(project):
    project.write({"src/one.py": "pk = 1  # only one row\nsave(pk)\n"})
    project.commit()
    raised = attack(objection(anchors=[OWN_COPY, anchor("pk = 1  # only one row\nsave(pk)", 1, "src/one.py")]))
    run = debate(project, {"red:lookup": [lookups({"read": "src/one.py"}) | {"last": True}], "attack": [raised]})

    assert "`src/one.py` lines 1-2" in run.finding("O1")


def test_a_quote_knows_whether_it_is_from_the_design_the_code_or_a_decision(project):
    run = debate(project, {"attack": [attack(objection(anchors=[OWN_COPY, EXPIRY, DECIDED]))]})

    assert [quote.role for quote in run.outcome.item("O1").evidence[:3]] == ["design", "code", "decision"]
