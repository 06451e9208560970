"""Where each item stands and how much it weighs, in a few words, and what that leaves for a person to do."""

from collections.abc import Sequence
from typing import NamedTuple

from reviewbot.model.outcome import Item, Outcome

# From the worst. Stored ratings are the keys; an unrated item comes after the medium ones.
_WEIGHTS = {
    "drop this part": "drop this part",
    "fix before merging": "fix before merging",
    "high severity": "high",
    "medium severity": "medium",
    "": "",
    "need not block merging": "follow up",
    "low severity": "low",
}
_BLOCKING = list(_WEIGHTS)[:3]
_CARRIED = {"standing": "still stands", "changed": "changed, not checked", "unchecked": "not checked again"}


class Todo(NamedTuple):
    to_fix: list[Item]
    disputed: list[Item]
    to_adopt: list[Item]  # unresolved, so that only a person can send them to the log
    to_record: list[Item]


def is_live(item: Item) -> bool:
    """Whether it still asks for a change."""
    if item.closed:
        return item.closed.kind == "decided" and not item.rejected
    return not (item.rejected and (item.agreed or item.withdrawn))


def worst_first(outcome: Outcome) -> list[Item]:
    wrong = {premise.item for premise in outcome.premises}

    def rank(item: Item) -> tuple[bool | int, ...]:
        weight = list(_WEIGHTS).index(item.rating if item.rating in _WEIGHTS else "")
        return not is_live(item), not item.conflicts, weight, item.id not in wrong, item.number

    return sorted(outcome.items, key=rank)


def weight(item: Item) -> str:
    return _WEIGHTS.get(item.rating, item.rating) if is_live(item) else ""


def todo(items: Sequence[Item]) -> Todo:
    still_open = [item for item in items if not item.closed and is_live(item)]
    return Todo(
        to_fix=[item for item in items if is_live(item) and (item.rating in _BLOCKING or item.conflicts)],
        disputed=[item for item in still_open if item.category == "disputed"],
        to_adopt=[item for item in still_open if item.category == "unresolved"],
        to_record=[item for item in items if item.proposed and (item.closed or not item.shortened)],
    )


def stands(item: Item) -> str:
    if item.category == "disputed":
        return "disputed"
    if item.category == "consensus":
        return "withdrawn" if item.rejected else "confirmed" if item.ruled or item.rating else "agreed and quoted"
    if not item.stances:
        return "the debate ended first" if item.text else "a fact is missing" if item.check else "unresolved"
    if not item.agreed or (item.ruled and item.ruled.needs_fact):
        return "a fact is missing"
    if item.rejected:
        return "withdrawn, on reasoning alone"
    if item.failed_quotes:
        return "agreed; a quote was not found"
    if item.grade == "verified" and not item.speculative:
        return "agreed by one vendor alone"
    return "agreed; no quote can prove it" if item.absent or item.grade == "reasoned" else "agreed; no quote was given"


def besides(item: Item) -> list[str]:
    """What the table adds to where it stands."""
    marks = {
        "recorded": item.recorded,
        "argued again": bool(item.continues),
        _CARRIED.get(item.carried, "held back"): bool(item.carried) and is_live(item) and not item.closed,
    }
    return [mark for mark, applies in marks.items() if applies]
