"""What holds whatever the mode."""

import json

import pytest

from reviewbot import pipeline
from reviewbot.debate.asking.extraction import map_strings
from reviewbot.errors import StoppedError
from reviewbot.report.debate import render_report
from reviewbot.report.links import Links
from reviewbot.request import MODES
from tests.debate.modes.scripts import BROKEN, MET, SCRIPTS, ready_for
from tests.support.models import DOC, DOC_PATH, REVIEW
from tests.support.rendering import EVERYTHING_HOSTILE, OUR_TAGS, Page
from tests.support.terminal import CONFIG

FIXED = {"agree", "dispute", "accept", "partial", "reject", "verified", "reasoned", "defer", "revise", "pass", "fail"}
FIXED |= {"high", "C1", DOC_PATH, "Entries never expire.", *(f"O{n}" for n in range(30))}
FIXED |= {"met", "broken", *(anchor[key] for anchor in (*BROKEN, *MET) for key in ("path", "quote"))}
every_mode = pytest.mark.parametrize("mode", SCRIPTS)


def script_with(models, mode, change):
    """The mode's script, with all of its free text changed."""
    script = json.loads(json.dumps({**REVIEW, **SCRIPTS[mode]}))
    models.script(map_strings(script, lambda text: text if text in FIXED else change(text)))


@every_mode
def test_a_budget_stops_it_as_incomplete_and_keeps_what_was_paid_for(desk, models, mode):
    desk.configure(tail="[budget]\ncalls = 1\n")
    models.script(SCRIPTS[mode])
    run = desk.debate(*ready_for(desk, mode))

    assert (run.code, run.stored["status"], len(models.calls())) == (1, "incomplete", 1)
    assert "`budget.calls` is 1" in run.report
    assert "```json" in run.file("transcript.md")
    assert desk.run("record", run.folder, "--yes").code == 2


@every_mode
def test_the_material_is_in_each_session_once(desk, models, mode):
    models.script(SCRIPTS[mode])
    desk.debate(*ready_for(desk, mode))

    for session in {call["session"] for call in models.calls()}:
        prompts = "".join(call["prompt"] for call in models.calls() if call["session"] == session)
        assert prompts.count("8 | Stale avatars") == 1


@every_mode
def test_a_key_in_a_reply_reaches_no_other_model_and_no_file(desk, models, mode, monkeypatch):
    own, token = "plain" + "words-as-a-key", "ghp_" + "a1B2c3" * 6
    monkeypatch.setenv("ACME_API_KEY", own)
    script_with(models, mode, lambda text: f"{text} {token} {own[:5]}\u200b{own[5:]}")
    run = desk.debate(*ready_for(desk, mode), "--topic", f"Is {token} safe?")

    everything = run.out + run.err + models.received + "".join(path.read_text() for path in run.folder.iterdir())
    assert run.code == 0
    assert token not in everything
    assert own[5:] not in everything


@every_mode
def test_no_text_from_a_model_a_title_or_a_topic_becomes_markup(desk, models, mode):
    desk.write({DOC_PATH: DOC.replace("Cache user profiles", "[a](//evil.example) <img src=x> @octocat #1")})
    script_with(models, mode, lambda text: f"{text} {EVERYTHING_HOSTILE}")
    run = desk.debate(*ready_for(desk, mode), "--topic", EVERYTHING_HOSTILE)
    desk.run("record", run.folder, "--yes")

    assert run.code == 0
    written = [path.read_text() for path in run.folder.glob("*.md") if path.name != "refined.md"]
    for markdown in written:
        Page(markdown).assert_inert(OUR_TAGS)
    Page(desk.log).assert_inert(OUR_TAGS, "../design/cache.md")
    assert not any(danger in run.out + run.err for danger in ("\x1b", "\x9b", "\u202e", "\n::", "##["))


@every_mode
def test_a_long_chinese_report_shortens_no_finding_and_closes_its_markup(desk, models, mode):
    script_with(models, mode, lambda text: text + "缓存`*_<@" * 2_000)
    outcome, links = desk.debate(*ready_for(desk, mode)).outcome, Links("https://github.example/acme/shop", "c0ffee")
    page = Page(render_report(outcome, links))

    page.assert_inert(OUR_TAGS, links.repository_url)
    assert page.text.count("缓存") >= sum(f"{item.title}{item.text}".count("缓存") for item in outcome.items) > 0
    assert "What was sent" in page.text


@pytest.mark.parametrize("mode", ["options", "verdict", "refine"])
def test_one_vendor_needs_the_flag_and_leaves_nothing_to_record(desk, models, mode):
    desk.write({CONFIG: models.config().replace('"bolt"', '"acme"')})
    models.script(SCRIPTS[mode])
    refused = desk.debate(*ready_for(desk, mode))
    assert (refused.code, models.calls()) == (2, [])
    assert "two vendors" in refused.err

    run = desk.debate(*ready_for(desk, mode), "--one-vendor")
    assert (run.code, set(run.categories.values())) == (0, {"unresolved"})
    assert "self-review" in run.report
    assert "self-review" in desk.run("record", run.folder, "--yes").err


def test_a_judge_who_shares_a_vendor_with_a_side_is_named(desk, models):
    desk.write({CONFIG: models.config().replace('"core"', '"bolt"')})
    models.script(SCRIPTS["verdict"])

    assert "The judge shares its vendor, bolt" in desk.debate("--mode", "verdict").report


@every_mode
def test_a_debate_that_stops_before_its_first_call_still_has_a_report(desk, mode, monkeypatch):
    def stop(*_):
        raise StoppedError

    monkeypatch.setattr(pipeline, "write_stage", stop)

    assert "Nothing was sent" in desk.debate(*ready_for(desk, mode)).report


def test_every_mode_has_a_script():
    assert set(SCRIPTS) == set(MODES)
