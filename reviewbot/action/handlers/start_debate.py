"""`/debate`: the design alone is debated at once, and anything more gets a disclosure request."""

from collections.abc import Callable
from functools import partial

from reviewbot.action.bot import Bot
from reviewbot.action.comments.body import room
from reviewbot.action.comments.state import DebateState
from reviewbot.action.debating.history import history_of
from reviewbot.action.debating.run import DebateRun
from reviewbot.action.faults import naming_own_faults
from reviewbot.action.github.client import raise_if_transient
from reviewbot.action.handlers.refuse_command import end_unstarted
from reviewbot.action.rules.steps import RefuseCommand, Start
from reviewbot.action.workspace import Workspace
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.model.disclosure import Disclosure
from reviewbot.report.disclosure import render_request
from reviewbot.request import Request

MAX_SUGGESTED_CHARACTERS = 1_000


def start(bot: Bot, workspace: Workspace, step: Start) -> None:
    try:
        with naming_own_faults():
            go_ahead = _prepare(bot, workspace, step)
    except ReviewbotError as error:
        raise_if_transient(error)
        end_unstarted(bot, RefuseCommand(step.command, error))
    else:
        go_ahead()


def _prepare(bot: Bot, workspace: Workspace, step: Start) -> Callable[[], None]:
    """Everything up to the first comment, so that a failure here can still be the answer."""
    disclosure, staged = workspace.stage(step.request, history_of(bot.thread))
    state = DebateState(status="requested", command=step.command.act, staged=staged, replaces=step.replaces)
    if disclosure.material.needs_approval:
        return partial(post_request, bot, state, request_text(bot, workspace, step.request, disclosure, state))
    return DebateRun(bot, workspace, disclosure, state).hold


def post_request(bot: Bot, state: DebateState, text: str) -> None:
    bot.create_labels()
    bot.answer(state, text)
    bot.job.did("requested")


def request_text(bot: Bot, workspace: Workspace, request: Request, disclosure: Disclosure, state: DebateState) -> str:
    narrower = workspace.narrower_command(request, disclosure)
    if len(narrower) > MAX_SUGGESTED_CHARACTERS:
        narrower = "/debate --diff GLOB"
    text = render_request(disclosure, bot.links(disclosure.material.commit), narrower=narrower)
    if len(text) > room(state):
        files = len(disclosure.material.files)
        cause = f"The request for these {files:,} files does not fit in one comment, so nobody could read it all."
        raise InputError(cause, f"Offer less, starting from `{narrower}`.")
    return text
