"""Which files a person asked to share, and for how long a talk."""

from typing import NamedTuple

USUAL_ROUNDS, MAX_ROUNDS = 3, 10  # of a duet


class FileRange(NamedTuple):
    """`--file PATH[:A-B]`. Without lines it means the whole file."""

    path: str
    lines: tuple[int, int] | None = None

    @property
    def as_typed(self) -> str:
        return f"{self.path}:{self.lines[0]}-{self.lines[1]}" if self.lines else self.path


class Selection(NamedTuple):
    doc: str | None = None
    diff: tuple[str, ...] | None = None  # None without --diff; empty for every changed file
    files: tuple[FileRange, ...] = ()
    lookup: tuple[str, ...] | None = None  # None without --lookup; empty for the whole repository
    more_docs: tuple[str, ...] = ()  # named after `doc`, as parts of the same design
