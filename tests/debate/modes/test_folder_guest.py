"""The duet's guest as another process, which answers through the shared folder."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from reviewbot.channels import folder
from tests.debate.modes.scripts import AGREE, DUET, turn
from tests.support.models import DOC_PATH
from tests.support.terminal import CONFIG

DUET_IN_TALKS = ("--mode", "duet", "--shared", "talks")
TALK = "talks/debates/cache-user-profiles"
WATCHER = """
import json, pathlib, re, sys, time
talk = pathlib.Path(sys.argv[1])
for number, reply in enumerate(json.loads(sys.argv[2]), 1):
    while not (ask := talk / f"ask-{number}.md").exists():
        time.sleep(0.01)
    answer = talk / re.findall(r"round-\\S+\\.md", ask.read_text())[-1]
    if reply == "link":
        answer.symlink_to(ask)
    elif reply == "early":
        (talk / f"round-{number + 1}-visitor.md").write_text("Too soon.")
        answer.write_text(sys.argv[3])
    else:
        answer.write_text(f"Let me think.\\n\\n```json\\n{json.dumps(reply)}\\n```\\n")
"""


@pytest.fixture(autouse=True)
def visitor(desk, models, monkeypatch):
    monkeypatch.setattr(folder, "POLL_SECONDS", 0.05)
    models.script(DUET)
    invite(desk, 60)


def invite(desk, timeout):
    config = desk.models.config().replace('attacker = ["red"]', 'attacker = ["visitor"]')
    desk.write({CONFIG: f'{config}[channels.visitor]\nkind = "folder"\nvendor = "dyne"\ntimeout = {timeout}\n'})


@contextmanager
def watching(*replies):
    with subprocess.Popen([sys.executable, "-c", WATCHER, TALK, json.dumps(replies), json.dumps(turn())]) as guest:
        yield
        guest.kill()


def test_another_process_answers_through_the_folder(desk):
    with watching(turn(), turn(), AGREE):
        run = desk.debate(*DUET_IN_TALKS, "--rounds", "2", "--yes")

    assert (run.code, run.categories["O1"]) == (0, "consensus")
    assert "cannot confine" in run.out
    names = {path.name for path in (desk.root / TALK).iterdir()}
    assert {"PROTOCOL.md", "001-brief.txt", "round-2-blue.md", "round-2-visitor.md", "verdict.md"} <= names
    assert (desk.root / "talks/WATCHER.md").exists()


def test_an_answer_before_its_turn_is_set_aside(desk):
    with watching("early", turn(), AGREE):
        run = desk.debate(*DUET_IN_TALKS, "--rounds", "2", "--yes")

    assert run.code == 0
    assert "came before its turn" in run.err
    assert (desk.root / TALK / "early-1-round-2-visitor.md").read_text() == "Too soon."


def test_a_link_is_not_read(desk):
    with watching("link"):
        assert "not a plain file" in desk.debate(*DUET_IN_TALKS, "--yes").err


def test_a_silent_guest_leaves_the_debate_incomplete_with_its_rounds(desk):
    invite(desk, 0.2)
    run = desk.debate(*DUET_IN_TALKS, "--yes")

    assert (run.code, run.stored["status"]) == (1, "incomplete")
    assert "wrote no `round-1-visitor.md`" in run.err
    assert "The cache needs an expiry." in run.transcript


def test_at_a_terminal_we_ask_where_whether_it_watches_and_whether_to_wait(desk):
    invite(desk, 0.2)
    screen = desk.sit_down("debate", DOC_PATH, "--mode", "duet")
    screen.answer("Which folder", "talks")
    screen.answer("Send this?", "y")
    screen.answer("Is it watching?", "y")
    screen.answer("Wait longer?", "y")
    screen.answer("Wait longer?", "n")

    assert screen.finish() == 0
    stored = json.loads((desk.root / TALK / "debate.json").read_text())
    assert (stored["stopped"], stored["items"][0]["category"]) == ("guest-silent", "unresolved")


def test_a_guest_needs_a_folder_a_duet_and_the_users_word(desk, models):
    assert "Add `--shared DIR`" in desk.debate("--mode", "duet").err
    assert "only a duet's guest" in desk.debate().err
    assert "Nobody confirmed" in desk.debate(*DUET_IN_TALKS).err
    assert models.calls() == []


@pytest.mark.parametrize("shared", [[], ["--shared", "talks"]])
def test_a_guest_that_is_named_as_the_defender_is_told_which_role_it_may_have(desk, models, shared):
    config = models.config().replace('defender = ["blue"]', 'defender = ["visitor"]')
    desk.write({CONFIG: f'{config}[channels.visitor]\nkind = "folder"\nvendor = "dyne"\n'})

    said = " ".join(desk.debate("--mode", "duet", *shared, "--yes").err.split())

    assert "Name it in `roles.attacker` and in no other role" in said and "--yes" not in said
    assert not models.steps


def test_each_talk_gets_its_own_folder_named_after_the_topic(desk):
    desk.configure()
    desk.write({"talks/README.md": "Mine."})
    for _ in range(2):
        desk.debate(*DUET_IN_TALKS, "--rounds", "1", "--topic", "../缓存 Design? " + "x" * 50)

    names = sorted(path.name for path in (desk.root / "talks/debates").iterdir())
    assert names == ["缓存-design-" + "x" * 28 + "-2", "缓存-design-" + "x" * 30]
    assert (desk.root / "talks/README.md").read_text() == "Mine."
