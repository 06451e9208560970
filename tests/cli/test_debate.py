"""`reviewbot debate` and `reviewbot stage`."""

import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from tests.support.models import CRASH, DOC, DOC_PATH, HANG, defence, ruling
from tests.support.terminal import CONFIG, Screen

TOKEN = "ghp_" + "a1B2c3" * 6
CHANGES = {"src/cache.py": f'TTL = None\nKEY = "{TOKEN}"\n', "src/other.py": "unoffered = 1\n", "src/.env": "A=1\n"}


@pytest.fixture
def changed(desk):
    desk.commit()
    desk.write(CHANGES)


def test_without_a_terminal_excerpts_need_yes(desk, models, changed):
    refused = desk.debate("--diff", "src/cache.py")
    assert (refused.code, models.calls("probe")) == (2, [])
    assert "`src/cache.py`" in refused.out and "--yes" in refused.err

    run = desk.debate("--diff", "src/cache.py", "--yes")
    assert "TTL = None" in models.received
    assert TOKEN not in models.received and "unoffered" not in models.received
    assert "approved with --yes" in run.report
    assert "TTL = None" not in run.file("debate.json")


@pytest.mark.parametrize(("answer", "code"), [("y", 0), ("", 1)])
def test_at_a_terminal_nothing_is_sent_before_a_yes(desk, models, changed, answer, code):
    screen = desk.sit_down("debate", DOC_PATH, "--diff")
    screen.wait_for("on the deny list")
    assert models.calls("probe") == []
    screen.answer("Send this?", answer)

    assert screen.finish() == code
    assert bool(models.calls()) == (code == 0)
    assert b"debate-" not in desk.git("status", "--short")


def test_stage_writes_what_would_be_sent_and_sends_nothing(desk, models, changed):
    stage = desk.root.parent / "stage"
    desk.run("stage", DOC_PATH, "--diff", "--out", stage)
    run = desk.run("stage", DOC_PATH, "--diff", "cache.py", "--out", stage)

    assert (run.code, models.calls("probe")) == (0, [])
    assert sorted(path.name for path in stage.iterdir()) == ["000-title.txt", "001-brief.txt", "002-excerpt.txt"]
    desk.debate("--diff", "cache.py", "--yes")
    assert all(path.read_text().strip() in models.received for path in stage.iterdir())


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["docs/design/cach.md"], "Did you mean `docs/design/cache.md`?"),
        ([], "Name one"),
        ([DOC_PATH, "--config", "missing.toml"], "cannot be read"),
        ([DOC_PATH, "--out", DOC_PATH], "cannot be used as a folder"),
        ([DOC_PATH, "--shared", "talks"], "--mode duet"),
        ([DOC_PATH, "--dif"], "Did you mean `--diff`?"),
    ],
)
def test_bad_input_names_its_cause_and_spends_nothing(desk, models, arguments, advice):
    run = desk.run("debate", *arguments)

    assert (run.code, models.calls("probe")) == (2, [])
    assert advice in run.err


def test_a_dead_channel_is_named_and_no_material_leaves(desk, models):
    models.script({"blue:probe": [CRASH]})
    run = desk.debate()

    assert (run.code, models.calls()) == (1, [])
    assert "`blue` failed" in run.err


def test_a_judge_that_hangs_makes_the_debate_incomplete(desk, models):
    desk.write({CONFIG: models.config().removesuffix("timeout = 60\n") + "timeout = 3\n"})
    models.script(judge=[HANG], defence=[defence(*(ruling(f"O{n}") for n in range(1, 5)))])
    run = desk.debate()

    assert run.code == 1
    assert "(incomplete)" in run.report.split("\n")[0]
    assert "did not answer" in run.report
    assert "incomplete" in desk.run("record", run.folder, "--yes").err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_rounds_so_far_and_leaves_no_process(desk, models, number):
    models.script(defence=[HANG])
    screen = desk.sit_down("debate", DOC_PATH, "--yes", "--out", "out")
    screen.wait_for("asking the defender")
    while not models.calls("defence"):
        time.sleep(0.02)
    screen.process.send_signal(number)

    assert screen.finish() == 1
    assert "Cold start" in (desk.root / "out/report.md").read_text()
    assert "Traceback" not in screen.text
    with pytest.raises(ProcessLookupError):
        os.kill(models.calls("defence")[0]["pid"], 0)


def test_an_earlier_debate_in_the_same_folder_is_kept(desk):
    first = desk.debate().stored["id"]
    run = desk.debate()

    assert first != run.stored["id"]
    assert first in run.file("earlier-1/debate.json")


def test_a_checked_out_branch_cannot_choose_the_programs_that_run(desk, models):
    script = f"#!/bin/sh\nexec {shlex.join(models.command('red'))}\n"
    desk.write({"ask.sh": script, CONFIG: models.config().replace("command = [", 'command = ["sh", "ask.sh"] #', 1)})
    desk.commit()
    desk.git("switch", "--create", "from-a-stranger")
    planted = f"touch {desk.root}/ran"
    desk.write(
        {"ask.sh": planted, CONFIG: models.config().replace("command = [", f'command = ["sh", "-c", "{planted}"] #')}
    )
    desk.write({DOC_PATH: DOC + "More.\n"})
    desk.commit()
    run = desk.debate()

    assert run.code == 0
    assert "the default branch's is used" in run.err
    assert not (desk.root / "ran").exists()


def test_doctor_says_who_answers_and_who_would_play(desk, models):
    models.script({"green:probe": [CRASH]})
    run = desk.run("doctor")

    assert run.code == 0
    assert "Attacker: `red`. Defender: `blue`. Judge: `blue`." in run.out
    assert "the scripted model crashed" in run.out


def test_a_reader_that_goes_away_does_not_lose_the_debate(desk):
    command = [sys.executable, "-m", "reviewbot", "debate", DOC_PATH, "--out", "out"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, **pipes) as process:
        next(line for line in process.stdout if b"Probing" in line)
        process.stdout.close()

    assert '"status": "complete"' in (desk.root / "out/debate.json").read_text()


def test_offering_only_a_withheld_file_still_waits_for_a_yes(desk, models, changed):
    assert (desk.debate("--file", "src/.env").code, models.calls()) == (2, [])


def test_a_branch_may_withhold_more_but_not_less(desk, models):
    desk.configure('deny = ["old.txt"]')
    desk.commit()
    desk.git("switch", "--create", "stricter")
    desk.configure('deny = ["new.txt", "!old.txt"]', "[redaction]\npatterns = ['Stale \\w+']\n")
    desk.write({"old.txt": "an old customer\n", "new.txt": "a new customer\n"})
    desk.commit()

    assert desk.debate("--diff", "*.txt", "--yes").code == 0
    assert "customer" not in models.received and "Stale avatars" not in models.received


def test_the_request_reaches_the_screen_when_the_report_is_redirected(desk):
    screen = Screen(["sh", "-c", f"{shlex.quote(sys.executable)} -m reviewbot debate {DOC_PATH} > report.txt"], {})
    screen.wait_for("Request to share")
    screen.answer("Send this?", "n")

    assert screen.finish() == 1


def test_our_own_record_is_not_taken_for_the_design_doc(desk):
    desk.commit()
    desk.write({DOC_PATH: DOC.replace("Cache user profiles", "Cache design")})
    desk.run("record", desk.debate("--yes", doc=None).folder, "--yes")

    assert desk.log
    assert desk.debate("--yes", doc=None).code == 0


def test_a_key_pasted_in_place_of_its_name_is_refused_and_not_repeated(desk):
    desk.configure(tail='key_env = "sk-' + 'pasted"\n')
    run = desk.debate()

    assert "never the key itself" in run.err
    assert "pasted" not in run.err
