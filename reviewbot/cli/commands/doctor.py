"""`reviewbot doctor`: say whether a debate could start here, and if not, what to do."""

import argparse
from pathlib import Path

from reviewbot.channels.doctor import examine
from reviewbot.cli.commands.init import missing_events_advice
from reviewbot.cli.project import open_setting
from reviewbot.cli.terminal import Terminal
from reviewbot.material.git import project_root
from reviewbot.pipeline import stop_on_signals
from reviewbot.report.status import render_checkup


def main(arguments: argparse.Namespace) -> int:
    terminal = Terminal()
    with open_setting(arguments.config, terminal) as setting, stop_on_signals(setting.host):
        terminal.note("Asking each model that is set up for one word, and then for a short JSON reply...")
        checkup = examine(setting.config, setting.host)
    checkup.missing += missing_events_advice(project_root(Path.cwd()), setting.config)
    terminal.page(render_checkup(checkup))
    return 0 if checkup.ready else 1
