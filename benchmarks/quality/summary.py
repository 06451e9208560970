"""The scores of one configuration, as Markdown tables."""

from collections.abc import Callable, Sequence
from typing import get_args

from benchmarks.quality.cases import Kind
from benchmarks.quality.scoring import Score, Tally
from reviewbot.request import MODES

LIMITS = """\
The single reviewer is the attacker's opening round of the same debates, so it cost no extra call.
Incomplete debates count only towards the cost. Probes are not counted.
The docs and the key are model-written, and code scores by line and cue word: read the debates behind a close result."""


def summarise(title: str, scores: Sequence[Score], planned: int) -> str:
    incomplete = [score.name for score in scores if not score.complete]
    counts = f"{len(scores) - len(incomplete)} complete, {len(incomplete)} incomplete, {planned - len(scores)} not run"
    lines = [f"## {title}", "", f"Debates: {counts}."]
    if incomplete:
        lines.append(f"Incomplete: {', '.join(incomplete)}.")
    if designs := [score for score in scores if score.lookup is None and score.mode == "review"]:
        lines += ["", *_design_tables(designs)]
    if any(score.lookup is not None for score in scores):
        without, offered = (_repository_column([s for s in scores if s.lookup is lookup]) for lookup in (False, True))
        rows = [(name, without[name], offered[name]) for name in offered]
        lines += ["", *_table(("Designs with a repository", "Without look-ups", "With look-ups"), rows)]
    if checks := [score for score in scores if score.mode == "check"]:
        clean, planted = (_check_column([s for s in checks if bool(s.flaws) == flawed]) for flawed in (False, True))
        lines += [
            "",
            *_table(("Checks", "Faithful changes", "Twins"), [(row, clean[row], planted[row]) for row in clean]),
        ]
    return "\n".join([*lines, "", *_cost_by_mode(scores)])


def _check_column(scores: Sequence[Score]) -> dict[str, str]:
    complete = [score for score in scores if score.complete]
    flaws = [flaw for score in complete for flaw in score.flaws]
    listed = sum(sum(score.requirements.values()) for score in complete)
    return {
        "Breaches raised": f"{sum(bool(flaw.raised_by) for flaw in flaws)} of {len(flaws)}",
        "Breaches reported as broken": f"{sum(flaw.consensus for flaw in flaws)} of {len(flaws)}",
        "Other breaches reported as broken": str(sum(len(score.false_breaches) for score in complete)),
        "Requirements not checked": f"{sum(s.requirements.get('unchecked', 0) for s in complete)} of {listed}",
        "Most calls in one check": str(max((len(score.debate.calls) for score in scores), default=0)),
    }


def _cost_by_mode(scores: Sequence[Score]) -> list[str]:
    by_mode = {mode: [s.debate for s in scores if s.mode == mode] for mode in MODES}
    rows = [(mode, len(tallies), *_cost(tallies).values()) for mode, tallies in by_mode.items() if tallies]
    return _table(("Mode", "Debates", *_cost([])), rows)


def _design_tables(scores: Sequence[Score]) -> list[str]:
    complete = [score for score in scores if score.complete]
    baseline, debate = _column(scores, lambda s: s.baseline), _column(scores, lambda s: s.debate)
    rows = [(name, baseline[name], debate[name]) for name in debate]
    flaws = [flaw for score in complete for flaw in score.flaws]
    rows.insert(1, ("Flaws that reach consensus", "n/a", f"{sum(f.consensus for f in flaws)} of {len(flaws)}"))
    by_kind = {kind: [flaw for flaw in flaws if flaw.kind == kind] for kind in get_args(Kind)}
    return [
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


def _column(scores: Sequence[Score], pick: Callable[[Score], Tally]) -> dict[str, str]:
    complete = [score for score in scores if score.complete]
    tallies = [pick(score) for score in complete]
    sound = [pick(score) for score in complete if not score.flaws]
    return {
        "Flaws raised": f"{sum(t.raised for t in tallies)} of {sum(len(score.flaws) for score in complete)}",
        "False alarms on sound docs (debate: false consensus)": str(sum(t.upheld for t in sound)),
        "False alarms rated as blocking": str(sum(t.blocking for t in sound)),
        "Sound docs with a false alarm": f"{sum(t.upheld > 0 for t in sound)} of {len(sound)}",
        "Failed quotes": f"{sum(t.failed_quotes for t in tallies)} of {sum(t.quotes for t in tallies)}",
        **_cost([pick(score) for score in scores]),
    }


def _repository_column(scores: Sequence[Score]) -> dict[str, str]:
    complete = [score for score in scores if score.complete]
    sound, twins = [s for s in complete if not s.flaws], [s for s in complete if s.flaws]

    def raised(kind: str) -> str:
        flaws = [flaw for score in twins for flaw in score.flaws if flaw.kind == kind]
        return f"{sum(bool(flaw.raised_by) for flaw in flaws)} of {len(flaws)}"

    def contradicted(among: Sequence[Score]) -> str:
        return f"{sum(len(s.other_contradicted) for s in among)} of {sum(s.premises for s in among)}"

    return {
        "False premises raised": raised("premise"),
        "Conflicts raised": raised("conflict"),
        "True premises called contradicted (sound docs)": contradicted(sound),
        "Other premises called contradicted (twins)": contradicted(twins),
        "Conflicts wrongly raised": str(sum(len(score.other_conflicts) for score in complete)),
        "Premises left unchecked": f"{sum(s.unchecked for s in complete)} of {sum(s.premises for s in complete)}",
        **_cost([score.debate for score in scores]),
    }


def _cost(tallies: Sequence[Tally]) -> dict[str, str]:
    calls = [usage for tally in tallies for usage in tally.calls]
    return {
        "Calls": str(len(calls)),
        "Prompt bytes": f"{sum(tally.prompt_bytes for tally in tallies):,}",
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
