"""Writes the confirmed items of a RECORDING report to the decisions log. Any later run can finish the job."""

from functools import partial

from reviewbot.action.bot import Bot
from reviewbot.action.github.client import Api, GitHubError, raise_if_transient
from reviewbot.action.github.log_writer import LogWriter
from reviewbot.action.rules.thread import Posted
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.report.decisions import Confirmation, add_to_record, recordable, start_record
from reviewbot.text import cut

MAX_PROBLEM_CHARACTERS = 500
_GRANT_ACCESS = "Give the record job `contents: write`, or a valid `record-token` that may push."


def write_log(bot: Bot, api: Api, posted: Posted) -> None:
    report, pull = posted.report, bot.pull
    assert report.confirmation
    debate = recordable(report.outcome, again=report.recorded)
    confirmation = Confirmation(report.confirmation.by, report.confirmation.at, pull.number, pull.url, pull.merged)
    links = bot.links(debate.commit)
    amend = partial(add_to_record, recordable=debate, ids=report.confirmed, confirmation=confirmation, links=links)
    start = partial(start_record, debate, confirmation)
    writer = LogWriter(
        api, pull, report.path, debate.id, amend, title=debate.title, start=start, written_before=bool(report.recorded)
    )
    try:
        place = writer.write()
    except (GitHubError, InputError) as error:
        raise_if_transient(error)
        remedy = _GRANT_ACCESS if isinstance(error, GitHubError) else error.next_step
        problem = f"{cut(error.cause, MAX_PROBLEM_CHARACTERS)} {remedy}"
        bot.amend_report(posted, "recorded" if report.recorded else "reported", confirmed=[], problem=problem)
        bot.job.fail(ReviewbotError(f"Nothing was recorded. {error.cause}", remedy), "refused")
        return
    recorded = [id for id in report.offered if id in (*report.recorded, *report.confirmed)]
    bot.amend_report(
        posted,
        "recorded",
        confirmed=[],
        choice=None,
        outcome=report.with_recorded(recorded),
        recorded=recorded,
        path=writer.path,
        place=place,
        accepted=pull.merged,
    )
    bot.job.log(f"Recorded {', '.join(report.confirmed)} in {writer.path} on {place.branch}.")
    bot.job.did("recorded")
