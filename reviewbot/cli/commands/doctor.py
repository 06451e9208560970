"""`reviewbot doctor`."""

import argparse

from reviewbot.channels.doctor import examine
from reviewbot.cli.project import open_setting
from reviewbot.cli.terminal import Terminal
from reviewbot.pipeline import stop_on_signals
from reviewbot.report.status import render_checkup


def main(arguments: argparse.Namespace) -> int:
    terminal = Terminal()
    with open_setting(arguments.config, terminal) as setting, stop_on_signals(setting.host):
        terminal.note("Sending each channel that is set up one word, then a small schema...")
        checkup = examine(setting.config, setting.host)
    terminal.page(render_checkup(checkup))
    return 0 if checkup.ready else 1
