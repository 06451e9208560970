"""What earlier releases left in a debate's folder. Never regenerate `frozen/`: it stands for what users have."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from reviewbot.channels.command import CommandChannel
from reviewbot.cli.output import load_outcome
from tests.support.models import DOC, DOC_PATH, attack, defence, final, objection, ruling
from tests.support.terminal import CONFIG

FROZEN = Path(__file__).with_name("frozen")
RENAMED = {"findings": "judge_notes", "ladders": "candidates"}
# What today's layout works out, or holds in another form.
DERIVED = {"rating", "shortened", "commit", "follow_ups", "totals", "held_back", "held_because"}


def each(pattern):
    paths = sorted(FROZEN.glob(pattern))
    assert paths
    return pytest.mark.parametrize("frozen", paths, ids=[str(path.parent.relative_to(FROZEN)) for path in paths])


def lost(old, new, place=""):
    """Where `new` lacks a value of `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        kept = ((RENAMED.get(key, key), part) for key, part in old.items() if key not in DERIVED)
        return [gap for key, part in kept for gap in lost(part, new.get(key), f"{place}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [gap for n, pair in enumerate(zip(old, new, strict=True)) for gap in lost(*pair, f"{place}/{n}")]
    return [place] if old and old != new else []


@pytest.fixture
def stored(desk, frozen):
    desk.out.mkdir()
    shutil.copy(frozen, desk.out)
    return json.loads(frozen.read_text())


@each("**/debate.json")
def test_a_debate_opens_whole(desk, stored):
    outcome = load_outcome(desk.out)

    assert lost(stored, outcome.model_dump(mode="json")) == []
    for old, item in zip(stored["items"], outcome.items, strict=True):
        assert item.is_severe == (old["rating"] in ("fix before merging", "high severity", "drop this part"))


@each("**/debate.json")
def test_a_debate_can_be_ruled_on_recorded_and_followed(desk, models, stored):
    *others, last = stored["items"]
    new_id = f"O{len(stored['items']) + 1}"
    assert desk.run("decide", desk.out, last["id"], "Keep it as it is.").code == 0
    assert desk.run("record", desk.out, "--yes").code == 0
    agreed = [item for item in others if item["category"] == "consensus"]
    assert "Keep it as it is." in desk.log and all(item["decision"][:25] in desk.log for item in agreed)

    script = {"defence": [defence(ruling(new_id))], "final": [final(**{new_id: "agree"})]}
    models.script(script, attack=[attack(objection("Something new"))])
    run = desk.debate("--after", desk.out)

    assert run.categories == {new_id: "consensus"} | {item["id"]: item["category"] for item in stored["items"]}
    assert all(run.items[item["id"]]["text"] == item["text"] for item in stored["items"])
    assert {id for id, item in run.items.items() if item["recorded"]} == {item["id"] for item in (*agreed, last)}
    assert "Keep it as it is." in models.calls("attack")[0]["prompt"]


def resume_at_each_call(desk, frozen, expected, **header_changes):
    """The models answer as they did then, and must be asked for exactly the calls that were cut off."""
    header, *entries = map(json.loads, frozen.read_text().splitlines())
    header |= {"directory": str(desk.root), **header_changes}
    calls = [number for number, entry in enumerate(entries) if entry["seat"] != "recipient"]
    for cut in [*calls, len(entries)]:
        shutil.rmtree(desk.out, ignore_errors=True)
        desk.out.mkdir()
        (desk.out / "journal.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in (header, *entries[:cut])))
        left, script, before = [entries[number] for number in calls if number >= cut], {}, len(desk.models.calls())
        for entry in left:
            script.setdefault(f"{entry['route']['name']}:{entry['step']}", []).append(entry["reply"])
        desk.models.script(script)
        run = desk.run("resume", desk.out)

        assert run.code == 0, run.err
        assert sorted(desk.models.steps[before:]) == sorted(entry["step"] for entry in left)
        assert [(item["title"], item["category"]) for item in run.items.values()] == expected


def items_beside(journal):
    return [
        (item["title"], item["category"]) for item in json.loads(journal.with_name("debate.json").read_text())["items"]
    ]


@each("*/*/journal.jsonl")
def test_a_journal_cut_at_any_call_resumes_under_todays_prompts(desk, frozen):
    resume_at_each_call(desk, frozen, items_beside(frozen))


@each("*/review/journal.jsonl")
def test_a_journal_whose_routes_name_no_model_resumes_with_todays_default(desk, frozen, monkeypatch):
    monkeypatch.setattr(CommandChannel, "model", "the-default")  # as a vendor's CLI has one
    resume_at_each_call(desk, frozen, items_beside(frozen))

    assert {seat["route"]["model"] for seat in json.loads((desk.out / "debate.json").read_text())["seats"]} == {
        "the-default"
    }


@each("*/*/journal.jsonl")
def test_a_journal_on_an_edited_design_resumes_without_the_old_text_that_nobody_approved(desk, frozen):
    desk.write({DOC_PATH: DOC.replace("Entries never expire.", "Entries are kept for the auditors.")})
    desk.commit()
    desk.write({DOC_PATH: DOC})
    resume_at_each_call(desk, frozen, items_beside(frozen))

    assert "auditors" not in desk.models.received


def test_a_journal_with_a_diff_and_look_ups_resumes_at_any_call(desk):
    """Its replies are model-written, for the project in `project/`."""
    journal, config = FROZEN / "fe3aa63/journal.jsonl", desk.models.config()
    key = "key-" + hashlib.sha256(b"made up for the demo").hexdigest()[:32]

    def write(version):
        folder = journal.with_name("project") / version
        for path in folder.rglob("*.txt"):
            desk.write({path.relative_to(folder).with_suffix(""): path.read_text().replace("MADE_UP_KEY", key)})

    for path in (CONFIG, DOC_PATH):
        (desk.root / path).unlink()
    write("base")
    desk.commit()
    write("change")
    for (name, vendor), then in zip(desk.models.VENDORS, "abc", strict=True):
        config = config.replace(f'"{name}"', f'"{then}"').replace(f".{name}]", f".{then}]")
        config = config.replace(f'"{vendor}"', f'"seat-{then}"')
    desk.write({"src/.env": f"MAIL_API_KEY={key}\n", "../config.toml": config})
    raised = json.loads(journal.read_text().splitlines()[3])["reply"]["objections"]
    expected = [(objection["title"], "consensus") for objection in raised]

    resume_at_each_call(desk, journal, expected, config=str(desk.root.parent / "config.toml"))
