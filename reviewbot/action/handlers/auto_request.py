"""`auto` and `auto_check`: a pull request that becomes ready may get a request. Nothing is sent or spent."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import Act, DebateState
from reviewbot.action.debating.history import history_of
from reviewbot.action.faults import naming_own_faults
from reviewbot.action.github.client import raise_if_transient
from reviewbot.action.handlers.refuse_command import post_unstarted
from reviewbot.action.handlers.start_debate import post_request, request_text
from reviewbot.action.rules.steps import AutoRequest
from reviewbot.action.rules.thread import BOT
from reviewbot.action.workspace import Workspace
from reviewbot.errors import InputError, ReviewbotError


def auto_request(bot: Bot, workspace: Workspace, step: AutoRequest) -> None:
    bot.conversation.clear_made_ready()
    try:
        if not (setting := workspace.auto_setting()):
            return
    except InputError as error:  # this may be any pull request, in a repository that never asked for a comment
        bot.job.warn(f"It is not known whether `auto` or `auto_check` applies. {error}")
        return
    own_comment = Act(id=0, by=BOT, at=bot.thread.now)
    try:
        with naming_own_faults():
            request = workspace.auto_request(setting)
            disclosure, staged = workspace.stage(request, history_of(bot.thread))
            state = DebateState(
                status="requested", command=own_comment, automatic=True, staged=staged, replaces=step.replaces
            )
            text = request_text(bot, workspace, request, disclosure, state)
    except ReviewbotError as error:
        raise_if_transient(error)
        post_unstarted(bot, own_comment, error, automatic=True)
    else:
        post_request(bot, state, text)
