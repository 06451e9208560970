"""`reviewbot record`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from reviewbot.cli.local_log import alone_in, log_file, mark_recorded, read_record, write_record
from reviewbot.cli.open_items import ask_for_ruling
from reviewbot.cli.output import load_outcome, save_outcome, stored_in
from reviewbot.cli.project import open_setting, user_name
from reviewbot.cli.terminal import Terminal
from reviewbot.comment_commands import parse_items
from reviewbot.debate.rulings import close_items
from reviewbot.errors import InputError
from reviewbot.material.git import project_root
from reviewbot.model.item import FollowUp, Item
from reviewbot.model.outcome import Outcome
from reviewbot.report.findings import open_for_the_record
from reviewbot.report.links import Links
from reviewbot.report.recording import render_decision
from reviewbot.report.templates import render

_NOTHING = "Nothing was recorded."
_HOW_TO_DECIDE = "To record an open finding, first settle it with `reviewbot decide`."


def main(arguments: argparse.Namespace) -> int:
    terminal, root = Terminal(), project_root(Path.cwd())
    outcome, named = load_outcome(arguments.folder), parse_items(arguments.items)
    stored = stored_in(arguments.folder)
    folder = stored.parent if stored.name == "debate.json" else None  # a copy under another name is left as it is
    with open_setting(arguments.config, terminal) as setting:
        config, redactor = setting.config, setting.redactor
    path = log_file(root, config, outcome)
    text = read_record(path) or ""
    mark_recorded(outcome, text, again=named)
    may_rule = folder and terminal.interactive and not arguments.yes
    offered, still_open = _on_offer(outcome, named, bool(may_rule))
    reversed_ids = [item.id for item in outcome.all_items if item.is_reversed]
    if not (offered or still_open or reversed_ids):
        _save_marks(folder, text, terminal)
        terminal.say(f"Already recorded in {path}" if text else _why_nothing(outcome))
        return 0
    if not (arguments.yes or terminal.interactive):
        raise InputError(
            "Recording needs your approval, and there is no terminal to ask at.", "Read the report; add `--yes`."
        )

    by, done = user_name(root), list[str]()

    def record(item: Item | None) -> Path:
        """At once, so that leaving at a later question loses no yes."""
        is_follow_up = item is not None and item.goes_to == "issue" and item.id not in named
        if item and is_follow_up:
            item.follow_up = FollowUp()
        with alone_in(root):  # the number is taken now: the log may have grown while the person read
            path = log_file(root, config, outcome)
            write_record(path, outcome, [item.id] if item and not is_follow_up else [], by, root)
            _save_marks(folder, read_record(path) or "", terminal)
        done.extend(
            [item.id + " (a follow-up)" * is_follow_up] if item else [f"{id} as reversed" for id in reversed_ids]
        )
        return path

    try:
        if reversed_ids:
            question = f"The design has reversed {', '.join(reversed_ids)}. Mark that in the record?"
            if arguments.yes or terminal.agrees(question):
                path = record(None)
            for item in outcome.all_items:  # so that, after a no, recording another item does not do it
                if item.is_reversed:
                    item.recorded = item.revises_record = False
        for item in offered:
            is_follow_up = item.goes_to == "issue" and item.id not in named
            terminal.offer(render("confirmation", item=item) if is_follow_up else render_decision(item, Links()))
            if arguments.yes or terminal.agrees(f"Record {item.id}?"):
                path = record(item)
        for item in still_open:
            if folder and (closure := ask_for_ruling(item, by, redactor, terminal)):
                latest = load_outcome(folder)  # another command may have ruled while this one waited
                for copy in (latest, outcome):
                    close_items(copy, [item.id], closure)
                save_outcome(latest, folder)
                if item.proposed or (item.id in named and item.may_be_logged):
                    path = record(item)
    finally:  # after Ctrl-C too
        terminal.say(f"Recorded {', '.join(done)} in {path}\nreviewbot has not committed it." if done else _NOTHING)
    return 0


def _save_marks(folder: Path | None, record: str, terminal: Terminal) -> None:
    try:
        if folder and mark_recorded(outcome := load_outcome(folder), record):
            save_outcome(outcome, folder)
    except OSError as error:
        terminal.note(f"{folder} cannot be written to ({error.strerror}), so `--after` will not know of the record.")


def _on_offer(outcome: Outcome, named: Sequence[str], may_rule: bool) -> tuple[list[Item], list[Item]]:
    """The items to confirm, and the open ones to rule on. A correction or a folded item is offered only by name."""
    settled = [item for item in outcome.all_items if item.eligible and (item.closed or not outcome.self_review)]
    ready = [item.id for item in settled if item.may_be_logged]
    recorded = [item.id for item in outcome.all_items if item.recorded]
    still_open = [i for i in outcome.items if may_rule and not (i.recorded or i.follow_up) and i not in settled]
    if outcome.self_review and not (settled or still_open or recorded):
        cause = "This debate was a self-review, so only what a person decides can be recorded from it."
        raise InputError(cause, f"Add a second vendor. {_HOW_TO_DECIDE}")
    if wrong := [id for id in named if id not in (*ready, *recorded, *(item.id for item in still_open))]:
        cause = f"Only findings that are verified or decided can be recorded, and that leaves out {', '.join(wrong)}."
        raise InputError(cause, f"Choose from {', '.join(ready)}. {_HOW_TO_DECIDE}" if ready else _HOW_TO_DECIDE)
    if named:
        return [item for item in settled if item.id in named], [item for item in still_open if item.id in named]
    return [item for item in settled if item.proposed], open_for_the_record(outcome) if may_rule else []


def _why_nothing(outcome: Outcome) -> str:
    if recorded := ", ".join(item.id for item in outcome.all_items if item.recorded):
        return (
            f"Already recorded: {recorded}. This log has no record of this debate; if it was lost, name the findings."
        )
    is_open = any(not item.closed and not item.eligible for item in outcome.items)
    return f"This debate proposed nothing for the log. {_HOW_TO_DECIDE if is_open else ''}".strip()
