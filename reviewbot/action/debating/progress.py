"""Shows a running debate in its comment, from a thread of its own, so that no round waits for GitHub."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from reviewbot.debate.events import Event, Notice

SETTLE_SECONDS = 1.0  # events come in bursts, such as one turn's end and the next one's start


class Progress:
    def __init__(self, show: Callable[[Sequence[Event]], None]) -> None:
        self.events: list[Event] = []
        self._show = show
        self._news, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thread.start()

    def hear(self, event: Event) -> None:
        self.events.append(event)
        if not isinstance(event, Notice):  # the comment does not show those
            self._news.set()

    def close(self) -> None:
        """Waits for an edit that is under way, which could otherwise land on top of the report."""
        self._closed.set()
        self._news.set()
        self._thread.join()

    def _follow(self) -> None:
        while self._news.wait() and not self._closed.wait(SETTLE_SECONDS):
            self._news.clear()
            if self._closed.is_set():
                return
            with suppress(Exception):  # the next edit or the report replaces this one anyway
                self._show(list(self.events))
