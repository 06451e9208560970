"""How claims, rulings and positions become items, and the one rule that sorts them."""

from collections.abc import Iterable, Sequence
from typing import Any

from reviewbot.debate.evidence import count_failed, evidence_of
from reviewbot.debate.replies import Anchor, Claim, Point, Position, Ruling
from reviewbot.model.outcome import Category, Grade, Item, Ruled, Stance, Voice


def sort(item: Item) -> Category:
    if any(stance.position == "dispute" for stance in item.stances):
        return "disputed"
    author = item.ruled.by if item.ruled else item.by
    seconded = any(stance.by.vendor != author.vendor for stance in item.stances)
    quoted = item.grade == "verified" and not (item.speculative or item.failed_quotes)
    return "consensus" if quoted and item.agreed and seconded else "unresolved"


def claim(by: Voice, title: str, text: str, anchors: Sequence[Anchor], **fields: Any) -> Item:
    evidence = evidence_of(anchors)
    return Item(
        by=by,
        title=title,
        text=text,
        evidence=evidence,
        speculative=not evidence,
        failed_quotes=count_failed(anchors),
        **fields,
    )


def raised(by: Voice, said: Claim, text: str, **fields: Any) -> Item:
    return claim(by, said.title, text, said.anchors, conflicts=said.conflicts, continues=said.continues, **fields)


def conclusion(by: Voice, point: Point, decision: str = "") -> Item:
    """A claim that nobody rules on, so its own anchors grade it."""
    return raised(
        by,
        point,
        point.text,
        decision=decision or point.title,
        prohibits=point.prohibits,
        grade=_checked("verified", point.anchors),
    )


def apply_rulings(items: Iterable[Item], rulings: Iterable[Ruling], by: Voice) -> None:
    """Positions on an earlier ruling lapse with it."""
    by_id = {ruling.id: ruling for ruling in rulings}
    for item in items:
        ruling = by_id[item.id]
        item.ruled = Ruled(by=by, ruling=ruling.ruling, reason=ruling.reason, needs_fact=ruling.evidence == "to-verify")
        item.decision, item.prohibits, item.stances = ruling.decision, ruling.prohibits, []
        item.grade = _checked(ruling.evidence, ruling.anchors)
        item.evidence = evidence_of(ruling.anchors, item.evidence)
        item.failed_quotes += count_failed(ruling.anchors)
        item.check = ruling.check or item.check


def apply_positions(items: Iterable[Item], positions: Iterable[Position], by: Voice) -> None:
    by_id = {position.id: position for position in positions}
    for item in items:
        item.stances.append(Stance(by=by, position=by_id[item.id].position, reason=by_id[item.id].reason))


def _checked(grade: Grade, anchors: Sequence[Anchor]) -> Grade:
    """An unanchored concession is capitulation, and one false quote spoils the rest."""
    return "to-verify" if grade == "verified" and (not anchors or count_failed(anchors)) else grade
