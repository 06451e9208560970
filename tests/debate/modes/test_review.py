"""The review protocol, through the command line and real `command` channels."""

import json

import pytest

from tests.support.models import CRASH, DOC_PATH, anchor, attack, defence, final, objection, ruling

INVENTED = anchor("Entries expire after one hour.")


def settle(models, *rulings, **positions):
    objections = [objection(f"Objection {n}") for n in range(len(rulings))]
    agreed = {given["id"]: "agree" for given in rulings}
    models.script(attack=[attack(*objections)], defence=[defence(*rulings)], final=[final(**agreed | positions)])


def test_every_objection_lands_in_exactly_one_category(desk):
    run = desk.debate()

    assert run.code == 0
    assert (run.stored["version"], run.stored["status"]) == (1, "complete")
    assert run.categories == {"O1": "consensus", "O2": "disputed", "O3": "consensus", "O4": "unresolved"}
    assert "1 still disputed · 1 unresolved · 2 verified consensus" in run.out
    assert "The last word on O2." in run.file("transcript.md")


def test_the_last_word_resumes_the_attack_and_the_judge_starts_afresh(desk, models):
    settle(models, ruling())
    desk.debate()

    first, second, third, fourth = models.calls()
    assert [call["channel"] for call in models.calls()] == ["red", "blue", "red", "green"]
    assert first["session"] == third["session"] not in (second["session"], fourth["session"])
    assert [call["prompt"].count("Stale avatars") for call in models.calls()] == [1, 1, 0, 1]
    assert not any(vendor in models.received for vendor in ("acme", "bolt"))


def test_no_objections_is_a_result(desk, models):
    models.script(attack=[attack()])
    run = desk.debate()

    assert (run.code, run.items, models.steps) == (0, {}, ["attack"])
    assert "raised no objections" in run.report


@pytest.mark.parametrize("anchors", [[], [INVENTED], [anchor(), INVENTED], [anchor(path="src/never_staged.py")]])
def test_a_verified_ruling_needs_a_good_anchor_and_no_bad_one(desk, models, anchors):
    settle(models, ruling(anchors=anchors))
    run = desk.debate()

    assert (run.items["O1"]["category"], run.items["O1"]["grade"]) == ("unresolved", "to-verify")
    assert run.outcome.item("O1").status == ("quote-not-found" if anchors else "agreed")
    assert "one hour" not in run.report


def test_a_reply_cannot_claim_that_its_quote_was_found(desk, models):
    found = {"path": DOC_PATH, "line": 5, "sentence": "Made up."}
    settle(models, ruling(anchors=[{**INVENTED, "found": found, "_found": found}]))

    assert desk.debate().categories == {"O1": "unresolved"}


def test_a_failed_quote_gets_one_repair_and_then_the_defender_is_told(desk, models):
    settle(models, ruling(anchors=[]))
    models.script(attack=[attack(objection(anchors=[anchor("There is no such sentence.", 158)]))])
    run = desk.debate()

    asked, repair = models.calls("attack")
    assert asked["session"] == repair["session"]
    assert "There is no such sentence." in repair["prompt"]
    assert '"found": false' in models.calls("defence")[0]["prompt"]
    assert run.items["O1"]["speculative"]
    assert "Speculative" in run.transcript


def test_a_repair_that_comes_back_broken_keeps_the_first_reply(desk, models):
    models.script(attack=[attack(objection(anchors=[INVENTED])), "Sorry."])

    assert desk.debate().items["O1"]["speculative"]


def test_a_wrong_line_is_corrected_and_the_whole_sentence_is_shown(desk, models):
    cut_short = anchor("filled on the first read", "N/A")
    models.script(attack=[attack(objection(anchors=[cut_short]), objection("Cold start"))])
    run = desk.debate()

    assert '"The cache is filled on the first read of each profile." (line 6)' in run.report
    assert models.steps.count("attack") == 1


def test_a_missing_ruling_is_asked_for_once(desk, models):
    two = attack(objection(), objection("Cold start"))
    models.script(attack=[two], defence=[defence(ruling()), defence(ruling(), ruling("O2", "reject"))])

    assert desk.debate().categories == {"O1": "consensus", "O2": "disputed"}
    assert "exactly one entry for each of: O2" in models.calls("defence")[1]["prompt"]


def test_two_positions_on_one_ruling_are_not_taken_for_agreement(desk, models):
    torn = {"positions": final(O1="dispute")["positions"] + final(O1="agree")["positions"]}
    models.script(attack=[attack(objection())], final=[torn])
    run = desk.debate()

    assert (run.code, run.categories) == (1, {"O1": "unresolved"})


def test_a_sentence_of_preamble_is_a_failed_round_and_not_a_clean_bill(desk, models):
    models.script(attack=["I will start by reading the doc."])
    run = desk.debate()

    assert (run.code, run.stored["status"], models.steps) == (1, "incomplete", ["attack", "attack"])
    assert "no usable `attack` reply" in run.err
    assert "0 still disputed" not in run.report


def test_objections_over_the_cap_are_dropped_with_a_warning(desk, models):
    desk.configure("max_objections = 2")
    models.script(attack=[attack(*(objection(f"Objection {n}", scenario="长" * 10_000) for n in range(30)))])
    run = desk.debate()

    assert list(run.items) == ["O1", "O2"]
    assert "28 over" in run.report
    assert run.items["O1"]["text"].endswith("长…")
    assert "up to 2." in models.received


@pytest.mark.parametrize(
    ("rulings", "reason"),
    [
        ([ruling(prohibits=True), ruling("O2", "reject")], "forbids something"),
        ([ruling(), ruling("O2", "partial")], "the defender rejected nothing"),
        ([ruling(f"O{n}", "reject") for n in range(1, 6)], "there are 5"),
        ([ruling(f"O{n}", "reject") for n in range(1, 5)], "was skipped"),
    ],
)
def test_the_report_says_why_the_judge_ran(desk, models, rulings, reason):
    settle(models, *rulings)

    assert reason in desk.debate().report
    assert ("judge" in models.steps) == (reason != "was skipped")


def test_the_judge_cautions_and_removes_nothing(desk, models):
    findings = [
        {"kind": "rot", "about": ["O1"], "text": "Nobody will tune the hour.", "anchors": []},
        {"kind": "shared-premise", "about": ["O9"], "text": "Both trust the load figure.", "anchors": [anchor()]},
    ]
    models.script(attack=[attack(objection())], judge=[{"findings": findings}])
    run = desk.debate()
    desk.run("record", run.folder, "--yes")

    assert run.categories == {"O1": "consensus"}
    assert run.items["O1"]["cautions"] == ["Nobody will tune the hour."] and "Nobody will tune the hour." in run.report
    assert "Both trust the load figure." in run.report
    assert "Nobody will tune the hour." in desk.log


def test_easy_agreement_is_flagged(desk, models):
    settle(models, ruling(prohibits=True), ruling("O2", prohibits=True))
    report = desk.debate().report

    assert "the defender rejected nothing" in report and "⚠ The defender" not in report
    assert "Nearly all" in report


def test_an_agreed_rejection_is_noted_and_not_proposed(desk, models):
    settle(models, ruling(), ruling("O2", "reject"), ruling("O3"), O3="no-evidence")
    run = desk.debate()

    assert [item.status for item in run.outcome.items] == ["verified", "withdrawn", "needs-fact"]
    assert "needs no action" in run.finding("O2")
    assert [item.id for item in run.outcome.items if item.proposed] == ["O1"] and "records O1" in run.report


def test_an_omission_is_shown_as_not_checkable_and_a_check_is_never_run(desk, models):
    models.script(attack=[attack(objection(absent=True, check="touch ran"))])
    transcript = desk.debate().transcript

    assert "claims an omission" in transcript
    assert "touch ran" in transcript
    assert not (desk.root / "ran").exists()


def test_questions_and_contradictions_go_to_the_attacker_and_into_the_transcript(desk, models):
    asking = defence(ruling(), questions=["How many renames?"], contradictions=[{"ids": ["O1"], "why": "It clashes."}])
    models.script(attack=[attack(objection())], defence=[asking], final=[final(["About ten a day."], O1="agree")])
    run = desk.debate()

    assert "How many renames?" in models.calls("final")[0]["prompt"]
    assert "It clashes." in models.calls("final")[0]["prompt"]
    assert "**Attacker:** About ten a day." in run.transcript


def test_a_note_is_evidence_and_the_title_is_not(desk, models):
    measured = anchor("The hit rate was 97% last week.", 1, "note")
    settle(models, ruling(anchors=[measured]), ruling("O2", anchors=[anchor("Cache user profiles", 1, "title")]))
    run = desk.debate("--note", "The hit rate was 97% last week.")

    assert run.categories == {"O1": "consensus", "O2": "unresolved"}


def test_language_and_guidance_reach_every_session(desk, models):
    desk.configure('language = "Deutsch"\nguidance = "We never add a new datastore."')
    desk.debate()

    for call in models.calls()[:2]:
        assert "Write in Deutsch" in call["prompt"]
        assert "We never add a new datastore." in call["prompt"]


def test_a_chinese_doc_is_quoted_in_chinese(desk, models):
    desk.write({"docs/rfcs/缓存 C++ 设计.md": "# 缓存设计\n\n缓存条目永远不会过期。每个进程保留一份副本。\n"})
    quoted = [anchor("缓存条目永远不会过期", 3, "docs/rfcs/缓存 C++ 设计.md")]
    models.script(attack=[attack(objection("数据会过时", quoted))], defence=[defence(ruling(anchors=quoted))])
    run = desk.debate(doc="docs/rfcs/缓存 C++ 设计.md")

    assert run.categories == {"O1": "consensus"}
    assert "缓存条目永远不会过期。" in run.report


def test_a_repair_cannot_make_objections_vanish(desk, models):
    models.script(attack=[attack(objection(), objection("Cold start", [INVENTED])), attack()])

    assert list(desk.debate().items) == ["O1", "O2"]


@pytest.mark.parametrize("budget", ["", "[budget]\ncalls = 1\n"])
def test_a_usable_reply_is_kept_when_its_repair_cannot_be_had(desk, models, budget):
    desk.configure(tail=budget)
    models.script(attack=[attack(objection("Cold start", [INVENTED])), CRASH])
    run = desk.debate()

    assert run.code == 1
    assert "Cold start" in run.file("transcript.md")
    assert ("Cold start" in run.report) == bool(budget)


@pytest.mark.parametrize("anchors", [[], [INVENTED], [anchor(), INVENTED]])
def test_the_defenders_real_quote_cannot_verify_an_objection_that_has_none_or_a_false_one(desk, models, anchors):
    models.script(attack=[attack(objection(anchors=anchors))])

    assert desk.debate().categories == {"O1": "unresolved"}


@pytest.mark.parametrize("decision", ["\u200b", "\u3164 \u2060", float("nan"), float("inf"), True, 7, "...", "N/A", {}])
def test_a_decision_that_says_nothing_gets_the_repair(desk, models, decision):
    models.script(attack=[attack(objection())], defence=[defence(ruling(decision=decision)), defence(ruling())])

    assert desk.debate().items["O1"]["decision"] == "The decision on O1."


def test_a_stray_example_cannot_turn_objections_into_a_clean_result(desk, models):
    doubled = f"{json.dumps(attack(objection()))}\nWith nothing to say I would send {json.dumps(attack())}"
    models.script(attack=[doubled, attack(objection())])

    assert list(desk.debate().items) == ["O1"]


def test_the_report_tells_why_an_item_is_unresolved_and_the_judge_hears_that_it_is_agreed(desk, models):
    rulings = [ruling("O1", evidence="reasoned"), ruling("O2", evidence="to-verify"), ruling("O3", anchors=[INVENTED])]
    settle(models, *rulings)
    run = desk.debate()

    assert [item.status for item in run.outcome.items] == ["agreed", "needs-fact", "quote-not-found"]
    assert len({run.finding(id).partition("<sub>")[2] for id in run.items}) == 3
    assert "The sides agree on O1, O2, O3." in models.calls("judge")[0]["prompt"]


@pytest.mark.parametrize(("quote", "is_short"), [("never expire", True), ("Entries always expire", False)])
def test_a_repair_request_says_whether_a_quote_was_too_short_or_not_found(desk, models, quote, is_short):
    models.script(attack=[attack(objection(anchors=[anchor(quote)])), attack(objection())])
    desk.debate()
    briefing, repair = (call["prompt"] for call in models.calls("attack"))
    problem = next(line for line in repair.split("\n") if quote in line)

    assert ("too short" in problem, "not in" in problem) == (is_short, not is_short)
    assert "three words" in briefing and "three words" in repair and "four words" not in repair
