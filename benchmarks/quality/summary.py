"""The scores of one configuration, as a Markdown table."""

from collections.abc import Callable, Sequence
from typing import get_args

from benchmarks.quality.cases import Kind
from benchmarks.quality.scoring import Score, Tally

LIMITS = """\
The single reviewer is the attacker's opening round of the same debates, so it cost no extra call.
Incomplete debates count only towards calls, tokens and dollars. Probes are not counted.
The docs and the key are model-written, and code scores by line and cue word: read the debates behind a close result."""


def summarise(title: str, scores: Sequence[Score], planned: int) -> str:
    complete = [score for score in scores if score.complete]
    incomplete = [score.name for score in scores if not score.complete]
    baseline, debate = _column(scores, lambda s: s.baseline), _column(scores, lambda s: s.debate)
    rows = [(name, baseline[name], debate[name]) for name in debate]
    flaws = [flaw for score in complete for flaw in score.flaws]
    rows.insert(1, ("Flaws that reach consensus", "n/a", f"{sum(f.consensus for f in flaws)} of {len(flaws)}"))
    by_kind = {kind: [flaw for flaw in flaws if flaw.kind == kind] for kind in get_args(Kind)}
    lines = [
        f"## {title}",
        "",
        f"Debates: {len(complete)} complete, {len(incomplete)} incomplete, {planned - len(scores)} not run.",
        *([f"Incomplete: {', '.join(incomplete)}."] if incomplete else []),
        "",
        *_table(("Measure", "Single reviewer", "Debate"), rows),
        "",
        *_table(
            ("Kind of flaw", "Planted", "Raised", "Consensus"),
            [
                (kind, len(of), sum(bool(f.raised_by) for f in of), sum(f.consensus for f in of))
                for kind, of in by_kind.items()
            ],
        ),
    ]
    return "\n".join(lines)


def _column(scores: Sequence[Score], pick: Callable[[Score], Tally]) -> dict[str, str]:
    complete = [score for score in scores if score.complete]
    tallies = [pick(score) for score in complete]
    sound = [pick(score) for score in complete if not score.flaws]
    calls = [usage for score in scores for usage in pick(score).calls]
    return {
        "Flaws raised": f"{sum(t.raised for t in tallies)} of {sum(len(score.flaws) for score in complete)}",
        "False alarms on sound docs (debate: false consensus)": str(sum(t.upheld for t in sound)),
        "False alarms rated as blocking": str(sum(t.blocking for t in sound)),
        "Sound docs with a false alarm": f"{sum(t.upheld > 0 for t in sound)} of {len(sound)}",
        "Failed quotes": f"{sum(t.failed_quotes for t in tallies)} of {sum(t.quotes for t in tallies)}",
        "Calls": str(len(calls)),
        "Tokens": total([usage.tokens for usage in calls], "{:,}"),
        "Dollars": total([usage.dollars for usage in calls], "${:,.2f}"),
    }


def total(amounts: Sequence[float | None], form: str) -> str:
    known = [amount for amount in amounts if amount is not None]
    if len(known) == len(amounts):
        return form.format(sum(known))
    return f"unknown (at least {form.format(sum(known))})" if known else "unknown"


def _table(head: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    return ["| " + " | ".join(map(str, row)) + " |" for row in (head, ["---"] * len(head), *rows)]
