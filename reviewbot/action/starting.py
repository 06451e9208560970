"""From a command or the share label to a debate that may run."""

from collections.abc import Callable
from functools import partial

from reviewbot.action import comment
from reviewbot.action.answering import refuse_label
from reviewbot.action.board import Board
from reviewbot.action.github import GitHubError
from reviewbot.action.running import Running
from reviewbot.action.state import Debate, Offer
from reviewbot.action.steps import RefuseCommand, RefuseLabel, Share, Start
from reviewbot.action.thread import Posted, Thread
from reviewbot.action.tidying import end_unstarted, supersede
from reviewbot.action.workbench import Workbench
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.material.disclosure import Disclosure
from reviewbot.report.disclosure import render_request
from reviewbot.request import Request, parse_comment

MAX_SUGGESTED_CHARACTERS = 1_000


def start(board: Board, bench: Workbench, step: Start) -> None:
    try:
        go_ahead = _prepare(board, bench, step)
    except ReviewbotError as error:
        _raise_if_passing(error)
        end_unstarted(board, RefuseCommand(step.command, error))
    else:
        go_ahead()


def share(board: Board, bench: Workbench, step: Share) -> None:
    request, label = step.request, step.label
    approved = request.state.offer
    assert approved
    if approved.head != board.pull.head:
        _void(board, step, "The pull request has had a push since this request was made.")
        return
    try:
        disclosure, offer = bench.stage(_request_again(board.thread, request), board.thread.earlier_items)
        disclosure = _only_approved_routes(disclosure, approved)
        if difference := _difference(approved, offer, disclosure):
            _void(board, step, difference)
            return
        state = request.state.model_copy(update={"approval": label.applied})
        running = Running(board, bench, disclosure, state)
    except ReviewbotError as error:
        _raise_if_passing(error)
        refuse_label(board, RefuseLabel(label, "failed", request), error)
        if not isinstance(error, InputError):
            board.job.fail(error)
        return
    running.hold(request)


def _prepare(board: Board, bench: Workbench, step: Start) -> Callable[[], None]:
    """Everything up to the first comment, so that a failure here can still be the answer."""
    disclosure, offer = bench.stage(step.request, board.thread.earlier_items)
    state = Debate(status="requested", command=step.command.act, offer=offer, replaces=step.replaces)
    if disclosure.material.needs_approval:
        return partial(_ask, board, state, _request_text(board, bench, step.request, disclosure, state))
    if not comment.room(state):
        raise InputError("The command is too long to be kept in a comment.", "Shorten it.")
    return Running(board, bench, disclosure, state).hold


def _ask(board: Board, state: Debate, request_text: str) -> None:
    board.create_labels()
    board.answer(state, request_text)
    board.job.did("requested")


def _request_text(board: Board, bench: Workbench, request: Request, disclosure: Disclosure, state: Debate) -> str:
    narrower = bench.narrower_command(request, disclosure)
    if len(narrower) > MAX_SUGGESTED_CHARACTERS:
        narrower = "/debate --diff GLOB"
    text = render_request(disclosure, board.links(disclosure.material.commit), narrower=narrower)
    if len(text) > comment.room(state):
        files = len(disclosure.material.files)
        cause = f"The request for these {files:,} files does not fit in one comment, so nobody could read it all."
        raise InputError(cause, f"Offer less, starting from `{narrower}`.")
    return text


def _request_again(thread: Thread, posted: Posted) -> Request:
    """The stored command with the note as it is now. A note that was edited or deleted changes the hash."""
    assert posted.state.offer
    request = parse_comment(posted.state.offer.command_line)
    if not isinstance(request, Request):
        raise InputError("The stored command cannot be read.", "Post the `/debate` command again.")
    original = thread.comment(posted.state.command.id)
    return request._replace(note=original.command.note if original and isinstance(original.command, Request) else "")


def _difference(approved: Offer, now: Offer, disclosure: Disclosure) -> str:
    if (approved.base_branch, approved.merge_base) != (now.base_branch, now.merge_base):
        return "The pull request's base has changed since this request was made."
    if approved.digest != now.digest:
        return (
            "What would be sent has changed since this request was made: the title, the description, the note, "
            "the configuration or the earlier debate's items."
        )
    if not (disclosure.ladders["attacker"] and disclosure.ladders["defender"]):
        return "The models that this request names for one side are no longer configured."
    return ""


def _only_approved_routes(disclosure: Disclosure, approved: Offer) -> Disclosure:
    ladders = {role: [r for r in routes if r in approved.routes] for role, routes in disclosure.ladders.items()}
    return disclosure.model_copy(update={"ladders": ladders})


def _void(board: Board, step: Share, cause: str) -> None:
    supersede(board, step.request, cause)
    refuse_label(board, RefuseLabel(step.label, "stale", step.request), InputError(cause))


def _raise_if_passing(error: ReviewbotError) -> None:
    """While GitHub is away, the command or label stays due for the next run."""
    if isinstance(error, GitHubError) and error.passing:
        raise error
