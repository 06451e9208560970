"""Reading the chosen files within the limits, and knowing why one must be withheld."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from reviewbot.encoding import decode
from reviewbot.material.git import Change, Entry
from reviewbot.material.limits import MAX_FILE_BYTES, MAX_SCANNED_BYTES, amount, check_total
from reviewbot.material.paths import Matcher
from reviewbot.material.sources import Source

UNREADABLE = "binary"
IN_LFS = "a pointer to a file in Git LFS or git-annex"
_POINTER = re.compile(
    r"version https://(git-lfs|hawser)\.github\.com/spec/v\d+\n.*oid \w+:|/annex/objects/\S+\s*$", re.DOTALL
)
_NOT_PLAIN_TEXT = (b"%PDF-", b"{\\rtf")
RENAMED = "renamed from a file on the deny list"


class Reader:
    """Holds the text of each wanted file that may be sent. Everything is fetched at once."""

    def __init__(
        self,
        source: Source,
        doc: Entry | None,
        offered: Collection[Entry],
        changes: Sequence[Change],
        denied: Matcher,
        more_docs: Sequence[Entry] = (),
    ) -> None:
        self._source, self._denied = source, denied
        self._docs = [doc, *more_docs] if doc else []
        self.stored: dict[Entry, bytes] = {}  # the docs as they are saved; filled with `texts`
        self._changes = {change.path: change for change in changes}
        allowed = [entry for entry in (*self._docs, *offered) if not self._refusal_by_name(entry)]
        # A denied file that was renamed and edited shows only as one file gone and another new.
        gone = [change.old for change in changes if change.old and not change.new and change.old.kind == "file"]
        self._gone = [entry for entry in gone if denied(entry.path)] if any(map(self._is_added, allowed)) else []
        self.sizes = source.sizes({*allowed, *self._gone})

    def refusal(self, entry: Entry) -> str:
        """Why this file is withheld, or nothing."""
        if reason := self._refusal_by_name(entry):
            return reason
        if self.sizes[entry] > MAX_FILE_BYTES:
            return f"larger than {amount(MAX_FILE_BYTES)}"
        if entry not in self.texts:
            return UNREADABLE
        if _POINTER.match(self.texts[entry], 0, 1_024):
            return IN_LFS
        return RENAMED if self._is_added(entry) and self._resembles_denied(self.texts[entry]) else ""

    @cached_property
    def texts(self) -> dict[Entry, str]:
        texts: dict[Entry, str] = {}
        held: Counter[str] = Counter()
        for batch in self._batches():
            for entry, data in self._source.read(batch).items():
                text = None if data.startswith(_NOT_PLAIN_TEXT) else decode(data, strict=entry in self._docs)
                if text is not None:
                    texts[entry] = text
                    held[entry.path] += len(data)
                    if entry in self._docs:
                        self.stored[entry] = data
            check_total("The files to scan, old and new,", held, MAX_SCANNED_BYTES)
        return texts

    def _batches(self) -> Iterator[list[Entry]]:
        """A few megabytes at a time, so that binaries never add up in memory."""
        batch: list[Entry] = []
        total = 0
        for entry, size in sorted(self.sizes.items(), key=lambda pair: (-pair[1], pair[0])):
            if size <= MAX_FILE_BYTES:
                batch.append(entry)
                total += size
            if total > MAX_FILE_BYTES:
                yield batch
                batch, total = [], 0
        yield batch

    def _refusal_by_name(self, entry: Entry) -> str:
        if self._denied(entry.path):
            return "on the deny list"
        change = self._changes.get(entry.path)
        if change and change.old and change.old.path != entry.path and self._denied(change.old.path):
            return RENAMED
        return "" if entry.kind == "file" else entry.kind

    def _is_added(self, entry: Entry) -> bool:
        return entry.path in self._changes and self._changes[entry.path].old is None

    def _resembles_denied(self, text: str) -> bool:
        """Whether at least half of the text stood in denied files that are gone."""
        if not self._denied_lines:
            return False
        lines = _lines(text)
        shared = sum(map(len, lines & self._denied_lines))
        return shared > 0 and 2 * shared >= sum(map(len, lines))

    @cached_property
    def _denied_lines(self) -> set[str]:
        return {line for entry in self._gone for line in _lines(self.texts.get(entry, ""))}


def _lines(text: str) -> set[str]:
    return set(map(str.strip, text.split("\n")))
