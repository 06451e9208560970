"""The lifecycle, as pure functions from a thread to the one step that is due next.

Runs get killed, dropped and repeated, so what woke a run decides nothing: it takes steps until none is due.
"""

from reviewbot.action.rules import commands, housekeeping, labels, narrowing
from reviewbot.action.rules.steps import Step
from reviewbot.action.rules.thread import RECORD, SHARE, Thread


def due_for_record(thread: Thread) -> Step | None:
    return (
        labels.unexplained(thread, RECORD)
        or labels.spent(thread, RECORD)
        or housekeeping.unfinished_record(thread)
        or narrowing.due(thread)
        or labels.record(thread)
    )


def due_for_debate(thread: Thread) -> Step | None:
    return (
        labels.unexplained(thread, SHARE)
        or housekeeping.duplicate(thread)
        or housekeeping.dead(thread)
        or housekeeping.unfolded(thread)
        or labels.spent(thread, SHARE)
        or commands.question(thread)
        or commands.debate(thread)
        or labels.share(thread)
        or commands.nudge(thread)
    )
