"""Models ask, code looks, people approve: `--lookup` at a terminal."""

import json

import pytest

from tests.debate.modes.scripts import (
    OPTIONS,
    SCRIPTS,
    VERDICT,
    critique,
    point,
    rebuttal,
)
from tests.support.models import CRASH, DOC, DOC_PATH, EASY, anchor, attack, defence, final, objection, ruling
from tests.support.reports import findings_in
from tests.support.repository import (
    ADR,
    CONFLICT,
    DECIDED,
    EXISTING,
    EXPIRY,
    LOADS,
    OLD_ADR,
    OWN_COPY,
    READ_ALL,
    STORE,
    TOKEN,
    lookups,
    premise,
)

WRONG = premise("Entries never expire", "contradicted", anchor(), EXPIRY)


def look(project, *globs):
    return project.debate("--yes", "--lookup", *globs)


def test_a_wrong_premise_and_a_conflict_lead_the_report(project, models):
    premises = [premise("Profiles come from the database", "confirmed", LOADS), WRONG, premise("80%", "unchecked")]
    raised = [objection("Cold start", verdict="ship"), objection("They do expire", [anchor(), EXPIRY]), CONFLICT]
    models.script(
        {"red:lookup": READ_ALL},
        attack=[attack(*raised, premises=premises)],
        defence=[defence(ruling(), ruling("O2", anchors=[EXPIRY]), ruling("O3", anchors=[DECIDED]))],
        final=[final(O1="agree", O2="agree", O3="agree")],
    )
    run = look(project, "src/")
    first_screen = run.report.partition("<details>")[0]

    assert models.steps == ["lookup", "lookup", "attack", "lookup", "defence", "final", "judge"]
    assert [p["status"] for p in run.stored["premises"]] == ["contradicted", "confirmed", "unchecked"]
    assert list(findings_in(first_screen)) == ["O2", "O3", "O1"]
    assert "**The design is wrong about the code.**" in run.finding("O2")
    assert "**This conflicts with a recorded decision.**" in run.finding("O3")
    assert DECIDED["quote"] in first_screen and OWN_COPY["quote"] in first_screen
    assert run.items["O3"]["conflicts"] == ADR
    assert f"| `{STORE}` | looked up | 6-7 |" in run.report
    for session in {call["session"] for call in models.calls()}:
        heard = "".join(call["prompt"] for call in models.calls() if call["session"] == session)
        assert heard.count("6 | def put(key, value):") == 1


def test_a_scope_waits_for_a_yes_and_stage_lists_it(project, models):
    refused = project.debate("--lookup", "src/")
    assert (refused.code, models.calls("probe")) == (2, [])
    assert (
        "may also see the names of 4 files (those matching `src/`, with 2 recorded decisions" in refused.out
        and "60,000 bytes" in refused.out
    )

    project.run("stage", DOC_PATH, "--lookup", "src/", "--out", refused.folder)
    assert set(refused.file("scope.txt").split()) == {STORE, "src/users.py", ADR, OLD_ADR}


@pytest.mark.parametrize("evidence", [[], [anchor()], [LOADS], [anchor("Measured last week at 97%.", 1, "note")]])
def test_a_premise_needs_a_served_line_from_outside_the_design(project, models, evidence):
    models.script(attack=[attack(premises=[premise("Loads hit the database", "confirmed", *evidence)])])
    run = project.debate("--yes", "--lookup", "--note", "Measured last week at 97%.")

    assert [p["status"] for p in run.stored["premises"]] == ["unchecked"]


@pytest.mark.parametrize(
    "claimed",
    [
        {"anchors": [OWN_COPY], "conflicts": ADR},
        {"anchors": [anchor("We keep no cache of any kind.", 9, OLD_ADR)], "conflicts": OLD_ADR},
        {"anchors": [EXPIRY], "conflicts": STORE},
        {"anchors": [DECIDED, anchor("Each worker keeps a private cache.")], "conflicts": ADR},
    ],
)
def test_a_conflict_needs_a_quote_from_a_record_that_binds(project, models, claimed):
    models.script({"red:lookup": READ_ALL}, attack=[attack(objection(**claimed))])
    run = look(project)

    assert run.items["O1"]["conflicts"] == "" and "conflicts with" not in run.report


def test_a_premise_that_misquotes_the_design_is_not_called_wrong(project, models):
    invented = premise("Entries last a day", "contradicted", anchor("Entries last for a day."), EXPIRY)
    models.script({"red:lookup": READ_ALL}, attack=[attack(premises=[invented])])

    assert [p["status"] for p in look(project).stored["premises"]] == ["unchecked"]


def test_a_doc_that_lookup_swallowed_is_pointed_out(project):
    assert "before `--lookup`" in project.run("debate", "--lookup", DOC_PATH).err


def test_without_a_scope_the_report_says_what_went_unchecked_and_how_to_check_it(desk, models):
    models.script(attack=[attack(premises=[WRONG, "Reads are 80% of the load"])])
    report = desk.debate("--mode", "review").report

    assert "2 claims about existing code went unchecked" in report
    assert f"`reviewbot debate {DOC_PATH} --lookup`" in report
    assert "lookup" not in models.steps


def test_nothing_outside_the_scope_denied_or_secret_crosses_whatever_is_asked(project, models):
    (project.root / "src/link.py").symlink_to("../billing/prices.py")
    paths = ["src/.env", "billing/prices.py", "src/../billing/prices.py", "src/link.py", ".git/config", "/etc/passwd"]
    hostile = [
        lookups(*({"read": path} for path in paths), {"read": STORE}, {"read": "billing/none.py"}),
        lookups({"search": "=", "in": "**"}, {"search": "DISCOUNT"}, {"search": TOKEN[:9]}, {"search": "PIN"}),
        lookups({"list": "."}, {"list": "billing"}, {"list": ".."}, {"define": "DISCOUNT_FOR_LARGEST_CUSTOMER"}),
    ]
    models.script({"red:lookup": hostile})
    run = look(project, "src/")
    notes = {str(e["asked"]): e["note"] for block in run.replies("lookup") for e in block["lookups"]}

    assert run.code == 0 and "[REDACTED:" in models.received
    assert not any(private in models.received for private in ("denied-value", "0.35", TOKEN[9:], "root:"))
    assert not any(name in models.calls()[0]["prompt"] for name in (".env", "billing", "link.py"))
    exists, is_absent = (notes[str({"read": f"billing/{name}.py"})].replace(name, "") for name in ("prices", "none"))
    assert exists == is_absent


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("I would like to read the store.", "no JSON object"),
        ({"lookups": "everything"}, "valid list"),
        (lookups("src", {"grep": "x"}, {"read": STORE, "search": "x"}, {"read": 7}), "exactly one of"),
        (lookups({"read": STORE, "lines": "all"}), "two numbers"),
        (lookups(*[{"search": "put"}] * 5_000), "a turn takes 12"),
    ],
    ids=range(5),
)
def test_a_bad_look_up_gets_a_note_and_never_ends_the_debate(project, models, reply, cause):
    models.script({"red:lookup": [reply]})
    run = look(project)

    assert (run.code, models.steps[:4]) == (0, ["lookup"] * 3 + ["attack"])
    assert cause in models.calls("attack")[0]["prompt"]


def test_a_third_of_the_bytes_is_kept_for_the_other_side(project, models):
    project.configure(tail="[budget]\nlookup_bytes = 3000\n")
    project.write({f"src/{name}.py": f"{name} = 'a line of some length'\n" * 200 for name in ("red", "blue")})
    project.write({ADR: "# 2. One shared cache\n\nStatus: rejected\n"})
    project.commit()
    models.script({f"{name}:lookup": [lookups({"read": f"src/{name}.py"})] for name in ("red", "blue")})
    sizes = {file["path"]: file["size"] for file in look(project).stored["disclosure"]["material"]["files"]}

    assert 1_500 < sizes["src/red.py"] <= 2_000 and 700 < sizes["src/blue.py"] <= 3_000 - sizes["src/red.py"]


def test_the_record_lists_what_went_when_the_debate_breaks_off(project, models):
    models.script({"red:lookup": READ_ALL}, attack=[CRASH])
    run = look(project)

    assert run.code == 1 and f"| `{STORE}` | looked up | 6-7 |" in run.report


@pytest.mark.parametrize(("in_git", "glob", "cause"), [(True, "scr/", "scr/"), (False, "src/", "git repository")])
def test_a_scope_that_cannot_be_offered_costs_nothing(desk, models, in_git, glob, cause):
    if in_git:
        desk.commit()
    run = look(desk, glob)

    assert (run.code, models.calls("probe")) == (2, []) and cause in run.err


@pytest.mark.parametrize(
    ("mode", "step"), [("options", "red:opening"), ("verdict", "critique"), ("refine", "challenge"), ("duet", "turn")]
)
def test_every_mode_looks_things_up_and_checks_premises_but_no_judge_does(project, models, mode, step):
    first, *later = SCRIPTS[mode][step]
    models.script(
        {
            **SCRIPTS[mode],
            step: [first | {"premises": [WRONG]}] * (1 + (mode == "duet")) + later,
            "red:lookup": READ_ALL,
        }
    )
    run = project.debate("--mode", mode, "--yes", "--lookup")

    assert run.code == 0 and [p["status"] for p in run.stored["premises"]] == ["contradicted"]
    assert sorted(call["channel"] for call in models.calls("lookup")) == ["blue", "red", "red"]
    assert len(models.calls()) <= run.stored["disclosure"]["most_calls"]


def test_a_premise_whose_objection_was_withdrawn_is_not_called_wrong(project, models):
    both = [anchor(), EXPIRY]
    models.script(
        {"red:lookup": READ_ALL},
        attack=[attack(objection(anchors=both), premises=[premise("Entries never expire", "contradicted", *both)])],
        defence=[defence(ruling(ruling="reject", anchors=[LOADS]))],
        final=[final(O1="agree")],
    )
    run = project.debate("--yes", "--lookup")
    assert run.outcome.item("O1").withdrawn
    assert "is wrong" not in run.out + run.report


def test_a_conflict_survives_being_repeated_in_verdict(project, models):
    first, second = critique(True, True, True), critique(True, True, True)
    first["attacks"][0] |= {"anchors": [OWN_COPY, DECIDED], "conflicts": ADR}
    second["attacks"][0] |= {"anchors": [OWN_COPY, DECIDED]}
    models.script(VERDICT | {"red:lookup": READ_ALL}, critique=[first, second])
    run = project.debate("--yes", "--lookup", "--mode", "verdict")
    assert "conflicts with a recorded decision" in run.report


def test_a_conflict_in_a_rebuttal_is_reported(project, models):
    said = rebuttal() | {"answers": [point("Ruled out", anchors=[OWN_COPY, DECIDED], conflicts=ADR)]}
    models.script(OPTIONS | {"red:lookup": READ_ALL}, rebuttal=[said])
    assert "conflicts with a recorded" in project.debate("--yes", "--lookup", "--mode", "options").report


def test_a_repair_does_not_lose_the_premises(project, models):
    wrong = [premise("Entries never expire", "contradicted", anchor(), EXPIRY)]
    bad = attack(objection(anchors=[anchor("It is not in the doc.")]), premises=wrong)
    models.script(EASY | {"red:lookup": READ_ALL}, attack=[bad, attack(objection())])
    assert project.debate("--yes", "--lookup").stored["premises"]


def test_the_report_shows_every_wrong_premise(project, models):
    claims = [premise(f"Claim {n}", "contradicted", anchor(), EXPIRY) for n in range(8)]
    models.script({"red:lookup": READ_ALL}, attack=[attack(premises=claims)], defence=[defence()])
    report = project.debate("--yes", "--lookup").report

    assert all(f"Claim {n}" in report for n in range(8))


def test_a_branchs_own_line_is_not_called_a_recorded_decision(project, models):
    project.git("checkout", "-b", "pr")
    project.write({ADR: EXISTING[ADR] + "Avatars are never cached at all.\n"})
    project.commit()
    said = objection("Avatars", [OWN_COPY, anchor("Avatars are never cached at all.", 10, ADR)], conflicts=ADR)
    models.script(EASY | {"red:lookup": READ_ALL}, attack=[attack(said)])
    run = project.debate("--yes", "--lookup", "--diff")
    assert "conflicts with a recorded" not in run.report


def test_the_advice_repeats_the_flags(project, models):
    project.write({STORE: EXISTING[STORE] + "X = 1\n"})
    project.commit()
    run = project.debate("--yes", "--base", "HEAD~1", "--diff", "--lookup", "**/*.py")
    line = next(line for line in run.out.splitlines() if "After your changes" in line)
    assert "--base" in line and "'**/*.py'" in line


def test_the_results_of_a_last_turn_come_with_the_task(project, models):
    models.script(
        {
            **EASY,
            "red:lookup": [lookups({"search": "fetch_profile"}) | {"last": False}, READ_ALL[0] | {"last": True}],
            "blue:lookup": [lookups({"read": "billing/prices.py"}) | {"last": True}],
        }
    )
    assert look(project).code == 0
    assert models.steps == ["lookup", "lookup", "attack", "lookup", "defence", "final", "judge"]
    assert EXPIRY["quote"] in models.calls("attack")[0]["prompt"]
    assert "DISCOUNT" in models.calls("defence")[0]["prompt"]


@pytest.mark.parametrize("flags", [["--lookup"], []])
def test_the_defender_is_sent_each_objection_in_full_once(project, models, flags):
    models.script(attack=[attack(objection())])
    project.debate("--yes", *flags)
    (defended,) = models.calls("defence")
    heard = "".join(call["prompt"] for call in models.calls() if call["session"] == defended["session"])

    assert heard.count(objection()["scenario"]) == 1 and "O1: " in defended["prompt"]


def test_the_attackers_last_word_comes_with_the_looked_up_lines_that_the_defender_quoted(project, models):
    asked = lookups({"read": "billing/prices.py"}, {"read": STORE}) | {"last": True}
    models.script({"blue:lookup": [asked]}, attack=[attack(objection())], defence=[defence(ruling(anchors=[EXPIRY]))])
    look(project)
    (defended,), (closed,) = models.calls("defence"), models.calls("final")

    assert "DISCOUNT" in defended["prompt"] and "DISCOUNT" not in closed["prompt"]
    assert EXPIRY["quote"] in closed["prompt"]


def test_what_the_design_names_and_the_binding_records_come_before_the_first_call(project, models):
    project.write({DOC_PATH: f"{DOC}\nIt calls `users.py`, and ignores DISCOUNT_FOR_LARGEST_CUSTOMER.\n"})
    models.script(attack=[attack(CONFLICT, premises=[premise("Loads hit the database", "confirmed", LOADS)])])
    run = look(project, "src/")
    first = models.calls("lookup")[0]["prompt"]

    assert LOADS["quote"] in first and DECIDED["quote"] in first
    assert "We keep no cache" not in first and "0.35" not in models.received
    assert run.items["O1"]["conflicts"] == ADR and "| `src/users.py` | looked up | 1-2 |" in run.report


@pytest.fixture
def stopped(project, models):
    """The attacker searched and read, and then the defender's model failed."""
    project.write({"src/wide.py": f"{'f(); ' * 900}put(); {'g(); ' * 900}\n"})
    project.commit()
    asked = [lookups({"search": "put"}, {"search": "DISCOUNT"}) | {"last": True}]
    models.script({"red:lookup": asked, "blue:lookup": [CRASH]}, attack=[attack(objection(anchors=[EXPIRY]))])
    run = look(project, "src/")
    models.script({"blue:lookup": [lookups({"search": "put"}, {"read": "src/users.py"}) | {"last": True}]})
    return run


def test_a_file_that_no_model_read_may_be_edited_before_resuming_and_is_then_left_out(project, models, stopped):
    project.write({"src/users.py": "def put_private_plan(): ...\n", "src/later.py": "put_later = 1\n"})
    project.git("add", "src/later.py")
    resumed = project.run("resume", stopped.folder)
    sent = {file["path"]: file["ranges"] for file in resumed.stored["disclosure"]["material"]["files"]}

    assert resumed.code == 0 and len(models.calls("attack")) == 1
    assert sent == {file["path"]: file["ranges"] for file in stopped.stored["disclosure"]["material"]["files"]}
    assert "put_private_plan" not in models.received and "put_later" not in models.received
    assert "put(); g();" in models.calls("lookup")[-1]["prompt"]


@pytest.mark.parametrize("path", [STORE, DOC_PATH])
def test_a_file_that_was_sent_may_not_be_edited(project, models, stopped, path):
    project.write({path: (project.root / path).read_text() + "# One more line.\n"})
    before = len(models.calls())
    resumed = project.run("resume", stopped.folder)

    assert (resumed.code, len(models.calls())) == (2, before) and "changed" in resumed.err


def test_a_changed_deny_list_is_refused_on_resuming(project, stopped):
    project.configure(top='deny = ["src/users.py"]\n')
    assert project.run("resume", stopped.folder).code == 2


@pytest.mark.parametrize("untracked", [{}, {"src/scratch.py": "x = 1\n"}])
def test_an_old_journal_resumes_with_its_scope_and_no_early_look_up(project, models, monkeypatch, untracked):
    """Such a journal has no saved results, and its scope held every untracked file."""
    project.write(untracked)
    models.script({"red:lookup": [lookups({"define": "put"}), lookups()], "blue:lookup": [CRASH]})
    with monkeypatch.context() as patch:
        patch.setattr("reviewbot.material.scope.choosing._Chooser._refuse_untracked", lambda self: {})
        stopped = look(project, "src/")
    models.script()
    journal = stopped.folder / "journal.jsonl"
    header, *entries = map(json.loads, journal.read_text().splitlines())
    calls = [entry | {"asked": ""} for entry in entries if "route" in entry]
    journal.write_text("".join(f"{json.dumps(line)}\n" for line in (header, *calls)))
    resumed = project.run("resume", stopped.folder)

    assert resumed.code == 0 and len(models.calls("attack")) == 1
    assert ADR not in [file["path"] for file in resumed.stored["disclosure"]["material"]["files"]]


def test_the_request_names_each_untracked_file_that_it_offers(project):
    project.write({"docs/adr/0003-new.md": "# New\n", "src/scratch.py": "x = 1\n"})
    shown = project.debate("--lookup").out.partition("**Look-ups.**")[2]
    assert "docs/adr/0003-new.md" in shown and "scratch" not in shown
