"""Noticing that somebody deleted a report. The commands that it answered still carry the bot's reaction."""

from collections import Counter

from reviewbot.action.comments.markers import parts_listed
from reviewbot.action.rules.thread import BOT, Comment, Thread
from reviewbot.request import Request

IDS_PER_DEBATE = 100


def unaccounted_for(thread: Thread, before: int) -> list[Comment]:
    """The debate commands, answers and rulings before that comment whose effect no comment of the bot's holds."""
    older = (command for command in thread.commands if command.id < before)
    kept = (command for command in older if command.kind in ("debate", "answer", "ruling"))
    unanswered = (c for c in kept if c.kind and c.id > thread.last_answered(c.kind))
    return [c for c in unanswered if not _changed_no_request(thread, c) and thread.is_marked(c)]


def _changed_no_request(thread: Thread, command: Comment) -> bool:
    """If the author asks for what an open request already says, the reaction is the only answer."""
    if command.kind != "debate" or command.author != thread.pull.author:
        return False
    for comment, state in thread.debates:
        if comment.id < command.id and state.replaced_by != command.id:
            is_withdrawn_since = state.status == "superseded" and comment.updated >= command.created
            is_approved_since = state.approval and state.approval.at >= command.created
            if state.status == "requested" or is_withdrawn_since or is_approved_since:
                return True
    return False


def unreadable(thread: Thread) -> Comment | None:
    """The newest debate's comment, if a comment that held some of its data has been deleted or edited."""
    readable = {posted.comment.id for posted in thread.debates}
    newest = max((posted.comment.id for posted in thread.reports), default=0)
    ours = (comment for comment in reversed(thread.comments) if comment.author == BOT and comment.id > newest)
    return next((comment for comment in ours if comment.id not in readable and parts_listed(comment.body)), None)


def what_is_unreadable(thread: Thread) -> str:
    """A paragraph of Markdown for a refusal, since people still see that debate and the bot no longer does."""
    if (comment := unreadable(thread)) is None:
        return ""
    return (
        f"\n\nreviewbot can no longer read [this debate]({thread.pull.link(comment.id)}), because a comment that held"
        " some of its data was deleted or edited. Undo the edit, or ask for a new debate."
    )


def highest_possible_id(thread: Thread, lost: list[Comment]) -> int:
    """New ids start above this, so that no ruling, thread or record is taken to be about another finding."""
    known = max((posted.state.last_number for posted in thread.debates), default=0)
    debates = max(1, sum(command.kind == "debate" for command in lost))
    return known + debates * IDS_PER_DEBATE if lost else 0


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
    also = (
        f" These commands from the comments above are lost too: {listed}. Post again those that still matter."
        if listed
        else ""
    )
    return f"An earlier comment of reviewbot's was deleted or damaged, so any findings in it are lost.{also}"
