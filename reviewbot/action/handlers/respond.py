"""A command that changes no debate gets a reply: help, doctor, a stranger's, or one that cannot be followed."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import BotReply
from reviewbot.action.rules.steps import Respond
from reviewbot.channels.checkup import Checkup
from reviewbot.report.status import render_checkup
from reviewbot.report.templates import Markdown, render
from reviewbot.request import COMMENT_USAGE


def respond(bot: Bot, step: Respond, checkup: Checkup | None = None) -> None:
    found = Markdown(render_checkup(checkup) if checkup else "")
    content = render("action/answer", step=step, usage=COMMENT_USAGE, checkup=found)
    bot.reply(BotReply(to=step.kind, answers=step.command.act), content, bot.where_things_stand())
    if step.kind != "stranger":
        bot.conversation.mark_answered(step.command.id)
    if step.error or step.kind == "stranger":
        bot.job.did("refused")
