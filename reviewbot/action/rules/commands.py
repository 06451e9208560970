"""Which command is due. Of each kind, only a maintainer's newest can be; `items.py` has the exception."""

from datetime import timedelta

from reviewbot.action.comments.state import CommandKind
from reviewbot.action.rules.steps import Acknowledge, RefuseCommand, Respond, Resume, Start, Step, Supersede
from reviewbot.action.rules.thread import BOT, Comment, Thread
from reviewbot.errors import InputError, UsageError
from reviewbot.request import ItemCommand, ItemCommandError, Keyword, KeywordError, Narrow, NarrowingError, Request

MAX_AGE = timedelta(hours=24)
EDITED = (
    "The command was edited after it was posted, and anyone with write access can edit a comment.",
    "Post it again as a new comment.",
)
_CLOSED = "This pull request is closed.", "Reopen it, or debate the design on a new one."
_KEYWORDS: dict[str, CommandKind] = {"continue": "continue", "resume": "resume", "doctor": "doctor", "help": "help"}
_VERBS: dict[str, CommandKind] = {"answer": "answer", "decide": "ruling", "dismiss": "ruling"}


def kind_of(comment: Comment) -> CommandKind | None:
    match comment.command:
        case None:
            return None
        case Narrow() | NarrowingError():
            return "record"
        case Keyword(word):
            return _KEYWORDS[word]
        case ItemCommand(verb) | ItemCommandError(verb=verb):
            return _VERBS[verb]
        case KeywordError(next_step=suggestion):
            return next((kind for verb, kind in _VERBS.items() if f"`{verb}`" in suggestion), "help")
    return "debate"


def newest_unanswered(thread: Thread, kind: CommandKind) -> Comment | None:
    last, turned_away = last_answered(thread, kind), told_no(thread)
    for comment in reversed(thread.comments):
        # A choice of items never expires, or the label after it would record everything.
        if comment.id <= last or (kind != "record" and is_expired(thread, comment)):
            return None
        if kind_of(comment) == kind and comment.id not in turned_away:
            if thread.is_marked(comment):
                return None
            if thread.is_maintainer(comment.author):
                return comment
    return None


def told_no(thread: Thread) -> set[int]:
    """Commands that were refused as a stranger's stay so, whatever that person may do later."""
    return {reply.answers.id for reply in thread.replies if reply.to == "stranger"}


def may_give(thread: Thread, comment: Comment) -> bool:
    is_authors_answer = kind_of(comment) == "answer" and comment.author == thread.pull.author
    return is_authors_answer or thread.is_maintainer(comment.author)


def is_about_items(comment: Comment) -> bool:
    return kind_of(comment) in _VERBS.values()


def is_expired(thread: Thread, comment: Comment) -> bool:
    return thread.now - comment.created >= MAX_AGE


def debate(thread: Thread) -> Step | None:
    comment = newest_unanswered(thread, "debate")
    if comment is None:
        return None
    if thread.open_request:
        return Supersede(thread.open_request, comment.id)
    if comment.edited:
        return RefuseCommand(comment, InputError(*EDITED))
    if isinstance(comment.command, UsageError):
        return RefuseCommand(comment, comment.command)
    if not thread.pull.is_open:
        return RefuseCommand(comment, InputError(*_CLOSED))
    assert isinstance(comment.command, Request)
    return Start(comment, comment.command, replaces_a_request(thread, comment.id))


def resume(thread: Thread) -> Step | None:
    """Only the latest debate can go on, since a later one has taken its place."""
    comment, posted = newest_unanswered(thread, "resume"), thread.latest_debate
    if comment is None:
        return None
    if comment.edited or not thread.pull.is_open:
        error = InputError(*(EDITED if comment.edited else _CLOSED))
    elif posted is None:
        error = InputError("No debate has begun here.")
    elif posted.state.status != "incomplete" or comment.id < posted.comment.id:
        error = InputError("The latest debate here is not one that had broken off.")
    elif posted.state.edited:
        error = InputError("Somebody edited that debate's comment, so it may no longer say what was approved.")
    elif thread.resumable is None:
        error = InputError("That debate cannot be resumed, as its comment holds none of its replies.")
    else:
        return Resume(posted, comment)
    return Respond(comment, "resume", error)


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
    had_effect = any(other.author == BOT and other.updated >= comment.created for other in thread.comments)
    return Acknowledge(comment) if had_effect else Respond(comment, "continue")


def _stranger(thread: Thread) -> Respond | None:
    """Told once, and only by the run that they woke, so that nobody can make the bot flood a pull request."""
    comment = thread.comment(thread.woken_by) if thread.woken_by else None
    kind = kind_of(comment) if comment else None
    if comment is None or kind is None or is_expired(thread, comment) or comment.id <= last_answered(thread, kind):
        return None
    earlier = (reply for reply in thread.replies if reply.to == "stranger" and reply.answers.by == comment.author)
    told = any(reply.about_items == is_about_items(comment) for reply in earlier)
    return None if told or may_give(thread, comment) else Respond(comment, "stranger")


def last_answered(thread: Thread, kind: CommandKind) -> int:
    ids = [reply.answers.id for reply in thread.replies if reply.to == kind]
    if kind == "debate":
        ids += [posted.state.command.id for posted in thread.debates if not posted.state.automatic]
    if kind == "record":
        ids += [posted.report.last_choice for posted in thread.reports]
    if kind in _VERBS.values():
        ids += [p.report.last_ruling if kind == "ruling" else p.report.last_answer for p in thread.reports]
    if kind == "resume":
        ids += [posted.state.resumed.id for posted in thread.debates if posted.state.resumed]
    return max(ids, default=0)


def replaces_a_request(thread: Thread, command_id: int) -> bool:
    """Whether somebody may still have the previous offer in mind: it was never approved, or it was deleted."""
    offers = [posted.state for posted in thread.debates if posted.state.staged]
    last = max(offers, key=lambda state: state.command.id, default=None)
    if last and last.status == "superseded":
        return True
    answered = {posted.state.command.id for posted in thread.debates}
    between = (c for c in thread.comments if (last.command.id if last else 0) < c.id < command_id)
    return any(kind_of(c) == "debate" and c.id not in answered and thread.is_marked(c) for c in between)
