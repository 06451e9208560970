"""Whoever is watching the debate."""

from typing import Protocol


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
