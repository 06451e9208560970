"""A CLI saves a prompt before it is answered, so a retry would show the model that prompt twice."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reviewbot.channels.faults import FailureError


@contextmanager
def undoing_a_failure(session_files: Callable[[], Iterable[Path]]) -> Iterator[None]:
    """Put a session's files back as they were if the call fails."""
    before = {file: file.read_bytes() for file in session_files() if file.is_file()}
    try:
        yield
    except FailureError:
        with suppress(OSError):  # the call's own failure is the one to report
            for file in set(filter(Path.is_file, session_files())) - before.keys():
                file.unlink()
            for file, data in before.items():
                file.write_bytes(data)
        raise
