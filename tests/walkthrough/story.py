"""What docs/walkthrough.md describes, done with the real Action on the loopback GitHub.

The first debate replays the demo's replies. A model wrote the code in `data/`, and then the replies to the second
debate and the check, from reviewbot's prompts. It knew the breach, so they show nothing about how well models review.
"""

import hashlib
import json
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

from reviewbot.cli.commands.demo import DOC, EXAMPLE, SOURCE
from reviewbot.config import ROLES
from tests.support.github.hub import Hub
from tests.support.github.story import Story
from tests.support.models import Models

DATA = Path(__file__).with_name("data")
RECORD = "docs/adr/0003-self-service-password-reset.md"
CHANNELS = {role: f"replay-{number}" for number, role in enumerate(ROLES, 1)}


class Recordings(Models):
    """Three `command` channels that answer from a journal, under the demo's made-up names."""

    def config(self, top=""):
        text = "[roles]\n" + "".join(f'{role} = ["{name}"]\n' for role, name in CHANNELS.items())
        for name in CHANNELS.values():
            text += f'[channels.{name}]\nkind = "command"\nvendor = "{name.replace("replay", "demo")}"\n'
            text += f"command = {json.dumps(self.command(name))}\n"
        return text

    def play(self, journal):
        replies = defaultdict(list)
        for entry in map(json.loads, journal.read_text().splitlines()):
            replies[f"{CHANNELS[entry['seat']]}:{entry['step']}"].append(entry["reply"])
        self.script(replies)


def walk_through(folder):
    """What people see at each step."""
    seen, models = SimpleNamespace(), Recordings(folder / "models")
    with Hub(folder / "github", now=datetime.now(UTC).replace(microsecond=0) - timedelta(minutes=5)) as hub:
        design = _open_design(hub, models)
        models.play(EXAMPLE / "replies/review.jsonl")
        design.comment("/debate --lookup --diff")
        seen.request = design.last
        design.label("debate:share")
        seen.report, seen.first_debate = design.last, design.outcome

        suggested = [thread for thread in design.pr.bot_threads if thread.suggestion]
        [thread] = [thread for thread in suggested if "**O2." in thread.body]
        lines = hub.file(DOC, design.pr.branch).splitlines()
        seen.on_line = SimpleNamespace(path=DOC, lines=lines, first=thread.first, last=thread.last, body=thread.body)
        design.pr.apply_suggestions(*suggested)
        design.pr.push({SOURCE: hub.file(SOURCE)}, "Leave the code for a later pull request")
        design.comment("/debate dismiss O4 O8: The sketch of the code was taken out.\n/debate track O6 O7")

        models.play(DATA / "second-debate.jsonl")
        design.comment("/debate", by=design.pr.user)
        design.label("debate:share")
        seen.second_report, seen.second_debate = design.last, design.outcome
        design.label("debate:record")
        design.pr.merge()
        design.run()
        seen.record = hub.file(RECORD)
        seen.issues = [issue.title for issue in hub.issues.values()]

        code = _open_code(hub, models)
        models.play(DATA / "check.jsonl")
        code.comment("/debate --mode check")
        code.label("debate:share")
        seen.check_report, seen.check = code.last, code.outcome
    return seen


def _open_design(hub, models):
    existing = EXAMPLE / "existing"
    files = {path.relative_to(existing).with_suffix("").as_posix(): path for path in existing.rglob("*.txt")}
    files[SOURCE] = EXAMPLE / "reset-before.txt"
    hub.commit({name: path.read_text() for name, path in files.items()})
    key = "key-" + hashlib.sha256(b"made up for the walkthrough").hexdigest()[:32]
    sketch = (EXAMPLE / "reset-after.txt").read_text().replace("MADE_UP_KEY", key)
    changed = {DOC: (EXAMPLE / "password-reset.md").read_text(), SOURCE: sketch}
    return Story(hub, models, changed, title="Self-service password reset")


def _open_code(hub, models):
    signing = hub.file("src/signing.py") + (DATA / "fingerprint.py.txt").read_text()
    changed = {SOURCE: (DATA / "reset.py.txt").read_text(), "src/signing.py": signing}
    return Story(hub, models, changed, title="Send and accept reset links", body=f"The first part of {DOC}.")
