"""What is to be recorded: `/debate record` chooses the items, and the record label confirms them."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import Narrowing
from reviewbot.action.handlers.respond import respond
from reviewbot.action.rules.steps import ApplyNarrowing, Confirm, NoteRecorded, Respond


def narrow(bot: Bot, step: ApplyNarrowing) -> None:
    narrowing = Narrowing(command=step.command.act, items=step.items)
    bot.amend_report(step.report, narrowing=narrowing, last_narrowing=step.command.id)
    if step.error:
        respond(bot, Respond(step.command, "record", step.error))
    else:
        bot.conversation.mark_answered(step.command.id)


def note_recorded(bot: Bot, step: NoteRecorded) -> None:
    report = step.report.report
    assert report.shown
    shown = report.shown.model_copy(deep=True)
    for item in shown.items:
        item.recorded |= item.id in step.items
    narrowing = report.narrowing and report.narrowing.amended(step.items)
    bot.amend_report(step.report, shown=shown, narrowing=narrowing)


def confirm(bot: Bot, step: Confirm) -> None:
    """The rules then find the label spent, and the record unfinished."""
    bot.amend_report(step.report, "recording", confirmation=step.label.applied, confirmed=step.items, problem="")
