"""`reviewbot resume`."""

import argparse
import json
from contextlib import ExitStack, suppress
from pathlib import Path

from reviewbot import pipeline, planning, resuming
from reviewbot.cli import agent
from reviewbot.cli.commands.debate import TerminalDebate, approve, exit_code
from reviewbot.cli.journal_file import read_journal
from reviewbot.cli.output import YOUR_TURN, claim, make_folder
from reviewbot.cli.project import open_setting
from reviewbot.cli.shared_folder import Guests, open_shared_folder
from reviewbot.cli.terminal import Terminal
from reviewbot.debate.asking.journal import Journal
from reviewbot.debate.asking.saved_lookups import approved_files
from reviewbot.debate.session import WaitingError
from reviewbot.errors import InputError
from reviewbot.material.sources import WorkingTree
from reviewbot.model.disclosure import NOTE, Disclosure
from reviewbot.report.links import Links
from reviewbot.report.templates import render


def main(arguments: argparse.Namespace) -> int:
    terminal, folder = Terminal(), arguments.folder
    if not folder.is_dir():
        raise InputError(f"There is no folder `{folder}`.", "Name the folder that `reviewbot debate` left.")
    with claim(folder), ExitStack() as held:
        _refuse_if_finished(folder)
        header, journal = read_journal(folder, terminal)
        make_folder(folder)
        config = arguments.config or header.config
        tree = WorkingTree(
            header.directory if header.directory.is_dir() else Path.cwd(), header.base, header.untracked, header.changed
        )
        if tree.folder != Path.cwd().resolve():  # the commands that the report suggests are for that folder
            terminal.note(f"This debate was started in {tree.folder}, and its paths start there.")
            folder = folder.absolute()
        setting = held.enter_context(open_setting(config, terminal, tree=tree))
        setting.history, setting.agent_vendor = header.history, header.agent_vendor
        guests = setting.host.guest = Guests(setting, terminal)
        disclosure = planning.disclose(header.request, setting)
        if setting.scope_files and (approved := approved_files(journal)):
            setting.scope_files.keep_only(approved)
        elif setting.scope_files and disclosure.digest(header.routes) != header.digest:
            tree.untracked_are_approved = True  # the digest, checked next, shows whether they were
            disclosure = planning.disclose(header.request, setting)
        routes = resuming.named_as_today(header.routes, journal, setting)
        disclosure = resuming.as_approved(disclosure, header.digest, routes, journal)
        for note in (file for file in disclosure.material.files if file.path == NOTE):
            note.redactions = header.note_redactions
        rehearsal = resuming.rehearse(disclosure, setting, journal.entries)
        if arguments.reply:
            _take_reply(arguments, rehearsal, disclosure, setting, journal, terminal)
        elif rehearsal.turn:
            agent.write_turn(folder, disclosure, setting, journal)
            terminal.say(f"It is your agent's turn. Answer {folder / YOUR_TURN}, then add `--reply FILE`.")
            return WaitingError.exit_code

        if shared := header.shared and open_shared_folder(header.shared, disclosure):
            guests.meet_in(shared, disclosure, take_on_trust=arguments.yes)
        held.enter_context(pipeline.stop_on_signals(setting.host))
        terminal.note("Probing the models...")
        cast = resuming.reconvene(disclosure, setting, journal)
        debate = TerminalDebate(disclosure, setting, terminal, folder, shared, config)
        further = ", and the agent's replies by a further yes" if header.agent_vendor else ""
        return exit_code(debate.hold(cast, header.id, header.approval + further, journal.rewound()))


def _refuse_if_finished(folder: Path) -> None:
    """A debate.json that cannot be read is no obstacle: the journal can write it again."""
    with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
        if json.loads((folder / "debate.json").read_bytes())["status"] == "complete":
            cause = f"The debate in `{folder}` has finished, so there is nothing to resume."
            raise InputError(cause, f"For a second debate, use `reviewbot debate --after {folder}`.")


def _take_reply(
    arguments: argparse.Namespace,
    rehearsal: resuming.Rehearsal,
    disclosure: Disclosure,
    setting: planning.Setting,
    journal: Journal,
    terminal: Terminal,
) -> None:
    """It is checked first, so that nobody is asked to approve a bad reply."""
    if rehearsal.turn is None:
        raise InputError("This debate is not waiting for a reply.", "Resume it without `--reply`.")
    entry, quoted = agent.read_reply(arguments.reply, rehearsal.turn, rehearsal.material, setting)
    entry.role, entry.route = "defender", disclosure.candidates["defender"][0]
    resuming.rehearse(disclosure, setting, [*journal.entries, entry])
    routes = [route for route in disclosure.routes if not route.is_agent]
    terminal.offer(render("further_request", reply=entry.reply, files=quoted, routes=routes, links=Links()))
    approve("Your agent's reply", arguments.yes, terminal)
    journal.write(entry)
