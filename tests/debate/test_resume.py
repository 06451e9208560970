"""A debate that stops goes on from its journal, and never pays for a round twice."""

import json
import os
import shutil
import signal
import time
from itertools import compress
from pathlib import Path

import pytest

from reviewbot.cli.output import claim
from reviewbot.debate.context import DebateContext
from tests.debate.modes.scripts import (
    OPTIONS,
    REFINE,
    SCRIPTS,
    frame,
    ready_for,
)
from tests.support.models import CRASH, DOC, DOC_PATH, EASY, HANG, anchor, attack, objection
from tests.support.repository import (
    EXISTING,
    READ_ALL,
    STORE,
    TOKEN,
)
from tests.support.terminal import CONFIG


def journal_of(run):
    return run.folder / "journal.jsonl"


@pytest.fixture
def broken(desk, models):
    """Only the judge failed, and its one retry."""
    models.script(EASY, judge=[CRASH])
    run = desk.debate()
    models.script(EASY)
    return run


@pytest.mark.parametrize("mode", SCRIPTS)
def test_killed_at_each_call_and_resumed_it_gives_the_same_items_and_repeats_no_call(project, models, mode):
    misquoted = {"attack": [attack(objection(anchors=[anchor("It is not in the doc.")])), attack(objection())]}
    models.script({**EASY, **misquoted, **SCRIPTS[mode], "red:lookup": READ_ALL})
    whole = project.debate(*ready_for(project, mode), "--yes", "--lookup")
    expected, (header, *lines) = whole.stored, journal_of(whole).read_text().splitlines(keepends=True)
    paid = [json.loads(line)["seat"] != "recipient" for line in lines]
    assert sum(paid) == len(models.calls())

    for finished in compress(range(len(lines)), paid):
        shutil.rmtree(whole.folder)  # a kill leaves the journal alone, and may leave half a line in it
        whole.folder.mkdir()
        journal_of(whole).write_text("".join([header, *lines[:finished], lines[finished][:20]]))
        left, before = {}, len(models.calls())
        for entry in map(json.loads, compress(lines[finished:], paid[finished:])):
            left.setdefault(f"{entry['route']['name']}:{entry['step']}", []).append(entry["reply"])
        models.script(left)
        resumed = project.run("resume", whole.folder)

        assert (resumed.code, len(models.calls()) - before) == (0, sum(paid[finished:]))
        assert (resumed.stored["items"], resumed.stored["disclosure"]) == (expected["items"], expected["disclosure"])
        assert sum(seat["calls"] for seat in resumed.stored["seats"]) == sum(paid)


def test_sigkill_leaves_the_paid_rounds_and_a_record_of_what_went(project, models):
    models.script({"red:lookup": READ_ALL}, final=[HANG])
    out = project.root / "out"
    screen = project.sit_down("debate", DOC_PATH, "--yes", "--out", out, "--note", f"Use {TOKEN}", "--lookup")
    screen.wait_for("final: asking")
    while not models.calls("final"):
        time.sleep(0.02)
    assert "Another run" in project.run("resume", out).err
    screen.process.kill()
    screen.finish()
    os.killpg(models.calls("final")[0]["pid"], signal.SIGKILL)
    assert f"`{STORE}` | looked up" in (out / "report.md").read_text()
    assert TOKEN not in (out / "journal.jsonl").read_text()

    models.script()
    project.write({"scratch.txt": "A file that is new since the yes.\n"})
    before = len(models.calls())
    assert project.run("resume", out).code == 0
    (last_word,) = models.calls()[before:]
    assert last_word["prompt"].count("8 | Stale avatars") == last_word["prompt"].count("6 | def put") == 1
    assert "A renamed user keeps the old name." in last_word["prompt"]


def test_if_only_the_judge_failed_only_a_judge_is_paid_and_it_may_be_another(desk, models, broken):
    assert f"`reviewbot resume {broken.folder}` goes on" in broken.report
    models.script(EASY, **{"green:probe": [CRASH]})
    run = desk.run("resume", broken.folder)

    assert (run.code, [(call["round"], call["channel"]) for call in models.calls()[5:]]) == (0, [("judge", "blue")])
    assert desk.run("record", run.folder, "--yes").code == 0
    assert "has finished" in desk.run("resume", run.folder).err


def test_the_budget_carries_over(desk, models):
    desk.configure(tail="[budget]\ncalls = 1\n")
    run = desk.debate()
    assert "`budget.calls` is 1" in desk.run("resume", run.folder).err

    desk.configure(tail="[budget]\ncalls = 2\n")
    assert (desk.run("resume", run.folder).code, models.steps) == (1, ["attack", "defence"])


def test_a_step_that_gave_nothing_usable_is_asked_afresh(desk, models):
    models.script(defence=["Let me think."])
    run = desk.debate()
    models.script()

    assert desk.run("resume", run.folder).code == 0
    assert models.steps == ["attack", "defence", "defence", "defence", "final"]
    assert "interrupted" not in models.calls("defence")[-1]["prompt"]


def test_a_death_that_refine_outlived_is_replayed_and_the_last_one_is_not(desk, models):
    models.script(REFINE, draft=[CRASH, CRASH, *REFINE["draft"]], judge=[CRASH])
    run = desk.debate("--mode", "refine")
    models.script(REFINE)

    assert desk.run("resume", run.folder).categories == {"O1": "consensus"}
    assert models.steps == ["challenge", *["draft"] * 3, "challenge", *["judge"] * 3]  # a crash is tried twice


def test_what_a_person_answered_is_not_asked_again(desk, models):
    script = {**SCRIPTS["options"], "frame": [frame("Here", "There", unknowns=["How many users?"])]}
    models.script(script, choice=[CRASH])
    screen = desk.sit_down("debate", DOC_PATH, "--mode", "options", "--yes", "--out", desk.out)
    screen.answer("Your answer", "About nine thousand")
    assert screen.finish() == 1
    models.script(script)

    assert "About nine thousand" in desk.run("resume", desk.out).transcript


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda desk, path: desk.write({DOC_PATH: DOC + "More.\n"}), "has changed"),
        (lambda desk, path: desk.configure('guidance = "Be kind."'), "has changed"),
        (lambda desk, path: edit(desk.root / CONFIG, '"bolt"', '"dyne"'), "The defender has answered"),
        (lambda desk, path: desk.models.script({"red:probe": [CRASH]}), "`red` failed"),
        (lambda desk, path: edit(path, '"step": "defence"', '"step": defence'), "damaged at line 5"),
        (lambda desk, path: edit(path, '"review"', '"reviw"'), "damaged at line 1"),
        (lambda desk, path: path.write_text(""), "damaged at line 1"),
        (lambda desk, path: edit(path, '"version": 1', '"version": 2'), "newer reviewbot"),
        (lambda desk, path: edit(path, '"step": "attack"', '"step": "opening"'), "do not fit"),
        (lambda desk, path: edit(path, '"id": "O1"', '"id": "O7"'), "do not fit"),
    ],
)
def test_what_cannot_be_resumed_gets_its_cause_sends_nothing_and_keeps_the_journal(desk, models, broken, harm, cause):
    harm(desk, journal_of(broken))
    kept = journal_of(broken).read_bytes()
    run = desk.run("resume", broken.folder)

    assert run.code in (1, 2) and cause in run.err
    assert (len(models.calls()), journal_of(broken).read_bytes()) == (5, kept)


def test_an_edited_journal_cannot_make_a_false_quote_verify(desk, models, broken):
    header, *entries = map(json.loads, journal_of(broken).read_text().splitlines())
    forged = anchor("Entries always expire.") | {"found": {"path": DOC_PATH, "line": 5, "sentence": "Forged."}}
    entries[3]["reply"]["rulings"][0]["anchors"] = [forged]
    entries.insert(4, entries[3])  # as the repair
    journal_of(broken).write_text("\n".join(map(json.dumps, (header, *entries))))

    assert desk.run("resume", broken.folder).categories == {"O1": "unresolved"}


def test_a_folder_from_the_release_and_one_that_is_no_debate_get_their_causes(desk, tmp_path):
    stored = json.loads((Path(__file__).parents[1] / "model/frozen/c8dc923/debate.json").read_text())
    desk.write({"old/debate.json": json.dumps(stored | {"status": "incomplete"})})

    assert "0.1 kept none" in desk.run("resume", "old").err
    assert "no debate to resume" in desk.run("resume", "docs").err
    assert "no folder" in desk.run("resume", "nowhere").err


def test_a_second_run_with_the_same_folder_is_refused_before_it_pays(desk, models, broken):
    with claim(broken.folder):
        run = desk.debate()

    assert (run.code, len(models.calls()), run.stored["status"]) == (2, 5, "incomplete")
    assert "Another run" in run.err


def test_a_report_that_cannot_be_saved_is_printed_and_can_be_had_again_for_free(desk, models, broken):
    (broken.folder / "transcript.md").unlink()
    (broken.folder / "transcript.md").symlink_to("/dev/full")
    run = desk.run("resume", broken.folder)
    assert run.code == 1 and "The decision on O1." in run.out and "No space left" in run.err

    (broken.folder / "transcript.md").unlink()
    assert (desk.run("resume", broken.folder).code, len(models.calls())) == (0, 6)


def test_a_resumed_report_names_every_vendor_that_got_the_material(desk, models):
    models.script(EASY, judge=[CRASH])
    first = desk.debate()
    assert "core" in first.report and "Entries never expire" in models.calls("judge")[0]["prompt"]
    models.script(EASY, **{"green:probe": [CRASH]})
    run = desk.run("resume", first.folder)
    sent = next(line for line in run.report.splitlines() if "Sent to" in line)
    assert "core" in sent


def test_parallel_time_is_not_charged_twice_on_resume(desk, models):
    desk.configure(tail="[budget]\nminutes = 10\n")
    models.script(OPTIONS | {"frame": [frame("a", "b", "c", "d")]}, choice=[CRASH])
    path = desk.debate("--mode", "options").folder / "journal.jsonl"
    header, *entries = map(json.loads, path.read_text().splitlines())
    # Every call took 80 s: frame, four openings at once, four rebuttals at once = 4 minutes on the clock.
    path.write_text(
        "\n".join(map(json.dumps, [header, *(e | {"seconds": 80, "elapsed": 240} for e in entries)])) + "\n"
    )
    models.script(OPTIONS)
    run = desk.run("resume", desk.out)
    assert run.code == 0


@pytest.mark.parametrize("flags", [[], ["--diff"], ["--diff", "src/"], ["--file", STORE], ["--diff", "--lookup"]])
@pytest.mark.parametrize("edited", ["src/users.py", "src/new.py", "docs/design/other.md"])
def test_a_file_that_no_model_read_may_be_edited_before_resuming(project, models, flags, edited):
    project.write({STORE: f"{EXISTING[STORE]}LIMIT = 100\n"})
    models.script(EASY, defence=[CRASH])
    stopped = project.debate("--yes", *flags)
    project.write({edited: "a_private_plan = 1\n"})
    models.script(EASY)

    assert project.run("resume", stopped.folder).categories == {"O1": "consensus"}
    assert models.steps.count("attack") == 1 and "a_private_plan" not in models.received


def test_a_fault_in_closing_the_debate_loses_no_paid_round(desk, models, monkeypatch):
    def fail(context):
        raise KeyError(TOKEN)

    with monkeypatch.context() as patch:
        patch.setattr(DebateContext, "close", fail)
        run = desk.debate()
    assert (run.code, run.stored["status"], run.stored["failure"]["resumable"]) == (1, "incomplete", True)
    assert "Cold start" in run.report and TOKEN not in run.report + run.err
    assert desk.run("record", run.folder, "--yes").code == 2

    assert desk.run("resume", run.folder).categories["O1"] == "consensus"
    assert models.steps == ["attack", "defence", "final"]
