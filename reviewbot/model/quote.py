"""A quote that code found in what was sent."""

from typing import Literal

from reviewbot.value import Value

QuoteRole = Literal["design", "code", "decision", "note"]  # a note is what a person typed, answers included


class Quote(Value):
    """`sentence` is the source's own whole sentence, whatever part of it a model copied."""

    path: str
    line: int
    sentence: str
    last_line: int = 0  # 0 if it was stored without its range
    role: QuoteRole = "design"
    commit: str = ""  # where it was found
    status: str = ""  # of its record, as written there, if that record binds nobody
    removed: bool = False  # the change takes it out of the design; `line` is where it stood
    untouched: bool = False  # it stands in a design that the change edits, in text that the change leaves alone

    @property
    def lines(self) -> range:
        return range(self.line, max(self.line, self.last_line) + 1)

    def is_same(self, other: "Quote") -> bool:
        return (self.path, self.sentence) == (other.path, other.sentence)
