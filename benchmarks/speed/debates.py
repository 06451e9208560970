"""What one debate costs in CPU time, memory, GitHub calls, model calls and prompt bytes.

Given the folder of another checkout, it measures that one too. The two take turns, so a busy moment weighs on both.
"""

import os
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median_low

from benchmarks.speed import runs
from benchmarks.speed.measure import ROOT, print_table
from benchmarks.speed.workload import Size
from tests.shipping import four_rounds
from tests.support.models import DOC_PATH, anchor, attack, defence, final, objection, ruling

FINDINGS, MOST_API_CALLS = 16, 25
PLAIN, MANY, SECOND = (
    "Plain: 4 findings",
    f"{FINDINGS} findings with edits",
    "The same again, with 4 fixed and 4 replies",
)
LOOKUPS = f"{FINDINGS} findings, with look-ups"
HEADS = ["CPU seconds", "Peak MB", "GitHub API calls", "Model calls", "Prompt bytes"]


def plain(**variables):
    with runs.scene(Size()) as (pr, api):
        pr.comment("maintainer", "/debate")
        return {PLAIN: _debate(pr, api, variables)}


def many_findings(**variables):
    with runs.scene(Size(), _configuration) as (pr, api):
        lines = _quotable_lines(pr)
        api.answer = _answering(_first_debate(lines))
        pr.comment("maintainer", "/debate")
        costs = {MANY: _debate(pr, api, variables)}
        assert len(pr.threads) == FINDINGS and all(thread.suggestion for thread in pr.threads)

        pr.apply_suggestions(*pr.threads[:4])
        for thread in pr.threads[4:8]:
            pr.reply("author", thread, "That was measured, and is no problem.")
        earlier = [
            {"id": id, "status": "fixed" if n < 4 else "standing", "anchors": [anchor(_mended(text), line)]}
            for n, (id, (line, text)) in enumerate(lines.items())
        ]
        api.answer = _answering({"attack": attack(earlier=earlier)})
        pr.comment("maintainer", "/debate")
        costs[SECOND] = _debate(pr, api, variables)
        assert len(pr.threads) == FINDINGS and sum("**Fixed" in thread.body for thread in pr.threads) == 4
        return costs


def with_lookups(**variables):
    with runs.scene(Size(), _configuration) as (pr, api):
        api.answer = _answering(_first_debate(_quotable_lines(pr)))
        pr.comment("maintainer", "/debate --lookup src/")
        runs.action(pr, "requested", **variables)
        pr.label("maintainer", "debate:share")
        cost = _debate(pr, api, variables)
        assert "def load_" in api.wire and len(pr.threads) == FINDINGS
        return {LOOKUPS: cost}


def print_debates(repeats, other=None):
    samples = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        here = runs.copy_of(ROOT, Path(folder, "here"))
        there = other and runs.copy_of(other, Path(folder, "there"))
        for _ in range(repeats + 1):
            costs = {f"{PLAIN}, in `{other.name}`": plain(**there)[PLAIN]} if other else {}
            for name, cost in (costs | plain(**here) | many_findings(**here) | with_lookups(**here)).items():
                samples[name].append(cost)
    # The first run of each only fills the caches of bytecode and templates.
    medians = {name: list(map(median_low, zip(*costs[1:], strict=True))) for name, costs in samples.items()}
    rows = [(name, f"{cpu:.2f}", *(f"{round(n):,}" for n in rest)) for name, (cpu, *rest) in medians.items()]
    print_table(["Debate", *HEADS], rows)
    most = max(cost[HEADS.index("GitHub API calls")] for cost in medians.values())
    print(f"At most {MOST_API_CALLS} GitHub API calls for each: {'yes' if most <= MOST_API_CALLS else 'NO'}.\n")


def _debate(pr, api, variables):
    """Probes count as model calls. The bytes are those of every request, with the earlier turns that it repeats."""
    before = len(api.requests)
    cost = runs.action(pr, "complete", **variables)
    sent = api.requests[before:]
    return cost.cpu_seconds, cost.megabytes, cost.api_calls, len(sent), sum(len(r.text.encode()) for r in sent)


def _configuration(api):
    return f"max_objections = {FINDINGS}\n{runs.endpoints(api)}"


def _quotable_lines(pr):
    lines = enumerate(pr.hub.storage.read(pr.head, DOC_PATH).decode().split("\n"), 1)
    sentences = [(number, text) for number, text in lines if "sends each" in text][::4][:FINDINGS]
    return {f"O{n}": sentence for n, sentence in enumerate(sentences, 1)}


def _mended(text):
    return text.replace("keeps one", "keeps at most one")


def _first_debate(lines):
    quotes = {id: [anchor(text, line)] for id, (line, text) in lines.items()}
    edits = {id: {"path": DOC_PATH, "old": text, "new": _mended(text)} for id, (_, text) in lines.items()}
    return {
        "attack": attack(*(objection(f"Line {line} sets no limit", quotes[id]) for id, (line, _) in lines.items())),
        "defence": defence(*(ruling(id, anchors=quotes[id], edit=edits[id]) for id in lines)),
        "final": final(**dict.fromkeys(lines, "agree")),
    }


def _answering(replies):
    def answer(request):
        if re.findall(r'{"(lookups|objections|rulings|positions|findings)": \[', request.prompt)[-1:] == ["lookups"]:
            wanted = [{"read": f"src/part0/module{n}.py"} for n in range(2)]
            return {"lookups": [*wanted, {"search": "load_lease"}], "last": True}
        return (four_rounds.REPLIES | replies)[four_rounds.round_of(request)]

    return answer


if __name__ == "__main__":
    if not os.environ.get("REVIEWBOT_LOOPBACK_ONLY"):
        sys.exit("This needs a loopback-only network namespace. Run `python3 scripts/benchmark_speed.py` on Linux.")
    print_debates(int(sys.argv[1]), *map(Path, sys.argv[2:]))
