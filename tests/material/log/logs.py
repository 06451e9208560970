"""Logs as other tools keep them, and a debate to record in them."""

from datetime import UTC, datetime

from reviewbot.report.conventions import LogFolder
from reviewbot.report.decisions import Confirmation, Decision, Recordable, add_to_record, start_record
from reviewbot.report.links import Links

ITEMS = [Decision(id=id, title="Entries go stale", decision=f"Expire {id}.") for id in ("O1", "O2")]
DEBATE = Recordable(id="7f3a", date="2026-03-04", title="Cache user profiles", items=ITEMS)
ON_A_PULL = Confirmation("maintainer", datetime(2026, 3, 5, tzinfo=UTC), 12, "https://github.example/a/b/pull/12")
OURS = "2026-03-04-pr12-cache-user-profiles-7f3a.md"

NYGARD = "# 9. Use queues\n\nDate: 2024-05-06\n\n## Status\n\nAccepted\n\n## Context\n\nJobs pile up.\n"
LISTED = "# Use queues\n\n- Status: accepted\n- Date: 2024-05-06\n\n## Context and Problem Statement\n"
ADR_TOOLS = {".adr-dir": "log\n", "log/0009-use-queues.md": NYGARD}
LOG4BRAINS = {".log4brains.yml": "project:\n  name: a\n  tz: UTC\n  adrFolder: ./log\n", "log/20240506-a.md": LISTED}


def folder_of(files):
    names = [path.removeprefix("log/") for path in files if path.startswith("log/")]
    return LogFolder("log", names, lambda path: files[path].encode() if path in files else None)


def new_record(files, debate=DEBATE, elsewhere=()):
    """The name and text that the debate's first item gets in the log among `files`."""
    log = folder_of(files)
    name = log.new_name(OURS, "2026-03-05", debate.title, elsewhere)
    return name, add_to_record(start_record(debate, ON_A_PULL, log.layout(name)), debate, ["O1"], ON_A_PULL, Links())
