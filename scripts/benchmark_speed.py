"""Print the tables of docs/measurements.md, installing what they need first: python3 scripts/benchmark_speed.py"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from environments import ROOT, prepare
from install_tools import fill_wheelhouse, run
from isolated import run_isolated

PR_AGENT = ROOT / ".tools" / "pr-agent"


def newer_python() -> str:
    """PR-Agent needs Python 3.12, which reviewbot does not."""
    on_path = [shutil.which(f"python3.{minor}") for minor in (12, 13, 14)]
    from_pyenv = sorted(map(str, Path.home().glob(".pyenv/versions/3.1[2-4].*/bin/python3")))
    for candidate in filter(None, [*on_path, *from_pyenv]):
        if subprocess.run([candidate, "--version"], capture_output=True).returncode == 0:
            return candidate
    sys.exit("PR-Agent needs Python 3.12 or newer. Put python3.12 on PATH, then run this again.")


def prepare_pr_agent() -> None:
    lock, installed = ROOT / "benchmarks/speed/pr-agent.txt", PR_AGENT / "installed.txt"
    if installed.exists() and installed.read_bytes() == lock.read_bytes():
        return
    print(f"Installing into {PR_AGENT} ...", file=sys.stderr)
    run(newer_python(), "-m", "venv", "--clear", PR_AGENT)
    run(PR_AGENT / "bin/python", "-m", "pip", "install", "--quiet", "--no-deps", "--requirement", lock)
    shutil.copy(lock, installed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, choices=range(1, 51), default=5, metavar="N", help="default: 5")
    parser.add_argument("--against", type=Path, metavar="DIR", help="only compare a debate with another checkout's")
    arguments = parser.parse_args()
    runs, other = arguments.runs, arguments.against and arguments.against.resolve()
    if other and not (other / "reviewbot/__init__.py").is_file():
        parser.error(f"{other} is not a checkout of reviewbot")
    python = prepare(".venv", "runtime.txt", "dev.txt")
    prepare(".venv-run", "runtime.txt")
    os.chdir(ROOT)
    if other:
        sys.exit(run_isolated([str(python), "-m", "benchmarks.speed.debates", str(runs), str(other)]))
    prepare_pr_agent()
    fill_wheelhouse(python)
    run(sys.executable, "scripts/install_clis.py")
    sys.exit(run_isolated([str(python), "-m", "benchmarks.speed.tables", str(runs)]))
