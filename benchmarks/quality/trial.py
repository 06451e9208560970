"""One configuration's debates, through the same pipeline as any other review."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.quality.cases import DOC, Copy, Files
from benchmarks.quality.metering import Charge, MeteredChannel
from benchmarks.quality.scoring import Score, score
from reviewbot import pipeline, planning
from reviewbot.channels.roles import Cast
from reviewbot.debate.events import Event
from reviewbot.material.git import Git
from reviewbot.material.selection import Selection
from reviewbot.material.sources import WorkingTree
from reviewbot.model.disclosure import Disclosure
from reviewbot.model.outcome import Outcome
from reviewbot.report.debate import render_report
from reviewbot.report.files import write_files
from reviewbot.report.links import Links
from reviewbot.request import Request
from reviewbot.route import Route


class Trial:
    """Making one sends nothing. It checks the copies out under `folder`, where look-ups read them."""

    def __init__(self, name: str, setting: planning.Setting, copies: Sequence[Copy], folder: Path) -> None:
        self.name, self.setting = name, setting
        self._settings = {
            copy.name: replace(setting, source=_check_out(copy, folder / str(number)))
            for number, copy in enumerate(copies)
        }
        self.planned = [(copy, _plan(copy, self._settings[copy.name])) for copy in copies]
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
        setting = self._settings[copy.name]
        outcome = pipeline.run(disclosure, metered, setting, debate_id=os.urandom(4).hex(), listener=events.append)
        write_files(outcome, events, folder, render_report(outcome, Links()))
        self.scores.append(score(copy, outcome, events, charges))
        (folder / "score.json").write_text(self.scores[-1].model_dump_json(indent=2) + "\n", encoding="utf-8")
        return outcome


def _plan(copy: Copy, setting: planning.Setting) -> Disclosure:
    if copy.base:
        selection = Selection(DOC)
    elif copy.lookup is None:
        selection = Selection(DOC, diff=tuple(path for path in copy.files if path != DOC) or None)
    else:
        selection = Selection(DOC, lookup=() if copy.lookup else None)
    return pipeline.plan(Request(selection, copy.mode), setting)


def _check_out(copy: Copy, project: Path) -> WorkingTree:
    """A case is all new. In a repository only the doc is new, and for a check only the change to the code."""
    merged = copy.base or ({} if copy.lookup is None else {p: text for p, text in copy.files.items() if p != DOC})
    _write(merged, project)
    # Without the user's own settings, which may sign commits or ignore files.
    settings = {"user.name": "maintainer", "user.email": "git@example.com", "core.excludesFile": os.devnull}
    git = Git(project, settings, {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"})
    if len(copy.files) > 1:
        git.run("init", "--quiet", "--initial-branch=main")
    if merged:
        git.run("add", "--", *merged)
        git.run("commit", "--quiet", "--message=Start")
    _write(copy.files, project)
    return WorkingTree(project)


def _write(files: Files, project: Path) -> None:
    project.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_bytes(text.encode())
