"""What the defender adds to a review, what is folded away, and what a dispute is about."""

import pytest

from reviewbot.report.findings import Todo, grouped
from tests.debate.modes.scripts import AGREE
from tests.support.models import anchor, attack, defence, final, objection, ruling

INVENTED = anchor("Entries expire after one hour.")


def missed(title="No size limit", anchors=None, **fields):
    return objection(title, anchors, **{"decision": "Cap the cache.", **fields})


def position(id, said, **fields):
    return {"id": id, "position": said, "reason": f"The last word on {id}.", **fields}


def review(desk, *added, raised=None, ruled=None, positions=None):
    last_word = {"positions": positions} if positions else AGREE
    answer = defence(ruled or ruling(), missed=added[0] if added and not isinstance(added[0], dict) else list(added))
    desk.models.script(attack=[attack(raised or objection())], defence=[answer], final=[last_word])
    return desk.debate()


def titles(run):
    return [item["title"] for item in run.items.values()]


def groups(run):
    return {item.id: group for group, items in grouped(run.outcome).items() for item in items}


def test_a_missed_finding_gets_the_next_id_and_the_attackers_position_at_no_extra_call(desk, models):
    run = review(desk, missed())
    item = run.outcome.item("O2")

    assert models.steps == ["attack", "defence", "final", "judge"]
    assert (item.by.name, item.category, item.decision) == ("defender", "consensus", "Cap the cache.")
    assert [stance.by.name for stance in item.stances] == ["attacker"]
    assert "No size limit" in models.calls("final")[0]["prompt"] and "Cap the cache." in run.finding("O2")


@pytest.mark.parametrize(
    ("added", "said", "category"),
    [
        (missed(anchors=[]), "agree", "unresolved"),
        (missed(anchors=[INVENTED]), "agree", "unresolved"),
        (missed(anchors=[anchor(), INVENTED]), "agree", "unresolved"),
        (missed(absent=True), "agree", "unresolved"),
        (missed(), "no-evidence", "unresolved"),
        (missed(), "dispute", "disputed"),
    ],
)
def test_it_is_consensus_only_with_a_found_quote_and_the_other_sides_agreement(desk, added, said, category):
    run = review(desk, added, positions=[position("O1", "agree"), position("O2", said)])

    assert (run.code, run.categories) == (0, {"O1": "consensus", "O2": category})


def test_a_malformed_entry_is_dropped_and_costs_neither_a_repair_nor_the_defence(desk, models):
    malformed = ["Add a limit", None, 7, [], {}, {"title": "No scenario"}, missed("")]
    run = review(desk, [*malformed, missed()])

    assert titles(run) == ["Entries go stale", "No size limit"] and models.steps.count("defence") == 1
    assert "left out 4 of the defender's own findings" in run.report


@pytest.mark.parametrize("slip", [{"verdict": "maybe"}, {"verdict": None}, {"verdict": []}, {"alternative": None}])
def test_an_entry_that_says_what_is_wrong_and_what_to_do_is_kept(desk, slip):
    run = review(desk, missed() | slip)

    assert "Cap the cache." in run.finding("O2") and not run.outcome.warnings
    assert run.outcome.item("O2").blocks == ("verdict" not in slip)


@pytest.mark.parametrize("given", ["none", 3, True, {"none": []}])
def test_a_missed_that_is_no_list_counts_as_empty(desk, models, given):
    models.script(attack=[attack(objection())], defence=[defence(ruling(), missed=given)])

    assert desk.debate().categories == {"O1": "consensus"} and models.steps.count("defence") == 1


def test_an_overlong_list_and_overlong_text_are_cut(desk):
    run = review(desk, *(missed(f"Gap {n} {'wide ' * 100}", scenario="long " * 5_000) for n in range(9)))
    added = run.outcome.items[1:]

    assert [item.title[:5] for item in added] == [f"Gap {n}" for n in range(4)]
    assert "left out 5 of the defender's own findings" in run.report
    assert all(len(item.title) <= 200 and len(item.text) <= 4_000 for item in added)


def test_a_repeated_title_is_dropped_before_the_four_are_counted(desk):
    repeats = ("Entries go stale", "entries  go stale.", "Gap 1", "GAP 1!", "Gap 2", "Gap 3", "Gap 4")

    assert titles(review(desk, *map(missed, repeats))) == ["Entries go stale", "Gap 1", "Gap 2", "Gap 3", "Gap 4"]


def test_the_defender_cannot_raise_a_settled_item_again(desk, models):
    review(desk)
    desk.run("dismiss", desk.out, "O1")
    added = [missed("Entries go stale"), missed("Staleness", continues="O1"), missed()]
    models.script(attack=[attack(objection("Cold"))], defence=[defence(ruling("O2"), missed=added)], final=[AGREE])
    run = desk.debate("--after", desk.out)

    assert titles(run) == ["Cold", "No size limit", "Entries go stale"]
    assert run.outcome.item("O1").status == "dismissed"


def test_repeats_of_settled_items_do_not_count_towards_the_cap(desk, models):
    desk.configure("max_objections = 2")
    review(desk)
    desk.run("dismiss", desk.out, "O1")
    raised = [objection(), objection("Stale again", continues="O1"), *(objection(f"New {n}") for n in range(3))]
    models.script(attack=[attack(*raised)], defence=[defence(ruling("O2"), ruling("O3"))], final=[AGREE])
    run = desk.debate("--after", desk.out)

    assert titles(run) == ["New 0", "New 1", "Entries go stale"] and "1 over the limit" in run.report


def test_the_cap_is_twelve(desk, models):
    rulings = (ruling(f"O{n}") for n in range(1, 13))
    raised = (objection(f"Finding {n}") for n in range(13))
    models.script(attack=[attack(*raised)], defence=[defence(*rulings)], final=[AGREE])

    assert len(desk.debate().items) == 12


@pytest.mark.parametrize(
    ("verdict", "ruled_minor", "said", "group"),
    [
        ("ship", True, position("O1", "agree"), "minor"),
        ("ship", False, position("O1", "agree", minor=True), "minor"),
        ("ship", True, position("O1", "dispute"), "minor"),
        ("defer", True, position("O1", "agree"), "minor"),
        ("defer", True, position("O1", "dispute"), "blocking"),
        ("drop", True, position("O1", "dispute", minor=True), "blocking"),
        ("defer", "perhaps", position("O1", "agree"), "blocking"),
        ("drop", True, position("O1", "no-evidence"), "blocking"),
    ],
)
def test_a_minor_item_is_folded_unless_it_blocks_and_is_disputed(desk, verdict, ruled_minor, said, group):
    run = review(desk, raised=objection(verdict=verdict), ruled=ruling(minor=ruled_minor), positions=[said])

    assert groups(run) == {"O1": group}
    assert ("**O1." in run.report.partition("<details>")[0]) == (group != "minor")
    assert "Entries go stale" in run.finding("O1")


def test_the_judge_reads_only_the_title_and_decision_of_a_minor_finding(desk, models):
    review(desk, missed(), ruled=ruling(minor=True))
    asked = models.calls("judge")[0]["prompt"]

    assert "The decision on O1." in asked and "The reason for O1." not in asked and missed()["scenario"] in asked


def test_a_finding_that_the_defender_itself_would_block_on_is_never_folded(desk):
    run = review(desk, ruled=ruling(verdict="drop"), positions=[position("O1", "agree", minor=True)])

    assert groups(run) == {"O1": "blocking"}


def test_an_added_finding_that_the_attacker_cannot_confirm_does_not_block(desk):
    run = review(desk, missed(), positions=[position("O1", "agree"), position("O2", "no-evidence")])

    assert groups(run)["O2"] == "other" and "Only the defender would fix it" in run.finding("O2")


def test_the_screen_counts_the_findings_that_its_table_leaves_out(desk, models):
    ids = [f"O{n}" for n in range(1, 11)]
    models.script(
        attack=[attack(*(objection(f"Fault {id}") for id in ids))],
        defence=[defence(*(ruling(id, minor=id == "O10") for id in ids))],
        final=[{"positions": [position(id, "agree") for id in ids]}],
    )

    assert "and 4 more above, and 1 folded away in `report.md`" in desk.debate().out


def test_a_minor_finding_is_named_on_the_screen_and_recorded_only_if_a_person_asks(desk):
    run = review(desk, ruled=ruling(minor=True))
    assert "1 finding is folded away in `report.md`" in run.out and "reviewbot record" not in run.out

    desk.run("record", run.folder, "--yes")
    assert "The decision on O1." not in desk.log
    desk.run("record", run.folder, "O1", "--yes")
    assert "The decision on O1." in desk.log


@pytest.mark.parametrize("scenario", ["", "Only names go stale."])
def test_the_record_keeps_what_the_defender_did_not_accept(desk, scenario):
    run = review(desk, ruled=ruling(ruling="partial", scenario=scenario))
    desk.run("record", run.folder, "--yes")

    assert (scenario or "The defender accepted this only in part: The reason for O1.") in desk.log


def test_the_attacker_cannot_fold_away_a_blocking_finding_that_it_disputes(desk):
    run = review(desk, missed(), positions=[position("O1", "agree"), position("O2", "dispute", minor=True)])

    assert groups(run)["O2"] == "disputed" and Todo.of(run.outcome).to_rule == ["O2"]


@pytest.mark.parametrize(
    ("ruled", "about", "status"),
    [
        ("accept", "fault", "fix-disputed"),
        ("partial", "fix", "fix-disputed"),
        ("partial", "fault", "fault-disputed"),
        ("partial", "both", "fault-disputed"),
        ("reject", "fix", "fault-disputed"),
    ],
)
def test_a_dispute_is_about_the_fault_or_only_its_fix_and_an_agreed_fault_still_blocks(desk, ruled, about, status):
    run = review(desk, ruled=ruling(ruling=ruled), positions=[position("O1", "dispute", about=about)])
    item = run.outcome.item("O1")

    assert (item.category, item.status, item.blocks) == ("disputed", status, status == "fix-disputed")
    assert "The last word on O1." in run.finding("O1")
    assert ("The reason for O1." in run.finding("O1")) == (ruled != "accept")


@pytest.mark.parametrize(("said", "severity"), [("agree", "low"), ("dispute", "high"), ("no-evidence", "high")])
def test_the_defenders_milder_verdict_counts_only_if_the_attacker_agrees(desk, said, severity):
    run = review(desk, ruled=ruling(verdict="ship"), positions=final(O1=said)["positions"])

    assert run.items["O1"]["severity"] == severity


@pytest.mark.parametrize(
    ("verdict", "said", "blocks"),
    [("ship", "dispute", False), ("ship", "no-evidence", False), ("defer", "dispute", True), (None, "dispute", True)],
)
def test_a_finding_does_not_block_on_the_attackers_word_against_the_defenders(desk, verdict, said, blocks):
    run = review(desk, ruled=ruling(verdict=verdict), positions=final(O1=said)["positions"])

    assert groups(run) == {"O1": "blocking" if blocks else "other"}
    assert ("Only the attacker would fix it before merging." in run.finding("O1")) != blocks
    assert Todo.of(run.outcome).to_rule == ["O1"] * (said == "dispute")


def test_a_maintainer_who_upholds_such_a_finding_makes_it_block(desk):
    run = review(desk, ruled=ruling(verdict="ship"), positions=final(O1="dispute")["positions"])
    desk.run("decide", run.folder, "O1")

    assert run.outcome.item("O1").blocks


def test_the_defender_is_not_shown_the_attackers_verdict(desk, models):
    review(desk, raised=objection(verdict="drop"))
    shown = next(line for line in models.calls("defence")[0]["prompt"].splitlines() if line.startswith("O1: "))

    assert "Entries go stale" in shown and "verdict" not in shown and "drop" not in shown


@pytest.mark.parametrize(
    ("given", "destination"),
    [(None, "log"), ("LOG", "log"), ("issue", "issue"), ("pr", "pr"), ("wiki", "pr"), (["log"], "pr")],
)
def test_only_what_is_meant_for_the_log_is_written_there(desk, given, destination):
    run = review(desk, missed(destination=given), ruled=ruling(destination=given))

    assert [item.destination for item in run.outcome.items] == [destination] * 2
    assert [item.proposed for item in run.outcome.items] == [destination != "pr"] * 2
    if destination != "issue":
        desk.run("record", run.folder, "--yes")
        assert ("Cap the cache." in desk.log) == (destination == "log")
