"""`reviewbot record`."""

import argparse
from collections.abc import Collection, Sequence
from pathlib import Path

from reviewbot.cli.local_log import alone_in, log_file, mark_recorded, read_record, write_record
from reviewbot.cli.open_items import ask_for_ruling
from reviewbot.cli.output import load_outcome, save_outcome, stored_in
from reviewbot.cli.project import open_setting, user_name
from reviewbot.cli.terminal import Terminal
from reviewbot.debate.rulings import close_items
from reviewbot.errors import InputError
from reviewbot.material.git import project_root
from reviewbot.model.item import Item
from reviewbot.model.outcome import Outcome
from reviewbot.report import decisions
from reviewbot.report.links import Links
from reviewbot.report.templates import render
from reviewbot.request import parse_items

_HOW_TO_DECIDE = "To record an open item, first rule on it with `reviewbot decide`."


def main(arguments: argparse.Namespace) -> int:
    terminal, root = Terminal(), project_root(Path.cwd())
    outcome, named = load_outcome(arguments.folder), parse_items(arguments.items)
    stored = stored_in(arguments.folder)
    folder = stored.parent if stored.name == "debate.json" else None  # a copy under another name is left as it is
    with open_setting(arguments.config, terminal) as setting:
        config, redactor = setting.config, setting.redactor
    path = log_file(root, config, outcome)
    present = decisions.recorded_ids(read_record(path) or "")
    mark_recorded(outcome, present, again=named)
    may_rule = folder and terminal.interactive and not arguments.yes
    offered, still_open = _on_offer(outcome, named, bool(may_rule))
    if not offered and not still_open:
        _save_marks(folder, present, terminal)
        terminal.say(f"Already recorded in {path}" if present else _why_nothing(outcome))
        return 0
    if not (arguments.yes or terminal.interactive):
        raise InputError("Recording needs a yes, and there is no terminal to ask at.", "Read the report; add `--yes`.")

    by, written = user_name(root), []

    def record(id: str) -> Path:
        """At once, so that leaving at a later question loses no yes."""
        debate = decisions.recordable(outcome)
        with alone_in(root):  # the number is taken now: the log may have grown while the person read
            write_record(path := log_file(root, config, outcome), debate, [id], by, root)
            written.append(id)
            _save_marks(folder, {*present, *written}, terminal)
        return path

    try:
        for decision in offered:
            terminal.offer(render("confirmation", item=decision, links=Links()))
            if arguments.yes or terminal.agrees(f"Record {decision.id}?"):
                path = record(decision.id)
        for item in still_open:
            if folder and (closure := ask_for_ruling(item, by, redactor, terminal)):
                latest = load_outcome(folder)  # another command may have ruled while this one waited
                for copy in (latest, outcome):
                    close_items(copy, [item.id], closure)
                save_outcome(latest, folder)
                if closure.kind == "decided" or item.id in named:
                    path = record(item.id)
    finally:  # after Ctrl-C too
        done = f"Recorded {', '.join(written)} in {path}\nreviewbot has not committed it."
        terminal.say(done if written else "Nothing was recorded.")
    return 0


def _save_marks(folder: Path | None, ids: Collection[str], terminal: Terminal) -> None:
    try:
        if folder and mark_recorded(outcome := load_outcome(folder), ids):
            save_outcome(outcome, folder)
    except OSError as error:
        terminal.note(f"{folder} cannot be written to ({error.strerror}), so `--after` will not know of the record.")


def _on_offer(outcome: Outcome, named: Sequence[str], may_rule: bool) -> tuple[list[decisions.Decision], list[Item]]:
    """The decisions to confirm, and the open items to rule on."""
    ready = {decision.id: decision for decision in decisions.recordable(outcome).items}
    still_open = {item.id: item for item in outcome.items if may_rule and not item.recorded and item.id not in ready}
    recorded = [item.id for item in outcome.all_items if item.recorded]
    if outcome.self_review and not (ready or still_open or recorded):
        cause = "This debate was a self-review, so only what a person decides can be recorded from it."
        raise InputError(cause, f"Add a second vendor. {_HOW_TO_DECIDE}")
    if wrong := [id for id in named if id not in (*ready, *still_open, *recorded)]:
        cause = f"Only verified consensus and people's rulings can be recorded, and that leaves out {', '.join(wrong)}."
        raise InputError(cause, f"Choose from {', '.join(ready)}. {_HOW_TO_DECIDE}" if ready else _HOW_TO_DECIDE)
    return (
        [decision for id, decision in ready.items() if (id in named if named else decision.proposed)],
        [item for id, item in still_open.items() if id in named or not named],
    )


def _why_nothing(outcome: Outcome) -> str:
    if recorded := ", ".join(item.id for item in outcome.items if item.recorded):
        return f"Already recorded: {recorded}. This log has no record of this debate; if it was lost, name the items."
    is_open = any(not item.closed and item.category != "consensus" for item in outcome.items)
    return f"This debate proposed nothing for the log. {_HOW_TO_DECIDE if is_open else ''}".strip()
