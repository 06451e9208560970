"""A person at a terminal, in a project that holds one design doc and three scripted vendors."""

import json
import os
import pty
import re
import select
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from reviewbot.cli.main import main
from reviewbot.model.outcome import Outcome
from tests.support.models import DOC, DOC_PATH
from tests.support.reports import finding_in

CONFIG = ".github/reviewbot.toml"


@dataclass
class Run:
    code: int
    out: str
    err: str
    folder: Path

    def file(self, name):
        return (self.folder / name).read_text()

    def replies(self, step):
        """As the transcript has them."""
        blocks = re.findall(rf"(?ms)^## [^\n]*: {step}\b.*?^```json\n(.*?)^```", self.transcript)
        return list(map(json.loads, blocks))

    @property
    def report(self):
        return self.file("report.md")

    @property
    def transcript(self):
        return self.file("transcript.md")

    @property
    def outcome(self):
        return Outcome.model_validate(self.stored)

    def finding(self, id):
        return finding_in(self.report, id)

    @property
    def stored(self):
        return json.loads(self.file("debate.json"))

    @property
    def items(self):
        return {item["id"]: item for item in self.stored["items"]}

    @property
    def categories(self):
        return {id: item["category"] for id, item in self.items.items()}


class Desk:
    def __init__(self, root, models, capsys):
        self.root, self.models, self._capsys = root, models, capsys
        self.out = root.parent / "out"
        self.write({DOC_PATH: DOC, CONFIG: models.config()})

    def write(self, files):
        for path, text in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(text if isinstance(text, bytes) else text.encode())

    def configure(self, top="", tail="", **settings):
        self.write({CONFIG: self.models.config(top, **settings) + tail})

    def git(self, *arguments):
        person = ("-c", "user.name=maintainer", "-c", "user.email=maintainer@example.com")
        return subprocess.run(["git", *person, *arguments], cwd=self.root, check=True, capture_output=True).stdout

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--message=Save")

    def run(self, *arguments):
        code = main([str(argument) for argument in arguments])
        return Run(code, *self._capsys.readouterr(), self.out)

    def debate(self, *arguments, doc=DOC_PATH):
        return self.run("debate", *filter(None, [doc]), "--out", self.out, *arguments)

    def sit_down(self, *arguments, **environment):
        return Screen([sys.executable, "-m", "reviewbot", *map(str, arguments)], environment)

    @property
    def log(self):
        return "\n".join(path.read_text() for path in sorted(self.root.glob("docs/decisions/*.md")))


class Screen:
    """reviewbot in a real pseudo-terminal, 80 columns wide."""

    def __init__(self, command, environment):
        self._terminal, child = pty.openpty()
        environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "80", **environment}
        self.process = subprocess.Popen(command, stdin=child, stdout=child, stderr=child, env=environment)
        os.close(child)
        self._bytes, self._seen = b"", 0

    @property
    def raw(self):
        return self._bytes.decode(errors="ignore")

    @property
    def text(self):
        return re.sub(r"\x1b\[[\d;]*m|\r", "", self.raw)

    def wait_for(self, text):
        while text not in self.text[self._seen :]:
            assert self._read(), f"{text!r} never appeared in:\n{self.text}"
        self._seen = self.text.index(text, self._seen) + len(text)

    def answer(self, prompt, line):
        self.wait_for(prompt)
        os.write(self._terminal, f"{line}\n".encode())

    def finish(self):
        while self._read():
            pass
        os.close(self._terminal)
        return self.process.wait(timeout=60)

    def _read(self):
        try:
            data = os.read(self._terminal, 65536) if select.select([self._terminal], [], [], 60)[0] else b""
        except OSError:  # Linux's way of saying that the program has ended
            data = b""
        self._bytes += data
        return data


@pytest.fixture
def desk(tmp_path, models, capsys, monkeypatch):
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    monkeypatch.setenv("HOME", str(tmp_path))
    return Desk(root, models, capsys)
