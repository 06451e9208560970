"""Which command is due. Of each kind, only a maintainer's newest can be; `items.py` has the exception."""

from datetime import timedelta

from reviewbot.action.comments.state import CommandKind
from reviewbot.action.rules import deleted
from reviewbot.action.rules.steps import Acknowledge, RefuseCommand, Respond, Resume, Start, Step, Supersede
from reviewbot.action.rules.thread import BOT, Comment, Thread
from reviewbot.comment_commands import parse_commands
from reviewbot.errors import InputError, UsageError
from reviewbot.request import Request

MAX_AGE = timedelta(hours=24)
EDITED = (
    "The command was edited after it was posted, and anyone with write access can edit a comment.",
    "Post it again as a new comment.",
)
_CLOSED = "This pull request is closed.", "Reopen it, or debate the design on a new one."


def newest_unanswered(thread: Thread, kind: CommandKind) -> Comment | None:
    """A maintainer's."""
    last, turned_away = thread.last_answered(kind), told_no(thread)
    for comment in reversed(thread.commands):
        # A choice of items never expires, or the label after it would record everything.
        if comment.id <= last or (kind != "record" and is_expired(thread, comment)):
            return None
        if comment.kind == kind and comment.id not in turned_away:
            if is_done(thread, comment):
                return None
            if thread.is_maintainer(comment.author):
                return comment
    return None


def is_done(thread: Thread, comment: Comment) -> bool:
    """Whether the bot's reaction shows that it was answered, even if the answer has been deleted."""
    return comment.owns_mark and thread.is_marked(comment)


def told_no(thread: Thread) -> set[int]:
    """Commands that were refused as a stranger's stay so, whatever that person may do later."""
    return {reply.answers.id for reply in thread.replies if reply.to == "stranger"}


def is_authors_right(thread: Thread, comment: Comment) -> bool:
    return comment.kind in ("answer", "debate") and comment.author == thread.pull.author


def may_give(thread: Thread, comment: Comment) -> bool:
    return is_authors_right(thread, comment) or thread.is_maintainer(comment.author)


def is_about_items(comment: Comment) -> bool:
    return comment.kind in ("answer", "ruling")


def is_expired(thread: Thread, comment: Comment) -> bool:
    return thread.now - comment.created >= MAX_AGE


def debate(thread: Thread) -> Step | None:
    """A maintainer's command comes first, so that the author's can never hide it."""
    comment = newest_unanswered(thread, "debate")
    if comment is None:
        return _authors_request(thread)
    request = _requested(thread, comment)
    if thread.open_request:
        return Supersede(thread.open_request, comment.id)
    return RefuseCommand(comment, request) if isinstance(request, InputError) else _start(thread, comment, request)


def _authors_request(thread: Thread) -> Step | None:
    """It sends nothing, and a mistake in it leaves an open request as it is."""
    own = [c for c in thread.commands if c.kind == "debate" and c.author == thread.pull.author]
    comment = own[-1] if own else None
    if comment is None or comment.id <= thread.last_answered("debate") or is_expired(thread, comment):
        return None
    if is_done(thread, comment):
        return None
    request = _requested(thread, comment)
    if isinstance(request, InputError):
        return Respond(comment, "debate", request)
    if (paid := thread.resumable) and paid.state.staged and thread.pull.is_still_at(paid.state.staged):
        cause = "The last debate on this commit stopped early, and a new one would discard the steps already paid for."
        return Respond(
            comment, "debate", InputError(cause, "Ask a maintainer to resume it, or push your changes first.")
        )
    return _start(thread, comment, request, by_author=True)


def _requested(thread: Thread, comment: Comment) -> Request | InputError:
    if comment.edited:
        return InputError(*EDITED)
    if isinstance(command := comment.command, UsageError):
        return command
    assert isinstance(command, Request)
    return command if thread.pull.is_open else InputError(*_CLOSED)


def _start(thread: Thread, comment: Comment, request: Request, *, by_author: bool = False) -> Start:
    """A bare `/debate` repeats the flags of the last debate if that needed a label. The author's always does."""
    deleted.unaccounted_for(thread, comment.id)  # so that the facts which the handler needs are looked up
    last, repeats = thread.latest_debate, False
    if last and last.state.staged and request == Request(note=request.note):
        again = next(iter(parse_commands(last.state.staged.command_line)), None)
        if isinstance(again, Request) and (last.state.approval or by_author):
            request, repeats = again._replace(note=request.note), again != Request()
    return Start(comment, request, replaces_a_request(thread, comment.id), by_author, repeats)


def resume(thread: Thread) -> Step | None:
    """Only the latest debate can go on, since a later one has taken its place."""
    comment, posted = newest_unanswered(thread, "resume"), thread.latest_debate
    if comment is None:
        return None
    if comment.edited or not thread.pull.is_open:
        error = InputError(*(EDITED if comment.edited else _CLOSED))
    elif "debate" in comment.by_kind:
        error = InputError("The comment also asks for a new debate.", "Ask for one or the other.")
    elif posted is None:
        error = InputError("No debate has begun here.")
    elif posted.state.status != "incomplete" or comment.id < posted.comment.id:
        error = InputError("The latest debate here did not stop early, so there is nothing to resume.")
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
    for comment in (command for command in thread.commands if command.id == thread.woken_by):
        assert comment.kind
        if is_expired(thread, comment) or comment.id <= thread.last_answered(comment.kind):
            continue
        earlier = (reply for reply in thread.replies if reply.to == "stranger" and reply.answers.by == comment.author)
        told = any(reply.about_items == is_about_items(comment) for reply in earlier)
        if not (told or may_give(thread, comment)):
            return Respond(comment, "stranger")
    return None


def replaces_a_request(thread: Thread, command_id: int) -> bool:
    """Whether somebody may still have the previous request in mind: it was never approved, or it was deleted."""
    requests = [posted.state for posted in thread.debates if posted.state.staged]
    last = max(requests, key=lambda state: state.command.id, default=None)
    if last and last.status == "superseded":
        return True
    return any(c.kind == "debate" for c in deleted.unaccounted_for(thread, command_id))
