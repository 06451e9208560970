"""What a design says of the existing system and its decisions holds only as far as a quote from there shows."""

from collections.abc import Collection, Iterable, Sequence

from reviewbot.debate.evidence import count_failed, evidence_of
from reviewbot.debate.replies import MAX_PREMISES, Anchor, Claim, PremiseCheck, Reply
from reviewbot.model.disclosure import Material
from reviewbot.model.outcome import Item, Premise

_TELLING = ("contradicted", "confirmed", "unchecked")  # where two seats list one claim, the first of these counts


def grade_premises(checks: Iterable[PremiseCheck], material: Material, items: Sequence[Item]) -> list[Premise]:
    """Wrong ones first. Each wrong one names the first item that quotes the same code, or else the same sentence."""
    outside = {file.path for file in material.files if file.in_repository and file.kind != "brief"}
    premises: dict[str, Premise] = {}
    for check in (check for check in checks if check.claim):
        premise = Premise(claim=check.claim, evidence=evidence_of(check.anchors))
        premise.evidence.sort(key=lambda quote: quote.path in outside)  # the doc's sentence, then the code's line
        is_shown = any(quote.path in outside for quote in premise.evidence)
        if is_shown and check.status in _TELLING[:2] and not _misquotes_the_other_side(check.anchors, outside):
            premise.status = "confirmed" if check.status == "confirmed" else "contradicted"
        if premise.status == "contradicted":
            shared = {
                item.id: sum(1 + (q.path in outside) for q in premise.evidence if q in item.evidence) for item in items
            }
            premise.item = max((id for id in shared if shared[id]), key=shared.__getitem__, default="")
        if any(item.id == premise.item and item.rejected and item.agreed for item in items):  # it was taken back
            premise.status, premise.item = "unchecked", ""
        same = premises.get(check.claim.casefold(), premise)
        premises[check.claim.casefold()] = min(same, premise, key=lambda one: _TELLING.index(one.status))
    return sorted(premises.values(), key=lambda premise: premise.status != "contradicted")[:MAX_PREMISES]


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
