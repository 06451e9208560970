"""A label approves one bot comment, as it stood when the label was applied. One yes, one use."""

from reviewbot.action.comments.state import Act
from reviewbot.action.rules.steps import AwaitHistory, Confirm, RefuseLabel, RemoveLabel, Share, Step
from reviewbot.action.rules.thread import RECORD, SHARE, Label, Posted, Thread


def unexplained(thread: Thread, name: str) -> AwaitHistory | None:
    return AwaitHistory(name) if name in thread.labels and thread.labels[name] is None else None


def spent(thread: Thread, name: str) -> RemoveLabel | None:
    label = thread.labels.get(name)
    if label is None:
        return None
    used = [posted.state.approval for posted in thread.debates]
    used += [posted.report.confirmation for posted in thread.reports]
    used += [reply.answers for reply in thread.replies if reply.to == "label"]
    return RemoveLabel(label) if label.applied in used else None


def share(thread: Thread) -> Step | None:
    label, request = thread.labels.get(SHARE), thread.open_request
    if label is None:
        return None
    if not is_by_maintainer(thread, label):
        return RefuseLabel(label, "not-maintainer")
    if request is None:
        return RefuseLabel(label, "no-offer")
    if not thread.pull.is_open:
        return RefuseLabel(label, "closed")
    changes = [request.state.command] if request.state.replaces else []
    return _refusal(thread, label, request, changes) or Share(request, label)


def record(thread: Thread) -> Step | None:
    label, posted = thread.labels.get(RECORD), thread.newest_report
    if label is None:
        return None
    if not is_by_maintainer(thread, label):
        return RefuseLabel(label, "not-maintainer")
    if posted is None:
        return RefuseLabel(label, "no-offer")
    if thread.pull.stage == "closed":
        return RefuseLabel(label, "closed")
    report = posted.report
    if report.folded:
        return RefuseLabel(label, "folded", posted)
    if report.choice and not report.choice.items:
        return RefuseLabel(label, "voided", posted)
    if follows_a_refused_ruling(thread, label):
        return RefuseLabel(label, "unruled", posted)
    is_to_be_accepted = report.has_record and report.stage != thread.pull.stage == "merged"
    if not (any(report.plan) or is_to_be_accepted):
        return RefuseLabel(label, "nothing-left", posted)
    pages = thread.pages_of(posted.state).values()
    if not posted.state.edited and any(page.updated > max(label.applied.at, posted.comment.updated) for page in pages):
        return RefuseLabel(label, "early", posted)
    changes = [posted.state.asked_by] if report.replaces else []
    return _refusal(thread, label, posted, changes + report.choices) or Confirm(posted, label)


def is_by_maintainer(thread: Thread, label: Label) -> bool:
    return label.by_person and thread.is_maintainer(label.applied.by)


def came_after(label: Label, offer: Posted) -> bool:
    """People who choose or rule, and label at once, need not wait for the bot to show what they did."""
    report = offer.state.report
    if report and report.choices and (last := report.choices[-1]).by == label.applied.by:
        offered = max(offer.first_posted, report.confirmation.at) if report.confirmation else offer.first_posted
        if last.at > offered:
            return label.applied.at >= last.at
    return label.applied.at > offer.comment.updated


def follows_a_refused_ruling(thread: Thread, label: Label) -> bool:
    """Whoever rules and labels at once expects the ruling to hold, and has not yet been told otherwise."""
    since = (comment.reply for comment in thread.comments if comment.created >= label.applied.at)
    return any(reply and reply.to == "ruling" for reply in since)


def is_intact(offer: Posted) -> bool:
    return not offer.state.edited


def unseen(thread: Thread, label: Label, changes: list[Act]) -> tuple[Act, ...]:
    """The changes by other people that the labeller had not been pointed to when they applied the label."""
    person = label.applied.by
    before = (comment.reply for comment in thread.comments if comment.created < label.applied.at)
    shown = {id for reply in before if reply and reply.answers.by == person for id in reply.warned_of}
    return tuple(change for change in changes if change.by != person and change.id not in shown)


def _refusal(thread: Thread, label: Label, offer: Posted, changes: list[Act]) -> RefuseLabel | None:
    if not is_intact(offer):
        return RefuseLabel(label, "edited", offer)
    if news := unseen(thread, label, changes):
        return RefuseLabel(label, "changed", offer, news)
    return None if came_after(label, offer) else RefuseLabel(label, "early", offer)
