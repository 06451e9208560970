"""What the debate needs from a channel."""

from dataclasses import dataclass
from typing import Any, Protocol

from reviewbot.errors import DebateError
from reviewbot.route import Route
from reviewbot.value import Value


class Usage(Value):
    """What calls cost. None means that the channel did not say, which is not zero."""

    tokens: int | None = None
    dollars: float | None = None


@dataclass(frozen=True)
class Call:
    role: str
    step: str  # a command channel's `round`
    prompt: str
    schema: dict[str, Any] | None = None
    seconds_left: float | None = None  # of the budget; it shortens the channel's own timeout
    seat: str = ""
    round: int = 0


@dataclass(frozen=True)
class Completion:
    text: str
    usage: Usage  # of this call alone
    model: str = ""  # as the channel reported it


class GaveUpWaitingError(DebateError):
    """The person at the terminal chose to sum up without this channel's answer."""


class Session(Protocol):
    def send(self, call: Call) -> Completion:
        """Continue the conversation, which remembers every earlier call. Raises ChannelError."""


class Channel(Protocol):
    @property
    def route(self) -> Route: ...

    def open(self) -> Session:
        """Start a conversation that shares nothing with any other. Sessions may run in parallel threads."""
