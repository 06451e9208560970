"""What look-ups gave, in the journal: each note, and which lines of which version of a file, but not their text.

A resumed debate gives the models those same lines, even if other files or reviewbot's way of searching have changed.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from pydantic import ValidationError

from reviewbot.debate.asking.journal import RECIPIENT, Journal, JournalEntry, MismatchError
from reviewbot.model.disclosure import ApprovedFiles, SentLines
from reviewbot.text import cut
from reviewbot.value import Value

if TYPE_CHECKING:
    from reviewbot.material.scope import Found, ScopeFiles

_MENTIONS = "mentions"
_LONGEST_NOTE = 10_000


class _Result(Value):
    note: str = ""
    files: list[SentLines] = []


class _Turn(Value):
    results: list[_Result] = []
    approved: ApprovedFiles | None = None


class SavedLookups:
    def __init__(self, journal: Journal, scrub: Callable[[str], str]) -> None:
        self._journal, self._scrub = journal, scrub

    @property
    def has_replies(self) -> bool:
        """Whether it is a real debate's. The demo's recorded replies were sent to nobody."""
        return self._journal.is_replaying and bool(self._journal.recipients)

    def replay_mentions(self, files: "ScopeFiles") -> "list[Found] | None":
        return self._replay(files, _MENTIONS, 0)

    def save_mentions(self, files: "ScopeFiles", results: "Sequence[Found]") -> None:
        self._save(files, _MENTIONS, 0, results, files.approved())

    def replay(self, files: "ScopeFiles", seat: str, turn: int) -> "list[Found] | None":
        """Raises InputError if a file that was sent has changed since."""
        return self._replay(files, f"results for {seat}", turn)

    def save(self, files: "ScopeFiles", seat: str, turn: int, results: "Sequence[Found]") -> None:
        self._save(files, f"results for {seat}", turn, results)

    def _replay(self, files: "ScopeFiles", step: str, turn: int) -> "list[Found] | None":
        from reviewbot.material.scope import Found

        if (entry := self._journal.replay(RECIPIENT, step, turn)) is None:
            return None
        found, size = [], 0
        for result in _read(entry).results:
            found.append(Found(self._scrub(cut(result.note, _LONGEST_NOTE)), list(map(files.again, result.files))))
            size += sum(file.size for file in found[-1].files)
            if size > files.scope.byte_limit:
                raise MismatchError
        return found

    def _save(
        self,
        files: "ScopeFiles",
        step: str,
        turn: int,
        results: "Sequence[Found]",
        approved: ApprovedFiles | None = None,
    ) -> None:
        kept = [_Result(note=found.note, files=list(map(files.sent_lines, found.files))) for found in results]
        saved = _Turn(results=kept, approved=approved).model_dump(mode="json", exclude_defaults=True)
        self._journal.write(JournalEntry(seat=RECIPIENT, step=step, round=turn, reply=saved, usable=False))


def approved_files(journal: Journal) -> ApprovedFiles | None:
    """The files that the scope had when this debate began at a terminal."""
    saved = (entry for entry in journal.entries if (entry.seat, entry.step) == (RECIPIENT, _MENTIONS))
    return next((_read(entry).approved for entry in saved), None)


def _read(entry: JournalEntry) -> _Turn:
    try:
        return _Turn.model_validate(entry.reply)
    except ValidationError:
        raise MismatchError from None
