"""What GitHub does now and then, and faults of our own."""

import re
from datetime import timedelta

import pytest

from reviewbot.action.debating import progress
from reviewbot.action.dispatch import Dispatcher
from tests.support.models import DOC, DOC_PATH
from tests.support.reports import next_step_in


def test_every_next_step_that_names_a_label_names_the_fallback(story):
    story.comment("/debate --diff")
    story.label("debate:share", by="triager")
    story.label("debate:share")
    story.comment("/debate record O9")
    story.comment("/debate record O1")
    story.comment("/debate help")
    story.label("debate:record")

    bodies = [body for comment in story.pr.bot_comments for body in (*comment.revisions, comment.body)]
    next_steps = list(map(next_step_in, bodies))
    naming = [text for text in next_steps if "add the label `" in text.lower()]
    assert len(naming) >= 8 and all("`/debate continue`" in text for text in naming)
    assert not any("If nothing happens" in text for text in next_steps if text not in naming)


@pytest.mark.parametrize("hub", [{}, {"enterprise": True}], indirect=True)
@pytest.mark.parametrize("woke_the_run", [True, False])
@pytest.mark.parametrize("edited", [True, False])
def test_a_command_stamped_a_second_late_counts_unless_it_was_edited(story, woke_the_run, edited):
    command = story.pr.comment("maintainer", "/debate help" if edited else "/debate --diff")
    if edited:
        story.pr.edit(command, "/debate --diff")
    command.updated_at = command.created_at + timedelta(seconds=1)
    if not woke_the_run:
        story.pr.comment("author", "Thanks")

    assert story.run().result == (0, "refused" if edited else "requested")
    assert any(call.path == "/graphql" for call in story.hub.api_calls) != woke_the_run


@pytest.mark.parametrize("command", ["/debate", "/debate help"])
@pytest.mark.parametrize("cause", ["locked", "archived"])
def test_a_locked_conversation_and_an_archived_repository_are_named(story, command, cause):
    story.pr.locked, story.hub.archived = cause == "locked", cause == "archived"
    run = story.comment(command)

    assert run.exit_code == 1 and f"is {cause}, " in run.summary and "pull-requests" not in run.summary
    assert not story.models.calls("probe")


def test_a_pull_request_with_no_common_ancestor_is_told_so(story):
    story.pr.head = story.hub.storage.commit("refs/heads/orphan", None, {DOC_PATH: DOC}, "New", "author", story.hub.now)

    assert story.comment("/debate").result == (0, "refused")
    assert "no common ancestor" in story.last and "contents" not in story.last


def test_a_page_in_place_of_json_is_blamed_on_github_in_the_log(story, capsys):
    story.hub.fail("html", times=100)

    assert story.comment("/debate").result == (1, "incomplete")
    assert "::error::GitHub gave no answer (what came was not JSON)" in capsys.readouterr().out
    assert not story.said


def crash(*_, **__):
    raise KeyError("a secret of the run")


@pytest.mark.parametrize(
    ("place", "act"),
    [
        ("github.conversation._pull", "/debate"),
        ("rules.commands.told_no", "/debate"),
        ("workspace.parse_config", "/debate"),
        ("workspace.parse_config", "/debate doctor"),
        ("workspace.parse_config", "debate:share"),
        ("debating.run.render_progress", "/debate"),
        ("debating.publish.Publisher._final_comment", "debate:share"),
        ("handlers.respond.render", "/debate help"),
        ("handlers.write_log.write_log", "debate:record"),
    ],
)
def test_a_fault_of_ours_is_told_once_on_the_pull_request(story, monkeypatch, capsys, place, act):
    if act.startswith("debate:"):
        story.comment("/debate --diff" if act == "debate:share" else "/debate")
    monkeypatch.setattr(f"reviewbot.action.{place}", crash)
    run = story.comment(act) if act.startswith("/") else story.label(act)

    assert run.result == (1, "incomplete")
    assert re.search(r"reviewbot itself failed \(KeyError at action/\S+\.py:\d+\)", story.last)
    assert story.next_step and "a secret" not in story.last + run.summary + capsys.readouterr().out
    said, sent = story.said, story.models.steps
    story.comment("Any news on /debate here?", by="stranger")
    assert (story.said, story.models.steps) == (said, sent)


def test_a_step_that_stays_due_ends_the_run(story, monkeypatch):
    monkeypatch.setattr(Dispatcher, "_take", lambda *_: None)

    assert story.comment("/debate").result == (1, "incomplete")
    assert "stays due" in story.last


@pytest.mark.filterwarnings("error")
def test_a_fault_in_showing_progress_costs_nothing(story, monkeypatch):
    monkeypatch.setattr(progress, "SETTLE_SECONDS", 0)
    monkeypatch.setattr("reviewbot.action.debating.run.DebateRun._show", crash)

    assert story.comment("/debate").result == (0, "complete")
