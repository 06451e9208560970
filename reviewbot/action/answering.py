"""Replies in comments of their own, which change no debate."""

from reviewbot.action.board import Board
from reviewbot.action.state import Reply
from reviewbot.action.steps import Answer, RefuseLabel
from reviewbot.debate.checkup import Checkup
from reviewbot.errors import ReviewbotError
from reviewbot.report.checkup import render_checkup
from reviewbot.report.templates import Markdown, render
from reviewbot.request import COMMENT_USAGE


def answer(board: Board, step: Answer, checkup: Checkup | None = None) -> None:
    found = Markdown(render_checkup(checkup) if checkup else "")
    content = render("action/answer", step=step, usage=COMMENT_USAGE, checkup=found)
    board.reply(Reply(to=step.kind, answers=step.command.act), content, _where_things_stand(board))
    if step.kind != "stranger":
        board.conversation.mark_answered(step.command.id)
    if step.error or step.kind == "stranger":
        board.job.did("refused")


def refuse_label(board: Board, step: RefuseLabel, error: ReviewbotError | None = None) -> None:
    """The reply comes first: if the run dies here, the next one sees that this label has had its answer."""
    state = Reply(to="label", answers=step.label.applied, warned_of=[change.id for change in step.changes])
    content = render("action/label_refused", step=step, error=error, pull=board.pull)
    board.reply(state, content, _where_things_stand(board, step.label.name))
    board.conversation.remove_label(step.label.name)
    board.job.log(f"The label {step.label.name} was refused ({step.reason}).")
    board.job.did("refused")


def _where_things_stand(board: Board, label: str = "") -> str:
    thread = board.thread
    request, posted = thread.open_request, thread.newest_report
    recordable = posted and posted.report.items and not (posted.report.folded or posted.state.edited)
    return render(
        "action/overview",
        pull=thread.pull,
        label=label,
        request=request if request and thread.pull.is_open and not request.state.edited else None,
        posted=posted if recordable else None,
        last=thread.debates[-1].state if thread.debates else None,
    )
