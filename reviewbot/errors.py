"""Failures that a person can act on. Each names its cause and the next step, as plain text."""

import difflib
from collections.abc import Iterable
from typing import Literal


class ReviewbotError(Exception):
    exit_code = 1

    def __init__(self, cause: str, next_step: str = "") -> None:
        super().__init__(f"{cause} {next_step}".strip())
        self.cause = cause
        self.next_step = next_step


class InputError(ReviewbotError):
    """Bad usage, configuration or material. Nothing was sent."""

    exit_code = 2


class UsageError(InputError):
    """A command that the grammar does not take."""


class ConfigError(InputError):
    """A configuration that cannot be used."""


class DebateError(ReviewbotError):
    """The debate cannot start, or cannot go on."""


Fault = Literal[
    "missing", "auth", "quota", "rate-limit", "server", "overflow", "empty", "timeout", "crashed", "model", "policy"
]


class ChannelError(DebateError):
    """A call to a model brought no answer."""

    def __init__(self, fault: Fault, cause: str, next_step: str = "") -> None:
        super().__init__(cause, next_step)
        self.fault = fault


class StoppedError(DebateError):
    """A signal ended the run."""

    def __init__(self) -> None:
        super().__init__("The run was stopped before the debate finished.")


def suggest(typed: str, valid: Iterable[str], likeness: float = 0.6) -> str:
    """A sentence that names the nearest valid word, or nothing when none is near."""
    nearest = difflib.get_close_matches(typed, list(valid), n=1, cutoff=likeness)
    return f"Did you mean `{nearest[0]}`?" if nearest else ""
