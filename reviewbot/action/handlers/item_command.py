"""`/debate answer`, `decide` and `dismiss` change the newest report. None of them calls a model."""

from typing import Any

from reviewbot.action.bot import Bot
from reviewbot.action.comments.body import room
from reviewbot.action.handlers.respond import respond
from reviewbot.action.rules.steps import ApplyItemCommand, Respond
from reviewbot.action.rules.thread import Posted
from reviewbot.action.workspace import Workspace
from reviewbot.debate.rulings import answer_items, close_items
from reviewbot.errors import InputError
from reviewbot.model.outcome import Closure, ItemAnswer


def apply(bot: Bot, workspace: Workspace, step: ApplyItemCommand) -> None:
    posted, typed = step.report, step.typed
    try:
        text = workspace.redact(typed.text) if typed.text else ""
        state, content = bot.draft_report(posted, **_changes(step, text))
        if len(content) > room(state):
            raise InputError("The report's comment has no room for it.", "Shorten the text, or put it in the doc.")
    except InputError as error:
        respond(bot, Respond(step.command, "answer" if typed.verb == "answer" else "ruling", error))
        return
    bot.rewrite(Posted(posted.comment, state), content)
    bot.conversation.mark_answered(step.command.id)
    bot.job.log(f"Followed `{typed.verb} {' '.join(typed.items)}` by {step.command.author}.")


def _changes(step: ApplyItemCommand, text: str) -> dict[str, Any]:
    report, command, ids = step.report.report, step.command, list(step.typed.items)
    assert report.shown
    shown, said = report.shown.model_copy(deep=True), {"by": command.author, "on": f"{command.created:%Y-%m-%d}"}
    if step.typed.verb == "answer":
        answer_items(shown, ItemAnswer(items=ids, text=text, **said))
        return {"shown": shown, "last_answer": command.id}
    if written := next((id for id in ids if id in report.recorded), None):
        raise InputError(f"{written} is already in the decisions log.", "Edit its record to change it.")
    decided = step.typed.verb == "decide"
    close_items(shown, ids, Closure(kind="decided" if decided else "dismissed", text=text, **said))
    narrowing = report.narrowing and report.narrowing.amended(ids, adding=ids * decided)
    rulings = report.rulings | dict.fromkeys(ids, command.act)
    return {"shown": shown, "narrowing": narrowing, "rulings": rulings, "last_ruling": command.id}
