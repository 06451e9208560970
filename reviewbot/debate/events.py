"""What a front door hears while a debate runs, from any thread, and what a person who is watching can say."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from reviewbot.model.disclosure import Material
from reviewbot.route import Route


class Asked(NamedTuple):
    seat: str
    route: Route
    step: str
    round: int
    replayed: bool = False  # from the journal, at no cost


class Replied(NamedTuple):
    """A reply that was accepted, scrubbed and checked."""

    asked: Asked
    reply: dict[str, Any]
    seconds: float
    breaches: tuple[str, ...] = ()


class Notice(NamedTuple):
    text: str


class Served(NamedTuple):
    """Lines joined the material, and are about to be sent. `material` lists all that there is so far."""

    material: Material


Event = Asked | Replied | Notice | Served
Listener = Callable[[Event], None]


class Person(Protocol):
    def answer(self, question: str) -> str:
        """What they know, or nothing."""

    def agrees(self, question: str) -> bool: ...

    def interjections(self) -> list[str]:
        """What they have said unasked since the last time."""


class Nobody:
    """On a pull request, and in a script."""

    def answer(self, question: str) -> str:
        return ""

    def agrees(self, question: str) -> bool:
        return False

    def interjections(self) -> list[str]:
        return []
