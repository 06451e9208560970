"""Takes the steps that the rules name, until none is due."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from time import sleep
from typing import TYPE_CHECKING, assert_never

from reviewbot.action.bot import Bot
from reviewbot.action.github import client as github
from reviewbot.action.github.client import Api
from reviewbot.action.github.conversation import GoneError
from reviewbot.action.handlers import close as tidying
from reviewbot.action.handlers import record as recording
from reviewbot.action.handlers import reply as answering
from reviewbot.action.rules import steps
from reviewbot.action.rules.thread import Thread
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.material.git import GitError

if TYPE_CHECKING:
    from reviewbot.action.workspace import Workspace


class Dispatcher:
    def __init__(
        self, bot: Bot, log_api: Api, open_workspace: Callable[[], AbstractContextManager["Workspace"]]
    ) -> None:
        self._bot, self._log_api, self._open_workspace = bot, log_api, open_workspace
        self._rereads = 0

    def run(self, due: Callable[[Thread], steps.Step | None]) -> None:
        """A failure ends only this phase: a record that cannot be written does not hold up a debate."""
        try:
            while step := due(self._bot.thread):
                with suppress(GoneError):  # the thread has lost that comment, so the rules now say something else
                    self._take(step)
        except ReviewbotError as error:
            self._bot.job.fail(error)

    def _take(self, step: steps.Step) -> None:
        bot, conversation = self._bot, self._bot.conversation
        match step:
            case steps.AwaitHistory(label):
                self._await_history(label)
            case steps.RemoveLabel(label):
                conversation.remove_label(label.name)
            case steps.RefuseLabel():
                answering.refuse_label(bot, step)
            case steps.CloseDead(debate):
                tidying.close_dead(bot, debate)
            case steps.Supersede(debate, by):
                tidying.supersede(bot, debate, "Another comment takes its place.", see=by)
            case steps.Fold(report):
                tidying.fold(bot, report)
            case steps.RefuseCommand():
                tidying.end_unstarted(bot, step)
            case steps.Start() | steps.Share():
                self._debate(step)
            case steps.Respond(kind="doctor"):
                self._doctor(step)
            case steps.Respond():
                answering.respond(bot, step)
            case steps.Acknowledge(command):
                conversation.mark_answered(command.id)
            case steps.ApplyNarrowing():
                recording.narrow(bot, step)
            case steps.Confirm():
                recording.confirm(bot, step)
            case steps.WriteLog(report):
                recording.write_log(bot, self._log_api, report)
            case _:
                assert_never(step)

    def _debate(self, step: steps.Start | steps.Share) -> None:
        self._bot.conversation.acknowledge(
            step.command.id if isinstance(step, steps.Start) else step.request.comment.id
        )
        from reviewbot.action.handlers import start as starting

        with self._open_workspace() as workspace:
            if isinstance(step, steps.Start):
                starting.start(self._bot, workspace, step)
            else:
                starting.share(self._bot, workspace, step)

    def _doctor(self, step: steps.Respond) -> None:
        self._bot.conversation.acknowledge(step.command.id)
        with self._open_workspace() as workspace:
            try:
                checkup = workspace.examine()
            except (InputError, GitError) as error:
                answering.respond(self._bot, steps.Respond(step.command, "doctor", error))
            else:
                answering.respond(self._bot, step, checkup)

    def _await_history(self, label: str) -> None:
        if self._rereads == len(github.PAUSES):
            cause = f"The pull request's history does not show who applied `{label}`, so it approves nothing yet."
            raise ReviewbotError(cause, "Comment `/debate continue`, or remove the label and apply it again.")
        sleep(github.PAUSES[self._rereads])
        self._rereads += 1
        self._bot.conversation.read()
