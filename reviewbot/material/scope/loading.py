"""Reads the approved files in batches, and leaves out those that turn out to be binary, too large or denied."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from reviewbot.encoding import decode
from reviewbot.material.git import Change, Entry
from reviewbot.material.limits import MAX_FILE_BYTES, amount
from reviewbot.material.notebooks import as_source
from reviewbot.material.paths import Matcher
from reviewbot.material.reading import RENAMED, UNREADABLE, Reader
from reviewbot.material.scope.disk import Disk
from reviewbot.material.scope.limits import FILES_IN_A_FETCH, check_scope
from reviewbot.material.sources import Source

TOO_LARGE = f"larger than {amount(MAX_FILE_BYTES)}"
EDITED = "changed after the request was made"


class ScopeFile(NamedTuple):
    entry: Entry
    on_disk: bool = False
    is_record: bool = False
    is_changed: bool = False  # by the pull request or the branch


class Loader:
    def __init__(
        self, source: Source, disk: Disk | None, changes: Sequence[Change], denied: Matcher, candidates: Collection[str]
    ) -> None:
        self._source, self._disk, self._changes = source, disk, changes
        self._denied, self._candidates = denied, candidates

    def texts(self, files: Mapping[str, ScopeFile], left_out: Counter[str]) -> Iterator[tuple[str, str]]:
        """Each name with its text, not yet redacted. The others are counted in `left_out`, by reason."""
        for name, data in self._contents(files):
            text = decode(data) if isinstance(data, bytes) else None
            if text is None:
                left_out[data if isinstance(data, str) else UNREADABLE] += 1
            elif files[name].is_record:
                yield name, self._source.record_as_it_stands(files[name].entry.path, text)
            else:
                yield name, as_source(name, text)

    def _contents(self, files: Mapping[str, ScopeFile]) -> Iterator[tuple[str, bytes | str]]:
        """Each file's bytes, or why there are none."""
        stored = {name: file.entry for name, file in files.items() if not file.on_disk}
        sizes = self._fetch(list(stored.values()))
        heads = {entry.path for name, entry in stored.items() if not files[name].is_record}
        renamed = renamed_from_denied(self._source, heads, self._changes, self._denied)
        batch: dict[str, Entry] = {}
        held = 0
        for name, file in files.items():
            if self._disk and file.on_disk:
                data = self._disk.read(file.entry)
                yield name, EDITED if data is None else data
            elif sizes[file.entry] > MAX_FILE_BYTES:
                yield name, TOO_LARGE
            elif file.entry.path in renamed and not file.is_record:
                yield name, RENAMED
            else:
                batch[name] = file.entry
                held += sizes[file.entry]
                if held > MAX_FILE_BYTES:
                    yield from self._read(batch)
                    batch, held = {}, 0
        yield from self._read(batch)

    def _fetch(self, entries: Sequence[Entry]) -> dict[Entry, int]:
        """git's listings give no sizes, so on a pull request the limit in bytes can only be checked here."""
        sizes: dict[Entry, int] = {}
        for start in range(0, len(entries), FILES_IN_A_FETCH):
            sizes |= self._source.sizes(entries[start : start + FILES_IN_A_FETCH])
            kept = {entry.path: size if size <= MAX_FILE_BYTES else 0 for entry, size in sizes.items()}
            check_scope(self._source, {entry.path for entry in entries}, self._candidates, kept)
        return sizes

    def _read(self, batch: Mapping[str, Entry]) -> Iterator[tuple[str, bytes]]:
        contents = self._source.read(list(batch.values()))
        return ((name, contents[entry]) for name, entry in batch.items())


def renamed_from_denied(source: Source, paths: Collection[str], changes: Sequence[Change], denied: Matcher) -> set[str]:
    """Those of `paths` that are new, and mostly the text of a denied file that is gone."""
    if not any(change.old and not change.new and denied(change.old.path) for change in changes):
        return set()
    added = [change.new for change in changes if change.new and not change.old and change.path in paths]
    reader = Reader(source, (), added, changes, denied)
    return {entry.path for entry in added if reader.refusal(entry) == RENAMED}
