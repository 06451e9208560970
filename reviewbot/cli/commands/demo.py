"""`reviewbot demo`: the real pipeline on a bundled example. Only the replies are recorded ones."""

import argparse
import hashlib
import json
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from reviewbot import planning
from reviewbot.channels.host import Host
from reviewbot.channels.roles import Cast
from reviewbot.cli.commands.debate import hold_debate
from reviewbot.cli.local_log import log_file, write_record
from reviewbot.cli.output import make_folder, save_outcome
from reviewbot.cli.terminal import Terminal, command_line
from reviewbot.config import ROLES, Config
from reviewbot.debate.asking.budget import OutOfBudgetError
from reviewbot.debate.asking.journal import Journal, JournalEntry
from reviewbot.debate.rulings import KIND_OF_VERB, close_items
from reviewbot.debate.session import Call, Completion
from reviewbot.errors import InputError
from reviewbot.material.git import Git
from reviewbot.material.selection import Selection
from reviewbot.material.sources import WorkingTree
from reviewbot.model.item import Closure, FollowUp
from reviewbot.model.outcome import Outcome, Usage
from reviewbot.report.disclosure import render_request
from reviewbot.report.edits import diff_of, offered_edits
from reviewbot.report.escape import fence
from reviewbot.report.findings import Todo
from reviewbot.report.links import Links
from reviewbot.request import Request
from reviewbot.route import Route

EXAMPLE = Path(__file__).parents[1] / "example"
DOC, SOURCE = "docs/design/password-reset.md", "src/reset.py"
CHECKED_DOC, CHECKED_SOURCE = "docs/design/webhook-retries.md", "src/webhooks.py"
TOPICS = {
    "options": "Should reset links be signed and stateless, or stored and single-use?",
    "duet": "Is an emailed link enough to hand over an account?",
}
_MAINTAINER = "the demo, from recorded replies"
_REPLAY_NOTICE = (
    "This is a demo: no model is called and nothing leaves this machine. The replies are recorded ones, written by one "
    "model in every role and replayed as three made-up vendors. Redaction, look-ups, quote checks and sorting "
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
    is_check = mode == "check"
    doc, quoted = (CHECKED_DOC, CHECKED_SOURCE) if is_check else (DOC, DOC)
    if not (root / doc).exists():
        (create_check_example if is_check else create_example)(root)
    recorded = (EXAMPLE / "replies" / f"{mode}.jsonl").read_bytes().splitlines()
    journal = Journal(map(JournalEntry.model_validate_json, recorded))
    routes = {role: Route(name=f"replay-{n}", vendor=f"demo-{n}") for n, role in enumerate(ROLES, 1)}
    cast = Cast({role: Replay(route, {}) for role, route in routes.items()}, [])

    terminal.say(_REPLAY_NOTICE, "bold")
    with tempfile.TemporaryDirectory(prefix="reviewbot-") as scratch:
        setting = planning.Setting(Config(), WorkingTree(root), Host({}, Path(scratch)))
        selection = Selection(doc, diff=("src/",), lookup=() if mode == "review" else None)
        request = Request(selection, mode, TOPICS.get(mode, ""))
        disclosure = planning.disclose(request, setting)
        disclosure.material.title += " (demo with recorded replies)"  # the report and the record outlive this screen
        disclosure.candidates = {role: [route] for role, route in routes.items()}
        terminal.rule("1. The request to share files, which the demo approves for you")
        terminal.page(render_request(disclosure, Links()))
        terminal.rule("2. The debate, from recorded replies")
        terminal.interactive = False  # recorded replies cannot take up what a person says
        approval = "in a demo of recorded replies"
        outcome, _ = hold_debate(disclosure, cast, setting, terminal, root / "debate", approval, None, journal)

    if edits := offered_edits(outcome):
        name, first = next(iter(edits.items()))
        terminal.rule(f"An agreed edit for {name}. On a pull request it is a suggestion")
        terminal.page(fence(diff_of(first), "diff"))
    terminal.rule("3. The decision record, which the demo confirms for you")
    _track_follow_ups(outcome, root / "debate", terminal)
    if proposed := [item for item in outcome.all_items if item.proposed and outcome.status == "complete"]:
        for item in proposed:
            item.follow_up = FollowUp() if item.goes_to == "issue" else None
        path = log_file(root, setting.config, outcome)
        decisions = [item.id for item in proposed if not item.follow_up]
        write_record(path, outcome, decisions, _MAINTAINER, root)
        terminal.page(path.read_text(encoding="utf-8"))
        done = (f"{item.id} (a follow-up)" if item.follow_up else item.id for item in proposed)
        terminal.say(f"Recorded {', '.join(done)} in {path}")
    else:
        terminal.say(
            "A broken requirement is for the author to fix, so nothing is recorded."
            if is_check
            else "There is no consensus to record."
        )
    again = command_line("demo", *(["--mode", mode] if mode != "review" else []), "--out", root)
    terminal.say(f"\nThe whole report is {root / 'debate' / 'report.md'}")
    terminal.say(f"To see a finding stop being verified, change a quoted line in {root / quoted} and run:")
    terminal.say(again, "bold")
    return 0 if outcome.status == "complete" else 1


def _track_follow_ups(outcome: Outcome, folder: Path, terminal: Terminal) -> None:
    """What a maintainer would do with agreed follow-ups that no quote proves."""
    ids = [item.id for item in outcome.items if item.id in Todo.of(outcome).to_adopt and item.goes_to == "issue"]
    if ids:
        close_items(outcome, ids, Closure(kind=KIND_OF_VERB["track"], by=_MAINTAINER))
        save_outcome(outcome, folder)
        terminal.say(f"In a maintainer's place, the demo runs: reviewbot track {folder} {' '.join(ids)}")


def create_example(root: Path) -> None:
    """A repository whose uncommitted change adds a design doc, edits its source and leaks a made-up key."""
    _commit_base(root, EXAMPLE / "existing", "Reset passwords through support", {SOURCE: EXAMPLE / "reset-before.txt"})
    (root / DOC).parent.mkdir(parents=True)
    key = "key-" + hashlib.sha256(b"made up for the demo").hexdigest()[:32]
    (root / SOURCE).write_bytes((EXAMPLE / "reset-after.txt").read_bytes().replace(b"MADE_UP_KEY", key.encode()))
    (root / "src" / ".env").write_text(f"MAIL_API_KEY={key}\n")
    (root / DOC).write_bytes((EXAMPLE / "password-reset.md").read_bytes())


def create_check_example(root: Path) -> None:
    """A repository with a merged design, and an uncommitted change that builds most of it and breaks one rule."""
    _commit_base(root, EXAMPLE / "check" / "base", "Agree on how webhooks are retried", {})
    _copy(_stored_in(EXAMPLE / "check" / "change"), root)


def _commit_base(root: Path, folder: Path, message: str, more: Mapping[str, Path]) -> None:
    make_folder(root)
    if any(root.iterdir()):
        raise InputError(f"`{root}` holds other files.", "Give the demo a new or empty folder.")
    _copy({**_stored_in(folder), **more}, root)
    person = {"user.name": "demo", "user.email": "demo@example.com"}
    git = Git(root, person, {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"})
    git.run("init", "--quiet", "--template=", "--initial-branch=main")
    git.run("add", ".")
    git.run("commit", "--quiet", f"--message={message}")


def _stored_in(folder: Path) -> dict[str, Path]:
    """The example's files are stored with the suffix `.txt`, so that no tool takes them for ours."""
    return {stored.relative_to(folder).with_suffix("").as_posix(): stored for stored in folder.rglob("*.txt")}


def _copy(files: Mapping[str, Path], root: Path) -> None:
    for path, stored in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(stored.read_bytes())
