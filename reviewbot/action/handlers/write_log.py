"""Does what the record label confirmed: opens the issues, then writes the record. Any later run can finish the job."""

from reviewbot.action.bot import Bot
from reviewbot.action.github.client import Api, GitHubError, raise_if_transient
from reviewbot.action.github.log_writer import LogWriter
from reviewbot.action.handlers.open_issues import open_issues
from reviewbot.action.handlers.own_record import RECORD_STATUS, own_record
from reviewbot.action.rules.thread import Posted
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.model.item import FollowUp
from reviewbot.report.recording import Confirmation, RecordChange
from reviewbot.text import cut

MAX_PROBLEM_CHARACTERS = 500
_GRANT_ACCESS = "Give the record job `contents: write`, or a valid `record-token` that may push."


def write_log(bot: Bot, api: Api, posted: Posted) -> None:
    """If GitHub refuses the issues or the record, the other is still done, and the report says what is left."""
    report, pull = posted.report, bot.pull
    assert report.confirmation
    act, outcome = report.confirmation, report.outcome.model_copy(deep=True)
    confirmation = Confirmation(act.by, act.at, pull.number, pull.url, RECORD_STATUS[pull.stage])
    problems = open_issues(bot, report, outcome, confirmation)
    to_list = [
        item for item in outcome.all_items if item.id in report.confirmed_issues and item.follow_up == FollowUp()
    ]

    change = RecordChange(outcome, report.confirmed, confirmation, bot.links(outcome.disclosure.material.commit))
    start = change.start if report.confirmed or to_list else None  # issues alone need no record
    writer = LogWriter(api, pull, own_record(bot, posted), change.apply, start)
    done = report.changed(outcome=outcome, confirmed=[], confirmed_issues=[])
    try:
        if place := writer.write():
            done = done.changed(path=writer.path, place=place, stage=pull.stage, unaccepted=None)
            bot.job.log(f"Wrote {writer.path} on {place.branch}.")
        done = done.after_writing(report.confirmed)
    except (GitHubError, InputError) as error:
        raise_if_transient(error)
        remedy = _GRANT_ACCESS if isinstance(error, GitHubError) else error.next_step
        problems.append(ReviewbotError(f"The record was not written. {error.cause}", remedy))
        for item in (item for item in done.outcome.all_items if item in to_list):
            item.follow_up = None

    finished = {item.id for item in done.outcome.all_items if item.recorded or item.follow_up}
    choice = report.choice.amended(finished) if report.choice and problems else None
    problem = " ".join(f"{cut(error.cause, MAX_PROBLEM_CHARACTERS)} {error.next_step}" for error in problems)
    status = "recorded" if done.place or not problems else "reported"
    bot.amend_report(posted, status, **dict(done.changed(choice=choice, problem=problem)))
    for failure in problems:
        bot.job.fail(failure, "refused")
    if not problems:
        bot.job.did("recorded")
