"""A command that changes no debate gets a reply: help, doctor, a stranger's, or one that cannot be followed."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import BotReply
from reviewbot.action.rules.commands import is_about_items
from reviewbot.action.rules.deleted import what_is_unreadable
from reviewbot.action.rules.steps import Respond
from reviewbot.action.rules.thread import Comment, Thread
from reviewbot.channels.checkup import Checkup
from reviewbot.comment_commands import COMMENT_USAGE
from reviewbot.report.status import render_checkup
from reviewbot.report.templates import Markdown, render

MAX_REFUSALS = 3


def respond(bot: Bot, step: Respond, checkup: Checkup | None = None) -> None:
    found = Markdown(render_checkup(checkup) if checkup else "")
    about_items = step.kind == "stranger" and is_about_items(step.command)
    facts = {"step": step, "pull": bot.pull, "about_items": about_items}
    content = render("action/answer", usage=COMMENT_USAGE, checkup=found, **facts)
    if step.error:
        content = content.strip() + what_is_unreadable(bot.thread)
    state = BotReply(to=step.kind, answers=step.command.act, about_items=about_items)
    bot.reply(state, content, instead_of=_last_of_too_many(bot.thread, state))
    if step.kind != "stranger":
        bot.mark_answered(step.command)
    if step.error or step.kind == "stranger":
        bot.job.did("refused")


def _last_of_too_many(thread: Thread, reply: BotReply) -> Comment | None:
    """Anybody can be an author, so the bot posts only a few refusals of their commands, and then edits the last one."""
    earlier = [
        comment
        for comment in thread.comments
        if (state := comment.reply) and state.to == reply.to and state.answers.by == reply.answers.by
    ]
    return earlier[-1] if reply.to in ("answer", "debate") and len(earlier) >= MAX_REFUSALS else None
