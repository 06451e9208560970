"""What a new debate on this pull request takes over from the earlier ones."""

from reviewbot.action.rules.thread import Posted, Thread
from reviewbot.comment_commands import parse_comment
from reviewbot.errors import InputError
from reviewbot.model.disclosure import NOTE, Material
from reviewbot.model.outcome import History
from reviewbot.request import Request


def history_of(thread: Thread, resuming: Posted | None = None) -> History:
    """Items, notes and answers come from the newest report. No id that any debate showed is used again."""
    newest = thread.newest_report
    history = newest.report.outcome.history() if newest else History()
    history.last_number = max([history.last_number, *(posted.state.last_number for posted in thread.debates)])
    after = newest.state.command.id if newest else 0
    for posted in thread.debates:  # a debate that broke off stored all notes up to its own
        if posted.state.note and posted.state.command.id > after and posted != resuming:
            history.note = posted.state.note
    return history


def notes_in(material: Material) -> str:
    lines = (line.text for file in material.files if file.path == NOTE for line in file.lines)
    return "\n".join(lines)


def request_again(thread: Thread, posted: Posted) -> Request:
    """The stored command with the note as it is now. A note that was edited or deleted changes the hash."""
    assert posted.state.staged
    request = parse_comment(posted.state.staged.command_line)
    if not isinstance(request, Request):
        raise InputError("The stored command cannot be read.", "Post the `/debate` command again.")
    original = thread.comment(posted.state.note_comment)
    return request._replace(note=original.command.note if original and isinstance(original.command, Request) else "")
