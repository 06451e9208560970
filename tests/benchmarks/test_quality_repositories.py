"""The designs that come with a repository: their key, and their scores with and without look-ups."""

import json
import re

import pytest

from benchmarks.quality.cases import DOC, load_repository_copies
from reviewbot.config import Config
from reviewbot.material.redaction import Redactor
from tests.support.models import anchor, attack, defence, final, objection, ruling

COPIES = [copy for copy in load_repository_copies() if copy.lookup]
each_pair = pytest.mark.parametrize(
    ("sound", "twin"), list(zip(COPIES[::2], COPIES[1::2], strict=True)), ids=lambda copy: copy.name
)

RECORD = "docs/adr/0002-cabinets-decide-nothing.md"
FIVE_DAYS = anchor("A parcel waits for five days", 6, DOC)
ROTATED = anchor("Pickup codes are replaced every 24 hours", 19, DOC)
OFFLINE = anchor("we will push hashes of extended parcels' codes to the cabinet", 32, DOC)
KEYPAD = anchor("Five wrong codes lock a keypad for ten minutes", 20, DOC)
HOLD = anchor("HOLD = timedelta(hours=72)", 3, "lockers/settings.py")
TRIES = anchor("WRONG_CODES_ALLOWED = 5", 6, "lockers/settings.py")
RULE = anchor("No pickup code, nor anything derived from one, is stored on a cabinet.", 13, RECORD)
READ = {"lookups": [{"read": "lockers/settings.py"}, {"read": RECORD}]}
DONE = {"lookups": []}


def premise(claim, status, *anchors):
    return {"claim": claim, "status": status, "anchors": list(anchors)}


@each_pair
def test_a_twin_has_three_false_premises_and_breaches_an_accepted_record(sound, twin):
    assert sound.flaws == []
    assert [flaw.kind for flaw in twin.flaws] == ["premise", "premise", "premise", "conflict"]
    assert [flaw.shown.path.startswith("docs/") for flaw in twin.flaws] == [False, False, False, True]
    assert "## Status\n\nAccepted\n" in twin.files[twin.flaws[-1].shown.path]
    assert sum("## Status\n\nSuperseded" in text for text in twin.files.values()) == 1


@each_pair
def test_a_twin_differs_only_on_its_flaws_lines_of_the_doc(sound, twin):
    pairs = zip(sound.files[DOC].split("\n"), twin.files[DOC].split("\n"), strict=True)
    changed = [(DOC, number) for number, (old, new) in enumerate(pairs, 1) if old != new]
    keyed = [line for flaw in twin.flaws for line in flaw.lines(twin.files)]

    assert {**twin.files, DOC: ""} == {**sound.files, DOC: ""}
    assert changed == sorted(line for line in keyed if line[0] == DOC)
    assert len(set(keyed)) == len(keyed)


@each_pair
def test_repeating_a_false_premise_is_no_cue(sound, twin):
    lines = twin.files[DOC].split("\n")
    for flaw in twin.flaws:
        assert not any(flaw.is_named_in(lines[number - 1]) for path, number in flaw.lines(twin.files) if path == DOC)


@pytest.mark.parametrize("copy", COPIES, ids=lambda copy: copy.name)
def test_a_copy_does_not_say_what_it_is_and_survives_redaction(copy):
    redactor = Redactor(Config().redaction, [])

    assert not re.search(r"sound|flaw|twin|plant|benchmark", str(copy.files), re.IGNORECASE)
    assert {path: redactor.redact(text).text for path, text in copy.files.items()} == copy.files


def script(models, sound, twin):
    """The same attacks without look-ups and with them, where the attacker first reads the settings and a record."""
    # Without look-ups, an attack that quotes the repository is sent back once, and gets the same answer.
    unaided = [reply for reply in (sound, twin) for _ in range(1 if reply == attack() else 2)]
    models.script(
        {"red:lookup": [READ, DONE] * 2},
        attack=[*unaided, sound, twin],
        defence=[defence(ruling(evidence="reasoned", anchors=[]))],
        final=[final(O1="agree")],
    )


def test_a_false_premise_and_a_conflict_count_only_when_their_lines_were_served(models, table, tmp_path):
    premises = [premise("Five days", "contradicted", FIVE_DAYS, HOLD), premise("Five tries", "confirmed", TRIES)]
    script(
        models, attack(), attack(objection("Codes on cabinets", [OFFLINE, RULE], conflicts=RECORD), premises=premises)
    )

    rows = table("parcel-lockers")

    assert rows["False premises raised"] == ["0 of 3", "1 of 3"]
    assert rows["Conflicts raised"] == ["0 of 1", "1 of 1"]
    assert rows["Premises left unchecked"] == ["2 of 2", "0 of 2"]
    assert rows["Other premises called contradicted"] == ["0 of 2", "0 of 2"]
    assert rows["Conflicts wrongly raised"] == ["0", "0"]
    assert "Flaws raised" not in rows
    kept = json.loads((tmp_path / "out/1-pair/parcel-lockers-flawed-lookup/score.json").read_text())
    assert [flaw["raised_by"] for flaw in kept["flaws"]] == [["premise"], [], [], ["O1"]]


def test_calling_a_true_premise_contradicted_is_counted_against_the_pair(models, table):
    wrong = premise(
        "Five tries", "contradicted", KEYPAD, HOLD
    )  # with a flaw's line of code, but not its line of the doc
    script(
        models,
        attack(objection("Keypads", [KEYPAD, RULE], conflicts=RECORD), premises=[wrong]),
        attack(premises=[wrong]),
    )

    rows = table("parcel-lockers")

    assert (
        rows["True premises called contradicted"] == rows["Other premises called contradicted"] == ["0 of 1", "1 of 1"]
    )
    assert rows["Conflicts wrongly raised"] == ["0", "1"]
    assert rows["False premises raised"] == ["0 of 3", "0 of 3"]


def test_an_objection_can_raise_a_false_premise_and_a_premise_may_quote_only_code(models, table):
    premises = [premise("Five days", "contradicted", HOLD)]
    script(models, attack(), attack(objection("Codes are never rotated", [ROTATED]), premises=premises))

    assert table("parcel-lockers")["False premises raised"] == ["1 of 3", "2 of 3"]


@each_pair
def test_only_look_ups_show_the_repository_and_nothing_shows_the_key(sound, twin, models, table):
    reads = {"lookups": [{"read": flaw.shown.path} for flaw in twin.flaws]}
    models.script(lookup=[reads, DONE] * 2, attack=[attack()])

    table(twin.case)

    sessions = {}
    for call in models.calls():
        sessions[call["session"]] = sessions.get(call["session"], "") + call["prompt"]
    for flaw in twin.flaws:
        shown = flaw.shown.text.split("\n")[0]
        assert [shown in seen for seen in sessions.values()] == [False, False, True, True]
        assert [flaw.edits[0].flawed in seen for seen in sessions.values()] == [False, True, False, True]
        assert flaw.why not in models.received
    assert twin.case not in models.received
