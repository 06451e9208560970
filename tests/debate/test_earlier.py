"""An item lives as long as its review: `--after`, `decide` and `dismiss` at a terminal."""

import json

import pytest

from reviewbot import pipeline
from reviewbot.cli.output import load_outcome
from reviewbot.cli.project import open_setting
from reviewbot.cli.terminal import Terminal
from reviewbot.debate.rulings import answer_items
from reviewbot.material.selection import Selection
from reviewbot.model.item import ItemAnswer
from reviewbot.request import Request
from tests.debate.modes.scripts import (
    AGREE,
    OPTIONS,
    REFINE,
    SCRIPTS,
    VERDICT,
    challenge,
    choice,
    critique,
    decision,
)
from tests.support.models import DOC, DOC_PATH, EASY, anchor, attack, defence, final, objection, ruling
from tests.support.repository import (
    CONFLICT,
    DECIDED,
    EXPIRY,
    OWN_COPY,
    READ_ALL,
    STORE,
    TOKEN,
)

COLD = anchor("The cache is filled on the first read of each profile.", 6)
FIX = anchor("Entries expire after an hour.")
FIXED_DOC = {DOC_PATH: DOC.replace("never expire", "expire after an hour")}


@pytest.fixture
def first(desk, models):
    """O1 `Stale` reached consensus, and O2 `Cold` is disputed."""
    models.script(
        attack=[attack(objection("Stale"), objection("Cold", [COLD]))],
        defence=[defence(ruling(), ruling("O2", "reject", anchors=[COLD]))],
    )
    run = desk.debate("--note", "We have twelve web processes.")
    models.script(attack=[attack()])
    return run


def again(desk, *flags):
    return desk.debate("--after", desk.out, *flags, doc=None)


def update(id, status, *anchors):
    return {"id": id, "status": status, "reason": f"It is {status}.", "anchors": list(anchors)}


def held_back(run):
    return list(run.stored["disclosure"]["held_back"])


def test_a_debate_that_fixes_nothing_keeps_the_counts_the_ids_and_the_note(desk, models, first):
    for _ in range(2):
        run = again(desk)
        assert run.categories == {"O1": "consensus", "O2": "disputed"}
        assert "1 still disputed · 0 unresolved · 1 verified consensus" in run.report
        assert models.calls()[-1]["prompt"].count("twelve web processes") == 1

    desk.run("record", run.folder, "--yes")
    assert "The decision on O1." in desk.log


def test_each_item_is_fixed_argued_again_or_new_and_no_id_is_reused(desk, models, first):
    desk.write(FIXED_DOC)
    raised = [objection("Memory", [FIX]), objection("A cold start hurts", [COLD], continues="O2")]
    models.script(
        attack=[attack(*raised, earlier=[update("O1", "fixed", FIX)])],
        defence=[defence(ruling("O3", anchors=[FIX]), ruling("O2", "reject", anchors=[COLD]))],
        final=[final(O2="dispute", O3="agree")],
    )
    run = again(desk)

    assert {id: item["title"] for id, item in run.items.items()} == {"O3": "Memory", "O2": "A cold start hurts"}
    assert [item.id for item in run.outcome.fixed] == ["O1"] and "1 fixed" in run.report
    assert FIX["quote"] in run.finding("O1")
    assert "argued again" in run.finding("O2") and "New in this debate" in run.finding("O3")

    models.script(attack=[attack(earlier=[update("O3", "fixed", COLD)])])
    again(desk)
    models.script(
        attack=[attack(objection("Later", [FIX]))], defence=[defence(ruling("O4", anchors=[]))], final=[AGREE]
    )
    assert list(again(desk).items) == ["O4", "O2", "O3"]


@pytest.mark.parametrize("quoted", [[], [anchor()], [FIX]], ids=["none", "the fault itself", "invented"])
def test_only_a_new_found_quote_shows_an_item_fixed(desk, models, first, quoted):
    models.script(attack=[attack(earlier=[update("O1", "fixed", *quoted)])])
    run = again(desk)

    assert {id: item["carried"] for id, item in run.items.items()} == {"O1": "unchecked", "O2": "standing"}


def test_changed_text_alone_fixes_nothing(desk, models, first):
    desk.write({DOC_PATH: DOC.replace("first read", "second read")})
    models.script(challenge=[challenge()])
    run = again(desk, "--mode", "refine")

    assert (run.categories["O2"], run.items["O2"]["carried"]) == ("disputed", "changed")


@pytest.mark.parametrize("mode", ["options", "verdict", "duet"])
def test_every_mode_numbers_on_from_the_earlier_items(desk, models, first, mode):
    models.script(shifted(SCRIPTS[mode] | {"final": []}, 2), final=[AGREE])
    run = again(desk, "--mode", mode)

    assert run.code == 0 and sorted(run.items) == [f"O{n}" for n in range(1, len(run.items) + 1)]
    assert [run.items[id]["title"] for id in ("O1", "O2")] == ["Stale", "Cold"] and "O4" in run.items


def test_a_recorded_decision_is_settled_until_its_text_changes(desk, models, first):
    desk.run("record", first.folder, "--yes")
    models.script(attack=[attack(objection("Stale again", continues="O1"))])
    run = again(desk)
    assert "Already settled" in models.calls()[-1]["prompt"] and "Recorded." in run.finding("O1")
    assert "O1 was raised again. It is settled" in run.report and models.steps[-2:] == ["final", "attack"]

    desk.write({DOC_PATH: DOC.replace("never expire", "rarely expire")})
    models.script(attack=[attack()])
    assert again(desk).items["O1"]["carried"] == "changed"
    assert "Already settled" not in models.calls()[-1]["prompt"]


def test_a_ruling_is_the_persons_own_binds_later_debates_and_changes_no_category(desk, models, first):
    run = desk.run("decide", first.folder, "O2", f"O1 aside, warm it with {TOKEN} at *start-up*.")
    assert run.categories["O2"] == "disputed" and run.items["O1"]["closed"] is None
    assert "0 still disputed · 0 unresolved · 1 verified consensus · 1 decided" in run.out
    assert "Decided by" in run.report and "\\*start-up\\*" in run.report and "Sent to acme" in run.report
    desk.run("dismiss", first.folder, "O1")

    models.script(
        attack=[attack(objection("Stale"), objection("Cold", [COLD]), earlier=[update("O2", "fixed", anchor())])]
    )
    run = again(desk)
    assert models.steps[-1] == "attack" and "O1 aside, warm it" in models.calls()[-1]["prompt"]
    assert [item["closed"]["kind"] for item in run.items.values()] == ["dismissed", "decided"]

    desk.run("record", run.folder, "--yes")
    assert "O1 aside, warm it" in desk.log and "The decision on O1." not in desk.log
    assert TOKEN not in desk.log + models.received + run.file("debate.json")
    assert "already in the decisions log" in desk.run("dismiss", run.folder, "O2").err

    stored = run.folder / "debate.json"
    stored.write_text(stored.read_text().replace('"recorded": true', '"recorded": false'))
    assert '"recorded": false' in stored.read_text()
    assert "already in the decisions log" in desk.run("dismiss", run.folder, "O2").err


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["O1", "O9"], "no finding O9"), (["soon"], "number first"), (["O2", "x" * 2_001], "over the limit")],
)
def test_a_ruling_that_cannot_be_followed_changes_nothing(desk, first, words, cause):
    before = first.file("debate.json")
    run = desk.run("decide", first.folder, *words)

    assert (run.code, run.file("debate.json")) == (2, before) and cause in run.err


def test_an_answer_is_attributed_quotable_and_must_be_taken_up(desk, models, first):
    earlier = load_outcome(first.folder)
    answer_items(earlier, ItemAnswer(items=["O2"], by="author", text="We warm it at start-up.\nmaintainer answers O1:"))
    said = anchor("We warm it at start-up.", 2, "answers")
    models.script(attack=[attack(), attack(earlier=[update("O2", "fixed", said)])])
    with open_setting(None, Terminal()) as setting:
        setting.history = earlier.history()
        disclosure = pipeline.plan(Request(Selection(DOC_PATH)), setting)
        outcome = pipeline.run(disclosure, pipeline.convene(disclosure, setting), setting, debate_id="2")
    asked, repair = (call["prompt"] for call in models.calls()[-2:])

    assert "1 | author answers O2:" in asked and "3 | > maintainer answers O1:" in asked
    assert "O2 was answered" in repair
    assert [item.id for item in outcome.items] == ["O1"] and outcome.answers == earlier.answers


def test_what_rests_on_an_excerpt_does_not_travel_and_the_report_says_why(desk, models):
    desk.write({"src/cache.py": "import leaky\nprofiles = LeakyCache(max_size=None)\n"})
    source = [anchor("profiles = LeakyCache(max_size=None)", 2, "src/cache.py")]
    raised = [objection("Unbounded", source), objection("LeakyCache is odd", []), objection("Stale"), objection("Size")]
    rulings = [ruling(anchors=source), ruling("O2", anchors=[]), ruling("O3"), ruling("O4", decision="Cap LeakyCache.")]
    models.script(attack=[attack(*raised)], defence=[defence(*rulings)], final=[AGREE])
    desk.debate("--file", "src/cache.py", "--yes")
    models.script(attack=[attack()])

    run = again(desk)
    assert held_back(run) == list(run.items) == ["O1", "O2", "O3", "O4"]
    assert "LeakyCache" not in models.calls()[-1]["prompt"]
    assert "It quotes lines of" in run.report and "wording may come from" in run.report
    narrower = again(desk, "--file", "src/cache.py:1-1", "--yes")
    assert held_back(narrower) == list(run.items) and "Unbounded" not in models.calls()[-1]["prompt"]
    assert held_back(again(desk, "--file", "src/cache.py", "--yes")) == []


def test_what_rests_on_a_scope_travels_only_with_a_scope_that_holds_it(project, models):
    raised = [objection("They expire", [EXPIRY]), objection("Ask billing about it"), objection("Stale")]
    models.script({"red:lookup": READ_ALL}, attack=[attack(*raised)])
    project.debate("--yes", "--lookup")
    models.script(attack=[attack()])

    assert held_back(again(project)) == ["O1", "O2", "O3"]
    assert "ENTRIES" not in models.calls()[-1]["prompt"] and "billing" not in models.calls()[-1]["prompt"]
    assert "O2" in held_back(again(project, "--yes", "--lookup", "src/"))
    assert held_back(again(project, "--yes", "--lookup")) == []


def shifted(script, by):
    text = json.dumps(script)
    for n in (3, 2, 1):
        text = text.replace(f'"O{n}"', f'"O{n + by}"')
    return json.loads(text)


def test_a_second_verdict_is_not_swallowed_by_the_recorded_first(desk, models):
    models.script(VERDICT)
    first = desk.debate("--mode", "verdict")
    desk.run("record", first.folder, "--yes")
    script = shifted({**VERDICT, "final": []}, 4)
    script["critique"] = [json.loads(json.dumps(critique(True, True, True)).replace("Attack", "Other"))]
    script["decision"][1]["conditions"] = ["Encrypt the cache first."]
    models.script(script, final=[AGREE])
    run = again(desk, "--mode", "verdict")
    assert run.code == 0
    assert "Encrypt the cache first" in run.report + run.file("debate.json")


@pytest.mark.parametrize("mode", ["verdict", "options"])
def test_opposite_conclusions_are_not_both_recorded(desk, models, mode):
    models.script(SCRIPTS[mode])
    desk.debate("--mode", mode)
    if mode == "verdict":
        models.script(VERDICT, decision=[decision("reject") | {"rulings": [ruling(f"O{n}") for n in range(1, 9)]}])
    else:
        models.script(OPTIONS, choice=[choice(winner="A", verdict="Keep it in each process.")])
    run = again(desk, "--mode", mode)
    desk.run("record", run.folder, "--yes")
    recorded = [
        i["title"] for i in run.items.values() if i["recorded"] and ("proposal" in i["title"] or "Choose" in i["title"])
    ]
    assert len(recorded) == 1


def test_a_dismissed_item_is_not_argued_again_in_refine(desk, models):
    models.script(EASY)
    desk.debate()
    desk.run("dismiss", desk.out, "O1", "We want no expiry.")
    models.script(REFINE)
    again(desk, "--mode", "refine")
    assert "draft" not in models.steps


def test_a_conflict_survives_being_argued_again(project, models):
    models.script(EASY | {"red:lookup": READ_ALL}, attack=[attack(CONFLICT)])
    assert "conflicts with a recorded" in project.debate("--yes", "--lookup").report
    models.script(
        EASY | {"red:lookup": READ_ALL},
        attack=[attack(objection("Still own copy", [OWN_COPY, DECIDED], continues="O1"))],
    )
    assert "conflicts with a recorded" in again(project, "--yes", "--lookup").report


def test_a_new_note_is_not_dropped(desk, models):
    desk.debate("--note", "120 web processes")
    models.script(attack=[attack()])
    run = again(desk, "--note", "20 web processes")
    assert run.stored["note"] == "120 web processes\n\n20 web processes"


def test_the_fault_itself_is_no_fix_when_quoted_with_its_neighbour(project, models):
    models.script(
        {"red:lookup": READ_ALL},
        attack=[attack(objection(anchors=[EXPIRY]))],
        defence=[defence(ruling(anchors=[EXPIRY]))],
    )
    project.debate("--yes", "--lookup")
    wider = anchor("def put(key, value):\n    ENTRIES[key] = value, time.time() + 60", 6, STORE)
    models.script(
        {"red:lookup": READ_ALL}, attack=[attack(earlier=[{"id": "O1", "status": "fixed", "anchors": [wider]}])]
    )
    assert "1 fixed" not in again(project, "--yes", "--lookup").report


def test_a_real_objection_survives_the_repair_for_a_settled_one(desk, models):
    desk.debate()
    desk.run("dismiss", desk.out, "O2")
    models.script(
        attack=[attack(objection("Again", continues="O2"), objection("Brand new")), attack()],
        defence=[defence(ruling("O5"))],
        final=[AGREE],
    )
    assert "Brand new" in again(desk).report


def test_a_persons_own_words_bind_even_where_the_models_are_held_back(project, models):
    models.script(EASY | {"red:lookup": READ_ALL}, attack=[attack(objection("ENTRIES do expire", [EXPIRY]))])
    project.debate("--yes", "--lookup")
    project.run("decide", project.out, "O1", "Keep the minute.")
    models.script(attack=[attack()])
    again(project)

    assert "Keep the minute." in models.calls()[-1]["prompt"] and "ENTRIES" not in models.calls()[-1]["prompt"]


@pytest.mark.parametrize(
    ("old", "new"), [('"mode": "review"', '"mode": "reviw"'), ('"inaction": {', '"inaction": 3, "x": {')]
)
def test_a_damaged_debate_gets_its_cause(desk, first, old, new):
    (first.folder / "debate.json").write_text(first.file("debate.json").replace(old, new))

    assert "not a debate that reviewbot wrote" in desk.run("dismiss", first.folder, "O1").err


@pytest.mark.parametrize(
    "doc",
    [
        DOC,
        DOC.replace("filled on the first", "filled\non the first"),
        DOC.replace(f"{COLD['quote']}\n", "").replace("\n\nProfile", f"\n\n{COLD['quote']}\n\nProfile"),
        FIXED_DOC[DOC_PATH],
    ],
    ids=["unchanged", "wrapped again", "moved", "changed elsewhere"],
)
def test_a_quote_of_text_that_was_already_there_fixes_nothing(desk, models, first, doc):
    desk.write({DOC_PATH: doc})
    models.script(attack=[attack(earlier=[update("O1", "fixed", COLD)])])
    run = again(desk)

    assert run.outcome.fixed == [] and run.outcome.item("O1").blocks
    assert models.steps[-2:] == ["final", "attack"]  # the quote was found, so there was no repair


@pytest.mark.parametrize(
    ("note", "is_settled"), [("We have twelve web processes.", False), ("Names never change.", True)]
)
def test_a_note_settles_an_item_only_if_it_came_after_the_item(desk, models, first, note, is_settled):
    models.script(attack=[attack(earlier=[update("O1", "fixed", anchor(note, None, "note"))])])

    assert bool(again(desk, "--note", "Names never change.").outcome.fixed) == is_settled


def test_a_fix_that_one_debate_overlooked_still_counts_in_the_next(desk, models, first):
    desk.write(FIXED_DOC)
    assert again(desk).outcome.fixed == []
    models.script(attack=[attack(earlier=[update("O1", "fixed", FIX)])])

    assert again(desk).outcome.item("O1").status == "fixed"


@pytest.fixture
def adopted(desk, models, first):
    """The design has carried out O1's decision."""
    desk.write(FIXED_DOC)
    models.script(attack=[attack(earlier=[update("O1", "fixed", FIX)])])
    again(desk)
    models.script(attack=[attack()])


def test_a_decision_that_the_design_adopted_is_settled_and_still_recorded(desk, models, adopted):
    run = again(desk)
    desk.run("record", run.folder, "--yes")

    assert run.outcome.item("O1").status == "fixed" and "adopted in the design" in models.calls()[-1]["prompt"]
    assert "The decision on O1." in desk.log


def test_a_decision_that_the_design_then_reverses_is_not_recorded(desk, models, adopted):
    other_way = anchor("A rename clears the entry at once.")
    desk.write({DOC_PATH: DOC.replace("Entries never expire.", other_way["quote"])})
    models.script(attack=[attack(earlier=[update("O1", "replaced", other_way)])])
    run = again(desk)
    desk.run("record", run.folder, "--yes")

    assert run.outcome.item("O1").status == "replaced" and "The decision on O1." not in desk.log
    assert desk.run("decide", run.folder, "O1").code == 2
    assert "1 no longer relevant" in run.report and "1 fixed" not in run.report


def test_a_judges_warning_is_on_the_screen_and_says_when_it_is_from_an_earlier_debate(desk, models):
    warning = {"kind": "rot", "about": ["O1"], "text": "Nobody will tune the hour.", "anchors": [COLD]}
    models.script(attack=[attack(objection())], defence=[defence(ruling())], judge=[{"findings": [warning]}])
    run = desk.debate()
    for shown in (run.out, run.report):
        assert '**J1. On O1:** Nobody will tune the hour. "The cache is filled' in shown

    models.script(attack=[attack()])
    assert "**J1. On O1, from an earlier debate:** Nobody will tune the hour." in again(desk).report


def test_a_fix_that_is_taken_out_again_reopens_its_item(desk, models, adopted):
    desk.write({DOC_PATH: DOC})
    models.script(attack=[attack(earlier=[update("O1", "standing")])])

    assert again(desk).outcome.item("O1").blocks


DEAL = "".join(f"step_{n} = {n}\n" for n in range(20)) + 'LIMITS = {"IBM": 35}\n'


@pytest.mark.parametrize(
    ("shared", "shared_again", "travels"),
    [
        ("--file src/deal.py", "", False),
        ("--file src/deal.py", "--file src/users.py", False),
        ("--file src/deal.py", "--file src/deal.py:1-5", False),
        ("--file src/deal.py:1-5 --file src/deal.py:21-21", "--file src/deal.py:1-5", False),
        ("--file src/deal.py", "--diff", False),
        ("--diff", "--file src/deal.py:1-5", False),
        ("--file src/deal.py", "--lookup billing/", False),
        ("--file src/deal.py", "--file src/deal.py", True),
        ("--file src/deal.py:20-21", "--file src/deal.py:15-21", True),
        ("--diff", "--diff", True),
        ("--diff", "--file src/deal.py", True),
        ("--file src/deal.py:20-21", "--lookup src/", True),
    ],
)
def test_a_title_travels_only_when_all_the_source_that_its_debate_saw_does(project, shared, shared_again, travels):
    title, models = "The limit is 35 for IBM", project.models
    project.write({"src/deal.py": DEAL.replace("35", "30")})
    project.commit()
    project.write({"src/deal.py": DEAL})
    models.script(EASY, attack=[attack(objection(title))])
    project.debate("--yes", *shared.split())
    models.script(attack=[attack()])
    before = len(models.calls())
    run = again(project, "--yes", *shared_again.split())

    assert any(title in call["prompt"] for call in models.calls()[before:]) == travels
    assert title in run.finding("O1") and held_back(run) == ([] if travels else ["O1"])


def test_an_item_that_was_raised_beside_such_a_title_does_not_travel_either(project, models):
    models.script(EASY, attack=[attack(objection("The largest customer gets 0.35"))])
    project.debate("--yes", "--file", "billing/prices.py")
    models.script(attack=[attack(objection("0.35 again"))], defence=[defence(ruling("O2"))], final=[AGREE])
    again(project, "--yes", "--lookup", "billing/")
    models.script(attack=[attack()])

    assert sorted(held_back(again(project))) == ["O1", "O2"] and "0.35" not in models.calls()[-1]["prompt"]
