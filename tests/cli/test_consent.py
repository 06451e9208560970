"""Without a terminal, nothing leaves that a person did not ask for."""

import subprocess
import sys

import pytest

from reviewbot.cli import terminal
from tests.support.models import DOC_PATH


def piped(desk, text, *arguments):
    command = [sys.executable, "-m", "reviewbot", "debate", *arguments, "--out", desk.out]
    return subprocess.run(command, input=text, capture_output=True, text=True).returncode


@pytest.mark.parametrize(
    ("text", "is_sent"), [("n\n", False), ("\n", False), ("yep", False), ("Y\r\n", True), ("", True)]
)
def test_piped_input_that_is_not_a_yes_is_a_no(desk, text, is_sent):
    assert piped(desk, text, DOC_PATH) == (0 if is_sent else 1)
    assert bool(desk.models.calls()) == is_sent


def test_a_pipe_that_says_nothing_in_time_is_a_no(desk, monkeypatch):
    monkeypatch.setattr(terminal, "PIPE_SECONDS", 0.01)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as silent:
        monkeypatch.setattr(sys, "stdin", silent.stdout)
        run = desk.debate()

    assert run.code == 1 and "--yes" in run.err and not desk.models.calls()


def test_a_doc_that_nobody_named_needs_a_yes(desk):
    desk.commit()
    desk.write({"notes.md": "# My notes\n\nThe offer to the other company is for nine million.\n"})

    assert desk.debate(doc=None).code == 2 and not desk.models.calls()
    desk.debate("--yes", doc=None)
    assert "nine million" in desk.models.received
