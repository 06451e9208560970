"""Answers and rulings. Each counts, in order, and none expires. A comment's rulings hold all or none."""

from reviewbot.action.rules.commands import EDITED, is_authors_right, is_done, may_give, newest_unanswered, told_no
from reviewbot.action.rules.steps import ApplyItemCommand, Respond, Step
from reviewbot.action.rules.thread import RECORD, Comment, Posted, Thread
from reviewbot.comment_commands import ItemCommand
from reviewbot.errors import InputError, UsageError
from reviewbot.model.outcome import Outcome

MAX_AUTHORS_CHARACTERS = 100_000
_DEBATE_AGAIN = "Debate the design again; its findings keep their ids."


def due(thread: Thread, *, recording: bool) -> Step | None:
    comment = _oldest_unanswered(thread, recording)
    if comment is None:
        return None
    try:
        return _applied(thread, comment)
    except InputError as error:
        return Respond(comment, "answer" if comment.kind == "answer" else "ruling", error)


def _oldest_unanswered(thread: Thread, recording: bool) -> Comment | None:
    """Where the log is written, a choice of items takes its turn among them, and answers wait for a label.

    An answer changes the comment but not what it offers, so it must not make that label come too early.
    """
    last = {"ruling": thread.last_answered("ruling"), "answer": thread.last_answered("answer")}
    if recording and RECORD in thread.labels:
        del last["answer"]
    turned_away = told_no(thread)
    for comment in thread.commands:
        is_new = comment.id > last.get(comment.kind or "", comment.id)
        is_heard = comment.id not in turned_away or is_authors_right(thread, comment)
        if is_new and is_heard and may_give(thread, comment) and not is_done(thread, comment):
            choice = newest_unanswered(thread, "record") if recording else None
            return None if choice and thread.commands.index(choice) < thread.commands.index(comment) else comment
    return None


def _applied(thread: Thread, comment: Comment) -> ApplyItemCommand:
    assert comment.kind
    given, posted = comment.by_kind[comment.kind], thread.newest_report
    if comment.edited:
        raise InputError(*EDITED)
    if mistake := next((command for command in given if isinstance(command, UsageError)), None):
        raise InputError(mistake.cause, mistake.next_step)
    typed = tuple(command for command in given if isinstance(command, ItemCommand))
    if posted is None or posted.report.folded:
        raise InputError("This pull request has no finished report, so there are no findings yet.")
    if posted.state.edited:
        raise InputError("Somebody edited the report, so it may no longer show the real findings.", _DEBATE_AGAIN)
    if posted.state.status == "recording" and comment.kind != "answer":
        raise InputError("The log is still being written from this report.", "Post it again once that is done.")
    if comment.created <= posted.first_posted:
        for command in typed:
            _check_that_it_means_the_same(thread, comment, command, posted)
    adding = sum(len(command.text) * len(command.items) for command in typed)
    if is_over_authors_limit(posted.report.outcome, comment.author, adding) and not thread.is_maintainer(
        comment.author
    ):
        cause = f"The author's answers may take {MAX_AUTHORS_CHARACTERS:,} characters of the report in all."
        raise InputError(cause, "Put the rest in the doc.")
    return ApplyItemCommand(posted, comment, typed)


def is_over_authors_limit(outcome: Outcome, login: str, adding: int) -> bool:
    """Anybody can be an author, and the report grows by an answer's length for each item that it names."""
    so_far = sum(len(answer.text) * len(answer.items) for answer in outcome.answers if answer.by == login)
    return so_far + adding > MAX_AUTHORS_CHARACTERS


def _check_that_it_means_the_same(thread: Thread, comment: Comment, typed: ItemCommand, newest: Posted) -> None:
    """It was given while a debate ran, so its author was reading the report before."""
    before = [posted for posted in thread.reports if posted.first_posted < comment.created]
    then = _wording(max(before, key=lambda posted: posted.state.command.id)) if before else {}
    now = _wording(newest)
    for id in typed.items:
        if id not in then or (typed.verb != "answer" and now.get(id, then[id]) != then[id]):
            cause = f"The command is older than the newest report, where {id[:10]} is new or worded differently."
            raise InputError(cause, "Read it there, then post the command again.")


def _wording(posted: Posted) -> dict[str, tuple[str, str]]:
    return {item.id: (item.title, item.decision) for item in posted.report.outcome.all_items}
