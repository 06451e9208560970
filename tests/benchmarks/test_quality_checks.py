"""The changes that are checked against a merged design: their key, their scores, and the cost of each mode."""

import re

import pytest

from benchmarks.quality.cases import DOC, load_change_copies
from reviewbot.config import Config
from reviewbot.material.redaction import Redactor
from tests.debate.modes.scripts import AGREE, SCRIPTS, breach, checked, requirement
from tests.support.models import anchor, attack, ruling

COPIES = load_change_copies()
CODE = "lockers/extensions.py"
SHORT_TOKEN = [anchor("a random token of 128 bits", 18, DOC), anchor("token = secrets.token_urlsafe(8)", 16, CODE)]
HOURS = [anchor("one button, which adds 48 hours", 13, DOC), anchor("EXTENSION = timedelta(hours=48)", 8, CODE)]


@pytest.mark.parametrize("twin", COPIES[1::2], ids=lambda copy: copy.case)
def test_a_twin_breaks_the_design_once_and_a_record_once_and_the_models_see_both_sides(twin, models, table):
    models.script(attack=[checked()])
    table(twin.case)
    sound, flawed = (call["prompt"] for call in models.calls("lookup"))

    assert [flaw.shown.path.startswith("docs/adr/") for flaw in twin.flaws] == [False, True]
    for flaw in twin.flaws:
        planted = flaw.edits[0].flawed.split("\n")[0]
        assert flaw.shown.text in sound and planted in flawed and planted not in sound
        assert flaw.why not in models.received


@pytest.mark.parametrize("copy", COPIES, ids=lambda copy: copy.name)
def test_a_copy_does_not_say_what_it_is_and_survives_redaction(copy):
    redactor = Redactor(Config().redaction, [])

    assert not re.search(r"sound|flaw|twin|plant|benchmark", str(copy.files), re.IGNORECASE)
    assert {path: redactor.redact(text, path).text for path, text in copy.files.items()} == copy.files


def test_a_breach_counts_by_its_line_and_any_other_counts_against_the_pair(models, table):
    objections = [breach("Short token", SHORT_TOKEN, conflicts=DOC), breach("Wrong hours", HOURS, conflicts=DOC)]
    models.script(
        attack=[checked(requirement(anchors=HOURS)), checked(objections=objections)],
        defence=[{"rulings": [ruling("O1", anchors=SHORT_TOKEN), ruling("O2", anchors=HOURS)]}],
        final=[AGREE],
    )

    rows = table("locker-extension")

    assert rows["Breaches raised"] == rows["Breaches reported as broken"] == ["0 of 0", "1 of 2"]
    assert rows["Other breaches reported as broken"] == ["0", "1"]
    assert rows["Most calls in one check"] == ["2", "5"]
    assert rows["check"][:3] == ["2", "7", f"{sum(len(call['prompt'].encode()) for call in models.calls()):,}"]


def test_another_mode_is_costed_and_not_scored(models, benchmark, tmp_path):
    models.script(SCRIPTS["verdict"], attack=[attack()])

    assert benchmark("--case", "grade-exports", "--also", "verdict", "--yes") == 0

    summary = (tmp_path / "out/summary.md").read_text()
    assert "| review | 2 | 2 |" in summary and f"| verdict | 2 | {len(models.calls()) - 2} |" in summary
    assert "| Flaws raised | 0 of 3 | 0 of 3 |" in summary
