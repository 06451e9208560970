"""The command line. Each command is imported only when it is run, which keeps `--help` quick."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from reviewbot import __version__
from reviewbot.comment_commands import VERBS
from reviewbot.errors import ReviewbotError
from reviewbot.report.escape import plain
from reviewbot.request import MODES, Parser, add_request_arguments


def start() -> int:
    """`main`, as a process of its own."""
    # Nearly all that we allocate is imported code. Collecting it, on the way and at exit, took a quarter of a run.
    gc.set_threshold(250_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    return main()


def main(argv: Sequence[str] | None = None) -> int:
    try:
        parser = build_parser()
        arguments = parser.parse_args(argv)
        if arguments.command is None:
            parser.print_help()
            return 2
        return _run(arguments)
    except ReviewbotError as error:
        return _fail(f"{error.cause}\n{error.next_step}", error.exit_code)
    except KeyboardInterrupt:
        return _fail("Stopped.", 1)
    except OSError as error:
        if error.filename:
            return _fail(f"`{error.filename}` cannot be used: {error.strerror}.\nCheck it and its permissions.", 2)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again to flush it, and complain
        return 1 if isinstance(error, BrokenPipeError) else _fail(f"Output was not written: {error.strerror}.", 1)


def build_parser() -> Parser:
    parser = Parser(
        prog="reviewbot",
        description="Models from different vendors debate a design doc; reviewbot checks their quotes; people decide.",
        epilog="Exit codes: 0 finished; 1 did not finish; 2 bad usage, configuration or input; 3 your agent's turn.",
    )
    parser.add_argument("--version", action="version", version=f"reviewbot {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    debate = command("debate", "show what would be sent, ask for approval, debate and report")
    stage = command("stage", "write what would be sent, and send nothing")
    resume = command("resume", "go on with a debate that stopped early, or that waits for your agent")
    decide = command("decide", "decide findings, in the models' words or in your own words")
    dismiss = command("dismiss", "close findings with no action")
    track = command("track", "make findings follow-ups, to be done later")
    apply = command("apply", "show the edits that both models agreed on, and make them in the design")
    record = command("record", "confirm each decision, and write it to the decisions log")
    decisions = command("decisions", "list the records in the decisions log, whoever wrote them")
    demo = command("demo", "take a bundled example through the real pipeline, with recorded replies and no key")
    doctor = command("doctor", "check which channels are installed, signed in and answering")
    init = command("init", "write the workflow and a commented configuration")
    action = command("action", "what action.yml runs; reads GITHUB_*")

    for selecting in (debate, stage):
        add_request_arguments(selecting)
        selecting.add_argument("--base", metavar="REF", help="what --diff compares with (default: the default branch)")
        selecting.add_argument("--note", default="", metavar="TEXT", help="measurements or constraints, to be quoted")
        selecting.add_argument("--after", type=Path, metavar="DIR", help="go on from the findings of the debate in DIR")
    for later in (resume, decide, dismiss, track, apply, record):
        later.add_argument("folder", type=Path, metavar="DIR", help="the folder that the debate left")
    for ruling in (decide, dismiss, track):
        ruling.add_argument("words", nargs="+", metavar="ID", help="ids such as O3, then any text of your own")
    for configured in (debate, stage, resume, decide, dismiss, track, record, decisions, doctor):
        configured.add_argument("--config", type=Path, metavar="FILE", help="instead of .github/reviewbot.toml")
    debate.add_argument("--shared", type=Path, metavar="DIR", help="duet: hold the talk in DIR/debates/<topic>/")
    debate.add_argument("--as-defender", metavar="VENDOR", help="your own agent defends; name its model's maker")
    debate.add_argument("--yes", action="store_true", help="approve what would be sent without being asked")
    debate.add_argument("--out", type=Path, metavar="DIR", help="where the report goes (default: a new folder here)")
    stage.add_argument("--out", type=Path, metavar="DIR", required=True, help="where the redacted copies go")
    resume.add_argument("--reply", type=Path, metavar="FILE", help="your agent's answer to DIR/your-turn.md")
    resume.add_argument("--yes", action="store_true", help="approve sending the reply and the lines it quotes")
    record.add_argument("items", nargs="*", default=[], metavar="ID", help="such as O1 (default: all proposed)")
    record.add_argument("--yes", action="store_true", help="confirm every finding without being asked")
    apply.add_argument("items", nargs="*", default=[], metavar="ID", help="such as O1 (default: every agreed edit)")
    apply.add_argument("--yes", action="store_true", help="make the edits without being asked")
    decisions.add_argument("query", nargs="?", default="", metavar="QUERY", help="list only the records that hold this")
    decisions.add_argument(
        "--for",
        dest="paths",
        nargs="+",
        action="extend",
        metavar="PATH",
        help="only decisions in force that name these files",
    )
    decisions.add_argument("--json", action="store_true", help="print JSON")
    demo.add_argument("--mode", choices=MODES, default="review", help="the kind of debate (default: review)")
    demo.add_argument("--out", type=Path, metavar="DIR", help="the scratch folder; an example in it is used again")
    init.add_argument("--action", metavar="OWNER/REPO@REF", help="the copy of reviewbot that the workflow uses")
    init.add_argument("--auto", action="store_true", help="also run when a pull request opens, to propose a debate")
    init.add_argument("--skill", action="store_true", help="write only the skill that lets your own agent defend")
    action.add_argument("phase", nargs="?", choices=("record", "debate"), help="default: both")
    return parser


def _run(arguments: argparse.Namespace) -> int:
    if arguments.command == "action":
        from reviewbot.action.main import run_action

        return run_action(arguments.phase, os.environ)
    if arguments.command == "init":
        from reviewbot.cli.commands.init import init, init_skill

        print(init_skill(Path.cwd()) if arguments.skill else init(Path.cwd(), arguments.action, auto=arguments.auto))
        return 0
    module = "rule" if arguments.command in VERBS else arguments.command
    return int(import_module(f"reviewbot.cli.commands.{module}").main(arguments))


def _fail(message: str, code: int) -> int:
    print(f"reviewbot: {plain(message).strip()}", file=sys.stderr)
    return code
