"""Ways for a debate's comment to end other than with a report."""

from reviewbot.action import comment
from reviewbot.action.board import Board
from reviewbot.action.state import Debate
from reviewbot.action.steps import RefuseCommand
from reviewbot.action.thread import Posted
from reviewbot.errors import InputError, UsageError
from reviewbot.report.templates import render
from reviewbot.request import COMMENT_USAGE

FOUND_DEAD = "Its run ended without a report: it was cancelled, timed out or lost its runner."


def end_unstarted(board: Board, step: RefuseCommand) -> None:
    """Bad input is refused, which is no failure. Anything else that keeps a debate from starting is one."""
    refused = isinstance(step.error, InputError)
    state = Debate(status="refused" if refused else "incomplete", command=step.command.act, run_url=board.job.run_url)
    usage = COMMENT_USAGE if isinstance(step.error, UsageError) else ""
    board.answer(state, render("action/unstarted", refused=refused, error=step.error, usage=usage))
    if refused:
        board.job.log(f"Refused: {step.error}")
        board.job.did("refused")
    else:
        board.job.fail(step.error)


def close_dead(board: Board, posted: Posted, cause: str = FOUND_DEAD) -> None:
    content = comment.with_record(render("action/dead", cause=cause), comment.record_in(posted.comment.body))
    board.set_commit_status(board.rewrite(posted, content, status="incomplete").state)


def supersede(board: Board, posted: Posted, cause: str, *, see: int | None = None) -> None:
    content = comment.folded(posted.comment.body, "This request was withdrawn.", cause)
    board.rewrite(posted, content, see=see, status="superseded")


def fold(board: Board, posted: Posted) -> None:
    reason = f"It read commit `{posted.report.recordable.commit[:7]}`."
    board.amend_report(posted, content=comment.folded(posted.comment.body, "An earlier debate.", reason), folded=True)
