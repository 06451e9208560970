"""What follows from the pull request's own course, with no command: it becomes ready, and it is merged or closed."""

from reviewbot.action.rules.commands import newest_unanswered, replaces_a_request
from reviewbot.action.rules.steps import AutoRequest, SettleRecord
from reviewbot.action.rules.thread import Thread


def ready(thread: Thread) -> AutoRequest | None:
    """Once, and never in the way of what a maintainer has asked for."""
    pull = thread.pull
    if not (thread.made_ready and pull.same_repository and pull.is_open) or pull.draft or thread.open_request:
        return None
    states = [posted.state for posted in thread.debates]
    if any(state.automatic or (state.staged and state.staged.head == pull.head) for state in states):
        return None
    return AutoRequest(replaces_a_request(thread, thread.last_comment_id + 1))


def ended(thread: Thread) -> SettleRecord | None:
    """The newest report looks even if it knows of no record, since the report that wrote one may have been deleted."""
    for posted in reversed(thread.reports):
        report = posted.report
        if (report.place or posted == thread.newest_report) and report.stage != thread.pull.stage:
            if report.unaccepted is None:
                return SettleRecord(posted)
            if (again := newest_unanswered(thread, "continue")) and again.id > report.unaccepted.last_comment:
                return SettleRecord(posted)
    return None
