"""One file per protocol."""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol, cast

from reviewbot.config import Role
from reviewbot.model.disclosure import Material, Terms

if TYPE_CHECKING:
    from reviewbot.debate.context import DebateContext, Result


class Mode(Protocol):
    SEATS: Mapping[Role, str]  # what the mode calls each role
    ARGUERS: int  # the most seats that may look things up

    def most_asks(self, terms: Terms, material: Material) -> int:
        """How often it may ask a model, before repairs. Raises InputError for material that it cannot take."""

    def debate(self, context: "DebateContext") -> "Result": ...


def load_mode(name: str) -> Mode:
    """Raises ValueError for a name that is no mode's, as in a damaged file."""
    if not (name.isidentifier() and find_spec(f"{__name__}.{name}")):
        raise ValueError(f"{name!r} is no mode")
    return cast(Mode, import_module(f"{__name__}.{name}"))
