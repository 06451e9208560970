"""From the record label to the decisions log. RECORDING is written first, so that any later run can finish the job."""

from functools import partial

from reviewbot.action.answering import answer
from reviewbot.action.board import Board
from reviewbot.action.github import Api, GitHubError
from reviewbot.action.log import Log
from reviewbot.action.state import Narrowing
from reviewbot.action.steps import Answer, ApplyNarrowing, Confirm
from reviewbot.action.thread import Posted
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.report.decisions import Confirmation, add_to_record
from reviewbot.text import cut

MAX_PROBLEM_CHARACTERS = 500
_GRANT_ACCESS = "Give the record job `contents: write`, or a valid `record-token` that may push."


def narrow(board: Board, step: ApplyNarrowing) -> None:
    narrowing = Narrowing(command=step.command.act, items=step.items)
    board.amend_report(step.report, narrowing=narrowing, last_narrowing=step.command.id)
    if step.error:
        answer(board, Answer(step.command, "record", step.error))
    else:
        board.conversation.mark_answered(step.command.id)


def confirm(board: Board, step: Confirm) -> None:
    """The rules then find the label spent, and the record unfinished."""
    board.amend_report(step.report, "recording", confirmation=step.label.applied, confirmed=step.items, problem="")


def write_log(board: Board, api: Api, posted: Posted) -> None:
    report, pull = posted.report, board.pull
    assert report.confirmation
    debate = report.recordable
    confirmation = Confirmation(report.confirmation.by, report.confirmation.at, pull.number, pull.url, pull.merged)
    links = board.links(debate.commit)
    amend = partial(add_to_record, recordable=debate, ids=report.confirmed, confirmation=confirmation, links=links)
    try:
        destination = Log(api, pull, report.path, debate.id, amend).write()
    except (GitHubError, InputError) as error:
        if isinstance(error, GitHubError) and error.passing:
            raise
        remedy = _GRANT_ACCESS if isinstance(error, GitHubError) else error.next_step
        problem = f"{cut(error.cause, MAX_PROBLEM_CHARACTERS)} {remedy}"
        board.amend_report(posted, "recorded" if report.recorded else "reported", confirmed=[], problem=problem)
        board.job.fail(ReviewbotError(f"Nothing was recorded. {error.cause}", remedy), "refused")
        return
    recorded = [item.id for item in report.items if item.id in (*report.recorded, *report.confirmed)]
    board.amend_report(
        posted,
        "recorded",
        confirmed=[],
        narrowing=None,
        recorded=recorded,
        destination=destination,
        accepted=pull.merged,
    )
    board.job.log(f"Recorded {', '.join(report.confirmed)} in {report.path} on {destination.branch}.")
    board.job.did("recorded")
