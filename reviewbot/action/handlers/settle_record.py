"""A record's status follows its pull request. This adds no item, and brings back no record that was removed."""

from collections.abc import Callable
from functools import cache, partial

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import Unaccepted
from reviewbot.action.github.client import Api, GitHubError, raise_if_transient
from reviewbot.action.github.ended_records import as_it_stands
from reviewbot.action.github.log_writer import LogWriter, WantedRecord, open_log
from reviewbot.action.handlers.own_record import RECORD_STATUS, own_record
from reviewbot.action.handlers.write_log import MAX_PROBLEM_CHARACTERS
from reviewbot.action.rules.thread import BOT, Posted
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.report.decisions import Record, pull_path
from reviewbot.report.recording import settled
from reviewbot.text import cut

MAX_OTHERS = 30  # of the log's newest records


def settle(bot: Bot, api: Api, posted: Posted) -> None:
    report, stage, newest = posted.report, bot.pull.stage, bot.thread.newest_report
    status, outcome = RECORD_STATUS[stage], newest.report.outcome if newest else None
    writer = LogWriter(api, bot.pull, own_record(bot, posted), lambda _, text: settled(text, status, outcome))
    try:
        place = writer.write()
        if place is None and report.place and stage == "merged":
            raise InputError(f"`{report.path}` is no longer there.", "If the record was moved, set its status by hand.")
    except (GitHubError, InputError) as error:
        raise_if_transient(error)
        problem = f"{cut(error.cause, MAX_PROBLEM_CHARACTERS)} {error.next_step}"
        bot.amend_report(posted, unaccepted=Unaccepted(problem=problem, last_comment=bot.thread.last_comment_id))
        bot.job.fail(ReviewbotError(f"The record was not marked {status}. {error.cause}", error.next_step), "refused")
        return
    if place is None:
        bot.amend_report(posted, stage=stage, unaccepted=None)
        return
    done = report.changed(path=writer.path, place=place, stage=stage, unaccepted=None)
    bot.amend_report(posted, **dict(done.after_writing([]) if stage == "merged" else done))
    bot.job.log(f"{writer.path} on {place.branch} follows the pull request, which is {stage}.")
    bot.job.did("recorded")


def settle_without_report(bot: Bot, api: Api, list_folders: Callable[[], list[str]]) -> None:
    """For a pull request that has ended, and whose reports were all deleted."""
    pull, thread = bot.pull, bot.thread
    was_debated = pull.has_debated_label or any(c.author == BOT or c.may_be_marked for c in thread.comments)
    if pull.is_open or thread.reports or not (was_debated and bot.conversation.list_record_labels()):
        return
    if paths := [f"{folder}/" for folder in list_folders()]:
        is_it = partial(_is_from, pull_path(pull.url))
        wanted = WantedRecord(pull.number, paths, is_it, pull.title, may_be_elsewhere=lambda: True)
        LogWriter(api, pull, wanted, lambda _, text: settled(text, RECORD_STATUS[pull.stage], None)).write()


def settle_others(bot: Bot, api: Api, folder: str) -> None:
    """Brings up to date the records whose own merge or close started no run. A failure here is only a warning."""
    ended = cache(partial(as_it_stands, bot.conversation.api))
    try:
        log, _ = open_log(api, folder, bot.pull.default_branch)
        for name in log.records[:MAX_OTHERS]:
            path, text = f"{folder}/{name}", log.text(name)
            pull = Record(text).pull
            if pull in ("", pull_path(bot.pull.url)) or ended(path, text) == text:
                continue
            number = int(pull.rpartition("/")[2])
            if place := LogWriter(api, bot.pull, WantedRecord(number, [path], partial(_is_from, pull)), ended).write():
                bot.job.log(f"{path} on {place.branch} now follows pull request {number}, which has ended.")
    except (GitHubError, InputError) as error:
        bot.job.warn(f"Other pull requests' records in `{folder}/` were not brought up to date. {error.cause}")


def _is_from(pull: str, text: str) -> bool:
    return Record(text).pull == pull
