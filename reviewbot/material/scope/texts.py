"""The texts of a scope's files, each redacted when it is first needed.

Unredacted text is never handed out. It is searched only to skip the files that cannot match.
"""

import heapq
import os
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from reviewbot.errors import DebateError, StoppedError
from reviewbot.material.redaction import Redactor
from reviewbot.material.redaction.spans import MARK
from reviewbot.material.scope.kinds import Tier, tier
from reviewbot.material.scope.names import plain
from reviewbot.material.stage import split_lines
from reviewbot.model.disclosure import Redaction

HIDDEN = "\0"  # replaces each redaction mark for matching; no look-up may hold it


class RedactedFile:
    """One file, redacted."""

    def __init__(self, name: str, text: str, findings: list[Redaction]) -> None:
        self.name, self.text, self.findings = name, text, findings

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def masked(self) -> str:
        """The text with its redaction marks hidden, so that whatever is found in it is also in the unredacted text."""
        return MARK.sub(HIDDEN, self.text)


class _Stored(NamedTuple):
    folded: bytes
    start: int
    size: int


def fold(text: str) -> bytes:
    """For matching in any case. Unlike `lower`, `casefold` treats a letter the same whatever stands beside it."""
    return text.encode().lower() if text.isascii() else text.casefold().encode(errors="replace")


class Texts:
    def __init__(self, texts: Iterable[tuple[str, str]], redactor: Redactor) -> None:
        self._redactor = redactor
        self._stored: dict[str, _Stored] = {}
        self._redacted: dict[str, RedactedFile | None] = {}
        self.lengths: dict[str, int] = {}  # in lines, since bytes would give away a secret's length
        try:
            # Only the lower-case copies stay in memory. The originals go to an unnamed temporary file.
            self._temporary = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._temporary.close)
            start = 0
            for name, text in texts:
                size = self._temporary.write(text.encode(errors="replace"))
                self._stored[name] = _Stored(fold(text), start, size)
                self.lengths[name] = text.count("\n") + (text[-1:] not in ("", "\n"))
                start += size
            self._temporary.flush()
        except OSError as error:
            cause = f"The files for look-ups could not be kept in the temporary folder ({error.strerror})."
            raise DebateError(cause, "Free some space there, or share less with `--lookup GLOB`.") from None
        self.tiers = {name: tier(plain(name)) for name in self._stored}

    def redacted(self, name: str) -> RedactedFile | None:
        """The redacted file, or None if the scan for secrets failed."""
        if name not in self._redacted:
            try:
                self._redacted[name] = RedactedFile(name, *self._redactor.redact(self._raw(name), name))
            except StoppedError:
                raise
            except DebateError:
                self._redacted[name] = None
        return self._redacted[name]

    def matches(
        self,
        names: Iterable[str],
        wanted: bytes,
        weight: Callable[[str], float],
        score: Callable[[str, str], int] | None = None,
    ) -> "Matches":
        """The files whose redacted text has a score, which by default is how often it holds the folded `wanted`.

        `score` gets the name and text of a file that holds `wanted`. It must never give more to the masked text than
        to the raw one.
        """

        def at_most(name: str) -> int:
            folded = self._stored[name].folded
            return folded.count(wanted) if score is None else wanted in folded and score(name, self._raw(name))

        def exactly(name: str) -> int:
            if (file := self.redacted(name)) is None:
                return 0
            folded = fold(file.masked)
            return folded.count(wanted) if score is None else wanted in folded and score(name, file.masked)

        return Matches(self, names, weight, at_most, exactly)

    def _raw(self, name: str) -> str:
        _, start, size = self._stored[name]
        return os.pread(self._temporary.fileno(), size, start).decode()


class Matches:
    """Matching files by tier and then by score, in the same order as if every file had been redacted first.

    Redaction can only lower a score. So a file is redacted once its unredacted score is the highest left, and is handed
    out once its redacted score is. A match inside a secret therefore costs time, but never changes the answer.
    """

    def __init__(
        self,
        texts: Texts,
        names: Iterable[str],
        weight: Callable[[str], float],
        at_most: Callable[[str], int],
        exactly: Callable[[str], int],
    ) -> None:
        self._texts, self._weight, self._at_most, self._exactly = texts, weight, at_most, exactly
        self._waiting: list[list[str]] = [[] for _ in Tier]
        for name in names:
            self._waiting[texts.tiers[name]].append(name)
        self._heap: list[tuple[float, str, bool]] = []

    def __iter__(self) -> Iterator[RedactedFile]:
        while self._heap or self._waiting:
            if not self._heap:
                for name in self._waiting.pop(0):
                    self._push(name, self._at_most(name), is_exact=False)
                continue
            _, name, is_exact = heapq.heappop(self._heap)
            if not is_exact:
                self._push(name, self._exactly(name), is_exact=True)
            elif file := self._texts.redacted(name):
                yield file

    def has_more(self) -> bool:
        """Whether another file matches. One is enough, so the shortest are tried first."""
        groups = [[name for _, name, _ in self._heap], *self._waiting]
        names = (name for group in groups for name in sorted(group, key=self._texts.lengths.__getitem__))
        return any(self._at_most(name) and self._exactly(name) for name in names)

    def _push(self, name: str, score: int, *, is_exact: bool) -> None:
        if score:
            heapq.heappush(self._heap, (-score * self._weight(name), name, is_exact))
