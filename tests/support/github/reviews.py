"""Reviews and their threads, and how a thread follows its lines through later pushes."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from difflib import SequenceMatcher

_SUGGESTION = re.compile(r"(?ms)^ {0,3}(`{3,})suggestion[ \t]*\r?\n(.*?)^ {0,3}\1`*[ \t]*\r?$")


@dataclass(eq=False)
class Review:
    id: int
    user: str
    body: str
    state: str  # PENDING, COMMENTED, APPROVED or CHANGES_REQUESTED
    commit: str
    created_at: datetime


@dataclass(eq=False)
class ReviewComment:
    id: int
    review: Review
    body: str
    created_at: datetime
    updated_at: datetime
    revisions: list[str] = field(default_factory=list)  # earlier bodies, oldest first

    @property
    def user(self):
        return self.review.user


@dataclass(eq=False)
class ReviewThread:
    """`first` and `last` are lines of `path` at `commit`. A comment on a whole file has None for both."""

    id: int
    path: str
    first: int | None
    last: int | None
    commit: str
    comments: list[ReviewComment] = field(default_factory=list)
    resolved_by: str | None = None

    @property
    def body(self):
        return self.comments[0].body

    @property
    def suggestion(self):
        """The lines that the first comment suggests, or None if it has no suggestion."""
        found = _SUGGESTION.search(self.body)
        return found and [line.removesuffix("\r") for line in found[2].split("\n")[:-1]]

    def lines_at(self, storage, commit):
        """Where its first and last line are at that commit, or None if any of its lines has changed."""
        if self.first is None:
            return None
        old, new = (file_lines(storage, at, self.path) for at in (self.commit, commit))
        if old == new:
            return self.first, self.last
        for start, moved_to, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
            if start < self.first and self.last <= start + size:
                return self.first + moved_to - start, self.last + moved_to - start
        return None


def file_lines(storage, commit, path):
    """With their line ends. As in git, only a line feed ends a line."""
    return re.findall(rb"[^\n]*\n|[^\n]+", storage.read(commit, path) or b"")


def hunk_lines(patch):
    """For each hunk, the numbers of its added and unchanged lines. They are counted, not read from its header."""
    hunks = []
    for line in (patch or "").split("\n"):
        if line.startswith("@@"):
            start = int(re.search(r"\+(\d+)", line)[1])
            hunks.append([])
        elif line.startswith(("+", " ")):
            hunks[-1].append(start + len(hunks[-1]))
    return hunks
