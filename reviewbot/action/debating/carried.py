"""What a new debate on this pull request takes over from the earlier ones."""

from reviewbot.action.rules.thread import Posted, Thread
from reviewbot.debate.carryover import CarryOver
from reviewbot.errors import InputError
from reviewbot.request import Request, parse_comment


def carry_over(thread: Thread) -> CarryOver:
    """Items, notes and answers come from the newest report. No id that any debate showed is used again."""
    newest = thread.newest_report
    if newest and newest.report.shown:
        carried = CarryOver.of(newest.report.outcome)
    else:
        carried = CarryOver.from_earlier(thread.earlier_items)
    carried.last_number = max([carried.last_number, *(posted.state.last_number for posted in thread.debates)])
    return carried


def request_again(thread: Thread, posted: Posted) -> Request:
    """The stored command with the note as it is now. A note that was edited or deleted changes the hash."""
    assert posted.state.offer
    request = parse_comment(posted.state.offer.command_line)
    if not isinstance(request, Request):
        raise InputError("The stored command cannot be read.", "Post the `/debate` command again.")
    original = thread.comment(posted.state.command.id)
    return request._replace(note=original.command.note if original and isinstance(original.command, Request) else "")
