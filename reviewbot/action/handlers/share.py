"""The share label: an open request is staged again, and debated if it is still exactly what was approved."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import StagedRequest
from reviewbot.action.debating.history import history_of, request_again
from reviewbot.action.debating.run import DebateRun
from reviewbot.action.faults import naming_own_faults
from reviewbot.action.github.client import raise_if_transient
from reviewbot.action.handlers.close_debate import supersede
from reviewbot.action.handlers.refuse_label import refuse_label
from reviewbot.action.rules.steps import RefuseLabel, Share
from reviewbot.action.workspace import Workspace
from reviewbot.debate.asking.journal import Journal
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.model.disclosure import Disclosure


def share(bot: Bot, workspace: Workspace, step: Share) -> None:
    request, label = step.request, step.label
    approved = request.state.staged
    assert approved
    if approved.head != bot.pull.head:
        _void(bot, step, "The pull request has had a push since this request was made.")
        return
    try:
        with naming_own_faults():
            disclosure, staged = workspace.stage(request_again(bot.thread, request), history_of(bot.thread))
            routes = workspace.named_as_today(approved.routes, Journal())
            approved = _with_hosts(approved.model_copy(update={"routes": routes}), disclosure)
            disclosure = disclosure.limited_to(approved.routes)
            if difference := _difference(approved, staged, disclosure):
                _void(bot, step, difference)
                return
            state = request.state.model_copy(update={"approval": label.applied, "staged": approved})
            running = DebateRun(bot, workspace, disclosure, state)
    except ReviewbotError as error:
        raise_if_transient(error)
        refuse_label(bot, RefuseLabel(label, "failed", request), error)
        if not isinstance(error, InputError):
            bot.job.fail(error)
        return
    running.hold(request)


def _difference(approved: StagedRequest, now: StagedRequest, disclosure: Disclosure) -> str:
    if (approved.base_branch, approved.merge_base) != (now.base_branch, now.merge_base):
        return "The pull request's base has changed since this request was made."
    if approved.digest != disclosure.digest(approved.routes):
        return (
            "What would be sent has changed since this request was made: the title, the description, the note, "
            "the configuration, the decisions log, or the earlier debate's findings and answers."
        )
    if not (disclosure.candidates["attacker"] and disclosure.candidates["defender"]):
        return "The models that this request names for one side are no longer configured."
    return ""


def _with_hosts(approved: StagedRequest, now: Disclosure) -> StagedRequest:
    """Release 0.1.0 named no gateway in a request, so its routes stand for those that are otherwise the same."""
    if approved.names_hosts or approved.digest != now.digest([]):
        return approved
    routes = [route for route in now.routes if route.model_copy(update={"host": ""}) in approved.routes]
    return approved.model_copy(update={"routes": routes, "digest": now.digest(routes), "names_hosts": True})


def _void(bot: Bot, step: Share, cause: str) -> None:
    supersede(bot, step.request, cause)
    refuse_label(bot, RefuseLabel(step.label, "stale", step.request), InputError(cause))
