"""`--mode check` at a terminal: what code lets the models say of each requirement, in a first and a second check."""

import pytest

from tests.debate.modes.scripts import (
    AGREE,
    BROKEN,
    CHECK,
    CODE,
    CODE_PATH,
    EXPIRY,
    MET,
    breach,
    checked,
    requirement,
)
from tests.support.models import DOC, DOC_PATH, EASY, anchor, attack, final, ruling

RECORD_PATH = "docs/adr/0001-log-no-names.md"
RULE = "Code in `src/profiles.py` never logs a user's name."
RECORD = f"# 1. Log no names\n\n## Status\n\nAccepted\n\n## Decision\n\n{RULE}\n"
FIXED_LINE = "PROFILES = Cache(expire_after=None)"


@pytest.fixture
def change(desk, models):
    desk.write({RECORD_PATH: RECORD, "src/old.py": "def warm():\n    require_admin(user, True)\n    fill_all()\n"})
    desk.commit()
    desk.write({CODE_PATH: CODE})
    models.script(CHECK)
    return desk


def check(desk, *flags, doc=DOC_PATH):
    return desk.debate("--mode", "check", "--yes", *flags, doc=doc)


def again(desk, *flags):
    earlier = desk.out.rename(desk.out.with_name(f"out-{len(list(desk.out.parent.glob('out-*')))}"))
    return check(desk, "--after", earlier, *flags, doc=None)


def statuses(run):
    return [requirement["status"] for requirement in run.stored["requirements"]]


def test_one_fault_that_breaks_two_requirements_is_one_finding(change, models):
    second = requirement("broken", [anchor(RULE, 9, RECORD_PATH), BROKEN[1]], "Log no names.")
    models.script(CHECK, attack=[checked(*CHECK["attack"][0]["requirements"], second, objections=[breach()])])
    run = check(change)

    assert list(run.items) == ["O1"] and statuses(run) == ["met", "broken", "broken"]


def test_the_report_opens_with_the_counts_and_shows_each_sentence_beside_its_line(change, models):
    later = requirement("missing", [anchor("Stale avatars are acceptable", 8)], "Allow stale avatars.")
    unsure = requirement("unchecked", [anchor(RULE, 9, RECORD_PATH)], "Log no names.")
    listed = [*CHECK["attack"][0]["requirements"], later, unsure]
    models.script(CHECK, attack=[checked(*listed, objections=[breach()])])
    run = check(change)

    assert run.code == 0 and models.steps == ["lookup", "attack", "lookup", "defence", "final"]
    assert run.report.split("\n\n")[1] == "**1 met, 1 broken, 1 not in this change, 1 not checked.**"
    assert statuses(run) == ["met", "broken", "missing", "unchecked"]
    assert "Entries never expire." in run.finding("O1") and f"`{EXPIRY}` (`{CODE_PATH}` line 1)" in run.finding("O1")
    assert all(side["quote"] in run.report for side in MET)
    assert "not a general code review" in run.report and "complies" not in run.report
    assert {key: run.items["O1"][key] for key in ("breach", "conflicts")} == {"breach": True, "conflicts": DOC_PATH}


def test_a_change_that_complies_takes_at_most_four_calls_whatever_the_model_does(change, models):
    misquoted = requirement(anchors=[MET[0], anchor("not in the code at all", 1, CODE_PATH)])
    endless = {"lookups": [{"search": "warm"}], "last": False}
    models.script(lookup=[endless], attack=[checked(misquoted), checked(requirement())])
    run = check(change)

    assert models.steps == ["lookup", "lookup", "attack", "attack"] and statuses(run) == ["met"]
    assert "This is your last turn" in models.calls()[1]["prompt"]


@pytest.mark.parametrize("status", ["met", "broken"])
@pytest.mark.parametrize(
    "anchors",
    [
        [MET[0]],
        [MET[1]],
        [MET[0], anchor(RULE, 9, RECORD_PATH)],
        [anchor("It is fast enough", 1, "note"), MET[1]],
        [MET[0], anchor("It is fast enough", 1, "note")],
        [MET[0], anchor("Entries live one hour.", 5, f"./{DOC_PATH}")],
        [anchor("Entries live one hour.", 5, f"./{DOC_PATH}"), MET[1]],
        [anchor("Any entry may expire.", 3, "docs/adr/0002-new.md"), MET[1]],
        [MET[0], anchor("Any entry may expire.", 3, "docs/adr/0002-new.md")],
    ],
)
def test_without_a_quote_from_the_base_and_one_from_the_code_it_is_not_checked(change, models, status, anchors):
    edited = DOC.replace("Entries never expire.", "Entries live one hour.")
    change.write({DOC_PATH: edited, "docs/adr/0002-new.md": "# Expiry\n\nAny entry may expire.\n"})
    models.script(attack=[checked(requirement(status, anchors))])
    run = check(change, "--note", "It is fast enough.")

    assert statuses(run) == ["unchecked"] and models.steps == ["lookup", "attack"]
    assert "0 met, 0 broken, 1 not checked" in run.report


@pytest.mark.parametrize(
    ("ruled", "position", "status"),
    [
        (ruling(anchors=BROKEN, minor=True, verdict="ship", destination="log"), "agree", "broken"),
        (ruling(ruling="partial", anchors=BROKEN), "agree", "broken"),
        (ruling(ruling="reject", anchors=BROKEN), "dispute", "disputed"),
        (ruling(ruling="reject", anchors=BROKEN), "agree", "unchecked"),
        (ruling(evidence="to-verify", anchors=BROKEN), "agree", "unchecked"),
    ],
)
def test_it_is_broken_only_if_the_defender_agrees_and_is_never_recorded(change, models, ruled, position, status):
    models.script(CHECK, defence=[{"rulings": [ruled]}], final=[final(O1=position)])
    run = check(change)

    assert statuses(run) == ["met", status]
    assert status != "broken" or "### Fix before merging" in run.report
    change.run("record", run.folder, "--yes")
    assert [path.name for path in (change.root / "docs/adr").iterdir()] == ["0001-log-no-names.md"]


@pytest.mark.parametrize("reply", [checked(requirement("broken", BROKEN)), checked(objections=[breach(conflicts="")])])
def test_a_broken_requirement_and_an_objection_always_come_together(change, models, reply):
    models.script(CHECK, attack=[reply])
    run = check(change)

    assert statuses(run) == ["broken"] and run.stored["requirements"][0]["items"] == ["O1"]
    assert run.items["O1"]["conflicts"] == DOC_PATH


def test_a_breach_that_only_the_defender_finds_is_no_longer_met(change, models):
    models.script(CHECK, defence=[{"rulings": [ruling(anchors=BROKEN)], "missed": [breach("Never filled", MET)]}])

    assert statuses(check(change)) == ["broken", "broken"]


def test_a_bug_that_breaks_no_requirement_is_left_out(change, models):
    models.script(attack=[checked(objections=[breach("A race", [MET[1]], conflicts="")])])
    run = check(change)

    assert not run.items and "defence" not in models.steps and "none was checked" in run.report


@pytest.mark.parametrize("claim", [[], [anchor("This completes the design.", 1, "note")]])
def test_what_is_not_built_blocks_only_if_the_work_is_said_to_be_complete(change, models, claim):
    objections = [breach("Not built", [anchor(), *claim], absent=True)]
    reply = checked(requirement("missing", [anchor()]), objections=objections)
    models.script(CHECK, attack=[reply], defence=[{"rulings": [ruling()]}])
    run = check(change, "--note", "This completes the design.")

    assert statuses(run) == ["broken" if claim else "missing"] and bool(run.items) == bool(claim)


def test_deleting_a_line_can_be_a_breach_and_putting_it_back_fixes_it(change, models):
    quotes = [anchor(RULE, 9, RECORD_PATH), anchor("require_admin(user, True)", None, "src/old.py")]
    change.write({"src/old.py": "def warm():\n    fill_all()\n"})
    objections = [breach("No check", quotes, conflicts=RECORD_PATH)]
    models.script(CHECK, attack=[checked(objections=objections)], defence=[{"rulings": [ruling(anchors=quotes)]}])
    run = check(change)
    assert "(`src/old.py` line 2, which this change removes)" in run.finding("O1") and statuses(run) == ["broken"]

    change.git("checkout", "src/old.py")
    models.script(attack=[checked(earlier=[{"id": "O1", "status": "fixed", "anchors": []}])])
    assert "Fixed since an earlier check: O1." in again(change).report


@pytest.mark.parametrize(
    ("code", "quotes", "is_fixed"),
    [
        (CODE.replace(EXPIRY, FIXED_LINE), [anchor(FIXED_LINE, 1, CODE_PATH)], True),
        (CODE.replace(EXPIRY, ""), [], True),
        (CODE, [], False),
        (CODE, [MET[1]], False),
        (CODE, [anchor("Entries live one hour.", 5, f"./{DOC_PATH}")], False),
    ],
    ids=["rewritten", "removed", "no quote", "an old line", "an edit to the design"],
)
def test_the_next_check_says_fixed_only_if_the_code_shows_it(change, models, code, quotes, is_fixed):
    check(change)
    change.write({CODE_PATH: code, DOC_PATH: DOC.replace("Entries never expire.", "Entries live one hour.")})
    models.script(attack=[checked(requirement(), earlier=[{"id": "O1", "status": "fixed", "anchors": quotes}])])
    run = again(change)

    assert ("Fixed since an earlier check: O1." in run.report) == is_fixed
    assert ("Fix O1" in run.report) != is_fixed and ("1 not checked" in run.report) != is_fixed


@pytest.mark.parametrize("listed", [[], [requirement("broken", BROKEN)]])
def test_a_breach_that_stands_is_counted_again_and_not_argued_again(change, models, listed):
    check(change)
    models.script(attack=[checked(*listed, earlier=[{"id": "O1", "status": "standing"}])])
    run = again(change)

    assert list(run.items) == ["O1"] and statuses(run) == ["broken"] and models.steps.count("defence") == 1


def test_a_check_and_a_debate_on_the_design_leave_each_others_items_alone(change, models):
    models.script(EASY, final=[AGREE])
    change.debate()
    models.script(CHECK, defence=[{"rulings": [ruling("O2", anchors=BROKEN)]}])
    before = len(models.received)
    run = again(change)
    assert "Entries go stale" not in models.received[before:] and "1 met, 1 broken." in run.report
    assert {id: item["breach"] for id, item in run.items.items()} == {"O1": False, "O2": True}

    change.write({DOC_PATH: DOC.replace("Entries never expire.", "Entries live one hour.")})
    said = [{"id": id, "status": "fixed", "anchors": [anchor("Entries live one hour.")]} for id in ("O1", "O2")]
    models.script(attack=[attack(earlier=said)])
    run = change.debate("--after", change.out.rename(change.out.with_name("second")), "--yes")
    assert list(run.items) == ["O2"] and [item["id"] for item in run.stored["fixed"]] == ["O1"]


def test_it_always_needs_a_yes_and_the_request_says_what_the_change_is_held_to(change, models):
    run = change.debate("--mode", "check")

    assert run.code == 2 and not models.calls("probe")
    assert f"checked against** `{DOC_PATH}` and 1 decision" in run.out + run.err


def test_a_breach_is_looked_at_again_after_the_author_takes_back_an_edit_to_the_design(change, models):
    change.write({DOC_PATH: DOC.replace("Entries never expire.", "Entries live one hour.")})
    check(change)
    change.write({DOC_PATH: DOC, CODE_PATH: CODE.replace(EXPIRY, FIXED_LINE)})
    said = {"id": "O1", "status": "fixed", "anchors": [anchor(FIXED_LINE, 1, CODE_PATH)]}
    models.script(attack=[checked(earlier=[said])])

    assert "Fixed since an earlier check: O1." in again(change).report
