"""One thing that a design or a record demands of a change, and what a check found."""

from collections.abc import Sequence
from typing import Literal

from reviewbot.model.item import Item, Status
from reviewbot.model.quote import Quote
from reviewbot.value import Value

RequirementStatus = Literal["met", "broken", "disputed", "missing", "unchecked"]


class Requirement(Value):
    text: str  # a model's short wording; `source` has the real sentence
    status: RequirementStatus = "unchecked"  # as the models left it; a person's ruling is on the item
    source: Quote | None = None  # of the design or the record
    code: Quote | None = None
    items: list[str] = []  # the ids of the objections that say it is broken


def status_of(breaches: Sequence[Item]) -> RequirementStatus:
    """Broken only if the other model agrees, and both quotes were found."""
    statuses = {_status_of(item) for item in breaches}
    return "broken" if "broken" in statuses else "disputed" if "disputed" in statuses else "unchecked"


def _status_of(item: Item) -> RequirementStatus:
    if item.agreement is Status.FAULT_DISPUTED or (item.rejected and not item.agreed):
        return "disputed"
    is_agreed = item.agreement in (Status.VERIFIED, Status.AGREED, Status.QUOTE_NOT_FOUND, Status.FIX_DISPUTED)
    return "broken" if is_agreed and not item.speculative else "unchecked"
