"""Making items from replies, and the one rule that sorts them."""

from collections.abc import Iterable, Sequence
from typing import Any

from reviewbot.debate.evidence import count_failed, evidence_of
from reviewbot.debate.replies import Anchor, Claim, Point, Position, Proposal, Ruling
from reviewbot.model.item import Category, Edit, Grade, Item, Ruled, Severity, Stance, Voice
from reviewbot.model.quote import Quote

SEVERITY_OF_VERDICT = {"ship": Severity.LOW, "defer": Severity.HIGH, "drop": Severity.DROP}


def sort(item: Item) -> Category:
    if any(stance.position == "dispute" for stance in item.stances):
        return "disputed"
    author = item.ruled.by if item.ruled else item.by
    seconded = any(stance.by.vendor != author.vendor for stance in item.stances)
    quoted = item.grade == "verified" and not (item.speculative or item.failed_quotes)
    return "consensus" if quoted and item.agreed and seconded else "unresolved"


def raised(by: Voice, claim: Claim, text: str, **fields: Any) -> Item:
    evidence = evidence_of(claim.anchors)
    return Item(
        by=by,
        title=claim.title,
        text=text,
        evidence=evidence,
        speculative=not evidence,
        failed_quotes=count_failed(claim.anchors),
        conflicts=claim.conflicts,
        continues=claim.continues,
        older=_is_older(evidence),
        **fields,
    )


def _is_older(evidence: Sequence[Quote]) -> bool:
    """Whether every quote from the design is of text that the change leaves alone."""
    return {quote.untouched for quote in evidence if quote.role == "design"} == {True}


def conclusion(by: Voice, point: Point, decision: str = "") -> Item:
    """A claim that nobody rules on, so its own anchors grade it."""
    item = raised(by, point, point.text, decision=decision or point.title, prohibits=point.prohibits)
    item.grade = graded("verified", point.anchors)
    apply_proposal(item, point)
    return item


def apply_proposal(item: Item, proposal: Proposal) -> None:
    item.destination = proposal.destination
    item.edit = Edit(**proposal.edit.model_dump()) if proposal.edit else None


def apply_rulings(items: Iterable[Item], rulings: Iterable[Ruling], by: Voice) -> None:
    """Positions on an earlier ruling lapse with it."""
    by_id = {ruling.id: ruling for ruling in rulings}
    for item in items:
        ruling = by_id[item.id]
        item.ruled = Ruled(
            by=by,
            ruling=ruling.ruling,
            reason=ruling.reason,
            needs_fact=ruling.evidence == "to-verify",
            minor=ruling.minor,
            scenario=ruling.scenario if ruling.ruling == "partial" else "",
            severity=SEVERITY_OF_VERDICT.get(ruling.verdict),
        )
        item.decision, item.prohibits, item.stances = ruling.decision, ruling.prohibits, []
        apply_proposal(item, ruling)
        item.grade = graded(ruling.evidence, ruling.anchors)
        item.evidence = evidence_of(ruling.anchors, item.evidence)
        item.older = item.older and _is_older(item.evidence)
        item.failed_quotes += count_failed(ruling.anchors)
        item.check = ruling.check or item.check


def apply_positions(items: Iterable[Item], positions: Iterable[Position], by: Voice) -> None:
    by_id = {position.id: position for position in positions}
    for item in items:
        said = by_id[item.id]
        stance = Stance(by=by, position=said.position, reason=said.reason, minor=said.minor)
        # Whoever raised a fault that was accepted whole can only be disputing its fix.
        is_accepted = by == item.by and item.ruled is not None and item.ruled.ruling == "accept"
        stance.about = "fix" if is_accepted or said.about == "fix" else "fault"
        item.stances.append(stance)
        if item.ruled and by == item.by and said.position == "agree":
            item.severity, item.text = item.ruled.severity or item.severity, item.ruled.scenario or item.text


def graded(grade: Grade, anchors: Sequence[Anchor]) -> Grade:
    """`verified` needs a quote, and every quote must be found."""
    return "to-verify" if grade == "verified" and (not anchors or count_failed(anchors)) else grade
