"""What people do to a finished debate's items. Each function changes the outcome wholly, or raises InputError."""

from collections.abc import Sequence

from reviewbot.errors import InputError
from reviewbot.model.outcome import Closure, Item, ItemAnswer, Outcome

MAX_ANSWERS = 30


def close_items(outcome: Outcome, ids: Sequence[str], closure: Closure) -> None:
    """A later ruling replaces an earlier one, until the item is recorded. Its text must be redacted already."""
    items = _named(outcome, ids)
    for item in items:
        if item.recorded:
            raise InputError(f"{item.id} is already in the decisions log.", "Edit its record to change it.")
        if closure.kind == "decided" and not closure.text and (item.shortened or not item.decision):
            why = "was shortened to fit the report" if item.decision else "has no wording to adopt"
            raise InputError(f"The decision on {item.id} {why}.", f"Give your own: `decide {item.id} TEXT`.")
    for item in items:
        item.closed = closure


def answer_items(outcome: Outcome, answer: ItemAnswer) -> None:
    """Its text must be redacted already."""
    for item in _named(outcome, answer.items):
        if item.closed:
            raise InputError(f"{item.id} was {item.closed.kind}, so it is not argued again.", "Ask a maintainer.")
    if len(outcome.answers) >= MAX_ANSWERS:
        raise InputError(f"This review has reached its limit of {MAX_ANSWERS} answers.", "Put the rest in the doc.")
    outcome.answers.append(answer)


def _named(outcome: Outcome, ids: Sequence[str]) -> list[Item]:
    if outcome.status != "complete":
        raise InputError("The debate did not finish, so its items cannot be ruled on or answered.", "Resume it first.")
    items = {item.id: item for item in outcome.items}
    if unknown := next((id for id in ids if id not in items), None):
        fixed = any(follow_up.id == unknown for follow_up in outcome.follow_ups)
        cause = f"{unknown} was fixed, and is no longer an item." if fixed else f"There is no item {unknown[:10]}."
        raise InputError(cause, f"Choose from {', '.join(items)}." if items else "This debate has no items.")
    return [items[id] for id in ids]
