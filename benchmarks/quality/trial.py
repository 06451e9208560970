"""One configuration's debates, through the same pipeline as any other review."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.quality.cases import DOC, Copy
from benchmarks.quality.metering import Charge, MeteredChannel
from benchmarks.quality.scoring import Score, score
from reviewbot import pipeline
from reviewbot.channels.ladder import Cast
from reviewbot.debate.events import Event
from reviewbot.debate.outcome import Outcome
from reviewbot.material.disclosure import Disclosure
from reviewbot.material.git import Git
from reviewbot.material.selection import Selection
from reviewbot.material.sources import WorkingTree
from reviewbot.report.debate import render_report
from reviewbot.report.files import write_files
from reviewbot.report.links import Links
from reviewbot.request import Request
from reviewbot.route import Route


class Trial:
    """Making one sends nothing."""

    def __init__(self, name: str, setting: pipeline.Setting, copies: Sequence[Copy]) -> None:
        self.name, self.setting = name, setting
        self.planned = [(copy, _plan(copy, setting)) for copy in copies]
        self.scores: list[Score] = []

    @property
    def routes(self) -> list[Route]:
        return self.planned[0][1].routes

    @property
    def most_calls(self) -> int:
        """With one probe for each route."""
        return len(self.routes) + sum(disclosure.most_calls for _, disclosure in self.planned)

    def convene(self) -> Cast:
        """Once for all the debates, so that no ladder changes the pair part of the way through."""
        return pipeline.convene(self.planned[0][1], self.setting)

    def debate(self, copy: Copy, disclosure: Disclosure, cast: Cast, folder: Path) -> Outcome:
        for earlier in self.setting.host.stage.glob("*.txt"):
            earlier.unlink()
        events: list[Event] = []
        charges: list[Charge] = []
        metered = replace(cast, channels={role: MeteredChannel(one, charges) for role, one in cast.channels.items()})
        outcome = pipeline.run(disclosure, metered, self.setting, debate_id=os.urandom(4).hex(), listener=events.append)
        write_files(outcome, events, folder, render_report(outcome, Links()))
        self.scores.append(score(copy, outcome, events, charges))
        (folder / "score.json").write_text(self.scores[-1].model_dump_json(indent=2) + "\n", encoding="utf-8")
        return outcome


def _plan(copy: Copy, setting: pipeline.Setting) -> Disclosure:
    """The copy is read from a new repository, where its source is a change, and which is gone before any call."""
    source = tuple(path for path in copy.files if path != DOC)
    with tempfile.TemporaryDirectory(prefix="reviewbot-") as name:
        project = Path(name)
        for path, text in copy.files.items():
            (project / path).parent.mkdir(parents=True, exist_ok=True)
            (project / path).write_bytes(text.encode())
        if source:
            Git(project).run("init", "--quiet")
        return pipeline.plan(Request(Selection(DOC, source or None)), replace(setting, source=WorkingTree(project)))
