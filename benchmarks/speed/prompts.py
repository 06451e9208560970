"""How much each mode sends, counted while the demo replays its recorded debate."""

import io
import tempfile
from collections import defaultdict
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from reviewbot.cli.commands import demo
from reviewbot.cli.main import main
from reviewbot.debate.asking.caller import Caller


class Sent(NamedTuple):
    sessions: int
    calls: int
    prompt_bytes: int
    most_copies: int  # of the material, in the prompts of any one session


def sent_by(mode):
    sessions, attempt = defaultdict(list), Caller.attempt

    def listening(caller, asked, prompt, *more):
        sessions[caller].append(prompt)
        return attempt(caller, asked, prompt, *more)

    with (
        patch.object(Caller, "attempt", listening),
        tempfile.TemporaryDirectory() as folder,
        redirect_stdout(io.StringIO()) as printed,
        redirect_stderr(printed),
    ):
        assert main(["demo", "--mode", mode, "--out", folder]) == 0, printed.getvalue()
    doc = demo.CHECKED_DOC if mode == "check" else demo.DOC
    texts = ["".join(prompts) for prompts in sessions.values()]
    return Sent(
        sessions=len(texts),
        calls=sum(map(len, sessions.values())),
        prompt_bytes=sum(len(text.encode()) for text in texts),
        most_copies=max(text.count(f'<file path="{doc}"') for text in texts),
    )
