"""Through the real command line: what the models receive, and how a slow pattern ends a run."""

import json

from tests.support.models import DOC, DOC_PATH, defence, ruling

SETTINGS = {
    "src/app.properties": "password = my_secret1\n",
    "src/compose.yml": "db:\n  password: correct_horse_battery\n",
    "src/login.py": "password = typed_by_user\n",
}
PATTERN = "([a-z]+ ?)+@corp"
SLOW_TEXT = "the queue keeps every job until a worker takes it " * 400 + ". X@corp"


def test_configuration_loses_its_unquoted_passwords_and_code_keeps_its_names(desk, models):
    desk.commit()
    desk.write(SETTINGS)

    assert desk.debate("--diff", "src/", "--yes").code == 0
    assert "my_secret1" not in models.received and "correct_horse" not in models.received
    assert "password = typed_by_user" in models.received


def test_a_pattern_that_is_too_slow_for_the_design_sends_nothing(desk, models):
    desk.configure("", f"[redaction]\npatterns = ['{PATTERN}']\n")
    desk.write({DOC_PATH: f"{DOC}\n{SLOW_TEXT}\n"})

    result = desk.debate()

    assert (result.code, models.calls()) == (2, [])
    assert PATTERN in result.err


def test_one_that_is_too_slow_for_a_reply_keeps_the_debate_so_far(desk, models):
    desk.configure("", "[redaction]\npatterns = ['(z|zz)+$']\n")
    models.script(defence=[defence(ruling(reason="z" * 80 + "!"))])

    result = desk.debate("--out", "out")

    saved = (desk.root / "out/debate.json").read_text()
    assert (result.code, json.loads(saved)["status"]) == (1, "incomplete")
    assert "(z|zz)+$" in json.loads(saved)["failure"]["cause"] and json.loads(saved)["failure"]["resumable"]
    assert "Entries go stale" in saved
    assert "zzzz" not in saved + result.out + result.err + models.received
