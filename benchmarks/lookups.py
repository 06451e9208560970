"""Measures look-ups against `git grep`, and how they grow with the files. Run `python -m benchmarks.lookups`."""

import gc
import json
import os
import resource
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from reviewbot.config import Config
from reviewbot.debate.asking.lookups import SHARE_FOR_MENTIONS
from reviewbot.material.redaction import Redactor
from reviewbot.material.sources import WorkingTree
from reviewbot.model.disclosure import Line, StagedFile

SEARCHES = ("timeout", "retry", "import os", "getaddrinfo", "self", "max_workers", "deprecated", "lock")
DESIGN = "Give `ThreadPoolExecutor` a timeout, as `create_connection` and `HTTPConnection` have. See `queue.py`."
RUNS = 3
FEW_FILES = 5_000
MOST_TIMES_GREP, MOST_MEGABYTES, STEEPEST = 5, 150, 10


def cpu():
    """Of this process and those that it waited for."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Benchmark", "-c", "user.email=git@example.com", "-c", "gc.auto=0", *arguments]
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)


def commit(folder):
    for arguments in (("init", "--initial-branch=main"), ("add", "--all"), ("commit", "--message=Add files")):
        git(folder, *arguments)
    git(folder, "status")  # settles the index, as in a clone that is in use
    return folder


def standard_library(folder):
    root = Path(sysconfig.get_path("stdlib"))
    for path in root.rglob("*.py"):
        if "site-packages" not in path.relative_to(root).parts:
            copy = folder / path.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, copy)
    return commit(folder)


def made_up(folder, count):
    for number in range(count):
        path = folder / f"package_{number // 500}" / f"part_{number // 25}" / f"module_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"import os\n\n\ndef retry_{number}(self, timeout):\n    return self.lock(timeout)\n" * 10)
    return commit(folder)


def look(folder):
    """All that `--lookup` adds to a debate, which has scanned its doc by then. It runs in a process of its own."""
    gc.set_threshold(250_000)  # as the command line does
    config = Config()
    redactor = Redactor(config.redaction)
    design = StagedFile(path="design.md", kind="brief", lines=[Line(1, redactor.redact(DESIGN).text)])
    start = cpu()
    from reviewbot.material.scope import Lookup, open_scope

    files = open_scope(WorkingTree(folder), [], config, redactor, staged=[design])
    files.load()
    files.map()
    files.look_up_mentions([design], {}, int(config.budget.lookup_bytes * SHARE_FOR_MENTIONS))
    loaded = cpu()
    for text in SEARCHES:
        assert files.answer(Lookup("search", text), {}, config.budget.lookup_bytes).note
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return {"total": cpu() - start, "searches": cpu() - loaded, "megabytes": peak, "files": files.scope.file_count}


def best_look(folder):
    command = [sys.executable, "-m", "benchmarks.lookups", str(folder)]
    return min((json.loads(subprocess.check_output(command)) for _ in range(RUNS)), key=lambda run: run["total"])


def grep(folder):
    start = cpu()
    for text in SEARCHES:
        git(folder, "grep", "-F", text)
    return cpu() - start


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = standard_library(Path(scratch, "library"))
        baseline, real = min(grep(folder) for _ in range(RUNS)), best_look(folder)
        print(
            f"standard library, {real['files']:,} files: {real['total']:.2f} s, of which {real['searches']:.2f} s "
            f"search; git grep: {baseline:.2f} s; {real['total'] / baseline:.1f} times; {real['megabytes']:.0f} MB"
        )
        few, many = (best_look(made_up(Path(scratch, str(count)), count)) for count in (FEW_FILES, 10 * FEW_FILES))
    growth = many["total"] / few["total"]
    print(
        f"{few['files']:,} files: {few['total']:.2f} s; {many['files']:,} files: {many['total']:.2f} s "
        f"and {many['megabytes']:.0f} MB; {growth:.1f} times"
    )
    return real["total"] > MOST_TIMES_GREP * baseline or real["megabytes"] > MOST_MEGABYTES or growth > STEEPEST


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(look(Path(sys.argv[1]))))
    else:
        raise SystemExit(main())
