"""Compare vendor pairs on designs with planted flaws, with your own keys."""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.quality.cases import load_change_copies, load_copies, load_repository_copies
from benchmarks.quality.summary import LIMITS, summarise
from benchmarks.quality.trial import Trial
from reviewbot import pipeline
from reviewbot.channels.roles import Cast
from reviewbot.cli.output import make_folder
from reviewbot.cli.project import open_setting
from reviewbot.cli.terminal import Terminal
from reviewbot.errors import DebateError, InputError, ReviewbotError
from reviewbot.report.escape import plain
from reviewbot.request import MODES, Parser
from reviewbot.route import Route
from reviewbot.text import slug


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _compare(argv, Terminal())
    except ReviewbotError as error:
        print(plain(f"{error.cause}\n{error.next_step}"), file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 1


def _parse(argv: Sequence[str] | None, cases: list[str]) -> argparse.Namespace:
    parser = Parser(prog="python -m benchmarks.quality", description=__doc__)
    add = parser.add_argument
    add("--config", type=Path, action="append", required=True, metavar="FILE", help="a pair; repeat it to compare")
    add("--case", action="append", choices=cases, help="only this design; may be repeated")
    others = [mode for mode in MODES if mode not in ("review", "check")]
    add("--also", action="append", choices=others, metavar="MODE", help="also debate in this mode, to see its cost")
    add("--out", type=Path, metavar="DIR", help="a new or empty folder (default: a new one here)")
    add("--yes", action="store_true", help="make the calls without being asked")
    return parser.parse_args(argv)


def _compare(argv: Sequence[str] | None, terminal: Terminal) -> int:
    copies = load_copies() + load_repository_copies() + load_change_copies()
    arguments = _parse(argv, sorted({copy.case for copy in copies}))
    copies = [copy for copy in copies if not arguments.case or copy.case in arguments.case]
    designs = [copy for copy in copies if copy.lookup is None and copy.mode == "review"]
    copies += [replace(copy, mode=mode) for mode in dict.fromkeys(arguments.also or ()) for copy in designs]
    out = arguments.out or Path(f"debate-quality-{datetime.now(UTC):%Y-%m-%d-%H%M%S}")
    if any(out.glob("*")):
        raise InputError(f"`{out}` is not empty.", "Name a new folder, so that no earlier result is overwritten.")

    with ExitStack() as stack:
        projects = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="reviewbot-")))
        trials = []
        for number, file in enumerate(arguments.config, 1):
            setting = stack.enter_context(open_setting(file, terminal))
            trials.append(Trial(f"{number}-{slug(file.stem)}", setting, copies, projects / str(number)))
        _approve(trials, arguments.yes, terminal)
        make_folder(out)
        casts = []
        for trial in trials:  # a dead key in the last pair is found before the first is paid for
            with pipeline.stop_on_signals(trial.setting.host):
                casts.append(trial.convene())
        try:
            for trial, cast in zip(trials, casts, strict=True):
                _hold_debates(trial, cast, out / trial.name, terminal)
        finally:
            _report(trials, casts, out, terminal)
    return 0 if all(score.complete for trial in trials for score in trial.scores) else 1


def _approve(trials: Sequence[Trial], yes: bool, terminal: Terminal) -> None:
    for trial in trials:
        terminal.say(f"{trial.name}: {len(trial.planned)} debates, among {', '.join(map(_named, trial.routes))}")
    most = sum(trial.most_calls for trial in trials)
    terminal.say(f"That is at most {most} calls on your keys or logins, not counting retries after a 429 or 5xx.")
    if not yes and not terminal.interactive:
        raise InputError("There is no terminal to ask at. Nothing was sent.", "Run this again with `--yes`.")
    if not yes and not terminal.agrees("Make them?"):
        raise DebateError("Nothing was sent.", "`--case NAME` runs one design.")


def _hold_debates(trial: Trial, cast: Cast, folder: Path, terminal: Terminal) -> None:
    with pipeline.stop_on_signals(trial.setting.host):
        for copy, disclosure in trial.planned:
            outcome = trial.debate(copy, disclosure, cast, folder / copy.name)
            cause = f". {outcome.failure.cause}" if outcome.failure else ""
            terminal.note(f"{trial.name}/{copy.name}: {outcome.status}{cause}")
            trial.setting.host.raise_if_stopped()


def _report(trials: Sequence[Trial], casts: Sequence[Cast], out: Path, terminal: Terminal) -> None:
    parts = ["# Review quality", LIMITS]
    for trial, cast in zip(trials, casts, strict=True):
        seats = ", ".join(f"{role} {_named(channel.route)}" for role, channel in cast.channels.items())
        parts.append(summarise(f"{trial.name}: {seats}", trial.scores, len(trial.planned)))
    summary = "\n\n".join(parts)
    (out / "summary.md").write_text(f"{summary}\n", encoding="utf-8")
    terminal.page(summary)
    terminal.say(f"summary.md and each debate's files are in {out}")


def _named(route: Route) -> str:
    return f"{route.name} ({', '.join(filter(None, (route.vendor, route.model)))})"


if __name__ == "__main__":
    sys.exit(main())
