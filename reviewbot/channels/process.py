"""Run one program with a deadline and a cap on its output, and leave nothing of it running."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from reviewbot.channels.faults import FailureError
from reviewbot.channels.host import TICK, Host

# Some CLIs echo the prompt and repeat the reply in their events, so this is far above the cap on a reply.
MAX_OUTPUT_BYTES = 32_000_000
STDERR_KEPT = 64_000


class Finished(NamedTuple):
    code: int
    stdout: str
    stderr: str


def run_program(
    host: Host,
    command: Sequence[str],
    *,
    environment: Mapping[str, str],
    seconds: float,
    stdin: Path = Path(os.devnull),
    folder: Path | None = None,
    is_last_line: Callable[[bytes], bool] = lambda line: False,
) -> Finished:
    """`is_last_line` is for a program that may keep running after it has printed its result."""
    host.raise_if_stopped()
    deadline = time.monotonic() + seconds
    # Files, not pipes: Node programs exit without draining a full pipe, and a stray child can hold one open.
    with (
        stdin.open("rb") as source,
        tempfile.TemporaryFile("a+b", dir=host.folder) as stdout,
        tempfile.TemporaryFile("a+b", dir=host.folder) as stderr,
    ):
        try:
            process = subprocess.Popen(
                command,
                stdin=source,
                stdout=stdout,
                stderr=stderr,
                cwd=folder or host.stage,
                env=environment,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise FailureError("missing", f"{command[0]}: {getattr(error, 'strerror', error)}") from None
        with process, host.watching(process.pid):
            waiter = threading.Thread(target=process.wait, daemon=True)
            waiter.start()
            seen = 0
            while True:
                waiter.join(TICK)
                host.raise_if_stopped()
                if _size(stdout) + _size(stderr) > MAX_OUTPUT_BYTES:
                    raise FailureError("crashed", f"It printed more than {MAX_OUTPUT_BYTES:,} bytes.")
                lines, newline, _ = _read(stdout, seen).rpartition(b"\n")
                seen += len(lines + newline)
                if not waiter.is_alive() or any(map(is_last_line, lines.splitlines())):
                    break
                if time.monotonic() > deadline:
                    raise FailureError("timeout")
            code = process.returncode or 0
        return Finished(
            code,
            _read(stdout, 0).decode("utf-8-sig", errors="replace"),
            _read(stderr, max(0, _size(stderr) - STDERR_KEPT)).decode(errors="replace"),
        )


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _read(file: IO[bytes], start: int) -> bytes:
    return os.pread(file.fileno(), max(0, min(_size(file) - start, MAX_OUTPUT_BYTES)), start)
