"""Noticing that somebody deleted a report. The commands that it answered still carry the bot's reaction."""

from collections import Counter

from reviewbot.action.rules.thread import Comment, Thread
from reviewbot.request import Request

IDS_PER_DEBATE = 100


def unaccounted_for(thread: Thread, before: int) -> list[Comment]:
    """The debate commands, answers and rulings before that comment whose effect no comment of the bot's holds."""
    older = (command for command in thread.commands if command.id < before)
    kept = (command for command in older if command.kind in ("debate", "answer", "ruling"))
    return [c for c in kept if c.kind and c.id > thread.last_answered(c.kind) and thread.is_marked(c)]


def highest_possible_id(thread: Thread, lost: list[Comment]) -> int:
    """New ids start above this, so that no ruling, thread or record is taken to be about another finding."""
    known = max((posted.state.last_number for posted in thread.debates), default=0)
    debates = max(1, sum(command.kind == "debate" for command in lost))
    return (known // IDS_PER_DEBATE + debates) * IDS_PER_DEBATE if lost else 0


def what_was_lost(thread: Thread, lost: list[Comment]) -> str:
    """A sentence for the next request and report. One that never reached a report is said again."""
    if not lost:
        newest = thread.newest_report
        unreported = (p.state for p in thread.debates if newest is None or p.state.command.id > newest.state.command.id)
        return next((state.warning for state in unreported if state.warning), "")
    counts = Counter(
        str(c.kind) if c.kind != "debate" else "note"
        for c in lost
        if c.kind != "debate" or (isinstance(c.command, Request) and c.command.note)
    )
    listed = ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items())
    also = f" So are these, from the comments above: {listed}. Post again those that still matter." if listed else ""
    return f"An earlier comment of reviewbot's was deleted, so any findings in it are lost.{also}"
