"""`/debate answer`, `decide` and `dismiss` change the newest report. None of them calls a model."""

from typing import Any

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import Report
from reviewbot.action.handlers.respond import respond
from reviewbot.action.rules.steps import ApplyItemCommand, Respond
from reviewbot.action.rules.thread import Comment
from reviewbot.action.workspace import Workspace
from reviewbot.debate.rulings import answer_items, close_items
from reviewbot.errors import InputError
from reviewbot.model.item import Closure, ItemAnswer
from reviewbot.request import ItemCommand


def apply(bot: Bot, workspace: Workspace, step: ApplyItemCommand) -> None:
    report, command = step.report.report, step.command
    changes: dict[str, Any] = {}
    try:
        for typed in step.typed:
            changes |= _changes(
                report.changed(**changes), command, typed, workspace.redact(typed.text) if typed.text else ""
            )
    except InputError as error:
        assert command.kind
        respond(bot, Respond(command, command.kind, error))
        return
    bot.amend_report(step.report, **changes)
    bot.mark_answered(command)
    for typed in step.typed:
        bot.job.log(f"Followed `{typed.verb} {' '.join(typed.items)}` by {command.author}.")


def _changes(report: Report, command: Comment, typed: ItemCommand, text: str) -> dict[str, Any]:
    ids = list(typed.items)
    outcome, said = report.outcome.model_copy(deep=True), {"by": command.author, "on": f"{command.created:%Y-%m-%d}"}
    if typed.verb == "answer":
        answer_items(outcome, ItemAnswer(items=ids, text=text, **said))
        return {"outcome": outcome, "last_answer": command.id}
    decided = typed.verb == "decide"
    close_items(outcome, ids, Closure(kind="decided" if decided else "dismissed", text=text, **said))
    choice = report.choice and report.choice.amended(ids, adding=ids if decided else [])
    rulings = report.rulings | dict.fromkeys(ids, command.act)
    return {"outcome": outcome, "choice": choice, "rulings": rulings, "last_ruling": command.id}
