"""A pull request on which the real Action runs after everything that a person does, with scripted models.

def test_a_decision_is_recorded(story):
    story.models.script(attack=[...])
    story.comment("/debate")
    assert "Still disputed" in story.last
    story.label("debate:record")
    assert "The decision on O1." in story.record
"""

import os
import subprocess
import sys
import time
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from reviewbot.action.comments.markers import page_in, part_in, unseal
from reviewbot.action.main import run_action
from reviewbot.config import CONFIG_PATH
from tests.support.models import DOC, DOC_PATH
from tests.support.reports import finding_in, next_step_in

ROOT = Path(__file__).parents[3]
SOURCE_PATH = "src/cache.py"
SOURCE = "def lookup(user_id):\n    return PROFILES.setdefault(user_id, load(user_id))\n"


@dataclass
class Run:
    """What a finished job left with the runner."""

    exit_code: int
    environment: dict

    @property
    def outputs(self):
        return dict(line.split("=", 1) for line in Path(self.environment["GITHUB_OUTPUT"]).read_text().splitlines())

    @property
    def result(self):
        return self.exit_code, self.outputs["status"]

    @property
    def summary(self):
        return Path(self.environment["GITHUB_STEP_SUMMARY"]).read_text()


class Story:
    def __init__(self, hub, models, files=None, *, pr=None, **pull):
        """Without `pr`, `pull` goes to Hub.open_pull. A second Story on the same hub is a second pull request."""
        self.hub, self.models, self.variables = hub, models, {}
        if hub.file(CONFIG_PATH) is None:
            self.configure()
        self.pr = pr or hub.open_pull({DOC_PATH: DOC, SOURCE_PATH: SOURCE} if files is None else files, **pull)

    def configure(self, top=""):
        self.hub.commit({CONFIG_PATH: self.models.config(top)})

    def comment(self, body, by="maintainer"):
        self.pr.comment(by, body)
        return self.run()

    def label(self, name, by="maintainer"):
        self.pr.label(by, name)
        return self.run()

    def run(self, phase=None):
        """Run the Action in this process, for the last comment or label. `story.pr.comment(...)` alone starts none."""
        environment = self._environment()
        return Run(run_action(phase, environment), environment)

    def start(self, *arguments):
        """Start `reviewbot action` as a process of its own."""
        command = [sys.executable, "-m", "reviewbot", "action", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, env=self._environment(), cwd=ROOT, **pipes)

    def wait_for(self, step, channel=None):
        """Whether a model was asked for that step within half a minute."""
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            if any(channel in (None, call["channel"]) for call in self.models.calls(step)):
                return True
            time.sleep(0.01)
        return False

    def bookmark(self):
        """A function that takes the conversation, the default branch and the models' log back to this moment."""
        pr, log = self.pr, self.models.folder / "calls.jsonl"
        saved, calls = deepcopy((pr.comments, pr.events, pr.labels, self.hub.labels)), log.read_text()
        saved_reviews = deepcopy((pr.reviews, pr.threads, self.hub.issues))
        commit = self.hub.storage.branch(self.hub.default_branch)

        def rewind():
            pr.comments, pr.events, pr.labels, self.hub.labels = deepcopy(saved)
            pr.reviews, pr.threads, self.hub.issues = deepcopy(saved_reviews)
            self.hub.storage.point(f"refs/heads/{self.hub.default_branch}", commit)
            log.write_text(calls)

        return rewind

    @property
    def stored(self):
        """What the markers of the bot's comments hold."""
        return "".join(state.model_dump_json() for state in self.states)

    @property
    def states(self):
        bodies = [comment.body for comment in self.pr.bot_comments]
        parts = dict(filter(None, map(part_in, bodies)))
        return [state for body in bodies if (state := unseal(body, parts))]

    @property
    def outcome(self):
        """The newest report's."""
        return [state.report.outcome for state in self.states if getattr(state, "report", None)][-1]

    def finding(self, id):
        """As the last comment shows it."""
        return finding_in(self.last, id)

    @property
    def said(self):
        """The bot's comments as a person reads them: without markers or data, and each report with its later pages."""
        bodies = [comment.body for comment in self.pr.bot_comments]
        parts, said = dict(filter(None, map(part_in, bodies))), []
        for body in (body for body in bodies if not (part_in(body) or page_in(body))):
            state = unseal(body, parts)
            pages = {(page.debate, page.number): other for other in bodies if (page := page_in(other))}
            later = [pages.get((state.command.id, number), "") for number in range(getattr(state, "more_pages", 0))]
            said.append("\n\n".join(text.partition("\n")[2] for text in (body, *later)))
        return said

    @property
    def last(self):
        return self.said[-1]

    @property
    def next_step(self):
        return next_step_in(self.last)

    def records(self, branch=None):
        """This pull request's decision records, by path."""
        paths = [path for path in self.hub.paths(branch) if f"-pr{self.pr.number}-" in path]
        return {path: self.hub.file(path, branch) for path in paths}

    @property
    def record(self):
        (text,) = self.records().values()
        return text

    def _environment(self):
        return {"PATH": os.environ["PATH"], **self.pr.environment(), **self.variables}
