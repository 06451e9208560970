"""Decision logs: where they are, what each record says of itself, and which records a change touches."""

from reviewbot.material.log.changes import Match, amendments, decisions_for
from reviewbot.material.log.finding import Logs, find_logs
from reviewbot.material.log.reading import LogEntry, read_entry

__all__ = ["LogEntry", "Logs", "Match", "amendments", "decisions_for", "find_logs", "read_entry"]
