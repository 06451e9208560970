"""The lifecycle, as pure functions from a thread to the one step that is due next.

Runs get killed, dropped and repeated, so what woke a run decides nothing: it takes steps until none is due.
"""

from collections.abc import Callable
from functools import wraps

from reviewbot.action.rules import choice, commands, housekeeping, items, labels, milestones
from reviewbot.action.rules.steps import LookUpMark, LookUpPermission, Step
from reviewbot.action.rules.thread import RECORD, SHARE, Thread, UnknownFactError

Rules = Callable[[Thread], Step | None]


def _asking_for_facts(rules: Rules) -> Rules:
    """Where the answer depends on a fact that the thread lacks, what is due is to look that up."""

    @wraps(rules)
    def due(thread: Thread) -> Step | None:
        try:
            return rules(thread)
        except UnknownFactError as unknown:
            return LookUpPermission(unknown.about) if isinstance(unknown.about, str) else LookUpMark(unknown.about)

    return due


@_asking_for_facts
def due_for_record(thread: Thread) -> Step | None:
    return (
        labels.unexplained(thread, RECORD)
        or labels.spent(thread, RECORD)
        or housekeeping.unfinished_record(thread)
        or housekeeping.recorded_late(thread)
        or items.due(thread, recording=True)
        or choice.due(thread)
        or labels.record(thread)
        or milestones.ended(thread)
        or housekeeping.unlabelled(thread)
    )


@_asking_for_facts
def due_for_debate(thread: Thread) -> Step | None:
    return (
        labels.unexplained(thread, SHARE)
        or housekeeping.duplicate(thread)
        or housekeeping.dead(thread)
        or housekeeping.recorded_late(thread)
        or housekeeping.unfolded(thread)
        or labels.spent(thread, SHARE)
        or commands.question(thread)
        or items.due(thread, recording=False)
        or commands.debate(thread)
        or commands.resume(thread)
        or milestones.ready(thread)
        or labels.share(thread)
        or commands.nudge(thread)
        or housekeeping.unlabelled(thread)
    )
