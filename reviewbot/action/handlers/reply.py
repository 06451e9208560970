"""Replies in comments of their own, which change no debate."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import BotReply
from reviewbot.action.rules.steps import RefuseLabel, Respond
from reviewbot.channels.checkup import Checkup
from reviewbot.errors import ReviewbotError
from reviewbot.report.status import render_checkup
from reviewbot.report.templates import Markdown, render
from reviewbot.request import COMMENT_USAGE


def respond(bot: Bot, step: Respond, checkup: Checkup | None = None) -> None:
    found = Markdown(render_checkup(checkup) if checkup else "")
    content = render("action/answer", step=step, usage=COMMENT_USAGE, checkup=found)
    bot.reply(BotReply(to=step.kind, answers=step.command.act), content, _where_things_stand(bot))
    if step.kind != "stranger":
        bot.conversation.mark_answered(step.command.id)
    if step.error or step.kind == "stranger":
        bot.job.did("refused")


def refuse_label(bot: Bot, step: RefuseLabel, error: ReviewbotError | None = None) -> None:
    """The reply comes first: if the run dies here, the next one sees that this label has had its answer."""
    state = BotReply(to="label", answers=step.label.applied, warned_of=[change.id for change in step.changes])
    content = render("action/label_refused", step=step, error=error, pull=bot.pull)
    bot.reply(state, content, _where_things_stand(bot, step.label.name))
    bot.conversation.remove_label(step.label.name)
    bot.job.log(f"The label {step.label.name} was refused ({step.reason}).")
    bot.job.did("refused")


def _where_things_stand(bot: Bot, label: str = "") -> str:
    thread = bot.thread
    request, posted = thread.open_request, thread.newest_report
    recordable = posted and posted.report.items and not (posted.report.folded or posted.state.edited)
    return render(
        "action/overview",
        pull=thread.pull,
        label=label,
        request=request if request and thread.pull.is_open and not request.state.edited else None,
        posted=posted if recordable else None,
        last=thread.debates[-1].state if thread.debates else None,
    )
