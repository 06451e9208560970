"""`reviewbot action`: one run on a GitHub runner."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Literal

from reviewbot.action.board import Board
from reviewbot.action.conversation import Conversation
from reviewbot.action.github import Api
from reviewbot.action.job import Job
from reviewbot.action.rules import due_for_debate, due_for_record
from reviewbot.action.runner import Runner
from reviewbot.errors import ReviewbotError

if TYPE_CHECKING:
    from reviewbot.action.workbench import Workbench


def run_action(phase: Literal["record", "debate"] | None, environment: Mapping[str, str]) -> int:
    job = Job(environment)
    if job.pull_number is None:
        job.log("This event is not about a pull request.")
        return job.finish()
    api = Api(job.api_url, job.repository, job.token)
    try:
        board = Board(Conversation(api, job.pull_number, job.woken_by), job)
    except ReviewbotError as error:
        job.fail(error)
        return job.finish()

    def open_bench() -> AbstractContextManager["Workbench"]:
        from reviewbot.action.workbench import open_workbench

        return open_workbench(api, job, board.pull)

    runner = Runner(board, Api(job.api_url, job.repository, job.record_token), open_bench)
    if phase != "debate":
        runner.run(due_for_record)
    if phase != "record":
        runner.run(due_for_debate)
    return job.finish()
