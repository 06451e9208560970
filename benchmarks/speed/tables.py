"""Measure everything and print it as Markdown. scripts/benchmark_speed.py starts this where there is only loopback."""

import os
import platform
import sys
from collections import defaultdict

from benchmarks.speed import debates, pr_agent, prompts, runs
from benchmarks.speed.measure import median, print_table
from benchmarks.speed.workload import Size
from reviewbot.request import MODES

USUAL = Size()
HUGE = USUAL._replace(files=5_000, functions_per_file=1)
TENFOLD = {
    "the doc": USUAL._replace(doc_bytes=USUAL.doc_bytes * 10),
    "the diff, in as many files": USUAL._replace(functions_per_file=USUAL.functions_per_file * 10),
    "the files": USUAL._replace(files=USUAL.files * 10),
    "the comments": USUAL._replace(comments=USUAL.comments * 10),
    "doc, files and comments": Size(
        USUAL.doc_bytes * 10, USUAL.files * 10, USUAL.functions_per_file, USUAL.comments * 10
    ),
}
LABELS = {
    "pr-agent": "PR-Agent 0.49 `/review`: one model call",
    "debate": "reviewbot: four rounds on the doc and the diff",
    "doc": "reviewbot: four rounds on the doc alone",
    "clis": "reviewbot: the same, through the real Codex and Claude CLIs",
    "request": "reviewbot: the disclosure request",
    "record": "reviewbot: recording",
    "idle": "reviewbot: nothing due",
    "help": "`reviewbot --help`",
    "imports": "Importing five libraries",
}
FRESH_RUNNER_LABELS = {
    "install": "Installing, once for each job",
    "record job": "The `record` job, with nothing due",
    "debate job": "The `debate` job: four rounds on the doc",
}


def measure_usual():
    return {
        "pr-agent": pr_agent.review(USUAL),
        "imports": runs.imports(),
        "help": runs.help_text(),
        "doc": runs.doc_debate(USUAL),
        "clis": runs.doc_debate_through_clis(USUAL),
        **runs.story(USUAL),
    }


def measure_all(repeats):
    """Medians. Each repeat takes everything in turn, so a busy moment weighs on all of it alike."""
    measure_usual()  # fills the bytecode and disk caches, for both tools
    samples = defaultdict(list)
    for repeat in range(repeats):
        print(f"Run {repeat + 1} of {repeats} ...", file=sys.stderr)
        costs = measure_usual() | runs.fresh_runner(USUAL) | {"huge": runs.doc_debate(HUGE)}
        for name, cost in (costs | {size: runs.story(size)["debate"] for size in TENFOLD.values()}).items():
            samples[name].append(cost)
    return {name: median(costs) for name, costs in samples.items()}


def targets(costs):
    """Each as (what, measured, at most)."""
    debate, imports = costs["debate"], costs["imports"].seconds
    gap = runs.longest_gap_between_rounds(USUAL)
    return [
        ("A debate's time, over PR-Agent's", debate.seconds / costs["pr-agent"].seconds, 0.25),
        ("A debate's time, over the imports'", debate.seconds / imports, 3),
        ("A debate's peak memory, MB", debate.megabytes, 80),
        ("A debate's GitHub API calls", debate.api_calls, debates.MOST_API_CALLS),
        ("`--help`, over the imports", costs["help"].seconds / imports, 0.4),
        *((f"Ten times {n}: time, over the usual", costs[s].seconds / debate.seconds, 10) for n, s in TENFOLD.items()),
        ("One doc among 5,000 changed files: time, over 10 files", costs["huge"].seconds / costs["doc"].seconds, 1.5),
        (f"Seconds between rounds when a progress edit takes {runs.SLOW_EDIT_SECONDS} s", gap, 0.5),
        ("CLI installs when nothing is due", runs.installs_when_nothing_is_due(USUAL), 0),
    ]


def print_costs(head, labels, costs):
    rows = [
        (label, f"{costs[n].seconds:.2f}", round(costs[n].megabytes), costs[n].api_calls) for n, label in labels.items()
    ]
    print_table([head, "Seconds", "Peak MB", "GitHub API calls"], rows)


def main(repeats):
    if not os.environ.get("REVIEWBOT_LOOPBACK_ONLY"):
        sys.exit("This needs a loopback-only network namespace. Run `python3 scripts/benchmark_speed.py` on Linux.")
    load = os.getloadavg()[0]
    costs = measure_all(repeats)
    machine = f"{os.cpu_count()} {platform.machine()} cores, load {load:.1f} at the start"
    print(f"Medians of {repeats} runs. {machine}. Python {platform.python_version()}.\n")
    print_costs("Run", LABELS, costs)
    print_costs("On a fresh runner", FRESH_RUNNER_LABELS, costs)
    rows = [(what, f"{value:.3g}", most, "yes" if value <= most else "NO") for what, value, most in targets(costs)]
    print_table(["Target", "Measured", "At most", "Met"], rows)
    debates.print_debates(repeats)
    rows = [(f"`{mode}`", *(f"{figure:,}" for figure in prompts.sent_by(mode))) for mode in MODES]
    print_table(["Mode", "Sessions", "Calls", "Prompt bytes", "Copies of the material in a session"], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]))
