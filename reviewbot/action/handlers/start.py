"""From a command or the share label to a debate that may run."""

from collections.abc import Callable
from functools import partial

from reviewbot.action.bot import Bot
from reviewbot.action.comments import body as comment
from reviewbot.action.comments.state import Debate, Offer
from reviewbot.action.github.client import GitHubError
from reviewbot.action.handlers.close import end_unstarted, supersede
from reviewbot.action.handlers.debate import DebateRun
from reviewbot.action.handlers.reply import refuse_label
from reviewbot.action.rules.steps import RefuseCommand, RefuseLabel, Share, Start
from reviewbot.action.rules.thread import Posted, Thread
from reviewbot.action.workspace import Workspace
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.material.disclosure import Disclosure
from reviewbot.report.disclosure import render_request
from reviewbot.request import Request, parse_comment

MAX_SUGGESTED_CHARACTERS = 1_000


def start(bot: Bot, workspace: Workspace, step: Start) -> None:
    try:
        go_ahead = _prepare(bot, workspace, step)
    except ReviewbotError as error:
        _raise_if_passing(error)
        end_unstarted(bot, RefuseCommand(step.command, error))
    else:
        go_ahead()


def share(bot: Bot, workspace: Workspace, step: Share) -> None:
    request, label = step.request, step.label
    approved = request.state.offer
    assert approved
    if approved.head != bot.pull.head:
        _void(bot, step, "The pull request has had a push since this request was made.")
        return
    try:
        disclosure, offer = workspace.stage(_request_again(bot.thread, request), bot.thread.earlier_items)
        disclosure = _only_approved_routes(disclosure, approved)
        if difference := _difference(approved, offer, disclosure):
            _void(bot, step, difference)
            return
        state = request.state.model_copy(update={"approval": label.applied})
        running = DebateRun(bot, workspace, disclosure, state)
    except ReviewbotError as error:
        _raise_if_passing(error)
        refuse_label(bot, RefuseLabel(label, "failed", request), error)
        if not isinstance(error, InputError):
            bot.job.fail(error)
        return
    running.hold(request)


def _prepare(bot: Bot, workspace: Workspace, step: Start) -> Callable[[], None]:
    """Everything up to the first comment, so that a failure here can still be the answer."""
    disclosure, offer = workspace.stage(step.request, bot.thread.earlier_items)
    state = Debate(status="requested", command=step.command.act, offer=offer, replaces=step.replaces)
    if disclosure.material.needs_approval:
        return partial(_ask, bot, state, _request_text(bot, workspace, step.request, disclosure, state))
    if not comment.room(state):
        raise InputError("The command is too long to be kept in a comment.", "Shorten it.")
    return DebateRun(bot, workspace, disclosure, state).hold


def _ask(bot: Bot, state: Debate, request_text: str) -> None:
    bot.create_labels()
    bot.answer(state, request_text)
    bot.job.did("requested")


def _request_text(bot: Bot, workspace: Workspace, request: Request, disclosure: Disclosure, state: Debate) -> str:
    narrower = workspace.narrower_command(request, disclosure)
    if len(narrower) > MAX_SUGGESTED_CHARACTERS:
        narrower = "/debate --diff GLOB"
    text = render_request(disclosure, bot.links(disclosure.material.commit), narrower=narrower)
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


def _void(bot: Bot, step: Share, cause: str) -> None:
    supersede(bot, step.request, cause)
    refuse_label(bot, RefuseLabel(step.label, "stale", step.request), InputError(cause))


def _raise_if_passing(error: ReviewbotError) -> None:
    """While GitHub is away, the command or label stays due for the next run."""
    if isinstance(error, GitHubError) and error.passing:
        raise error
