"""`/debate answer`, `decide` and `dismiss` change the newest report. None of them calls a model."""

from typing import Any

from reviewbot.action.bot import Bot
from reviewbot.action.handlers.respond import respond
from reviewbot.action.rules.steps import ApplyItemCommand, Respond
from reviewbot.action.workspace import Workspace
from reviewbot.debate.rulings import answer_items, close_items
from reviewbot.errors import InputError
from reviewbot.model.item import Closure, ItemAnswer


def apply(bot: Bot, workspace: Workspace, step: ApplyItemCommand) -> None:
    posted, typed = step.report, step.typed
    try:
        text = workspace.redact(typed.text) if typed.text else ""
        changes = _changes(step, text)
    except InputError as error:
        respond(bot, Respond(step.command, "answer" if typed.verb == "answer" else "ruling", error))
        return
    bot.amend_report(posted, **changes)
    bot.conversation.mark_answered(step.command.id)
    bot.job.log(f"Followed `{typed.verb} {' '.join(typed.items)}` by {step.command.author}.")


def _changes(step: ApplyItemCommand, text: str) -> dict[str, Any]:
    report, command, ids = step.report.report, step.command, list(step.typed.items)
    outcome, said = report.outcome.model_copy(deep=True), {"by": command.author, "on": f"{command.created:%Y-%m-%d}"}
    if step.typed.verb == "answer":
        answer_items(outcome, ItemAnswer(items=ids, text=text, **said))
        return {"outcome": outcome, "last_answer": command.id}
    decided = step.typed.verb == "decide"
    close_items(outcome, ids, Closure(kind="decided" if decided else "dismissed", text=text, **said))
    choice = report.choice and report.choice.amended(ids, adding=ids if decided else [])
    rulings = report.rulings | dict.fromkeys(ids, command.act)
    return {"outcome": outcome, "choice": choice, "rulings": rulings, "last_ruling": command.id}
