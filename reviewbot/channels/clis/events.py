"""What a CLI printed, as JSON events."""

import json
from collections.abc import Iterator
from typing import Any

from reviewbot.channels.faults import FailureError, diagnose
from reviewbot.channels.process import Finished

CliEvent = dict[str, Any]


def parse_event(text: str | bytes) -> CliEvent:
    try:
        event = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return event if isinstance(event, dict) else {}


class Events:
    """One object, or one on each line. Anything else is a log line, and is skipped."""

    def __init__(self, finished: Finished) -> None:
        self.finished = finished
        whole = parse_event(finished.stdout)
        self._events = [whole] if whole else [e for e in map(parse_event, finished.stdout.split("\n")) if e]

    def __iter__(self) -> Iterator[CliEvent]:
        return iter(self._events)

    def of(self, kind: str | None) -> list[CliEvent]:
        return [event for event in self._events if event.get("type") == kind]

    def last(self, kind: str | None) -> CliEvent:
        return next(reversed(self.of(kind)), {})

    def failure(self, message: object = None, status: object = None) -> FailureError:
        """From the CLI's own error event, or else from whatever it printed."""
        printed = self.finished.stderr.strip() or ("" if self._events else self.finished.stdout.strip())
        if not (message or status or self.finished.code):
            return FailureError("empty")
        detail = str(message) if message else f"{printed} (exit {self.finished.code})"
        return diagnose(detail, status if isinstance(status, int) else None)
