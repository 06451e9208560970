from tests.debate.modes.scripts import REFINE, REVISED, challenge, draft
from tests.support.models import CRASH, DOC, DOC_PATH, anchor, ruling

MODE = ("--mode", "refine")
FAIL, PASS = REFINE["challenge"]


def test_the_writer_revises_until_the_challenger_passes_and_git_takes_the_patch(desk, models):
    models.script(REFINE)
    run = desk.debate(*MODE)

    assert models.steps == ["challenge", "draft", "challenge", "judge"]
    assert (run.code, run.categories) == (0, {"O1": "consensus"})
    assert run.file("refined.md") == REVISED
    assert (desk.root / DOC_PATH).read_text() == DOC
    desk.git("apply", "--unidiff-zero", run.folder / "refined.patch")
    assert (desk.root / DOC_PATH).read_text() == REVISED


def test_the_log_says_that_a_fix_was_only_proposed_and_never_holds_the_draft(desk, models):
    models.script(REFINE)
    desk.run("record", desk.debate(*MODE).folder, "--yes")

    assert "proposed, not applied" in desk.log
    assert "expire after an hour" not in desk.log


def test_the_challenger_starts_clean_each_round_and_the_writer_keeps_its_session(desk, models):
    rounds = [
        challenge("First", summary="one\ntwo\nthree\nfour"),
        challenge("Second", O1="agree"),
        challenge(O2="agree"),
    ]
    models.script(challenge=rounds, draft=[draft("Draft one."), draft("Draft two.")])
    desk.debate(*MODE)

    last, (first_draft, second_draft) = models.calls("challenge")[2]["prompt"], models.calls("draft")
    assert len({call["session"] for call in models.calls("challenge")}) == 3
    assert "Draft two." in last and "Draft one." not in last
    assert "three" in last and "\\nfour" not in last
    assert first_draft["session"] == second_draft["session"]
    assert "Second" in second_draft["prompt"]
    assert not any(old in second_draft["prompt"] for old in ("First", "Draft one.", "Stale avatars"))
    assert models.calls("challenge")[0]["prompt"].count("Stale avatars") == 1


def test_a_pass_in_round_one_earns_a_second_look(desk, models):
    models.script(challenge=[challenge()])
    run = desk.debate(*MODE)

    assert models.steps == ["challenge", "challenge"]
    assert "second look" in models.calls()[1]["prompt"]
    assert "passed the draft in round 2" in run.report


def test_the_same_points_open_and_none_new_is_a_stalemate(desk, models):
    models.script(REFINE, challenge=[FAIL, challenge(O1="dispute")])
    run = desk.debate(*MODE)

    assert (run.code, run.stored["stopped"], run.categories) == (0, "stalemate", {"O1": "disputed"})
    assert "not passed" in run.report.split("\n")[2]


def test_the_same_feedback_twice_is_a_stalemate(desk, models):
    models.script(REFINE, challenge=[challenge("Again", summary="The same.", O1="agree")])

    assert desk.debate(*MODE).stored["stopped"] == "stalemate"
    assert models.steps.count("challenge") == 2


def test_it_ends_after_round_ten(desk, models):
    models.script(REFINE, challenge=[challenge(f"Point {n}", **{f"O{n}": "agree"}) for n in range(12)])
    run = desk.debate(*MODE)

    assert (run.code, run.stored["stopped"]) == (0, "round-limit")
    assert (models.steps.count("challenge"), models.steps.count("draft")) == (10, 9)
    assert run.categories["O10"] == "unresolved"


def test_a_fail_needs_a_point_and_a_pass_has_none(desk, models):
    for reply in ({**challenge(), "verdict": "fail"}, {**FAIL, "verdict": "pass"}):
        models.script(challenge=[reply])
        assert "`fail` needs a disputed or a new point" in desk.debate(*MODE).err


def test_refusing_takes_an_alternative(desk, models):
    models.script(REFINE, draft=[draft(DOC, ruling("O1", "reject", decision=""))])

    assert "takes an alternative" in desk.debate(*MODE).err


def test_a_quote_from_a_draft_is_no_evidence(desk, models):
    models.script(REFINE, draft=[draft(REVISED, ruling(anchors=[anchor("Entries expire after an hour.")]))])

    assert desk.debate(*MODE).categories == {"O1": "unresolved"}


def test_a_dead_writer_reopens_with_the_task_the_draft_and_all_feedback(desk, models):
    rounds = [challenge("First"), challenge("Second", O1="agree"), challenge(O2="agree")]
    models.script(challenge=rounds, draft=[draft("Draft one."), CRASH, CRASH, draft()])
    run = desk.debate(*MODE, "--topic", "Make it safe")

    first, _, _, reopened = models.calls("draft")
    assert (run.code, reopened["channel"]) == (0, "blue")
    assert reopened["session"] != first["session"]
    assert all(part in reopened["prompt"] for part in ("Make it safe", "Draft one.", "First", "Second"))


def test_a_seat_reopens_only_once_a_round(desk, models):
    models.script(REFINE, challenge=[FAIL, CRASH])
    run = desk.debate(*MODE)

    assert (run.code, models.steps) == (1, ["challenge", "draft", *["challenge"] * 4])
    assert run.file("refined.md") == REVISED


def test_when_both_die_in_one_round_the_loop_restarts_once(desk, models):
    models.script(challenge=[CRASH, CRASH, challenge("Lost"), FAIL, PASS], draft=[CRASH, CRASH, draft()])
    run = desk.debate(*MODE)
    assert (run.code, [item["title"] for item in run.items.values()]) == (0, ["Entries go stale"])

    models.script(challenge=[CRASH, CRASH, FAIL, CRASH, CRASH, FAIL], draft=[CRASH])
    assert desk.debate(*MODE).stored["status"] == "incomplete"


def test_given_a_topic_the_writer_produces_the_first_draft(desk, models):
    models.script(challenge=[challenge()], draft=[{"text": "# A plan"}])
    run = desk.debate(*MODE, "--topic", "Plan a cache", doc=None)

    assert models.steps == ["draft", "challenge", "challenge"]
    assert run.file("refined.md") == "# A plan\n"
    assert not (run.folder / "refined.patch").exists()


def test_a_doc_too_long_to_rewrite_is_refused_before_any_call(desk, models):
    desk.write({DOC_PATH: DOC * 1_000})
    run = desk.debate(*MODE)

    assert (run.code, models.calls("probe")) == (2, [])
    assert "up to 200,000 bytes" in run.err


def test_scrubbing_one_line_of_a_draft_leaves_the_others_as_they_were(desk, models):
    doc = DOC + "می\u200cخواهم ❤\ufe0f\n"
    desk.write({DOC_PATH: doc})
    models.script(REFINE, draft=[draft(doc + "Ask ops@northwind.dev first.\n")])

    assert desk.debate(*MODE).file("refined.md") == doc + "Ask [REDACTED:email] first.\n"
