"""What a front door hears while a debate runs. A listener may be called from several threads."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from reviewbot.material.disclosure import Route


@dataclass(frozen=True)
class Asked:
    seat: str
    route: Route
    step: str
    round: int


@dataclass(frozen=True)
class Turn:
    """A reply that was accepted, scrubbed and checked."""

    asked: Asked
    reply: dict[str, Any]
    seconds: float
    breaches: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notice:
    text: str


Event = Asked | Turn | Notice
Listener = Callable[[Event], None]
