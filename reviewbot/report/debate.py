"""The report, for a comment, a file, the job summary and a terminal's screen. Each is a view of the outcome."""

from typing import Any

from reviewbot.model.outcome import Outcome
from reviewbot.report import findings
from reviewbot.report.disclosure import render_sent
from reviewbot.report.edits import diff_of, offered_edits
from reviewbot.report.links import Links
from reviewbot.report.templates import Markdown, render, templates_in


def render_report(outcome: Outcome, links: Links, *, folder: str = "DIR") -> str:
    """`folder` is the debate's, as it would be typed at a terminal."""
    return f"{render_findings(outcome, links, folder=folder)}\n\n{render_appendix(outcome, links)}"


def render_findings(
    outcome: Outcome, links: Links, *, folder: str = "DIR", steps: findings.Steps | None = None, is_current: bool = True
) -> str:
    """What to do, and each finding once. `steps` says what a pull request's labels will do."""
    facts = _facts(outcome, links, folder)
    return render(_page("findings", outcome), **facts, steps=steps, is_current=is_current)


def render_appendix(outcome: Outcome, links: Links, limit: int | None = None) -> str:
    """The mode's own result, what was sent and the cost. No ruling changes it. `limit` is for each of its parts."""
    vendors = [*(seat.route for seat in outcome.seats), *outcome.recipients]
    sent = render_sent(outcome.disclosure, links, vendors=vendors, approval=outcome.approval, limit=limit)
    result = _mode_part("result", outcome, links)
    too_long = limit is not None and len(result) > 2 * limit
    parts = {"sent": Markdown(sent), "result": Markdown("" if too_long else result)}
    return render("report/appendix", outcome=outcome, too_long=too_long, **parts)


def render_arguments(outcome: Outcome, links: Links) -> str:
    """All that the report leaves out: each side's reasons, every quote and the premises that hold."""
    rounds = Markdown(_mode_part("arguments", outcome, links))
    return render("report/arguments", **_facts(outcome, links, ""), rounds=rounds)


def render_screen(outcome: Outcome, folder: str) -> str:
    """For a terminal, where the last lines are the ones in view."""
    result = Markdown(_mode_part("result", outcome, Links(), on_screen=True))
    return render(_page("screen", outcome), **_facts(outcome, Links(), folder), steps=None, result=result)


def _page(name: str, outcome: Outcome) -> str:
    """A mode may lay out a whole page its own way."""
    folder = f"modes/{outcome.disclosure.terms.mode}"
    return f"{folder if name in templates_in(folder) else 'report'}/{name}"


def _facts(outcome: Outcome, links: Links, folder: str) -> dict[str, Any]:
    design = outcome.disclosure.material.design
    return {
        "outcome": outcome,
        "groups": findings.grouped(outcome),
        "todo": findings.Todo.of(outcome),
        "findings": findings,
        "edits": offered_edits(outcome),
        "diff_of": diff_of,
        "links": links,
        "folder": folder,
        "home": design[0].path if len(design) == 1 else "",  # quotes of the only doc need no path
    }


def _mode_part(name: str, outcome: Outcome, links: Links, *, on_screen: bool = False) -> str:
    """A mode has a template for a part only if it has something to say there."""
    folder = f"modes/{outcome.disclosure.terms.mode}"
    if outcome.details is None or name not in templates_in(folder):
        return ""
    return render(f"{folder}/{name}", outcome=outcome, details=outcome.details, links=links, on_screen=on_screen)
