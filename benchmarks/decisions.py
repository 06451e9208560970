"""What `reviewbot decisions --for` costs beside the plain list, and how it grows with the log.

    python -m benchmarks.decisions [--records N] [--changed N] [--repeats N]

It runs the real command in a repository of generated records, each of which names files, folders and globs. Times are
the least CPU time of the repeats. It exits with 1 if `--for` takes more than twice as long as the list, or if
ten times the records take more than ten times as long.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).parents[1]
FILES = [
    f"src/area{area}/part{part}/unit_{area}_{part}_{n}.py" for area in range(40) for part in range(10) for n in range(5)
]
WORDS = ["the", "service", "retries", "each", "request,", "and", "keeps", "its", "queue", "small.", "We", "read/write"]
STATUSES = ["Accepted"] * 7 + ["Proposed", "Deprecated", "Superseded by [another](0001-decision.md)"]


def record(number: int, rng: random.Random) -> str:
    path, in_folder, in_glob, by_name = (Path(file) for file in rng.sample(FILES, 4))
    names = [
        path,
        f"{in_folder.parent}/",
        f"{in_glob.parents[1]}/**/*_{number % 5}.py",
        by_name.name,
        f"**/old{number}/*.py",
    ]
    amends = f"Amends [an earlier one]({number - 1:04}-decision.md)\n\n" if number % 10 == 0 else ""
    sections = (
        f"## {heading}\n\n{' '.join(rng.choices(WORDS, k=120))} See `{name}`.\n\n"
        for heading, name in zip(("Context", "Options", "Decision", "Consequences", "Notes"), names, strict=True)
    )
    top = f"# {number}. Decision\n\nDate: 2025-01-02\n\n## Status\n\n{rng.choice(STATUSES)}\n\n"
    return top + amends + "".join(sections)


def build(root: Path, records: int) -> None:
    rng = random.Random(1)
    texts = {f"docs/adr/{number:04}-decision.md": record(number, rng) for number in range(1, records + 1)}
    for path, text in (texts | dict.fromkeys(FILES, "")).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)


def measure(root: Path, arguments: list[str], repeats: int) -> tuple[float, int]:
    """CPU seconds, and how many records were listed."""
    start = (
        f"import runpy, sys; sys.path.insert(0, {str(PROJECT)!r}); runpy.run_module('reviewbot', run_name='__main__')"
    )
    times = []
    for _ in range(repeats):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-c", start, "decisions", "--json", *arguments]
        output = subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE).stdout
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times), len(json.loads(output))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--records", type=int, default=500)
    parser.add_argument("--changed", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    changed = random.Random(2).sample(FILES, options.changed)
    rows = []
    for records in (options.records, 10 * options.records):
        with tempfile.TemporaryDirectory() as folder:
            build(Path(folder), records)
            listing, _ = measure(Path(folder), [], options.repeats)
            finding, found = measure(Path(folder), ["--for", *changed], options.repeats)
        print(f"{records:,} records: list {listing:.2f} s, --for {finding:.2f} s ({found:,} found)")
        rows.append((listing, finding))
    beside_list, growth = rows[0][1] / rows[0][0], rows[1][1] / rows[0][1]
    print(
        f"--for takes {beside_list:.2f} times the list's time, and {growth:.1f} times as long for ten times the records"
    )
    return 0 if beside_list <= 2 and growth <= 10 else 1


if __name__ == "__main__":
    sys.exit(main())
