"""What people do to a finished debate's items. Each function changes the outcome wholly, or raises InputError."""

from collections.abc import Sequence

from reviewbot.errors import InputError
from reviewbot.model.item import Closure, ClosureKind, Item, ItemAnswer, Status
from reviewbot.model.outcome import Outcome

MAX_ANSWERS = 250
KIND_OF_VERB: dict[str, ClosureKind] = {"decide": "decided", "dismiss": "dismissed", "track": "tracked"}


def close_items(outcome: Outcome, ids: Sequence[str], closure: Closure) -> None:
    """A later ruling replaces an earlier one, until the item is recorded. Its text must be redacted already."""
    items = _named(outcome, ids)
    for item in items:
        if item.recorded:
            raise InputError(f"{item.id} is already in the decisions log.", "Edit its record to change it.")
        if item.follow_up:
            where = f"issue {item.follow_up.number}" if item.follow_up.number else "the record, as a follow-up"
            raise InputError(f"{item.id} is already tracked in {where}.", "Make any change there.")
        if closure.kind == "tracked" and item.status is Status.FIXED:
            raise InputError(f"{item.id} has been fixed.", "It needs no issue.")
        if item.status is Status.REPLACED:
            raise InputError(
                f"The design has gone another way since {item.id} was raised.", "There is nothing to decide."
            )
        if closure.kind == "decided" and not closure.text and item.breach:
            cause = f"{item.id} says that the code goes against an earlier decision, so there is no wording to adopt."
            raise InputError(cause, f"If the code is right, say what is decided now: `decide {item.id} TEXT`.")
        if closure.kind == "decided" and not closure.text and not item.decision:
            cause = f"The decision on {item.id} has no wording to adopt."
            raise InputError(cause, f"Give your own: `decide {item.id} TEXT`.")
    for item in items:
        item.closed = closure
        if closure.text:  # the edit carries out a model's decision, not this one
            item.edit = None


def answer_items(outcome: Outcome, answer: ItemAnswer) -> None:
    """Its text must be redacted already."""
    for item in _named(outcome, answer.items):
        if item.closed or item in outcome.fixed:
            raise InputError(f"{item.id} was {item.status}, so it is not argued again.", "Ask a maintainer.")
    if len(outcome.answers) >= MAX_ANSWERS:
        raise InputError(f"This review has reached its limit of {MAX_ANSWERS} answers.", "Put the rest in the doc.")
    outcome.answers.append(answer)


def _named(outcome: Outcome, ids: Sequence[str]) -> list[Item]:
    if outcome.status != "complete":
        raise InputError(
            "The debate did not finish, so its findings cannot be decided or answered.", "Resume it first."
        )
    items = {item.id: item for item in outcome.all_items}
    if unknown := next((id for id in ids if id not in items), None):
        choice = f"Choose from {', '.join(items)}." if items else "This debate has no findings."
        raise InputError(f"There is no finding {unknown[:10]}.", choice)
    return [items[id] for id in ids]
