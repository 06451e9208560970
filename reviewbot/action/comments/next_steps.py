"""What a maintainer can do next on a pull request, worked out once. `templates/action/steps.md.j2` has the words."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from reviewbot.action.comments.state import DebateState, Report
from reviewbot.action.rules.thread import RECORD, SHARE, Posted, Pull, Thread
from reviewbot.report.findings import Steps
from reviewbot.report.templates import render

_NAME_A_LABEL = {"share", "choose-again", "record", "record-named"}
_SMALL_PRINT = {"choose", "debate-revision", "label-may-not-run"}  # few people need these


def steps_for(state: DebateState, pull: Pull) -> Steps:
    """For a debate's own comment."""
    return _worded(list(_steps(state, pull)), state, pull)


def steps_for_reply(thread: Thread, label: str = "", *, may_resume: bool = True) -> Steps:
    """For the end of a reply: the steps of the comment that waits for somebody. `label` is what the reply is about."""
    pull, report = thread.pull, thread.newest_report

    def is_current(posted: Posted | None) -> bool:
        staged = posted.state.staged if posted and not posted.state.edited else None
        return bool(staged and pull.is_open and pull.is_still_at(staged))

    waiting = {
        "the open request": thread.open_request if label != RECORD and is_current(thread.open_request) else None,
        "the debate that stopped early": thread.resumable
        if may_resume and not label and is_current(thread.resumable)
        else None,
        "the report": report
        if label != SHARE and report and not (report.report.folded or report.state.edited)
        else None,
    }
    for name, posted in waiting.items():
        if posted:
            steps = steps_for(posted.state, pull)
            return steps._replace(main=[f"Read [{name}]({pull.link(posted.comment.id)}).", *steps.main])
    last = thread.debates[-1].state if thread.debates else None
    if label == SHARE and last and last.status in ("requested", "superseded"):
        return _worded(["ask-again"], last, pull)
    staged = next((posted.state for posted in reversed(thread.debates) if posted.state.staged), None)
    return _worded(["ask-for-request" if label == SHARE and pull.is_open else "new-debate"], staged, pull)


def _steps(state: DebateState, pull: Pull) -> Iterator[str]:
    if state.report:
        yield from _about_the_record(state.report)
        yield from _after_a_report(state, state.report, pull)
    elif state.status == "incomplete":
        if state.staged:
            yield "cannot-resume" if state.replies is None else "resume"
        yield "try-again"
    elif state.status == "superseded":
        yield "see-newer" if state.replaced_by else "ask-again"
    else:
        yield {"requested": "share", "running": "wait", "refused": "correct-command"}[state.status]


def _about_the_record(report: Report) -> Iterator[str]:
    if place := report.place:
        yield "recorded" if place.on_default_branch else "merge-record" if place.pull_number else "open-record"
    if report.folded:
        return
    if any(item.follow_up and item.follow_up.number for item in report.outcome.all_items):
        yield "issues"
    if report.unaccepted:
        yield "settle-failed"
    elif report.has_record and report.stage != "merged":
        yield {"open": "merge-to-accept", "closed": "withdrawn", "merged-elsewhere": "merged-elsewhere"}[report.stage]


def _after_a_report(state: DebateState, report: Report, pull: Pull) -> Iterator[str]:
    if state.status == "recording":
        yield "recording"
    elif report.folded:
        yield "use-newer"
    elif state.edited:
        yield from ("edited", "new-debate")
    elif pull.stage == "closed":
        yield "closed"
    else:
        if report.problem:
            yield "write-failed"
        if report.choice and not report.choice.items:
            yield "choose-again"
        elif any(report.plan):
            if pull.merged and report.selected:
                yield "merged-unrecorded"
            yield "record"
            if report.unrecorded and (report.unrecorded[1:] or report.choice or not report.plan.log):
                yield "choose"
        else:
            yield "record-named" if report.unrecorded else "record-rulings" if report.undecided else "done"
        if pull.is_open:
            yield "debate-revision"


def _worded(steps: Sequence[str], state: DebateState | None, pull: Pull) -> Steps:
    # A label starts no run on a pull request that is older than the workflow, or whose last commit says [skip ci].
    steps = [*steps, *(["label-may-not-run"] if pull.label_starts_run and _NAME_A_LABEL & set(steps) else [])]
    report = state.report if state else None
    place = _place(report, pull) if report else ""
    worded = Steps([], [], pull.merged)
    for step in steps:
        text = render("action/steps", step=step, state=state, report=report, pull=pull, place=place)
        is_rare = step in _SMALL_PRINT or (step == "record-named" and worded.main)
        (worded.small_print if is_rare else worded.main).append(" ".join(filter(None, text.split("\n"))))
    return worded


def _place(report: Report, pull: Pull) -> str:
    """Where to look at a record, or to get it merged."""
    if report.place is None:
        return ""
    home, branch = pull.url.rpartition("/pull/")[0], quote(report.place.branch)
    if report.place.on_default_branch:
        return f"{home}/blob/{branch}/{quote(report.path)}"
    if report.place.pull_number:
        return f"{home}/pull/{report.place.pull_number}"
    return f"{home}/compare/{quote(pull.default_branch)}...{branch}?expand=1"
