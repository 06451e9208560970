"""The merge turns a `proposed` record to `accepted`. It adds no item, and brings back no record that was removed."""

import base64

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import Destination, Report, Unaccepted
from reviewbot.action.github import calls
from reviewbot.action.github.client import Api, GitHubError, raise_if_passing
from reviewbot.action.github.log_writer import LogWriter
from reviewbot.action.handlers.write_log import MAX_PROBLEM_CHARACTERS
from reviewbot.action.rules.thread import Posted, Pull
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.report.decisions import accept_record, record_text
from reviewbot.text import cut


def accept(bot: Bot, api: Api, posted: Posted) -> None:
    try:
        destination = _write(api, bot.pull, posted.report)
    except (GitHubError, InputError) as error:
        raise_if_passing(error)
        problem = f"{cut(error.cause, MAX_PROBLEM_CHARACTERS)} {error.next_step}"
        bot.amend_report(posted, unaccepted=Unaccepted(problem=problem, last_comment=bot.thread.last_comment_id))
        bot.job.fail(ReviewbotError(f"The record still says `proposed`. {error.cause}", error.next_step), "refused")
        return
    bot.amend_report(posted, accepted=True, unaccepted=None, destination=destination)
    bot.job.log(f"Accepted {posted.report.path} on {destination.branch}.")
    bot.job.did("recorded")


def _write(api: Api, pull: Pull, report: Report) -> Destination:
    path, waiting = report.path, report.destination
    gone = InputError(f"`{path}` is no longer there.", "If the record was moved, set its status by hand.")

    def amend(text: str | None) -> str:
        if text is None:
            raise gone
        return accept_record(text)

    if waiting is None or waiting.on_default_branch or calls.find_contents(api, path, pull.default_branch):
        return LogWriter(api, pull, path, report.recordable.id, amend).write()
    found = calls.find_contents(api, path, waiting.branch)
    text = record_text(base64.b64decode(found["content"])) if isinstance(found, dict) else None
    if (accepted := amend(text)) != text:
        message = f"Accept the design decisions from pull request {pull.number}"
        calls.put_file(api, path, waiting.branch, accepted, message, found["sha"])
    return waiting
