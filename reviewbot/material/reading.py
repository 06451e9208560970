"""Reading the chosen files within the limits, and knowing why one must be withheld."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from reviewbot.encoding import decode
from reviewbot.material.filters import FILTERED
from reviewbot.material.git import Change, Entry
from reviewbot.material.limits import MAX_FILE_BYTES, MAX_SCANNED_BYTES, amount, check_total
from reviewbot.material.notebooks import as_source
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
    """Holds the text of each wanted file that may be sent. Everything is fetched at once.

    `docs` must be valid text. In `others`, a byte that cannot be decoded becomes a replacement mark.
    """

    def __init__(
        self,
        source: Source,
        docs: Collection[Entry],
        others: Collection[Entry],
        changes: Sequence[Change],
        denied: Matcher,
    ) -> None:
        self._source, self._denied, self._docs = source, denied, set(docs)
        self.stored: dict[Entry, bytes] = {}  # the docs as they are saved; filled in when `texts` is first read
        self._changes = {change.path: change for change in changes}
        wanted = [*self._docs, *others]
        self._filtered = source.filtered({path for entry in wanted for path in (entry.path, self._old_path(entry))})
        allowed = [entry for entry in wanted if not self._refusal_by_name(entry)]
        # git lists a denied file that was renamed and edited as one file deleted and another added.
        deleted = [change.old for change in changes if change.old and not change.new and change.old.kind == "file"]
        any_added = any(self.is_added(entry.path) for entry in allowed)
        self._deleted_denied = [entry for entry in deleted if denied(entry.path)] if any_added else []
        self.sizes = source.sizes({*allowed, *self._deleted_denied})

    def as_typed(self, entry: Entry) -> str:
        return self._source.as_typed(entry.path)

    def is_added(self, path: str) -> bool:
        return path in self._changes and self._changes[path].old is None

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
        return RENAMED if self.is_added(entry.path) and self._resembles_denied(self.texts[entry]) else ""

    @cached_property
    def texts(self) -> dict[Entry, str]:
        texts: dict[Entry, str] = {}
        held: Counter[str] = Counter()
        for batch in self._batches():
            for entry, data in self._source.read(batch).items():
                text = None if data.startswith(_NOT_PLAIN_TEXT) else decode(data, strict=entry in self._docs)
                if text is not None:
                    texts[entry] = as_source(entry.path, text)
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
        if self._denied(self._old_path(entry)):
            return RENAMED
        if {entry.path, self._old_path(entry)} & self._filtered:
            return FILTERED
        return "" if entry.kind == "file" else entry.kind

    def _old_path(self, entry: Entry) -> str:
        change = self._changes.get(entry.path)
        return change.old.path if change and change.old else entry.path

    def _resembles_denied(self, text: str) -> bool:
        """Whether at least half of the text stood in denied files that were deleted."""
        if not self._denied_lines:
            return False
        lines = _lines(text)
        shared = sum(map(len, lines & self._denied_lines))
        return shared > 0 and 2 * shared >= sum(map(len, lines))

    @cached_property
    def _denied_lines(self) -> set[str]:
        return {line for entry in self._deleted_denied for line in _lines(self.texts.get(entry, ""))}


def _lines(text: str) -> set[str]:
    return set(map(str.strip, text.split("\n")))
