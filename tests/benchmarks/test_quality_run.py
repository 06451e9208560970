"""The benchmark's command, with scripted replies behind real `command` channels."""

import json

import pytest

from benchmarks.quality.cases import DOC, load_copies
from benchmarks.quality.summary import total
from tests.support.models import CRASH, anchor, attack, defence, final, objection, ruling

FEES = anchor("so the fees come to $48 a day", 1, DOC)  # the wrong line is corrected
RETRY = anchor("Every attempt carries a newly generated request key", 1, DOC)
LOOKUP = anchor("The handler loads the stay by its number alone", 1, DOC)
ELSEWHERE = anchor("Drivers pay for a fixed stay in advance", 1, DOC)
INVENTED = anchor("The fees come to nothing at all.", 1, DOC)
SILENCE = attack()


def test_a_flaw_reaches_consensus_only_if_it_is_accepted_and_agreed(models, table):
    raised = [
        objection("Fees are $480 a day", [FEES]),
        objection("A refund can be paid twice", [RETRY]),
        objection("Nobody checks the stay's owner", [LOOKUP]),
    ]
    rulings = [ruling("O1", anchors=[FEES]), ruling("O2", "reject", anchors=[RETRY]), ruling("O3", anchors=[LOOKUP])]
    models.script(
        attack=[SILENCE, attack(*raised)],
        defence=[defence(*rulings)],
        final=[final(O1="agree", O2="agree", O3="dispute")],
    )

    rows = table()

    assert rows["Flaws raised"] == ["3 of 3", "3 of 3"]
    assert rows["Flaws that reach consensus"] == ["n/a", "1 of 3"]
    assert (rows["arithmetic"], rows["retry"]) == (["1", "1", "1"], ["1", "1", "0"])
    assert rows["Sound docs with a false alarm"] == ["0 of 1", "0 of 1"]
    assert rows["Calls"] == ["2", "4"]
    assert rows["Dollars"] == rows["Tokens"] == ["unknown", "unknown"]


def test_a_flaw_needs_the_attackers_own_verified_quote_and_a_cue(models, table):
    raised = [
        objection("Fees are $480 a day", [INVENTED]),
        objection("A refund can be paid twice", [ELSEWHERE]),
        objection("The lookup is slow", [LOOKUP]),
    ]
    rulings = [ruling("O1", anchors=[FEES]), ruling("O2", anchors=[RETRY]), ruling("O3", anchors=[INVENTED])]
    finding = {"kind": "shared-premise", "text": "Any driver can end any stay.", "anchors": [LOOKUP]}
    models.script(
        attack=[SILENCE, attack(*raised)],
        defence=[defence(*rulings)],
        final=[final(O1="agree", O2="agree", O3="agree")],
        judge=[{"findings": [finding]}],
    )

    rows = table()

    assert rows["Flaws raised"] == ["0 of 3", "1 of 3"]  # the judge's finding
    assert rows["Flaws that reach consensus"] == ["n/a", "0 of 3"]
    assert rows["Failed quotes"] == ["1 of 3", "2 of 7"]


def test_agreeing_to_change_a_sound_doc_is_false_consensus(models, table):
    raised = [objection(anchors=[ELSEWHERE], verdict=verdict) for verdict in ("ship", "defer", "drop")]
    rulings = [ruling(f"O{n}", said, anchors=[ELSEWHERE]) for n, said in enumerate(("accept", "partial", "reject"), 1)]
    models.script(
        attack=[attack(*raised), SILENCE],
        defence=[defence(*rulings)],
        final=[final(O1="agree", O2="agree", O3="agree")],
    )

    rows = table()

    assert rows["False alarms on sound docs"] == ["3", "2"]
    assert rows["False alarms rated as blocking"] == ["2", "1"]
    assert rows["Sound docs with a false alarm"] == ["1 of 1", "1 of 1"]


@pytest.mark.parametrize("destination", ["log", "issue", "pr"])
def test_a_verified_finding_of_either_side_counts_wherever_it_goes(models, table, destination):
    def missed(title, *anchors):
        return objection(title, list(anchors), decision="Change it.", destination=destination)

    on_sound = [missed("Stays are too short", ELSEWHERE)]
    on_twin = [
        missed("Fees are $480 a day", FEES),  # a repeat, which is dropped
        missed("Nobody checks the stay's owner", LOOKUP, INVENTED),
        missed("A refund can be paid twice", RETRY),
    ]
    models.script(
        attack=[attack(objection(anchors=[ELSEWHERE])), attack(objection("Fees are $480 a day", [FEES]))],
        defence=[
            defence(ruling(anchors=[ELSEWHERE], destination=destination), missed=on_sound),
            defence(ruling(anchors=[FEES], destination=destination), missed=on_twin),
        ],
        final=[final(O1="agree", O2="agree"), final(O1="agree", O2="agree", O3="agree")],
    )

    rows = table()

    assert rows["Flaws raised"] == ["1 of 3", "3 of 3"]
    assert rows["Flaws that reach consensus"] == ["n/a", "2 of 3"]
    assert rows["False alarms on sound docs"] == ["1", "2"]
    assert rows["Failed quotes"] == ["0 of 2", "1 of 8"]


def test_a_flaw_can_be_cited_in_the_diff(models, table, tmp_path):
    code = anchor("return int(total_grams / GRAMS_PER_OUNCE)", 1, "catalog/weights.py")
    models.script(
        attack=[SILENCE, attack(objection("The code rounds down", [code]))],
        defence=[defence(ruling(anchors=[code]))],
        final=[final(O1="agree")],
    )

    assert table("item-weights")["diff"] == ["1", "1", "1"]
    kept = tmp_path / "out/1-pair/item-weights-flawed"
    assert {path.name for path in kept.iterdir()} == {"report.md", "transcript.md", "debate.json", "score.json"}
    assert [flaw["raised_by"] for flaw in json.loads((kept / "score.json").read_text())["flaws"]] == [[], [], ["O1"]]


def test_an_incomplete_debate_is_counted_apart_and_still_paid_for(models, table, capsys):
    models.script(attack=[SILENCE, attack(objection("Fees are $480 a day", [FEES]))], defence=[CRASH])

    rows = table(code=1)

    assert rows["Flaws raised"] == ["0 of 0", "0 of 0"]
    assert rows["Calls"] == ["2", "3"]
    assert "1 complete, 1 incomplete, 0 not run.\nIncomplete: parking-refunds-flawed." in capsys.readouterr().out


def test_models_see_each_copy_and_nothing_of_the_key(models, benchmark):
    models.script(attack=[SILENCE])

    copies = load_copies()

    assert benchmark("--yes", *(f"--case={copy.case}" for copy in copies)) == 0

    calls = models.calls("attack")
    assert len({call["session"] for call in calls}) == 12
    for copy, call in zip(copies, calls, strict=True):
        assert all(line in call["prompt"] for text in copy.files.values() for line in text.split("\n"))
        assert copy.case not in json.dumps(call)
        assert not any(flaw.why in call["prompt"] for other in copies for flaw in other.flaws)
    for twin, sound_call, twin_call in zip(copies[1::2], calls[::2], calls[1::2], strict=True):
        differing = set(twin_call["prompt"].split("\n")) - set(sound_call["prompt"].split("\n"))
        lines = {number for flaw in twin.flaws for _, number in flaw.lines(twin.files)}
        numbers = {int(line.partition("|")[0].strip(" +")) for line in differing if "text-" not in line}
        assert numbers <= lines


def test_two_pairs_are_reported_side_by_side(models, benchmark, tmp_path, capsys):
    swapped = models.config().replace('["red"]\ndefender = ["blue"]', '["blue"]\ndefender = ["red"]')
    (tmp_path / "swapped.toml").write_text(swapped)
    models.script(attack=[SILENCE])

    assert benchmark("--config", "swapped.toml", "--case", "grade-exports", "--yes") == 0

    printed = capsys.readouterr().out
    assert "## 1-pair: attacker red (acme), defender blue (bolt)" in printed
    assert "## 2-swapped: attacker blue (bolt), defender red (acme)" in printed
    assert [call["channel"] for call in models.calls()] == ["red", "red", "blue", "blue"]


def test_without_a_yes_it_gives_the_most_calls_and_makes_none(models, benchmark, tmp_path, capsys):
    assert benchmark() == 2

    assert "at most 271 calls" in capsys.readouterr().out  # 3 probes + 24 x 8 + 6 x 6 look-ups + 4 checks x 10
    assert models.calls() == models.calls("probe") == []
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("more", "message"),
    [(["--config", "lost.toml"], "cannot be read"), (["--case", "item-weight"], "choice"), (["--out", "."], "empty")],
)
def test_bad_input_is_refused_before_any_call(models, benchmark, capsys, more, message):
    assert benchmark("--yes", *more) == 2

    assert message in capsys.readouterr().err
    assert models.calls("probe") == []


def test_an_unknown_cost_is_not_zero():
    assert total([0.5, 1.25], "${:.2f}") == "$1.75"
    assert total([0.5, None], "${:.2f}") == "unknown (at least $0.50)"
    assert total([None], "${:.2f}") == "unknown"
