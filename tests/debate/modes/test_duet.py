import pytest
from rich.cells import cell_len

from tests.debate.modes.scripts import DUET, point, turn
from tests.support.models import DOC_PATH

MODE = ("--mode", "duet")


def test_three_rounds_host_first_then_a_written_verdict(desk, models):
    models.script(DUET)
    run = desk.debate(*MODE)

    assert [call["channel"] for call in models.calls("turn")] == ["blue", "red"] * 3
    assert [(c["round"], c["channel"]) for c in models.calls()[6:]] == [("summary", "blue"), ("final", "red")]
    assert run.categories == {"O1": "consensus", "O2": "disputed"}
    verdict = run.file("verdict.md")
    assert all(part in verdict for part in ("round 2", "Only invalidation is safe.", "Avatars and names differ."))
    assert "6 turns, 6 disagreements and 0 broken rules" in verdict
    assert run.transcript.count("### Round") == 3
    assert "🟧 **Guest:**" in run.file("round-3-red.md")


def test_rounds_sets_the_length(desk, models):
    models.script(DUET)

    assert "at most 26 calls" in desk.debate(*MODE, "--rounds", "5").out
    assert models.steps.count("turn") == 10


@pytest.mark.parametrize(
    ("reply", "breach"),
    [
        (turn(stance="Cache it. The cache needs an expiry."), "more than one sentence"),
        (turn(points=[point()]), "no confidence mark"),
        (turn(angle="word " * 600), "over the limit of 600"),
        (turn(angle="缓" * 600), "over the limit of 600"),
        (turn(replies=[], angle="New."), "one or two quotes"),
        (turn(replies=turn()["replies"] * 3), "one or two quotes"),
        (turn(replies=[{"quote": "The cache needs no expiry", "text": "No.", "disagrees": True}]), "misquotes"),
        (turn(replies=[{"quote": "The cache needs an expiry", "text": "Yes."}]), "neither disagrees"),
    ],
)
def test_a_turn_that_breaks_a_rule_is_shown_marked_and_called_out(desk, models, reply, breach):
    models.script({**DUET, "red:turn": [reply, turn()]})
    run = desk.debate(*MODE, "--rounds", "2")

    assert models.steps.count("turn") == 4
    assert breach in run.transcript and breach in run.out
    assert breach in models.calls("turn")[2]["prompt"]
    assert "1 broken rule." in run.report


def test_the_opener_needs_hooks_and_a_round_without_disagreement_is_flagged(desk, models):
    agreeing = turn(replies=[{"quote": "The cache needs an expiry", "text": "Yes."}], angle="Think of size.")
    models.script(DUET, turn=[turn(hooks=["One?"], replies=[]), agreeing])
    run = desk.debate(*MODE, "--rounds", "1")

    assert "two or three hooks" in run.transcript
    assert "Round 1 had no disagreement" in run.report


def test_a_person_interjects_asks_for_another_round_and_stops(desk, models):
    models.script(DUET)
    screen = desk.sit_down("debate", DOC_PATH, *MODE, "--rounds", "1", "--yes", "--out", "out")
    screen.answer("Go on to round 2?", "What about renames?")
    screen.answer("Type y or n", "y")
    screen.answer("Go on to round 3?", "stop")
    screen.answer("Type y or n", "y")

    assert screen.finish() == 0
    assert ["What about renames?" in call["prompt"] for call in models.calls("turn")] == [False, False, True, True]
    assert '"stopped": "stopped-by-person"' in (desk.root / "out/debate.json").read_text()


def test_an_interjection_file_joins_the_next_turn_redacted(desk, models):
    token = "ghp_" + "a1B2c3" * 6
    models.script(DUET)
    desk.write({"../out/interjection-1.md": f"Mind the key {token}"})
    desk.debate(*MODE)

    assert models.received.count("Mind the key [REDACTED:") == 2
    assert token not in models.received


@pytest.mark.parametrize("no_color", ["", "1"])
def test_the_view_fits_80_columns_and_shrinks_a_long_turn(desk, models, no_color):
    long = turn(points=[point("长的观点", "很长的理由" * 100, confidence="low")])
    models.script({**DUET, "blue:turn": [turn(stance="缓存\x1b[2J需要过期时间" * 8)], "red:turn": [long]})
    screen = desk.sit_down("debate", *MODE, "--topic", "缓存", "--rounds", "1", "--yes", NO_COLOR=no_color)
    screen.answer("Go on to round 2?", "n")
    screen.finish()

    rows = [row for row in screen.text.split("\n") if row.startswith(("🟦", "🟧"))]
    assert max(map(cell_len, rows)) <= 80
    assert [row.rstrip() for row in rows[-2:]] == ["🟧 • 长的观点 (low)", "🟧 … the whole turn is in round-1-red.md"]
    assert "\x1b[2J" not in screen.raw
    assert ("38;5;33" in screen.raw and "38;5;208" in screen.raw) == (not no_color)
