"""`reviewbot debate`."""

import argparse
import os
from pathlib import Path

from reviewbot import pipeline
from reviewbot.channels.ladder import Cast
from reviewbot.cli.display import Display
from reviewbot.cli.output import make_folder, prepare_output
from reviewbot.cli.project import open_setting
from reviewbot.cli.shared_folder import Guests, open_shared_folder, shared_root
from reviewbot.cli.terminal import Terminal, command_line
from reviewbot.debate.outcome import Outcome
from reviewbot.errors import DebateError, InputError
from reviewbot.material.disclosure import Disclosure
from reviewbot.report.debate import render_report
from reviewbot.report.disclosure import render_request
from reviewbot.report.files import write_files
from reviewbot.report.links import Links
from reviewbot.request import build_request


def main(arguments: argparse.Namespace) -> int:
    request, terminal = build_request(arguments, arguments.note), Terminal()
    with open_setting(arguments.config, terminal, arguments.base) as setting:
        guests = setting.host.guest = Guests(setting, terminal)
        disclosure = pipeline.plan(request, setting)
        root = shared_root(disclosure, arguments.shared, terminal)
        terminal.offer(render_request(disclosure, Links()))
        approval = _approve(disclosure, arguments.yes, terminal)
        make_folder(arguments.out or Path())
        shared = root and open_shared_folder(root, disclosure)
        if shared:
            guests.meet_in(shared, disclosure, take_on_trust=arguments.yes)
        with pipeline.stop_on_signals(setting.host):
            terminal.note("Probing the models...")
            cast = pipeline.convene(disclosure, setting)
            outcome, folder = hold_debate(disclosure, cast, setting, terminal, arguments.out, approval, shared)
    terminal.say(f"The report, the transcript and debate.json are in {folder}")
    if outcome.failure:
        raise DebateError(f"The debate is incomplete. {outcome.failure.cause}", outcome.failure.next_step)
    if proposed := [item.id for item in outcome.items if item.proposed]:
        terminal.say(f"Nothing is recorded yet. To confirm {', '.join(proposed)}:")
        config = ["--config", arguments.config] if arguments.config else []
        terminal.say(command_line("record", folder, *config), "bold")
    return 0


def hold_debate(
    disclosure: Disclosure,
    cast: Cast,
    setting: pipeline.Setting,
    terminal: Terminal,
    out: Path | None,
    approval: str,
    shared: Path | None = None,
) -> tuple[Outcome, Path]:
    """Debate in view, write the files, then show the report."""
    debate_id = os.urandom(4).hex()
    folder = prepare_output(out, debate_id, terminal)
    display = Display(terminal, shared or folder)
    outcome = pipeline.run(disclosure, cast, setting, debate_id=debate_id, listener=display.show, person=display)
    report = render_report(outcome, Links(), approval=approval)
    for place in filter(None, (folder, shared)):
        write_files(outcome, display.events, place, report)
    terminal.say("")
    terminal.page(render_report(outcome, Links(), folds=False))
    return outcome, folder


def _approve(disclosure: Disclosure, yes: bool, terminal: Terminal) -> str:
    """How the debate was approved, for the disclosure record."""
    if yes:
        return "approved with --yes"
    if terminal.interactive:
        if not terminal.agrees("Send this?"):
            raise DebateError("Nothing was sent.", "`reviewbot stage` writes the exact text for you to read first.")
        return "approved at the terminal"
    if disclosure.material.needs_approval:
        raise InputError(
            "Source excerpts need a yes, and there is no terminal to ask at. Nothing was sent.",
            "Read the request above, then run this again with `--yes`.",
        )
    return "as asked on the command line"
