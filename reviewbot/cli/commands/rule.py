"""`reviewbot decide`, `reviewbot track` and `reviewbot dismiss`."""

import argparse
import re
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path

from reviewbot.cli.local_log import log_file, mark_recorded, read_record
from reviewbot.cli.output import as_typed, claim, load_outcome, save_outcome
from reviewbot.cli.project import open_setting, user_name
from reviewbot.cli.terminal import Terminal
from reviewbot.comment_commands import parse_item_command
from reviewbot.debate.rulings import KIND_OF_VERB, close_items
from reviewbot.material.git import project_root
from reviewbot.model.item import Closure
from reviewbot.report.debate import render_screen


def main(arguments: argparse.Namespace) -> int:
    # Quoted text is text, even where it begins with an id.
    ids = list(takewhile(re.compile(r"(?i)(O\d+,?)+|and").fullmatch, arguments.words))
    words = arguments.words[len(ids) :]
    separator = "\n" if len(words) == 1 or len(ids) == 1 else " "
    command = parse_item_command(arguments.command, f"{' '.join(ids)}{separator}{' '.join(words)}")
    terminal, folder = (
        Terminal(),
        arguments.folder.parent if arguments.folder.name == "debate.json" else arguments.folder,
    )
    load_outcome(folder)  # a cause for a folder that cannot even be claimed
    with claim(folder), open_setting(arguments.config, terminal) as setting:
        outcome, root = load_outcome(folder), project_root(Path.cwd())
        in_log = read_record(log_file(root, setting.config, outcome)) or ""
        mark_recorded(outcome, in_log)  # the log may know more than the folder: 0.1.0 marked nothing as recorded
        closure = Closure(
            kind=KIND_OF_VERB[command.verb],
            by=user_name(root),
            text=setting.redact(command.text),
            on=datetime.now(UTC).date().isoformat(),
        )
        close_items(outcome, command.items, closure)
        save_outcome(outcome, folder)
    terminal.page(render_screen(outcome, as_typed(folder, arguments.config)))
    terminal.say(f"{closure.kind.capitalize()}: {', '.join(command.items)}.")
    return 0
