"""How much each mode sends, counted while the demo replays its recorded debate."""

import io
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from reviewbot.cli import demo
from reviewbot.cli.main import main


class Sent(NamedTuple):
    sessions: int
    calls: int
    prompt_bytes: int
    most_copies: int  # of the material, in the prompts of any one session


class _Listening:
    def __init__(self, replay):
        self.replay, self.prompts = replay, []

    def send(self, call):
        self.prompts.append(call.prompt)
        return self.replay.send(call)


def sent_by(mode):
    sessions = []

    def open_session(replay):
        sessions.append(_Listening(replay))
        return sessions[-1]

    with (
        patch.object(demo.Replay, "open", open_session),
        tempfile.TemporaryDirectory() as folder,
        redirect_stdout(io.StringIO()) as printed,
        redirect_stderr(printed),
    ):
        assert main(["demo", "--mode", mode, "--out", folder]) == 0, printed.getvalue()
    texts = ["".join(session.prompts) for session in sessions if session.prompts]
    return Sent(
        sessions=len(texts),
        calls=sum(len(session.prompts) for session in sessions),
        prompt_bytes=sum(len(text.encode()) for text in texts),
        most_copies=max(text.count(f'<file path="{demo.DOC}"') for text in texts),
    )
