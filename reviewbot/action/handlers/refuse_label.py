"""A label that approves nothing gets a reply that says why, and is removed."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import BotReply
from reviewbot.action.rules.deleted import what_is_unreadable
from reviewbot.action.rules.steps import RefuseLabel
from reviewbot.errors import ReviewbotError
from reviewbot.report.templates import render


def refuse_label(bot: Bot, step: RefuseLabel, error: ReviewbotError | None = None) -> None:
    """The reply comes first: if the run dies here, the next one sees that this label has had its answer."""
    state = BotReply(to="label", answers=step.label.applied, warned_of=[change.id for change in step.changes])
    content = render("action/label_refused", step=step, error=error, pull=bot.pull)
    bot.reply(state, content.strip() + what_is_unreadable(bot.thread), step.label.name)
    bot.conversation.remove_label(step.label.name)
    bot.job.log(f"The label {step.label.name} was refused ({step.reason}).")
    bot.job.did("refused")
