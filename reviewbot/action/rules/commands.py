"""Which command is due. Of each kind, only a maintainer's newest can be."""

from datetime import timedelta

from reviewbot.action.comments.state import CommandKind
from reviewbot.action.rules.steps import Acknowledge, RefuseCommand, Respond, Start, Step, Supersede
from reviewbot.action.rules.thread import Comment, Thread
from reviewbot.errors import InputError, UsageError
from reviewbot.request import Keyword, KeywordError, Narrow, NarrowingError, Request

MAX_AGE = timedelta(hours=24)
_KEYWORDS: dict[str, CommandKind] = {"continue": "continue", "doctor": "doctor", "help": "help"}


def kind_of(comment: Comment) -> CommandKind | None:
    match comment.command:
        case None:
            return None
        case Narrow() | NarrowingError():
            return "record"
        case Keyword(word):
            return _KEYWORDS[word]
        case KeywordError():
            return "help"
    return "debate"


def newest_unanswered(thread: Thread, kind: CommandKind) -> Comment | None:
    last_answered = _last_answered(thread, kind)
    turned_away = {reply.answers.id for reply in thread.replies if reply.to == "stranger"}
    for comment in reversed(thread.comments):
        # A narrowing never expires, or the label after it would record everything.
        if comment.id <= last_answered or (kind != "record" and is_expired(thread, comment)):
            return None
        if kind_of(comment) == kind and comment.id not in turned_away:
            if thread.is_marked(comment):
                return None
            if thread.is_maintainer(comment.author):
                return comment
    return None


def is_expired(thread: Thread, comment: Comment) -> bool:
    return thread.now - comment.created >= MAX_AGE


def debate(thread: Thread) -> Step | None:
    comment = newest_unanswered(thread, "debate")
    if comment is None:
        return None
    if thread.open_request:
        return Supersede(thread.open_request, comment.id)
    if comment.edited:
        cause = "The command was edited after it was posted, and anyone with write access can edit a comment."
        return RefuseCommand(comment, InputError(cause, "Post it again as a new comment."))
    if isinstance(comment.command, UsageError):
        return RefuseCommand(comment, comment.command)
    if not thread.pull.is_open:
        error = InputError("This pull request is closed.", "Reopen it, or debate the design on a new one.")
        return RefuseCommand(comment, error)
    assert isinstance(comment.command, Request)
    return Start(comment, comment.command, replaces_a_request(thread, comment.id))


def question(thread: Thread) -> Respond | None:
    if comment := newest_unanswered(thread, "help"):
        return Respond(comment, "help", comment.command if isinstance(comment.command, UsageError) else None)
    if (comment := newest_unanswered(thread, "doctor")) and not comment.edited:
        return Respond(comment, "doctor")
    return _stranger(thread)


def nudge(thread: Thread) -> Step | None:
    """`/debate continue` only wakes a run. It needs an answer of its own if that run found nothing to do."""
    comment = newest_unanswered(thread, "continue")
    if comment is None:
        return None
    had_effect = any(other.state and other.updated >= comment.created for other in thread.comments)
    return Acknowledge(comment) if had_effect else Respond(comment, "continue")


def _stranger(thread: Thread) -> Respond | None:
    """Told once, and only by the run that they woke, so that nobody can make the bot flood a pull request."""
    comment = thread.comment(thread.woken_by) if thread.woken_by else None
    kind = kind_of(comment) if comment else None
    if comment is None or kind is None or is_expired(thread, comment) or comment.id <= _last_answered(thread, kind):
        return None
    told = any(reply.to == "stranger" and reply.answers.by == comment.author for reply in thread.replies)
    return None if told or thread.is_maintainer(comment.author) else Respond(comment, "stranger")


def _last_answered(thread: Thread, kind: CommandKind) -> int:
    ids = [reply.answers.id for reply in thread.replies if reply.to == kind]
    if kind == "debate":
        ids += [posted.state.command.id for posted in thread.debates if not posted.state.automatic]
    if kind == "record":
        ids += [posted.report.last_narrowing for posted in thread.reports]
    return max(ids, default=0)


def replaces_a_request(thread: Thread, command_id: int) -> bool:
    """Whether somebody may still have the previous offer in mind: it was never approved, or it was deleted."""
    offers = [posted.state for posted in thread.debates if posted.state.offer]
    last = max(offers, key=lambda state: state.command.id, default=None)
    if last and last.status == "superseded":
        return True
    answered = {posted.state.command.id for posted in thread.debates}
    between = (c for c in thread.comments if (last.command.id if last else 0) < c.id < command_id)
    return any(kind_of(c) == "debate" and c.id not in answered and thread.is_marked(c) for c in between)
