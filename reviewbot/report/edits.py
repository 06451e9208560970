"""The edits that a debate offers, whether as suggestions, in the report or through `reviewbot apply`."""

from collections.abc import Collection
from difflib import unified_diff

from reviewbot.material.stage import split_lines
from reviewbot.model.details import RefineDetails
from reviewbot.model.item import Edit
from reviewbot.model.outcome import Outcome


def offered_edits(outcome: Outcome) -> dict[str, Edit]:
    """By the finding's id. Refine's changes are named C1, C2 and so on, and replace any edit that they overlap."""
    if outcome.status != "complete":
        return {}
    changes = outcome.details.edits if isinstance(outcome.details, RefineDetails) else []
    edits = {i.id: i.edit for i in outcome.all_items if i.edit and i.stands and not _overlaps(i.edit, changes)}
    return edits | {f"C{number}": change for number, change in enumerate(changes, 1)}


def diff_of(edit: Edit) -> str:
    """Its lines, each after `-`, `+` or a space."""
    old, new = split_lines(edit.old), split_lines(edit.new)
    return "\n".join(list(unified_diff(old, new, n=len(old), lineterm=""))[3:])


def _overlaps(edit: Edit, others: Collection[Edit]) -> bool:
    return any(other.path == edit.path and other.first <= edit.last and edit.first <= other.last for other in others)
