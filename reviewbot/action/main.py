"""`reviewbot action`: one run on a GitHub runner."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Literal

from reviewbot.action.bot import Bot
from reviewbot.action.dispatch import Dispatcher
from reviewbot.action.faults import ending_in_a_message, naming_own_faults
from reviewbot.action.github.client import Api
from reviewbot.action.github.conversation import PullConversation
from reviewbot.action.inline.keeper import ThreadKeeper
from reviewbot.action.job import Job
from reviewbot.action.rules import due_for_debate, due_for_record

if TYPE_CHECKING:
    from reviewbot.action.workspace import Workspace


def run_action(phase: Literal["record", "debate"] | None, environment: Mapping[str, str]) -> int:
    job = Job(environment)
    if job.pull_number is None:
        job.log("This event is not about a pull request.")
        return job.finish()
    with naming_own_faults():
        api = Api(job.api_url, job.repository, job.token)

    def open_workspace() -> AbstractContextManager["Workspace"]:
        from reviewbot.action.workspace import open_workspace

        return open_workspace(api, job, bot.pull)

    with ending_in_a_message(api, job):
        conversation = PullConversation(api, job.pull_number, job.woken_by, job.as_posted, job.made_ready)
        bot = Bot(conversation, job)
        dispatcher = Dispatcher(bot, Api(job.api_url, job.repository, job.record_token), open_workspace)
        threads = ThreadKeeper(bot)
        if phase != "debate":
            dispatcher.run(due_for_record)
            threads.resolve_finished()
        if phase != "record":
            threads.comment_if_due(by_this_run=False)  # a run may have stopped between its report and its review
            dispatcher.run(due_for_debate)
            threads.comment_if_due(by_this_run=True)
        job.count_unless_debated(report.report.outcome if (report := bot.thread.newest_report) else None)
    return job.finish()
