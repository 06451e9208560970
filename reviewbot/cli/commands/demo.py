"""`reviewbot demo`: the real pipeline on a bundled example. Only the replies are recorded ones."""

import argparse
import hashlib
import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from reviewbot import planning
from reviewbot.channels.host import Host
from reviewbot.channels.roles import Cast
from reviewbot.cli.commands.debate import hold_debate
from reviewbot.cli.local_log import log_file, write_record
from reviewbot.cli.output import make_folder
from reviewbot.cli.terminal import Terminal, command_line
from reviewbot.config import ROLES, Config
from reviewbot.debate.asking.budget import OutOfBudgetError
from reviewbot.debate.asking.journal import Journal, JournalEntry
from reviewbot.debate.session import Call, Completion
from reviewbot.errors import InputError
from reviewbot.material.git import Git
from reviewbot.material.selection import Selection
from reviewbot.material.sources import WorkingTree
from reviewbot.model.outcome import Usage
from reviewbot.report.decisions import recordable
from reviewbot.report.disclosure import render_request
from reviewbot.report.links import Links
from reviewbot.request import Request
from reviewbot.route import Route

EXAMPLE = Path(__file__).parents[1] / "example"
DOC, SOURCE = "docs/design/password-reset.md", "src/reset.py"
TOPICS = {
    "options": "Should reset links be signed and stateless, or stored and single-use?",
    "duet": "Is an emailed link enough to hand over an account?",
}
_REPLAY_NOTICE = (
    "This is a demo: no model is called and nothing leaves this machine. The replies are recorded ones, written by one "
    "model in separate seats and replayed as three made-up vendors. Redaction, look-ups, quote checks and sorting "
    "really run."
)


@dataclass
class Replay:
    """In place of a model, for a call that the journal does not hold. A reply that needs a repair stays as it is."""

    route: Route
    replies: dict[str, Any]

    def open(self) -> Self:
        return self

    def send(self, call: Call) -> Completion:
        key = f"{call.seat}/{call.step}/{call.round}"
        if key not in self.replies:
            raise OutOfBudgetError("The demo has no recorded reply for this step.", "Start from a fresh example.")
        return Completion(json.dumps(self.replies[key]), Usage())


def main(arguments: argparse.Namespace) -> int:
    terminal, mode = Terminal(), arguments.mode
    root = (arguments.out or Path(tempfile.mkdtemp(prefix="reviewbot-demo-"))).resolve()
    if not (root / DOC).exists():
        create_example(root)
    recorded = (EXAMPLE / "replies" / f"{mode}.jsonl").read_bytes().splitlines()
    journal = Journal(map(JournalEntry.model_validate_json, recorded))
    routes = {role: Route(name=f"replay-{n}", vendor=f"demo-{n}") for n, role in enumerate(ROLES, 1)}
    cast = Cast({role: Replay(route, {}) for role, route in routes.items()}, [])

    terminal.say(_REPLAY_NOTICE, "bold")
    with tempfile.TemporaryDirectory(prefix="reviewbot-") as scratch:
        setting = planning.Setting(Config(), WorkingTree(root), Host({}, Path(scratch)))
        request = Request(
            Selection(DOC, diff=("src/",), lookup=() if mode == "review" else None), mode, TOPICS.get(mode, "")
        )
        disclosure = planning.disclose(request, setting)
        disclosure.material.title += " (demo with recorded replies)"  # the report and the record outlive this screen
        disclosure.candidates = {role: [route] for role, route in routes.items()}
        terminal.rule("1. The disclosure request, which the demo approves for you")
        terminal.page(render_request(disclosure, Links()))
        terminal.rule("2. The debate, from recorded replies")
        terminal.interactive = False  # recorded replies cannot take up what a person says
        approval = "in a demo of recorded replies"
        outcome, _ = hold_debate(disclosure, cast, setting, terminal, root / "debate", approval, None, journal)

    debate = recordable(outcome)
    terminal.rule("3. The decision record, which the demo confirms for you")
    if proposed := [item.id for item in debate.items if item.proposed]:
        path = log_file(root, setting.config, outcome)
        write_record(path, debate, proposed, "the demo, from recorded replies")
        terminal.say(f"Recorded {', '.join(proposed)} in {path}")
    else:
        terminal.say("There is no consensus to record.")
    again = command_line("demo", *(["--mode", mode] if mode != "review" else []), "--out", root)
    terminal.say(f"\nThe whole report is {root / 'debate' / 'report.md'}")
    terminal.say(f"To see an item stop being verified, change a quoted line in {root / DOC} and run:")
    terminal.say(again, "bold")
    return 0 if outcome.status == "complete" else 1


def create_example(root: Path) -> None:
    """A repository whose uncommitted change adds a design doc, edits its source and leaks a made-up key."""
    make_folder(root)
    if any(root.iterdir()):
        raise InputError(f"`{root}` holds other files.", "Give the demo a new or empty folder.")
    person = {"user.name": "demo", "user.email": "demo@example.com"}
    git = Git(root, person, {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"})
    for path in (DOC, SOURCE):
        (root / path).parent.mkdir(parents=True)
    (root / SOURCE).write_bytes((EXAMPLE / "reset-before.txt").read_bytes())
    for stored in (EXAMPLE / "existing").rglob("*.txt"):  # under that suffix, no tool takes them for ours
        copy = root / stored.relative_to(EXAMPLE / "existing").with_suffix("")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(stored.read_bytes())
    git.run("init", "--quiet", "--template=", "--initial-branch=main")
    git.run("add", ".")
    git.run("commit", "--quiet", "--message=Reset passwords through support")

    key = "key-" + hashlib.sha256(b"made up for the demo").hexdigest()[:32]
    (root / SOURCE).write_bytes((EXAMPLE / "reset-after.txt").read_bytes().replace(b"MADE_UP_KEY", key.encode()))
    (root / "src" / ".env").write_text(f"MAIL_API_KEY={key}\n")
    (root / DOC).write_bytes((EXAMPLE / "password-reset.md").read_bytes())
