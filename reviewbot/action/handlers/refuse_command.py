"""A debate command that starts nothing gets a comment that says why."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import Act, DebateState, Status
from reviewbot.action.rules.steps import RefuseCommand
from reviewbot.comment_commands import COMMENT_USAGE
from reviewbot.errors import InputError, ReviewbotError, UsageError
from reviewbot.report.templates import render


def end_unstarted(bot: Bot, step: RefuseCommand) -> None:
    post_unstarted(bot, step.command.act, step.error)


def post_unstarted(bot: Bot, command: Act, error: ReviewbotError, *, automatic: bool = False) -> None:
    """Bad input is refused, which is no failure. Anything else that keeps a debate from starting is one."""
    refused = isinstance(error, InputError)
    status: Status = "refused" if refused else "incomplete"
    state = DebateState(status=status, command=command, automatic=automatic, run_url=bot.job.run_url)
    usage = COMMENT_USAGE if isinstance(error, UsageError) else ""
    bot.answer(state, render("action/unstarted", refused=refused, error=error, usage=usage))
    if refused:
        bot.job.log(f"Refused: {error}")
        bot.job.did("refused")
    else:
        bot.job.fail(error)
