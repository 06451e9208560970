"""What the debate needs from a channel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

from reviewbot.errors import DebateError, InputError
from reviewbot.model.outcome import Usage
from reviewbot.route import Route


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


class WaitingError(DebateError):
    """It is the turn of the user's own agent."""

    exit_code = 3

    def __init__(self, call: Call) -> None:
        super().__init__("It is your agent's turn.")
        self.call = call


class BadReplyError(InputError):
    """The agent's reply is not kept, and costs nothing."""

    def __init__(self, problems: Sequence[str]) -> None:
        listed = "".join(f"\n- {problem}" for problem in problems)
        super().__init__(f"The reply was not accepted, and nothing was sent:{listed}", "Correct it, and try again.")


@dataclass(frozen=True)
class OwnAgent:
    """The user's agent, as a channel that never answers: its replies enter through the journal."""

    route: Route

    def open(self) -> Self:
        return self

    def send(self, call: Call) -> Completion:
        raise WaitingError(call)
