"""`reviewbot debate`."""

import argparse
import os
import shlex
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

from reviewbot import pipeline, planning
from reviewbot.channels.roles import Cast
from reviewbot.cli import agent
from reviewbot.cli.display import Display
from reviewbot.cli.duet_display import DuetDisplay
from reviewbot.cli.journal_file import Header, start_journal
from reviewbot.cli.output import YOUR_TURN, as_typed, claim, make_folder, new_output, prepare_output
from reviewbot.cli.project import follow_on, open_setting
from reviewbot.cli.shared_folder import Guests, open_shared_folder, shared_root
from reviewbot.cli.terminal import Terminal, command_line
from reviewbot.debate.asking.journal import Journal
from reviewbot.debate.events import Event, Served
from reviewbot.debate.session import WaitingError
from reviewbot.errors import DebateError, InputError
from reviewbot.material.sources import WorkingTree
from reviewbot.model.disclosure import NOTE, Disclosure, Material
from reviewbot.model.outcome import Outcome
from reviewbot.planning import redacted_request
from reviewbot.report.debate import render_report, render_screen
from reviewbot.report.disclosure import render_request, render_sent
from reviewbot.report.files import write_files
from reviewbot.report.links import Links
from reviewbot.request import build_request

_DISPLAYS = {"duet": DuetDisplay}


def main(arguments: argparse.Namespace) -> int:
    request, terminal = build_request(arguments, arguments.note), Terminal()
    tree, debate_id = WorkingTree(Path.cwd(), arguments.base), os.urandom(4).hex()
    with open_setting(arguments.config, terminal, tree=tree) as setting, ExitStack() as held:
        guests = setting.host.guest = Guests(setting, terminal)
        request = follow_on(vars(arguments).get("after"), request, setting)
        setting.agent_vendor = agent.vendor_named(vars(arguments).get("as_defender"), setting.config)
        disclosure = pipeline.plan(request, setting)
        lists_files = request.selection.doc is None or disclosure.material.needs_approval
        untracked = tree.untracked() if lists_files else None
        changed = [change.path for change in tree.changes(required=False)] if lists_files else None
        root = shared_root(disclosure, arguments.shared, terminal)
        terminal.offer(render_request(disclosure, Links()))
        approval = approve(_why_a_yes_is_needed(disclosure.material), arguments.yes, terminal)
        if arguments.out:
            held.enter_context(claim(new_output(arguments.out, debate_id)))
        else:
            make_folder(Path())
        shared = root and open_shared_folder(root, disclosure)
        if shared:
            guests.meet_in(shared, disclosure, take_on_trust=arguments.yes)
        held.enter_context(pipeline.stop_on_signals(setting.host))
        terminal.note("Probing the models...")
        cast = pipeline.convene(disclosure, setting)
        folder = prepare_output(arguments.out, debate_id, terminal)
        if not arguments.out:
            held.enter_context(claim(folder))
        header = Header(
            version=1,
            id=debate_id,
            request=redacted_request(request, disclosure.terms)._replace(note=setting.redact(request.note)),
            note_redactions=[found for f in disclosure.material.files if f.path == NOTE for found in f.redactions],
            digest=disclosure.digest(),
            routes=disclosure.routes,
            approval=approval,
            directory=Path.cwd(),
            base=arguments.base,
            config=arguments.config and arguments.config.absolute(),
            shared=root and root.absolute(),
            agent_vendor=setting.agent_vendor,
            history=setting.history,
            untracked=untracked,
            changed=changed,
        )
        debate = TerminalDebate(disclosure, setting, terminal, folder, shared, arguments.config)
        return exit_code(debate.hold(cast, debate_id, approval, start_journal(folder, header, terminal)))


class TerminalDebate:
    """One run of a debate, new or resumed: it is held in view, then saved, then summed up."""

    def __init__(
        self,
        disclosure: Disclosure,
        setting: planning.Setting,
        terminal: Terminal,
        folder: Path,
        shared: Path | None = None,
        config: Path | None = None,
    ) -> None:
        self._disclosure, self._setting, self._terminal = disclosure, setting, terminal
        self._folder, self._shared, self._config = folder, shared, config
        self._display = _DISPLAYS.get(disclosure.terms.mode, Display)(terminal, shared or folder)

    def hold(self, cast: Cast, debate_id: str, approval: str, journal: Journal) -> Outcome:
        disclosure, setting, folder = self._disclosure, self._setting, self._folder

        def hear(event: Event) -> None:
            self._display.show(event)
            if isinstance(event, Served):  # so that even a run that is killed leaves a record of what went
                went = disclosure.model_copy(update={"material": event.material})
                vendors = [channel.route for channel in cast.channels.values()]
                record = render_sent(went, Links(), vendors=vendors, approval=approval, limit=None)
                with suppress(OSError):
                    (folder / "report.md").write_text(f"This debate has not finished.\n\n{record}\n", "utf-8")

        outcome = pipeline.run(
            disclosure, cast, setting, debate_id=debate_id, listener=hear, person=self._display, journal=journal
        )
        outcome.approval = approval
        typed = as_typed(folder, self._config if outcome.status == "complete" else None)
        report = render_report(outcome, Links(), folder=typed)
        try:
            for stale in (YOUR_TURN, "refined.md", "refined.patch"):  # of the run that this one resumes
                (folder / stale).unlink(missing_ok=True)
            for place in filter(None, (folder, self._shared)):
                write_files(outcome, self._display.events, place, report)
            if outcome.status == "waiting":
                agent.write_turn(folder, disclosure, setting, journal)
        except OSError as error:
            self._terminal.page(report)
            cause = f"The report above could not be saved in `{folder}`: {error.strerror}."
            raise DebateError(cause, f"Make room, then run: {command_line('resume', folder).strip()}") from None
        self._terminal.say("")
        if not shutil.which("reviewbot"):
            self._terminal.say(f"Here, `reviewbot` is: {command_line().strip()}\n")
        self._terminal.page(render_screen(outcome, typed))
        self._say_where(outcome)
        return outcome

    def _say_where(self, outcome: Outcome) -> None:
        self._terminal.say(f"The report, the transcript and debate.json are in {self._folder}")
        if outcome.status == "complete" and (outcome.items or any(p.agreed_wrong for p in outcome.premises)):
            after = as_typed(self._folder, self._config)
            after += f" --as-defender {shlex.quote(vendor)}" if (vendor := self._setting.agent_vendor) else ""
            self._terminal.say(f"After your changes: reviewbot debate --after {after} {outcome.disclosure.flags}")


def hold_debate(
    disclosure: Disclosure,
    cast: Cast,
    setting: planning.Setting,
    terminal: Terminal,
    out: Path | None,
    approval: str,
    shared: Path | None = None,
    journal: Journal | None = None,
) -> tuple[Outcome, Path]:
    """A debate that cannot be resumed, in a folder that is made ready for it."""
    debate_id = os.urandom(4).hex()
    folder = prepare_output(out, debate_id, terminal)
    debate = TerminalDebate(disclosure, setting, terminal, folder, shared)
    return debate.hold(cast, debate_id, approval, journal or Journal()), folder


def exit_code(outcome: Outcome) -> int:
    if outcome.failure:
        raise DebateError(f"The debate is incomplete. {outcome.failure.cause}", outcome.failure.next_step)
    return WaitingError.exit_code if outcome.status == "waiting" else 0


def _why_a_yes_is_needed(material: Material) -> str:
    return "Source" if material.needs_approval else "A doc that you did not name" if material.design_was_chosen else ""


def approve(needs_a_yes: str, yes: bool, terminal: Terminal) -> str:
    """How the request on the screen was approved. `needs_a_yes` names what in it may not go unasked, if anything."""
    if yes:
        terminal.note("The command line approves this request.")
        return "approved with --yes"
    if terminal.interactive:
        if not terminal.agrees("Send this?"):
            raise DebateError("Nothing was sent.", "`reviewbot stage` writes the exact text for you to read first.")
        return "approved at the terminal"
    if needs_a_yes:
        raise InputError(
            f"{needs_a_yes} needs your approval, and there is no terminal to ask at. Nothing was sent.",
            "Read the request above, then run this again with `--yes`.",
        )
    if terminal.piped_no():
        cause = "The piped input did not say yes, so nothing was sent."
        raise DebateError(cause, "To send the request above, run this again with `--yes`.")
    return "as asked on the command line"
