"""The working tree's files as they stood when the scope was offered, so that a later edit is never served."""

import os
import stat
import time
from functools import cache

from reviewbot.encoding import decode
from reviewbot.material.git import Entry
from reviewbot.material.limits import MAX_FILE_BYTES
from reviewbot.material.reading import UNREADABLE
from reviewbot.material.sources import WorkingTree

NO_ACCESS = "not readable"
_SNIFFED_BYTES = 4_096


class Disk:
    def __init__(self, tree: WorkingTree) -> None:
        self._tree, self._root = tree, str(tree.root)
        self._seen: dict[str, os.stat_result] = {}

    def listing(self) -> dict[str, Entry]:
        """The files that git lists and that still exist, each with the kind that it has on disk."""
        is_direct = cache(lambda folder: (self._tree.root / folder).resolve() == self._tree.root / folder)
        entries, started = {}, time.time_ns()
        for path, entry in self._tree.listing().items():
            try:
                self._seen[path] = seen = os.lstat(f"{self._root}/{path}")
            except OSError:
                continue
            if stat.S_ISLNK(seen.st_mode) or not is_direct(path.rpartition("/")[0]):
                entries[path] = Entry(path, "symlink")
            elif entry.kind == "submodule":
                entries[path] = entry
            elif stat.S_ISREG(seen.st_mode):  # git's id may be out of date for a file that was saved just now
                entries[path] = entry if seen.st_ctime_ns < started else Entry(path)
            elif not stat.S_ISDIR(seen.st_mode):
                entries[path] = Entry(path, "special file")
        return entries

    def size(self, path: str) -> int:
        return self._seen[path].st_size

    def with_id(self, entry: Entry) -> Entry | str:
        """The entry with the id of its contents, or why it is withheld. Only what git has no id for is read whole."""
        try:
            data, _ = self._read(entry.path, _SNIFFED_BYTES if entry.blob else MAX_FILE_BYTES)
        except OSError:
            return NO_ACCESS
        if b"\0" in data[:_SNIFFED_BYTES] and decode(data[:_SNIFFED_BYTES]) is None:
            return UNREADABLE
        return entry if entry.blob else entry._replace(blob=self._tree.blob_id(data))

    def read(self, entry: Entry) -> bytes | None:
        """The contents of an entry from `with_id`, or None if it has changed since."""
        try:
            data, now = self._read(entry.path, MAX_FILE_BYTES)
        except OSError:
            return None
        # Compare timestamps first. Where git converts line ends, an unchanged file does not match its id.
        if _stamp(now) == _stamp(self._seen[entry.path]):
            return data
        return data if now.st_size == len(data) and self._tree.blob_id(data) == entry.blob else None

    def _read(self, path: str, most: int) -> tuple[bytes, os.stat_result]:
        descriptor = os.open(f"{self._root}/{path}", os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:
            data, wanted = b"", min(most, self.size(path))
            while len(data) < wanted and (more := os.read(descriptor, wanted - len(data))):
                data += more
            return data, os.fstat(descriptor)
        finally:
            os.close(descriptor)


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
