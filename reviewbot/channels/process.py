"""Run one program with a deadline and a cap on its output, and leave nothing of it running."""

import os
import selectors
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reviewbot.channels.faults import FailureError
from reviewbot.channels.host import TICK, Host

# Some CLIs echo the prompt and repeat the reply in their events, so this is far above the cap on a reply.
MAX_OUTPUT_BYTES = 32_000_000
STDERR_KEPT = 64_000


@dataclass(frozen=True)
class Finished:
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
    is_last_line: Callable[[bytes], bool] | None = None,
) -> Finished:
    """`is_last_line` is for a program that may stay alive after it has said all that we need."""
    host.raise_if_stopped()
    with stdin.open("rb") as source:
        try:
            process = subprocess.Popen(
                command,
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder or host.stage,
                env=environment,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise FailureError("missing", f"{command[0]}: {getattr(error, 'strerror', error)}") from None
    with process, host.watching(process.pid):
        stdout, stderr = _collect(host, process, time.monotonic() + seconds, is_last_line)
        code = process.poll() or 0
    host.raise_if_stopped()
    return Finished(code, stdout.decode("utf-8-sig", errors="replace"), stderr.decode(errors="replace"))


def _collect(
    host: Host, process: subprocess.Popen[bytes], deadline: float, is_last_line: Callable[[bytes], bool] | None
) -> tuple[bytearray, bytearray]:
    assert process.stdout and process.stderr
    stdout, stderr, seen = bytearray(), bytearray(), 0
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, stdout)
        pipes.register(process.stderr, selectors.EVENT_READ, stderr)
        while True:
            host.raise_if_stopped()
            exited = process.poll() is not None
            if pipes.get_map():
                busy = _read(pipes, 0 if exited else TICK)
            else:
                busy = False
                with suppress(subprocess.TimeoutExpired):
                    process.wait(TICK)
            del stderr[:-STDERR_KEPT]
            if len(stdout) > MAX_OUTPUT_BYTES:
                raise FailureError("crashed", f"It printed more than {MAX_OUTPUT_BYTES:,} bytes.")
            if exited and not busy:  # a child that it left behind may hold the pipes open
                return stdout, stderr
            if is_last_line and (end := stdout.rfind(b"\n", seen) + 1):
                if any(map(is_last_line, bytes(stdout[seen:end]).splitlines())):
                    return stdout, stderr
                seen = end
            if time.monotonic() > deadline:
                raise FailureError("timeout")


def _read(pipes: selectors.BaseSelector, seconds: float) -> bool:
    ready = pipes.select(seconds)
    for key, _ in ready:
        if chunk := os.read(key.fd, 65_536):
            key.data.extend(chunk)
        else:
            pipes.unregister(key.fileobj)
    return bool(ready)
