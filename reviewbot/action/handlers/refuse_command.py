"""A debate command that starts nothing gets a comment that says why."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import Debate
from reviewbot.action.rules.steps import RefuseCommand
from reviewbot.errors import InputError, UsageError
from reviewbot.report.templates import render
from reviewbot.request import COMMENT_USAGE


def end_unstarted(bot: Bot, step: RefuseCommand) -> None:
    """Bad input is refused, which is no failure. Anything else that keeps a debate from starting is one."""
    refused = isinstance(step.error, InputError)
    state = Debate(status="refused" if refused else "incomplete", command=step.command.act, run_url=bot.job.run_url)
    usage = COMMENT_USAGE if isinstance(step.error, UsageError) else ""
    bot.answer(state, render("action/unstarted", refused=refused, error=step.error, usage=usage))
    if refused:
        bot.job.log(f"Refused: {step.error}")
        bot.job.did("refused")
    else:
        bot.job.fail(step.error)
