"""`/debate doctor`: which models answer, which roles they would fill and what is missing."""

from reviewbot.action.bot import Bot
from reviewbot.action.faults import OwnFaultError, naming_own_faults
from reviewbot.action.handlers.respond import respond
from reviewbot.action.rules.steps import Respond
from reviewbot.action.workspace import Workspace
from reviewbot.errors import InputError
from reviewbot.material.git import GitError


def doctor(bot: Bot, workspace: Workspace, step: Respond) -> None:
    try:
        with naming_own_faults():
            workspace.auto_request("auto")  # each raises for a value that cannot be used
            workspace.auto_request("auto_check")
            checkup = workspace.examine()
    except (InputError, GitError, OwnFaultError) as error:
        respond(bot, Respond(step.command, "doctor", error))
        if isinstance(error, OwnFaultError):
            bot.job.fail(error)
    else:
        respond(bot, step, checkup)
