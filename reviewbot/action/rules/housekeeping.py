"""What an earlier run left half done."""

from reviewbot.action.rules.steps import CloseDead, Fold, MarkDebated, NoteRecorded, Supersede, WriteLog
from reviewbot.action.rules.thread import Posted, Thread


def dead(thread: Thread) -> CloseDead | None:
    """Runs on one pull request never overlap, so whatever seems to be running has died. It is never resent."""
    running = thread.first("running")
    return CloseDead(running) if running else None


def duplicate(thread: Thread) -> Supersede | None:
    """If a retried POST made two comments for one command, the lower id wins."""
    winners: dict[int, int] = {}
    for posted in thread.debates:
        winner = winners.setdefault(0 if posted.state.automatic else posted.state.command.id, posted.comment.id)
        if winner != posted.comment.id and posted.state.status in ("requested", "running"):
            return Supersede(posted, winner)
    return None


def unfolded(thread: Thread) -> Fold | None:
    newest = thread.newest_report
    return next((Fold(posted) for posted in foldable(thread) if posted != newest), None)


def foldable(thread: Thread) -> list[Posted]:
    return [posted for posted in thread.reports if not posted.report.folded and posted.state.status != "recording"]


def unlabelled(thread: Thread) -> MarkDebated | None:
    pull = thread.pull
    return MarkDebated() if pull.is_open and not pull.has_debated_label and thread.reports else None


def unfinished_record(thread: Thread) -> WriteLog | None:
    recording = thread.first("recording")
    return WriteLog(recording) if recording else None


def recorded_late(thread: Thread) -> NoteRecorded | None:
    """A report is folded only once its record is written. Until then, a newer one may offer the same items."""
    newest = thread.newest_report
    if newest is None:
        return None
    written = {id for posted in foldable(thread) if posted.comment != newest.comment for id in posted.report.recorded}
    items = newest.report.outcome.all_items
    ids = [item.id for item in items if item.id in written and item.carried and not item.recorded]
    return NoteRecorded(newest, ids) if ids else None
