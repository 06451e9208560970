"""`/debate`: a maintainer's command for the design alone is debated at once. Any other gets a request."""

from collections.abc import Callable
from functools import partial

from reviewbot.action.bot import Bot
from reviewbot.action.comments.body import room
from reviewbot.action.comments.state import DebateState
from reviewbot.action.debating.history import history_of, request_again
from reviewbot.action.debating.run import DebateRun
from reviewbot.action.faults import naming_own_faults
from reviewbot.action.github.client import raise_if_transient
from reviewbot.action.handlers.close_debate import supersede
from reviewbot.action.handlers.refuse_command import end_unstarted
from reviewbot.action.handlers.respond import respond
from reviewbot.action.inline.replies import take_replies
from reviewbot.action.rules import deleted
from reviewbot.action.rules.steps import RefuseCommand, Respond, Start
from reviewbot.action.rules.thread import Posted
from reviewbot.action.workspace import Workspace
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.model.disclosure import Disclosure
from reviewbot.report.disclosure import render_request
from reviewbot.request import Request

MAX_SUGGESTED_CHARACTERS = 1_000
_AUTHORS_NOTE = "The text below the author's command is not sent. To answer a finding: `/debate answer O1 <why>`."


def start(bot: Bot, workspace: Workspace, step: Start) -> None:
    try:
        with naming_own_faults():
            go_ahead = _prepare(bot, workspace, step)
    except ReviewbotError as error:
        raise_if_transient(error)
        if not step.by_author:
            end_unstarted(bot, RefuseCommand(step.command, error))
            return
        respond(bot, Respond(step.command, "debate", error))
        if not isinstance(error, InputError):
            bot.job.fail(error)
    else:
        go_ahead()


def _prepare(bot: Bot, workspace: Workspace, step: Start) -> Callable[[], None]:
    """Everything up to the first comment, so that a failure here can still be the answer."""
    take_replies(bot, workspace.redact)
    thread, request, note_from = bot.thread, step.request, None
    waiting, lost = thread.open_request, deleted.unaccounted_for(thread, step.command.id)
    if step.by_author:  # a note is a maintainer's word, so only that of the request which is refreshed is sent
        note_from = waiting.state.note_comment if waiting else 0
        request = request._replace(note=request_again(thread, waiting).note if waiting else "")
    state = DebateState(
        status="refused",
        command=step.command.act,
        replaces=step.replaces,
        note_from=note_from,
        last_number=deleted.highest_possible_id(thread, lost),
        warning=deleted.what_was_lost(thread, lost),
    )
    history = history_of(thread)
    history.last_number = max(history.last_number, state.last_number)
    disclosure, staged = workspace.stage(request, history)
    state = state.model_copy(update={"status": "requested", "staged": staged})
    if not (disclosure.material.needs_approval or step.by_author or step.repeats):
        return DebateRun(bot, workspace, disclosure, state).hold
    remark = _AUTHORS_NOTE if step.by_author and step.request.note else ""
    text = request_text(bot, workspace, request, disclosure, state, remark)
    return partial(_refresh, bot, waiting, state, text) if waiting else partial(post_request, bot, state, text)


def _refresh(bot: Bot, waiting: Posted, state: DebateState, text: str) -> None:
    """However often the author asks, the pull request has one request of theirs."""
    if waiting.state.staged == state.staged and not waiting.state.edited:
        bot.conversation.mark_answered(state.command.id)
    elif waiting.state.by_author:
        last_number = max(state.last_number, waiting.state.last_number)
        bot.rewrite(Posted(waiting.comment, state), text, replaces=True, last_number=last_number)
        bot.conversation.mark_answered(state.command.id)
    else:
        supersede(bot, waiting, "The author has asked again.", state.command.id)
        post_request(bot, state.model_copy(update={"replaces": True}), text)
    bot.job.did("requested")


def post_request(bot: Bot, state: DebateState, text: str) -> None:
    bot.create_labels()
    bot.answer(state, text)
    bot.job.did("requested")


def request_text(
    bot: Bot, workspace: Workspace, request: Request, disclosure: Disclosure, state: DebateState, remark: str = ""
) -> str:
    narrower = workspace.narrower_command(request, disclosure)
    if len(narrower) > MAX_SUGGESTED_CHARACTERS:
        narrower = "/debate --diff GLOB"
    links, warnings = bot.links(disclosure.material.commit), [text for text in (state.warning, remark) if text]
    can_share_less = disclosure.material.needs_approval
    text = render_request(disclosure, links, narrower=narrower if can_share_less else "", warnings=warnings)
    if len(text) > room(state):
        files = len(disclosure.material.files)
        cause = f"The request for these {files:,} files does not fit in one comment, so nobody could read it all."
        raise InputError(cause, f"Share less, starting from `{narrower}`.")
    return text
