"""`kind = "folder"`: an agent that the user runs in another terminal, and that answers through files."""

import os
import stat
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

from reviewbot.channels.base import BaseChannel, Conversation
from reviewbot.channels.host import Host
from reviewbot.config import Role
from reviewbot.debate.session import Call, Channel, Completion, GaveUpWaitingError
from reviewbot.encoding import decode
from reviewbot.errors import ChannelError
from reviewbot.model.outcome import Usage
from reviewbot.route import Route
from reviewbot.text import slug

POLL_SECONDS = 2
MAX_FILE_BYTES = 200_000


def turn_file(number: int, route: Route) -> str:
    return f"round-{number}-{slug(route.name) or 'channel'}.md"


def read_plain_file(path: Path) -> str | None:
    """None while there is no such file. Raises ValueError for a link, a device or a file that is too large."""
    try:
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1) if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else None
    except FileNotFoundError:
        return None
    except OSError:
        data = None
    if data is None or len(data) > MAX_FILE_BYTES:
        raise ValueError(f"`{path.name}` is not a plain file of at most {MAX_FILE_BYTES:,} bytes.")
    return decode(data) or ""


def write_whole(path: Path, text: str) -> None:
    """A watcher never sees half of it, and a link that stands in its place is replaced, not followed."""
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    with partial.open("x", encoding="utf-8") as file:
        file.write(text)
    partial.replace(path)


class FolderChannel(BaseChannel):
    """The host supplies the `FolderGuest`, since only the terminal knows the folder and whether an agent watches it."""

    note = "An agent that you run yourself, so it was not tried."
    confined = False

    def obstacle(self) -> ChannelError | None:
        return None if self.host.guest else self._needs_a_terminal()

    def probe(self, role: Role) -> Channel:
        return self._guest()

    def ask(self, call: Call, conversation: Conversation, seconds: float) -> Completion:
        return self._guest().open().send(call)

    def _guest(self) -> Channel:
        if not self.host.guest:
            raise self._needs_a_terminal()
        return self.host.guest(self.route)

    def _needs_a_terminal(self) -> ChannelError:
        cause = f"`{self.name}` is a shared folder."
        return ChannelError("missing", cause, "Use it at a terminal, with `reviewbot debate`.")


@dataclass
class FolderGuest:
    """A channel that is its own only session: the agent keeps the history, and earlier prompts stay in the folder."""

    route: Route
    folder: Path
    host: Host
    timeout: float
    notify: Callable[[str], None]
    keep_waiting: Callable[[], bool] | None = None  # None without a terminal
    asks: int = 0

    def open(self) -> Self:
        return self

    def send(self, call: Call) -> Completion:
        self.asks += 1
        reply = self.folder / turn_file(self.asks, self.route)
        if os.path.lexists(reply):
            names = (reply.with_name(f"early-{n}-{reply.name}") for n in count(1))
            aside = reply.rename(next(name for name in names if not os.path.lexists(name)))
            self.notify(f"{reply.name} came before its turn, and was set aside as {aside.name}.")
        how = f"Write your answer to `{reply.name}` in this folder: any Markdown you like, ending in the JSON object."
        write_whole(self.folder / f"ask-{self.asks}.md", f"{call.prompt}\n\n---\n\n{how}\n")
        self.notify(f"Waiting for {reply}")
        seconds = min(self.timeout, call.seconds_left or self.timeout)
        while (text := self._wait_for(reply, seconds)) is None:
            if self.keep_waiting is None or seconds < self.timeout:
                cause = f"`{self.route.name}` wrote no `{reply.name}` within {seconds:.0f} s."
                raise ChannelError("timeout", cause, "Give your agent the prompt in `WATCHER.md`, then start again.")
            if not self.keep_waiting():
                raise GaveUpWaitingError("The guest did not answer.", "Start again when it is watching the folder.")
        return Completion(text, Usage())

    def _wait_for(self, reply: Path, seconds: float) -> str | None:
        """The text once it has stopped growing."""
        deadline, seen = time.monotonic() + seconds, None
        while time.monotonic() < deadline:
            self.host.sleep(min(POLL_SECONDS, seconds / 4))
            try:
                text = read_plain_file(reply)
            except ValueError as error:
                raise ChannelError("crashed", str(error), "Have the guest write a short, ordinary file.") from None
            if text and text == seen:
                return text
            seen = text
        return None
