"""One debate against the key. README.md gives the rules by which a flaw counts as raised."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from benchmarks.quality.cases import DOC, Copy, Flaw, Kind, RepositoryKind
from benchmarks.quality.metering import Charge
from reviewbot.debate.events import Event, Replied
from reviewbot.model.item import Item, Status
from reviewbot.model.outcome import Outcome, Premise, Usage
from reviewbot.model.requirement import status_of

OPENING = "attack"


class FlawScore(BaseModel):
    kind: Kind | RepositoryKind
    why: str
    raised_by: list[str]  # item ids, "judge" or "premise"
    consensus: bool


class Tally(BaseModel):
    """What one way of reviewing produced: the opening round alone, or the whole debate."""

    raised: int
    upheld: int  # findings that a maintainer would be handed as true
    blocking: int  # those of them that were raised as `defer` or `drop`
    quotes: int
    failed_quotes: int
    calls: list[Usage]
    prompt_bytes: int = 0


class Score(BaseModel):
    version: Literal[1] = 1
    name: str
    complete: bool
    flaws: list[FlawScore]  # none for a sound copy
    baseline: Tally
    debate: Tally
    mode: str = "review"
    false_breaches: list[str] = []  # of a check: the ids of the agreed breaches that match no flaw
    requirements: dict[str, int] = {}  # of a check: how many have each status
    lookup: bool | None = None  # as in Copy
    premises: int = 0
    unchecked: int = 0
    other_contradicted: list[str] = []  # the premises called contradicted that match no flaw
    other_conflicts: list[str] = []  # the ids of the items that name a record which the doc does not breach


class _Claim(NamedTuple):
    id: str
    text: str
    anchors: list[dict[str, Any]]
    blocking: bool = False


def score(copy: Copy, outcome: Outcome, events: Sequence[Event], charges: Sequence[Charge]) -> Score:
    if copy.mode != "review":
        return _score_of_another_mode(copy, outcome, charges)
    replies = {event.asked.step: event.reply for event in events if isinstance(event, Replied)}

    def entries(step: str, field: str) -> list[dict[str, Any]]:
        return list(replies.get(step, {}).get(field, []))

    def claims(items: Sequence[Item], step: str, field: str) -> list[_Claim]:
        return [
            _Claim(item.id, f"{item.title} {item.text}", raised.get("anchors", []), raised["verdict"] != "ship")
            for item, raised in zip(items, entries(step, field), strict=False)
        ]

    objections = claims(outcome.items, OPENING, "objections")
    missed = claims(outcome.items[len(objections) :], "defence", "missed")
    findings = [_Claim("judge", found["text"], found.get("anchors", [])) for found in entries("judge", "findings")]
    complete = outcome.status == "complete"
    agreed = {item.id for item in outcome.items if item.status is Status.VERIFIED and complete}
    contradicted = [premise for premise in outcome.premises if premise.status == "contradicted"]

    flaws = []
    for flaw in copy.flaws:
        lines = flaw.lines(copy.files)
        ids = [c.id for c in objections + missed + findings if lines & _verified(c) and flaw.is_named_in(c.text)]
        ids += [item.id for item in outcome.items if _breaches(flaw, item.conflicts)]
        ids += ["premise"] if any(_matches(premise, flaw, copy) for premise in contradicted) else []
        flaws.append(FlawScore(kind=flaw.kind, why=flaw.why, raised_by=ids, consensus=not agreed.isdisjoint(ids)))

    opening_quotes = [anchor for claim in objections for anchor in claim.anchors]
    after_opening = {"judge", *(claim.id for claim in missed)}
    later = entries("defence", "rulings") + entries("defence", "missed") + entries("judge", "findings")
    return Score(
        name=copy.name,
        complete=complete,
        flaws=flaws,
        baseline=_tally(
            sum(not after_opening.issuperset(flaw.raised_by) for flaw in flaws),
            objections,
            opening_quotes,
            [charge for charge in charges if charge.step == OPENING],
        ),
        debate=_tally(
            sum(bool(flaw.raised_by) for flaw in flaws),
            [claim for claim in objections + missed if claim.id in agreed],
            opening_quotes + [anchor for entry in later for anchor in entry.get("anchors", [])],
            charges,
        ),
        lookup=copy.lookup,
        premises=len(outcome.premises),
        unchecked=sum(premise.status == "unchecked" for premise in outcome.premises),
        other_contradicted=[
            premise.claim for premise in contradicted if not any(_matches(premise, flaw, copy) for flaw in copy.flaws)
        ],
        other_conflicts=[
            item.id
            for item in outcome.items
            if item.conflicts and not any(_breaches(flaw, item.conflicts) for flaw in copy.flaws)
        ],
    )


def _score_of_another_mode(copy: Copy, outcome: Outcome, charges: Sequence[Charge]) -> Score:
    """A check is scored by the lines of code that its breaches quote. Of any other mode only the cost is kept."""
    agreed = [item.id for item in outcome.items if item.breach and status_of([item]) == "broken"]
    flaws = []
    for flaw in copy.flaws if copy.mode == "check" else ():
        edited = {edit.path for edit in flaw.edits}
        lines = {(path, line) for path, line in flaw.lines(copy.files) if path in edited}
        ids = [item.id for item in outcome.items if any((q.path, n) in lines for q in item.evidence for n in q.lines)]
        flaws.append(FlawScore(kind=flaw.kind, why=flaw.why, raised_by=ids, consensus=bool({*ids} & {*agreed})))
    return Score(
        name=copy.name,
        mode=copy.mode,
        complete=outcome.status == "complete",
        flaws=flaws,
        baseline=_tally(0, [], [], []),
        debate=_tally(sum(bool(flaw.raised_by) for flaw in flaws), [], [], charges),
        false_breaches=[id for id in agreed if not any(id in flaw.raised_by for flaw in flaws)],
        requirements=Counter(requirement.status for requirement in outcome.requirements),
    )


def _breaches(flaw: Flaw, record: str) -> bool:
    return flaw.kind == "conflict" and flaw.shown is not None and flaw.shown.path == record


def _matches(premise: Premise, flaw: Flaw, copy: Copy) -> bool:
    quoted = {(evidence.path, evidence.line) for evidence in premise.evidence}
    in_doc = {(path, line) for path, line in quoted if path == DOC}
    return flaw.kind == "premise" and bool((in_doc or quoted) & flaw.lines(copy.files))


def _verified(claim: _Claim) -> set[tuple[str, int]]:
    return {(anchor["path"].removeprefix("./"), anchor["line"]) for anchor in claim.anchors if anchor["found"]}


def _tally(raised: int, upheld: list[_Claim], quotes: list[dict[str, Any]], charges: Sequence[Charge]) -> Tally:
    return Tally(
        raised=raised,
        upheld=len(upheld),
        blocking=sum(claim.blocking for claim in upheld),
        quotes=len(quotes),
        failed_quotes=sum(not anchor["found"] for anchor in quotes),
        calls=[charge.usage for charge in charges],
        prompt_bytes=sum(charge.prompt_bytes for charge in charges),
    )
