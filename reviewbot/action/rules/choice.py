"""`/debate record O1`. One that cannot be followed selects nothing: it never means every item."""

from reviewbot.action.comments.state import Report
from reviewbot.action.rules.commands import newest_unanswered
from reviewbot.action.rules.steps import ApplyChoice, Respond, Step
from reviewbot.action.rules.thread import Comment, Posted, Thread
from reviewbot.comment_commands import Narrow
from reviewbot.errors import InputError, UsageError
from reviewbot.model.item import Status


def due(thread: Thread) -> Step | None:
    comment, posted = newest_unanswered(thread, "record"), thread.newest_report
    if comment is None:
        return None
    if posted is None or posted.report.folded or posted.state.edited or not posted.report.outcome.all_items:
        return Respond(comment, "record", InputError("No report here has a finding that can be recorded."))
    try:
        named = isinstance(comment.command, Narrow) and bool(comment.command.items)
        return ApplyChoice(posted, comment, chosen_items(comment, posted), named=named)
    except InputError as error:
        return ApplyChoice(posted, comment, [], InputError(error.cause, error.next_step))


def chosen_items(comment: Comment, posted: Posted) -> list[str]:
    report = posted.report
    if isinstance(comment.command, UsageError):
        raise comment.command
    if comment.edited:
        raise InputError("The command was edited after it was posted.")
    if comment.created <= posted.first_posted:
        raise InputError("The command is older than the newest report, where the findings may be worded differently.")
    assert isinstance(comment.command, Narrow)
    known = report.offered
    if unknown := [id for id in comment.command.items if id not in known]:
        raise _not_on_offer(unknown[0], report)
    chosen = [id for id in known if id in comment.command.items] or report.proposed or report.recorded
    if not chosen:
        raise InputError("No finding is proposed for the decisions log, so the ones to record must be named.")
    return chosen


def _not_on_offer(id: str, report: Report) -> InputError:
    cause = f"A finding can be recorded only if it is verified or a maintainer has decided it, and {id} is neither."
    item = report.outcome.item(id)
    if item is None:
        return InputError(f"The newest report has no finding {id}.")
    if item.recorded:
        return InputError(f"{id} is already in the decisions log.")
    if item.status is Status.REPLACED:
        return InputError(f"The design has gone another way since {id} was raised.")
    if item.breach:
        cause = f"{id} says that the code goes against an earlier decision, so it cannot be recorded as it is."
        return InputError(cause, f"If the code is right, say what is decided now: `/debate decide {id} TEXT`.")
    return InputError(cause, f"It needs `/debate decide {id}` first.")
