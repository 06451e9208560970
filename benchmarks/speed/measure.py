"""The time, memory and GitHub calls of one command."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]

# A child's peak memory starts from its parent's, so a bare interpreter stands between the benchmark and the command.
_STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss}")
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # with those of git and any other child
    megabytes: float  # the peak resident size of the largest process
    api_calls: int


def measure(command, variables=None, hub=None):
    before = len(hub.api_calls) if hub else 0
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result")
        done = subprocess.run(
            [sys.executable, "-IS", "-c", _STOPWATCH, result, *command],
            env={**os.environ, **(variables or {})},
            cwd=folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
        seconds, cpu_seconds, kibibytes = map(float, result.read_text().split())
    return Cost(seconds, cpu_seconds, kibibytes * 1024 / 1e6, len(hub.api_calls) - before if hub else 0)


def median(costs):
    return Cost(*map(statistics.median_low, zip(*costs, strict=True)))


def print_table(heads, rows):
    for row in (heads, ["---", *["---:"] * (len(heads) - 1)], *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print()
