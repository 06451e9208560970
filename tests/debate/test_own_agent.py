"""`--as-defender`: the user's own agent answers through a file."""

import json

import pytest

from tests.debate.modes.scripts import (
    AGREE,
    OPTIONS,
    SCRIPTS,
    point,
)
from tests.support.models import DOC_PATH, anchor, attack, defence, final, objection, ruling
from tests.support.repository import (
    EXPIRY,
    READ_ALL,
    STORE,
    TOKEN,
)
from tests.support.terminal import CONFIG


@pytest.fixture
def waiting(project, models):
    models.script(attack=[attack(objection())], final=[final(O1="agree")])
    return project.debate("--as-defender", "anthropic")


def reply(desk, answer, yes=True):
    desk.write({"reply.json": answer if isinstance(answer, str | bytes) else json.dumps(answer)})
    return desk.run("resume", desk.out, "--reply", "reply.json", *["--yes"] * yes)


def test_the_attack_runs_then_the_agent_answers_and_its_note_is_its_own_word(project, models, waiting):
    assert (waiting.code, waiting.stored["status"], models.steps) == (3, "waiting", ["attack"])
    turn = waiting.file("your-turn.md")
    assert all(part in turn for part in ("8 | Stale avatars", "Entries go stale", '"rulings"', "--reply"))
    assert project.run("record", waiting.folder, "--yes").code == 2
    assert project.run("resume", waiting.folder).code == 3

    run = reply(project, json.dumps(defence(ruling(), note=f"I measured 97% with {TOKEN}.")).encode("utf-16"))
    assert (run.code, run.categories, models.steps) == (0, {"O1": "consensus"}, ["attack", "final", "judge"])
    assert "not checked by reviewbot:** I measured 97%" in run.report
    assert TOKEN not in models.received + run.file("journal.jsonl")
    assert not (run.folder / "your-turn.md").exists()


def test_a_quote_from_another_file_goes_only_after_a_further_yes(project, models, waiting):
    answer = defence(ruling(ruling="reject", anchors=[EXPIRY]))
    refused = reply(project, answer, yes=False)
    assert (refused.code, models.steps) == (2, ["attack"])
    assert "7 |     ENTRIES[key]" in refused.out and "--yes" in refused.err

    run = reply(project, answer)
    assert run.categories == {"O1": "consensus"}
    assert EXPIRY["quote"] in models.received and "def put" not in models.received
    assert f"| `{STORE}` | quoted by your agent | 7 |" in run.report and "further yes" in run.report


def test_a_line_that_was_looked_up_is_not_offered_again(project, models):
    models.script({"red:lookup": READ_ALL}, attack=[attack(objection())])
    project.debate("--as-defender", "anthropic", "--yes", "--lookup")
    run = reply(project, defence(ruling(anchors=[EXPIRY])))

    assert run.code == 0 and "quoted by your agent" not in run.report
    assert {call["channel"] for call in models.calls("lookup")} == {"red"}


def test_a_bad_reply_gets_its_problems_and_another_try_at_no_cost(project, models, waiting):
    kept = waiting.file("journal.jsonl")
    for answer, problem in [
        ("{", "no JSON object"),
        (defence(ruling("O2")), "exactly one entry for each of: O1"),
        (defence(ruling(ruling="maybe")), "rulings.0.ruling"),
        (defence(ruling(anchors=[anchor("Entries always expire.")])), "Entries always expire."),
        (defence(ruling(anchors=[anchor("ENTRIES[key] = None", 7, STORE)])), "ENTRIES[key] = None"),
        (defence(ruling(anchors=[anchor("PIN=denied-value", 1, "src/.env")])), "deny list"),
        (defence(ruling(anchors=[anchor("root:x:0:0", 1, "/etc/passwd")])), "cannot be used"),
        (defence(ruling(anchors=[anchor("def put(key, value):", 1, "src/stor.py")])), "Did you mean"),
    ]:
        run = reply(project, answer)
        assert run.code == 2 and problem in run.err, run.err
    assert "cannot be read" in project.run("resume", waiting.folder, "--reply", "missing.json").err

    assert (models.steps, waiting.file("journal.jsonl")) == (["attack"], kept)
    assert reply(project, defence(ruling() | {"anchors": None})).code == 0


def test_one_other_vendor_is_enough_and_the_agents_own_cannot_attack(desk, models):
    only_red = models.config().replace('["blue"]', '["red"]').replace('["green"]', '["red"]')
    desk.write({CONFIG: only_red})
    models.script(attack=[attack(objection())])
    assert "no other vendor" in desk.debate("--as-defender", "Acme").err
    assert "Did you mean `anthropic`?" in desk.debate("--as-defender", "antropic").err

    assert "several makers" in desk.debate("--as-defender", "GitHub Copilot").err
    assert desk.debate("--as-defender", "anthropic").code == 3
    assert reply(desk, defence(ruling())).code == 0
    assert [call["channel"] for call in models.calls()] == ["red"] * 3


@pytest.mark.parametrize("mode", ["options", "refine"])
def test_the_agent_can_take_the_defending_seat_in_other_modes(desk, models, mode):
    script = SCRIPTS[mode]
    models.script(script)
    run = desk.run("debate", DOC_PATH, "--mode", mode, "--as-defender", "openai", "--out", desk.out)
    for step in {"options": ["blue:opening", "rebuttal", "final"], "refine": ["draft"]}[mode]:
        assert run.code == 3
        run = reply(desk, script[step][0])

    assert (run.code, run.categories["O1"]) == (0, "consensus")


@pytest.mark.parametrize("extra", ["note", "quote"])
def test_agent_in_options_mode_can_give_a_note_or_a_quote(project, models, extra):
    models.script(OPTIONS)
    assert project.debate("--mode", "options", "--as-defender", "openai").code == 3
    opening = {"for": [point("Blue opens", anchors=[EXPIRY if extra == "quote" else anchor()])]}
    run = reply(project, opening | ({"note": "I measured 97%."} if extra == "note" else {}))
    assert run.code == 3


def test_words_from_the_agents_quoted_file_do_not_travel_unapproved(project, models):
    secret = anchor("DISCOUNT_FOR_LARGEST_CUSTOMER = 0.35", 1, "billing/prices.py")
    models.script(attack=[attack(objection(), objection("Cold"))], final=[AGREE])
    project.debate("--as-defender", "anthropic")
    rulings = ruling(anchors=[secret]), ruling("O2", decision="Warm DISCOUNT_FOR_LARGEST_CUSTOMER first.")
    assert reply(project, defence(*rulings)).code == 0
    models.script(attack=[attack()])
    project.debate("--after", project.out)
    assert "DISCOUNT_FOR" not in models.calls()[-1]["prompt"]


@pytest.mark.parametrize("field", ["reason", "decision", "check"])
def test_the_whole_reply_is_shown_and_needs_a_yes_even_if_it_quotes_nothing_new(project, models, waiting, field):
    private, kept = "The offer to the other company is nine million", waiting.file("journal.jsonl")
    answer = defence(ruling(**{field: private}))
    refused = reply(project, answer, yes=False)

    assert refused.code == 2 and private in refused.out and "--yes" in refused.err
    assert private not in models.received and waiting.file("journal.jsonl") == kept
    assert reply(project, answer).code == 0 and private in models.received


@pytest.mark.parametrize("answer", ["y", "n"])
def test_at_a_terminal_the_reply_goes_only_after_a_yes(project, models, waiting, answer):
    project.write({"reply.json": json.dumps(defence(ruling(reason="Nine million")))})
    screen = project.sit_down("resume", project.out, "--reply", "reply.json")
    screen.wait_for("Nine million")
    screen.answer("Send this?", answer)

    assert (screen.finish() == 0) == ("Nine million" in models.received) == (answer == "y")
