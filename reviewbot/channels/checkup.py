"""What `doctor` found."""

from reviewbot.config import Role
from reviewbot.route import Route
from reviewbot.value import Value


class ChannelState(Value):
    """None means that the question was not reached, or does not apply."""

    route: Route
    installed: bool | None = None
    signed_in: bool | None = None
    answering: bool | None = None
    problem: str = ""  # the cause and the remedy
    note: str = ""


class Checkup(Value):
    channels: list[ChannelState]
    roles: dict[Role, str] = {}  # the channel that would fill each; empty if no debate could start
    missing: list[str] = []

    @property
    def ready(self) -> bool:
        return bool(self.roles)
