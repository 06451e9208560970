"""Which record is this pull request's. It has one, whatever happens to the reports."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import Stage
from reviewbot.action.github.log_writer import WantedRecord
from reviewbot.action.rules.thread import Posted
from reviewbot.report.decisions import Record, RecordStatus, pull_path, record_title

RECORD_STATUS: dict[Stage, RecordStatus] = {
    "open": "proposed",
    "merged": "accepted",
    "merged-elsewhere": "proposed",
    "closed": "withdrawn",
}


def own_record(bot: Bot, posted: Posted) -> WantedRecord:
    """Earlier releases wrote a record for each debate, so the one that this report wrote is looked for first."""
    report, reports = posted.report, [other.report for other in reversed(bot.thread.reports)]
    written = [other for other in (report, *reports) if other.place]
    debates = {other.outcome.id for other in reports}

    def is_it(text: str) -> bool:
        record = Record(text)
        return record.pull == pull_path(bot.pull.url) or record.debate in debates

    def may_be_elsewhere() -> bool:
        in_use = report.confirmation.id if report.confirmation and posted.state.status == "recording" else None
        return bool(written) or any(label != in_use for label in bot.conversation.list_record_labels())

    return WantedRecord(
        bot.pull.number,
        paths=[other.path for other in (*written, report, *reports)],
        is_it=is_it,
        title=record_title(report.outcome),
        branch=next((other.place.branch for other in written if other.place), ""),
        may_be_elsewhere=may_be_elsewhere,
    )
