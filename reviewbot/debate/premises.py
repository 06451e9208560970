"""What a design says of the existing system and its decisions holds only as far as a quote from there shows."""

from collections.abc import Collection, Iterable, Sequence

from reviewbot.debate.evidence import count_failed, evidence_of
from reviewbot.debate.replies import MAX_PREMISES, Anchor, Claim, PremiseCheck, Reply
from reviewbot.model.item import Item, Stance, Voice
from reviewbot.model.outcome import Premise
from reviewbot.model.quote import Quote

_STRONGEST_FIRST = ("contradicted", "confirmed", "unchecked")  # where two seats list one claim, the first counts


class Premises:
    """The attacking side lists them, and the defending side answers those that are called wrong."""

    def __init__(self) -> None:
        self._listed: dict[str, list[Premise]] = {}  # by seat

    def add(self, by: Voice, checks: Iterable[PremiseCheck]) -> None:
        self._listed[by.name] = [_graded(check, by) for check in checks if check.claim]

    @property
    def unanswered(self) -> dict[str, Premise]:
        """The wrong ones that wait for an answer, by the id that the prompt gives them."""
        numbered = {f"P{number}": premise for number, premise in enumerate(self._each(), 1)}
        return {id: p for id, p in numbered.items() if p.status == "contradicted" and p.answer is None}

    def finish(self, items: Sequence[Item]) -> list[Premise]:
        """Each wrong one names the item that rests on the same quotes, and without an answer takes that item's."""
        premises = self._each()
        for premise in (premise for premise in premises if premise.status == "contradicted"):
            item = next((item for item in items if _raises(item, premise)), None)
            if item and item.rejected and item.agreed:  # the finding was withdrawn
                if not premise.agreed_wrong:  # the premise goes with it, unless the other side agreed that it is wrong
                    premise.status, premise.answer = "unchecked", None
            elif item:
                premise.item, premise.answer = item.id, premise.answer or _answer_to(item)
        return premises

    def _each(self) -> list[Premise]:
        """Wrong ones first."""
        premises: dict[str, Premise] = {}
        for premise in (premise for seat in sorted(self._listed) for premise in self._listed[seat]):
            same = premises.get(premise.claim.casefold(), premise)
            premises[premise.claim.casefold()] = min(same, premise, key=lambda p: _STRONGEST_FIRST.index(p.status))
        return sorted(premises.values(), key=lambda premise: premise.status != "contradicted")[:MAX_PREMISES]


def _graded(check: PremiseCheck, by: Voice) -> Premise:
    premise = Premise(claim=check.claim, by=by, evidence=sorted(evidence_of(check.anchors), key=_is_outside_the_design))
    outside = {quote.path for quote in premise.evidence if _is_outside_the_design(quote)}
    if outside and check.status in _STRONGEST_FIRST[:2] and not _misquotes_the_other_side(check.anchors, outside):
        premise.status = "confirmed" if check.status == "confirmed" else "contradicted"
    return premise


def _is_outside_the_design(quote: Quote) -> bool:
    return quote.role in ("code", "decision")


def _raises(item: Item, premise: Premise) -> bool:
    """Whether it quotes both the premise's sentence and its proof. Another finding may share one of them."""
    shared = (quote for quote in premise.evidence if any(map(quote.is_same, item.evidence)))
    return set(map(_is_outside_the_design, shared)) == set(map(_is_outside_the_design, premise.evidence))


def _answer_to(item: Item) -> Stance | None:
    if item.ruled:
        position = "agree" if item.ruled.ruling == "accept" else "dispute" if item.rejected else "no-evidence"
        return Stance(by=item.ruled.by, position=position, reason=item.ruled.reason)
    return next((stance for stance in item.stances if stance.by.vendor != item.by.vendor), None)


def keep_conflict(before: Item, again: Item) -> None:
    """An item that is raised again is still the conflict that it was, with the record's sentence."""
    if before.conflicts and not again.conflicts:
        again.conflicts = before.conflicts
        again.evidence = evidence_of((), [*again.evidence, *(q for q in before.evidence if q.path == before.conflicts)])


def check_conflicts(reply: Reply, binding: Collection[str]) -> list[str]:
    """Clear each `conflicts` that does not hold, and describe those that a repair could mend."""
    problems = []
    for claim in (part for part in reply.every_part() if isinstance(part, Claim) and part.conflicts):
        named = claim.conflicts.removeprefix("./")
        record = next((path for path in binding if path.removeprefix("./") == named), "")
        quoted = any(quote.path == record for quote in evidence_of(claim.anchors))
        claim.conflicts = record if quoted and not _misquotes_the_other_side(claim.anchors, {record}) else ""
        if record and not quoted:
            problems.append(f"`conflicts` names {record!r}, so it needs an anchor that quotes that record")
    return problems


def _misquotes_the_other_side(anchors: Sequence[Anchor], one_side: Collection[str]) -> bool:
    """A real line of code or of a record says nothing against a sentence that the design does not have."""
    return bool(count_failed(anchors)) and all(quote.path in one_side for quote in evidence_of(anchors))
