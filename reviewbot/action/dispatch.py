"""Takes the steps that the rules name, until none is due."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from time import sleep
from typing import TYPE_CHECKING, assert_never

from reviewbot.action.bot import Bot
from reviewbot.action.faults import OwnFaultError, ending_in_a_message
from reviewbot.action.github import client
from reviewbot.action.github.client import Api, GitHubError
from reviewbot.action.github.conversation import GoneError
from reviewbot.action.handlers.choose_items import confirm, narrow, note_recorded
from reviewbot.action.handlers.close_debate import close_dead, fold, supersede
from reviewbot.action.handlers.refuse_command import end_unstarted
from reviewbot.action.handlers.refuse_label import refuse_label
from reviewbot.action.handlers.respond import respond
from reviewbot.action.rules import Rules, due_for_record, steps
from reviewbot.action.rules.thread import Posted
from reviewbot.errors import ReviewbotError

if TYPE_CHECKING:
    from reviewbot.action.workspace import Workspace

_SlowStep = steps.Start | steps.AutoRequest | steps.Share | steps.Resume | steps.ApplyItemCommand | steps.Respond
_MOST_REPEATS = 2  # one run may finish a record that another left, and then add to it


class Dispatcher:
    def __init__(
        self, bot: Bot, log_api: Api, open_workspace: Callable[[], AbstractContextManager["Workspace"]]
    ) -> None:
        self._bot, self._log_api, self._open_workspace = bot, log_api, open_workspace
        self._rereads = 0
        self._written_folders: set[str] = set()

    def run(self, due: Rules) -> None:
        """A failure ends only this phase: a record that cannot be written does not hold up a debate."""
        taken: Counter[tuple[object, ...]] = Counter()
        with ending_in_a_message(self._bot.conversation.api, self._bot.job), self._blaming_a_lock():
            while step := due(self._bot.thread):
                taken[steps.identify(step)] += not isinstance(step, steps.AwaitHistory)  # which has its own limit
                if taken[steps.identify(step)] > _MOST_REPEATS:
                    raise OwnFaultError(f"the step {type(step).__name__} stays due")
                with suppress(GoneError):  # the thread has lost that comment, so the rules now say something else
                    self._take(step)
            if due is due_for_record and (self._written_folders or not self._bot.pull.is_open):
                self._settle_remaining_records()

    def _settle_remaining_records(self) -> None:
        from reviewbot.action.handlers.settle_record import settle_others, settle_without_report

        settle_without_report(self._bot, self._log_api, self._list_log_folders)
        while self._written_folders:
            settle_others(self._bot, self._log_api, self._written_folders.pop())

    def _take_in_log(self, step: steps.WriteLog | steps.SettleRecord) -> None:
        """These handlers are slow to import, and most runs change no record."""
        from reviewbot.action.handlers.settle_record import settle
        from reviewbot.action.handlers.write_log import write_log

        handler = write_log if isinstance(step, steps.WriteLog) else settle
        handler(self._bot, self._log_api, step.report)
        self._note_log_written(step.report)

    def _note_log_written(self, posted: Posted) -> None:
        now = next((other.report for other in self._bot.thread.reports if other.comment.id == posted.comment.id), None)
        if now and now.place and not (now.problem or now.unaccepted):
            self._written_folders.add(now.path.rpartition("/")[0])

    def _list_log_folders(self) -> list[str]:
        with self._open_workspace() as workspace:
            return workspace.log_folders()

    @contextmanager
    def _blaming_a_lock(self) -> Iterator[None]:
        """GitHub names the lock when it refuses a comment. For other writes it may not."""
        try:
            yield
        except GitHubError as error:
            if self._bot.pull.locked and error.status == 403 and not error.transient and "/issues/" in error.call:
                raise ReviewbotError(error.cause, client.UNLOCK) from None
            raise

    def _take(self, step: steps.Step) -> None:
        bot, conversation = self._bot, self._bot.conversation
        match step:
            case steps.LookUpPermission(login):
                conversation.look_up_permission(login)
            case steps.LookUpMark(command):
                conversation.look_up_mark(command.id)
            case steps.AwaitHistory(label):
                self._await_history(label)
            case steps.RemoveLabel(label):
                conversation.remove_label(label.name)
            case steps.RefuseLabel():
                refuse_label(bot, step)
            case steps.CloseDead(debate):
                close_dead(bot, debate)
            case steps.Supersede(debate, by):
                supersede(bot, debate, "Another comment takes its place.", by)
            case steps.Fold(report):
                fold(bot, report)
            case steps.MarkDebated():
                bot.mark_debated()
            case steps.RefuseCommand():
                end_unstarted(bot, step)
            case steps.Start() | steps.AutoRequest() | steps.Share() | steps.Resume() | steps.ApplyItemCommand():
                self._take_in_workspace(step)
            case steps.Respond(kind="doctor"):
                self._take_in_workspace(step)
            case steps.Respond():
                respond(bot, step)
            case steps.Acknowledge(command):
                bot.mark_answered(command)
            case steps.ApplyChoice():
                narrow(bot, step)
            case steps.NoteRecorded():
                note_recorded(bot, step)
            case steps.Confirm():
                confirm(bot, step)
            case steps.WriteLog() | steps.SettleRecord():
                self._take_in_log(step)
            case _:
                assert_never(step)

    def _take_in_workspace(self, step: _SlowStep) -> None:
        """These handlers are slow to import, so whoever asked is first told that they were heard."""
        bot = self._bot
        if not isinstance(step, steps.AutoRequest):
            bot.conversation.acknowledge(step.request.comment.id if isinstance(step, steps.Share) else step.command.id)
        from reviewbot.action.handlers import auto_request, doctor, item_command, resume, share, start_debate

        with self._open_workspace() as workspace:
            match step:
                case steps.Start():
                    start_debate.start(bot, workspace, step)
                case steps.AutoRequest():
                    auto_request.auto_request(bot, workspace, step)
                case steps.Share():
                    share.share(bot, workspace, step)
                case steps.Resume():
                    resume.resume(bot, workspace, step)
                case steps.ApplyItemCommand():
                    item_command.apply(bot, workspace, step)
                case steps.Respond():
                    doctor.doctor(bot, workspace, step)

    def _await_history(self, label: str) -> None:
        if self._rereads == len(client.PAUSES):
            cause = f"The pull request's history does not show who applied `{label}`, so it approves nothing yet."
            raise ReviewbotError(cause, "Comment `/debate continue`, or remove the label and apply it again.")
        sleep(client.PAUSES[self._rereads])
        self._rereads += 1
        self._bot.conversation.read()
