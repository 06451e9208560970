"""A debate's comment is closed when its run has died, its request is withdrawn, or a newer report is in."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.body import content_of, fold_away, record_in, with_record
from reviewbot.action.rules.thread import Posted
from reviewbot.report.templates import render

FOUND_DEAD = "Its run ended without a report: it was cancelled, timed out or lost its runner."


def close_dead(bot: Bot, posted: Posted, cause: str = FOUND_DEAD) -> None:
    content = with_record(render("action/dead", cause=cause), record_in(posted.comment.body))
    bot.set_commit_status(bot.rewrite(posted, content, status="incomplete").state)


def supersede(bot: Bot, posted: Posted, cause: str, replaced_by: int | None = None) -> None:
    content = fold_away(content_of(posted.comment.body), "This request was withdrawn.", cause)
    bot.rewrite(posted, content, status="superseded", replaced_by=replaced_by)


def fold(bot: Bot, posted: Posted) -> None:
    bot.amend_report(posted, folded=True)
