"""The merge turns a `proposed` record to `accepted`. It adds no item, and brings back no record that was removed."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import Unaccepted
from reviewbot.action.github.client import Api, GitHubError, raise_if_transient
from reviewbot.action.github.log_writer import LogWriter
from reviewbot.action.handlers.write_log import MAX_PROBLEM_CHARACTERS
from reviewbot.action.rules.thread import Posted
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.report.decisions import accept_record, recordable
from reviewbot.text import cut


def accept(bot: Bot, api: Api, posted: Posted) -> None:
    def amend(text: str | None) -> str:
        if text is None:
            raise InputError(f"`{report.path}` is no longer there.", "If the record was moved, set its status by hand.")
        return accept_record(text)

    report = posted.report
    writer = LogWriter(api, bot.pull, report.path, report.outcome.id, amend, title=recordable(report.outcome).title)
    try:
        place = writer.write()
    except (GitHubError, InputError) as error:
        raise_if_transient(error)
        problem = f"{cut(error.cause, MAX_PROBLEM_CHARACTERS)} {error.next_step}"
        bot.amend_report(posted, unaccepted=Unaccepted(problem=problem, last_comment=bot.thread.last_comment_id))
        bot.job.fail(ReviewbotError(f"The record still says `proposed`. {error.cause}", error.next_step), "refused")
        return
    bot.amend_report(posted, accepted=True, unaccepted=None, path=writer.path, place=place)
    bot.job.log(f"Accepted {writer.path} on {place.branch}.")
    bot.job.did("recorded")
