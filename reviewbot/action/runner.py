"""Takes the steps that the rules name, until none is due."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from time import sleep
from typing import TYPE_CHECKING, assert_never

from reviewbot.action import answering, github, recording, steps, tidying
from reviewbot.action.board import Board
from reviewbot.action.conversation import GoneError
from reviewbot.action.github import Api
from reviewbot.action.thread import Thread
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.material.git import GitError

if TYPE_CHECKING:
    from reviewbot.action.workbench import Workbench


class Runner:
    def __init__(
        self, board: Board, log_api: Api, open_bench: Callable[[], AbstractContextManager["Workbench"]]
    ) -> None:
        self._board, self._log_api, self._open_bench = board, log_api, open_bench
        self._rereads = 0

    def run(self, due: Callable[[Thread], steps.Step | None]) -> None:
        """A failure ends only this phase: a record that cannot be written does not hold up a debate."""
        try:
            while step := due(self._board.thread):
                with suppress(GoneError):  # the thread has lost that comment, so the rules now say something else
                    self._take(step)
        except ReviewbotError as error:
            self._board.job.fail(error)

    def _take(self, step: steps.Step) -> None:
        board, conversation = self._board, self._board.conversation
        match step:
            case steps.AwaitHistory(label):
                self._await_history(label)
            case steps.RemoveLabel(label):
                conversation.remove_label(label.name)
            case steps.RefuseLabel():
                answering.refuse_label(board, step)
            case steps.CloseDead(debate):
                tidying.close_dead(board, debate)
            case steps.Supersede(debate, by):
                tidying.supersede(board, debate, "Another comment takes its place.", see=by)
            case steps.Fold(report):
                tidying.fold(board, report)
            case steps.RefuseCommand():
                tidying.end_unstarted(board, step)
            case steps.Start() | steps.Share():
                self._debate(step)
            case steps.Answer(kind="doctor"):
                self._doctor(step)
            case steps.Answer():
                answering.answer(board, step)
            case steps.Acknowledge(command):
                conversation.mark_answered(command.id)
            case steps.ApplyNarrowing():
                recording.narrow(board, step)
            case steps.Confirm():
                recording.confirm(board, step)
            case steps.WriteLog(report):
                recording.write_log(board, self._log_api, report)
            case _:
                assert_never(step)

    def _debate(self, step: steps.Start | steps.Share) -> None:
        self._board.conversation.acknowledge(
            step.command.id if isinstance(step, steps.Start) else step.request.comment.id
        )
        from reviewbot.action import starting

        with self._open_bench() as bench:
            if isinstance(step, steps.Start):
                starting.start(self._board, bench, step)
            else:
                starting.share(self._board, bench, step)

    def _doctor(self, step: steps.Answer) -> None:
        self._board.conversation.acknowledge(step.command.id)
        with self._open_bench() as bench:
            try:
                checkup = bench.examine()
            except (InputError, GitError) as error:
                answering.answer(self._board, steps.Answer(step.command, "doctor", error))
            else:
                answering.answer(self._board, step, checkup)

    def _await_history(self, label: str) -> None:
        if self._rereads == len(github.PAUSES):
            cause = f"The pull request's history does not show who applied `{label}`, so it approves nothing yet."
            raise ReviewbotError(cause, "Comment `/debate continue`, or remove the label and apply it again.")
        sleep(github.PAUSES[self._rereads])
        self._rereads += 1
        self._board.conversation.read()
