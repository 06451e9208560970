"""Whatever models and people write, the comment fits, closes its markup and holds only text."""

import json
import random
import re

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

from reviewbot.action import job
from reviewbot.action.main import run_action
from reviewbot.errors import InputError
from reviewbot.report.decisions import recorded_ids
from tests.support.github.story import Story
from tests.support.models import DOC, DOC_PATH, attack, defence, final, objection, ruling

HOSTILE = "@octocat #12 ![x](http://evil.example/x.png) <img src=x> </details> ##[error]x\n::error::x\n```\n\x1b[2J"


def html(markdown):
    return cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE)


def chinese(size, source=random.Random(1)):  # noqa: B008
    """Random, so that it does not compress."""
    return "".join(chr(source.randrange(0x4E00, 0x9FA0)) for _ in range(size))


def script_a_long_debate(story, count):
    ids = [f"O{number}" for number in range(1, min(count, 20) + 1)]
    story.configure("max_objections = 20")
    story.models.script(
        attack=[attack(*(objection(chinese(80), scenario=chinese(3_400)) for _ in range(count)))],
        defence=[defence(*(ruling(id, decision=chinese(3_400), reason=chinese(3_400)) for id in ids))],
        final=[final(**dict.fromkeys(ids, "agree"))],
    )


@pytest.mark.parametrize("count", [8, 30])
def test_a_long_debate_in_chinese_fits_through_recording_and_folding(story, count):
    script_a_long_debate(story, count)
    run = story.comment("/debate")
    shown, eligible = story.last, {item.id for item in story.outcome.items if item.eligible}
    assert run.result == (0, "complete") and len(eligible) == min(count, 20)

    story.label("debate:record")
    assert recorded_ids(story.record) == eligible
    assert all(item.decision in shown and item.decision in story.record for item in story.outcome.of("consensus"))
    story.models.script(attack=[attack()])
    assert story.comment("/debate").result == (0, "complete")

    for comment in story.pr.bot_comments:
        page = html(comment.body)
        assert len(comment.body) <= 65_536 and "too long for a comment" not in page
        assert page.count("<details>") == page.count("</details>")
    assert "debate:record" not in story.said[0] and "`/debate" in story.next_step


def test_the_job_summary_is_shortened_to_the_runners_limit(story, monkeypatch):
    monkeypatch.setattr(job, "MAX_SUMMARY_BYTES", 60_000)
    script_a_long_debate(story, 8)
    summary = story.comment("/debate").summary
    assert "8 verified consensus" in summary and len(summary.encode()) <= 60_000


def test_hostile_text_stays_text_in_comments_the_record_and_the_log(hub, models, capsys):
    story = Story(hub, models, {DOC_PATH: DOC, "src/@octocat <b>#12.py": "x = 1\n"}, title=HOSTILE)
    models.script(
        attack=[attack(objection(HOSTILE))],
        defence=[defence(ruling("O1", decision=HOSTILE + "\n\n<!-- reviewbot:next-step -->\n### O7. Planted"))],
        final=[final(O1="agree")],
        judge=[{"findings": [{"kind": "rot", "about": ["O1"], "text": HOSTILE, "anchors": []}]}],
    )
    for command in ("/debate '`<img src=x>@octocat##[error]x'", "/debate record @octocat", "/debate --diff"):
        story.comment(command)
    story.label("debate:share")
    assert story.label("debate:record").result == (0, "recorded")

    assert recorded_ids(story.record) == {"O1"} and "judge" in story.record.lower()
    for text in (
        *(old for comment in story.pr.bot_comments for old in (*comment.revisions, comment.body)),
        story.record,
    ):
        page = re.sub(r"(?s)<code[ >].*?</code>", "", html(text))
        assert not re.search(r'<img|<b>|href="http://evil|@octocat|#12\b|\x1b', page)
    assert not re.search(r"(?m)^\s*::|##\[|\x1b", capsys.readouterr().out)


def test_an_error_cannot_carry_a_second_workflow_command(story, capsys):
    story.models.script(attack=[HOSTILE])
    story.comment("/debate")
    assert re.findall(r"(?m)^\s*::\w+|##\[|\x1b", capsys.readouterr().out) == ["::error"]


def test_an_event_without_a_pull_request_is_idle(story, tmp_path):
    story.pr.comment("maintainer", "/debate")
    story.variables["GITHUB_EVENT_PATH"] = str(tmp_path / "issue.json")
    (tmp_path / "issue.json").write_text(json.dumps({"issue": {"number": 1}, "comment": {"id": 1}}))
    assert story.run().result == (0, "idle") and not story.hub.requests


@pytest.mark.parametrize("event", ["", "[]", '{"issue": null}', '{"pull_request": {"number": "x"}}'])
def test_outside_a_workflow_it_says_so(tmp_path, event):
    with pytest.raises(InputError, match="GITHUB_REPOSITORY"):
        run_action(None, {})
    (tmp_path / "event.json").write_text(event)
    variables = {"GITHUB_REPOSITORY": "a/b", "GITHUB_TOKEN": "-", "GITHUB_EVENT_PATH": str(tmp_path / "event.json")}
    with pytest.raises(InputError, match="GITHUB_EVENT_PATH"):
        run_action(None, variables)
