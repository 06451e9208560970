"""`/debate answer`, `decide`, `track` and `dismiss` change the newest report. None of them calls a model."""

from typing import Any

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import Report
from reviewbot.action.handlers.respond import respond
from reviewbot.action.rules.steps import ApplyItemCommand, Respond
from reviewbot.action.rules.thread import Comment
from reviewbot.action.workspace import Workspace
from reviewbot.comment_commands import ItemCommand
from reviewbot.debate.rulings import KIND_OF_VERB, answer_items, close_items
from reviewbot.errors import InputError
from reviewbot.model.item import Closure, ItemAnswer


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
    close_items(outcome, ids, Closure(kind=KIND_OF_VERB[typed.verb], text=text, **said))
    proposed = [item.id for item in outcome.all_items if item.id in ids and item.proposed]
    still_named = report.choice.for_log if report.choice and typed.verb == "decide" else []
    choice = report.choice and report.choice.amended([id for id in ids if id not in still_named], adding=proposed)
    rulings = report.rulings | dict.fromkeys(ids, command.act)
    return {"outcome": outcome, "choice": choice, "rulings": rulings, "last_ruling": command.id}
