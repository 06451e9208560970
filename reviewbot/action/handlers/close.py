"""Ways for a debate's comment to end other than with a report."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments import body as comment
from reviewbot.action.comments.state import Debate
from reviewbot.action.rules.steps import RefuseCommand
from reviewbot.action.rules.thread import Posted
from reviewbot.errors import InputError, UsageError
from reviewbot.report.templates import render
from reviewbot.request import COMMENT_USAGE

FOUND_DEAD = "Its run ended without a report: it was cancelled, timed out or lost its runner."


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


def close_dead(bot: Bot, posted: Posted, cause: str = FOUND_DEAD) -> None:
    content = comment.with_record(render("action/dead", cause=cause), comment.record_in(posted.comment.body))
    bot.set_commit_status(bot.rewrite(posted, content, status="incomplete").state)


def supersede(bot: Bot, posted: Posted, cause: str, *, see: int | None = None) -> None:
    content = comment.folded(posted.comment.body, "This request was withdrawn.", cause)
    bot.rewrite(posted, content, see=see, status="superseded")


def fold(bot: Bot, posted: Posted) -> None:
    reason = f"It read commit `{posted.report.recordable.commit[:7]}`."
    bot.amend_report(posted, content=comment.folded(posted.comment.body, "An earlier debate.", reason), folded=True)
