"""`/debate resume`: the same debate goes on from its saved replies, so it needs no new label."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import DebateState
from reviewbot.action.debating.history import history_of, request_again
from reviewbot.action.debating.run import DebateRun
from reviewbot.action.faults import naming_own_faults
from reviewbot.action.github.client import raise_if_transient
from reviewbot.action.handlers.respond import respond
from reviewbot.action.rules.steps import Respond, Resume
from reviewbot.action.rules.thread import Thread
from reviewbot.action.workspace import Workspace
from reviewbot.debate.asking.journal import Journal
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.resuming import as_approved


def resume(bot: Bot, workspace: Workspace, step: Resume) -> None:
    try:
        with naming_own_faults():
            run = _prepare(bot, workspace, step)
    except ReviewbotError as error:
        raise_if_transient(error)
        respond(bot, Respond(step.command, "resume", error))
        if not isinstance(error, InputError):
            bot.job.fail(error)
    else:
        run.hold(step.debate)


def _prepare(bot: Bot, workspace: Workspace, step: Resume) -> DebateRun:
    state = step.debate.state
    assert state.staged and state.replies is not None
    if not bot.pull.is_still_at(state.staged):
        cause = (
            "The pull request has had a push or a new base since this debate began, which its approval does not cover."
        )
        raise InputError(cause, "Start a new debate.")
    history = history_of(bot.thread, resuming=step.debate)
    history.last_number, history.answers = state.numbered_after, history.answers[: state.answers_sent]
    disclosure, _ = workspace.stage(request_again(bot.thread, step.debate), history)
    if disclosure.digest(state.staged.routes) != state.staged.digest and _ruled_since(bot.thread, state):
        cause = "An earlier finding was settled or recorded after this debate began, so what would be sent has changed."
        raise InputError(cause, "Start a new debate.")
    journal = Journal(entry.model_copy() for entry in state.replies)
    routes = workspace.named_as_today(state.staged.routes, journal)
    disclosure = as_approved(disclosure, state.staged.digest, routes, journal)
    return DebateRun(
        bot, workspace, disclosure, state.model_copy(update={"resumed": step.command.act, "replies": journal.entries})
    )


def _ruled_since(thread: Thread, debate: DebateState) -> bool:
    newest = thread.newest_report
    acts = [*newest.report.rulings.values(), newest.report.confirmation] if newest else []
    return any(act and act.at > (debate.approval or debate.command).at for act in acts)
