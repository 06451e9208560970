"""What a new debate on this pull request takes over from the earlier ones."""

from reviewbot.action.comments.state import LogRead
from reviewbot.action.rules.thread import Posted, Thread
from reviewbot.debate.carryover import MAX_NOTE_CHARACTERS, CarryOver
from reviewbot.errors import InputError
from reviewbot.model.disclosure import NOTE, Material
from reviewbot.request import Request, parse_comment


def carry_over(thread: Thread, resuming: Posted | None = None) -> CarryOver:
    """Items, notes and answers come from the newest report. No id that any debate showed is used again."""
    newest = thread.newest_report
    if newest and newest.report.shown:
        carried = CarryOver.of(newest.report.outcome)
    else:
        carried = CarryOver.from_earlier(thread.earlier_items)
    carried.last_number = max([carried.last_number, *(posted.state.last_number for posted in thread.debates)])
    after = newest.state.command.id if newest else 0
    for posted in thread.debates:  # one that broke off had every note before it, and perhaps its own
        if posted.state.note and posted.state.command.id > after and posted != resuming:
            carried.note = posted.state.note
    return carried


def notes_in(material: Material) -> str:
    lines = (line.text for file in material.files if file.path == NOTE for line in file.lines)
    return "\n".join(lines)[-MAX_NOTE_CHARACTERS:]


def log_read(thread: Thread, material: Material) -> LogRead | None:
    """A debate without look-ups still shows the earlier items that quote a decision."""
    newest, scope = thread.newest_report, material.scope
    log = newest.state.log_read if newest else None
    if scope and scope.log_commit:
        log = LogRead(folder=scope.log_folder, commit=scope.log_commit)
    if log is None:
        return None
    staged = (file.path for file in material.files if file.kind != "lookup" and file.path.startswith(f"{log.folder}/"))
    return log.model_copy(update={"staged": sorted({*log.staged, *staged})})


def request_again(thread: Thread, posted: Posted) -> Request:
    """The stored command with the note as it is now. A note that was edited or deleted changes the hash."""
    assert posted.state.offer
    request = parse_comment(posted.state.offer.command_line)
    if not isinstance(request, Request):
        raise InputError("The stored command cannot be read.", "Post the `/debate` command again.")
    original = thread.comment(posted.state.command.id)
    return request._replace(note=original.command.note if original and isinstance(original.command, Request) else "")
