"""What is to be recorded: `/debate record` chooses the items, and the record label confirms them."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import ItemChoice
from reviewbot.action.handlers.respond import respond
from reviewbot.action.rules.steps import ApplyChoice, Confirm, NoteRecorded, Respond


def narrow(bot: Bot, step: ApplyChoice) -> None:
    choice = ItemChoice(command=step.command.act, items=step.items, for_log=step.items if step.named else [])
    bot.amend_report(step.report, choice=choice, last_choice=step.command.id)
    if step.error:
        respond(bot, Respond(step.command, "record", step.error))
    else:
        bot.mark_answered(step.command)


def note_recorded(bot: Bot, step: NoteRecorded) -> None:
    report = step.report.report
    choice = report.choice and report.choice.amended(step.items)
    bot.amend_report(step.report, outcome=report.with_recorded(step.items), choice=choice)


def confirm(bot: Bot, step: Confirm) -> None:
    """The rules then find the label spent, and the record unfinished."""
    plan = step.report.report.plan
    confirmed = {"confirmation": step.label.applied, "confirmed": plan.log, "confirmed_issues": plan.issues}
    bot.amend_report(step.report, "recording", **confirmed, problem="")
