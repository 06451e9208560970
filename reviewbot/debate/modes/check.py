"""Check: one model holds a change to its design and records, and a second tries to refute each breach that it finds."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from reviewbot.debate.context import DebateContext, Result
from reviewbot.debate.evidence import evidence_of
from reviewbot.debate.items import apply_positions, apply_rulings
from reviewbot.debate.modes import review
from reviewbot.debate.replies import (
    Anchors,
    Checks,
    Facts,
    Part,
    Ruling,
    Text,
    Title,
    Word,
    one_of,
    well_formed,
)
from reviewbot.debate.requirements import code_in, is_same_sentence, sources_in
from reviewbot.model.disclosure import DESCRIPTION, NOTE, Material, Terms
from reviewbot.model.item import Item, Severity, Voice
from reviewbot.model.quote import Quote
from reviewbot.model.requirement import Requirement

SEATS = {"attacker": "attacker", "defender": "defender"}
ARGUERS = 2
LOOKUP_TURNS = 2  # so that a change that complies takes at most four calls, even with a repair
MAX_REQUIREMENTS = 40
MAX_MISSED = review.MAX_MISSED
_MEET_IT = "Make the code meet it."
B = TypeVar("B", bound=review.Objection)


class Breach(review.Objection):
    asked = "title scenario alternative anchors conflicts absent? continues?"
    verdict: Word = "defer"  # type: ignore[assignment]

    def as_item(self, by: Voice) -> Item:
        self.verdict = "defer"  # how much a breach matters is for a maintainer to say
        return super().as_item(by)


class MissedBreach(review.Missed):
    asked = "title scenario alternative anchors conflicts"
    verdict: Word = "defer"  # type: ignore[assignment]

    def as_item(self, by: Voice) -> Item:
        self.verdict = "defer"
        return super().as_item(by)


class ListedRequirement(Part):
    asked = "text anchors status"
    text: Title
    anchors: Anchors = []
    status: Word = one_of("met", "broken", "missing", "unchecked")


class Attack(Checks):
    asked = "requirements objections"
    requirements: list[ListedRequirement]
    objections: list[Breach]

    def doubts(self, facts: Facts) -> list[str]:
        return _lacking_quotes(self.objections, facts["staged"])


class BreachRuling(Ruling):
    asked = "id reason ruling evidence decision anchors check?"
    decision: Text = ""


class Defence(review.Defence):
    asked = "rulings missed"
    rulings: list[BreachRuling]  # type: ignore[assignment]
    missed: Annotated[list[MissedBreach], well_formed(MissedBreach, 50)] = []  # type: ignore[assignment]
    cost_of_inaction: Text = ""


class LastWord(review.LastWord):
    asked = "positions"


def most_asks(terms: Terms, material: Material) -> int:
    return 3


def debate(context: DebateContext) -> Result:
    attacker, cap, material = context.seat("attacker"), context.terms.max_objections, context.material
    common: dict[str, Any] = {"staged": material, "lookup_turns": LOOKUP_TURNS, "is_settled": context.earlier.settles}
    attack = attacker.ask("attack", Attack, cap=cap, **common)
    listed = _kept(attack.requirements, context)
    raised = _in_scope([*attack.objections, *_not_objected_to(listed, attack.objections, context)], context)
    if raised[cap:]:
        context.warn(f"The attacker found {len(raised)} faults. Only the first {cap} were debated (`max_objections`).")
    objections = {_add(breach, attacker.voice, context).id: breach for breach in raised[:cap]}
    if not objections:
        return Result()

    defender = context.seat("defender")
    defence = defender.ask("defence", Defence, objections=objections, listed=context.outcome.requirements, **common)
    apply_rulings(context.items, defence.rulings, defender.voice)
    if defence.warning:
        context.warn(defence.warning)
    for item in context.items:
        _as_breach(item, material)
    missed = {_add(breach, defender.voice, context).id: breach for breach in _in_scope(defence.missed, context)}

    final = attacker.ask("final", LastWord, items=context.items, defence=defence, missed=missed)
    for position in final.positions:
        position.minor = False
    apply_positions(context.items, final.positions, attacker.voice)
    return Result()


def _kept(listed: Sequence[ListedRequirement], context: DebateContext) -> list[ListedRequirement]:
    """Stores the requirements, each with the status that its quotes allow. Returns those that are still broken."""
    broken = [one for one in listed if one.status == "broken"]
    others = [one for one in listed if one.status != "broken"]
    dropped = {id(one) for one in [*broken, *others][MAX_REQUIREMENTS:]}
    if dropped:
        context.warn(f"The attacker listed {len(listed)} requirements. Only {MAX_REQUIREMENTS} are reported.")
    still_broken = []
    for one in (one for one in listed if id(one) not in dropped):
        quotes = evidence_of(one.anchors)
        source, code = next(iter(sources_in(quotes)), None), next(iter(code_in(quotes, context.material)), None)
        requirement = Requirement(text=one.text, source=source, code=code)
        if source and one.status == "missing":
            requirement.status, requirement.code = "missing", None
        elif source and code and one.status in ("met", "broken"):
            requirement.status = "met" if one.status == "met" else "broken"
        context.outcome.requirements.append(requirement)
        still_broken += [one] if requirement.status == "broken" else []
    return still_broken


def _not_objected_to(
    broken: Sequence[ListedRequirement], said: Sequence[Breach], context: DebateContext
) -> list[Breach]:
    """An objection for each broken requirement that has none, now or from an earlier check.

    One fault can break several requirements. Those join the objection that quotes the same line of code.
    """
    earlier = (item for item in (context.earlier.open | context.earlier.settled).values() if not item.fixed)
    covered = [*(q for breach in said for q in evidence_of(breach.anchors)), *(q for i in earlier for q in i.evidence)]
    added: list[Breach] = []
    for one in broken:
        quotes = evidence_of(one.anchors)
        if any(is_same_sentence(quote, other) for quote in sources_in(quotes) for other in covered):
            continue
        same = next((b for b in (*said, *added) if _share_code(quotes, evidence_of(b.anchors), context.material)), None)
        if same is None:
            added.append(same := Breach(title=f"Not met: {one.text}", scenario=one.text, alternative=_MEET_IT))
        same.anchors = [*same.anchors, *(anchor for anchor in one.anchors if anchor.found)]
    return added


def _share_code(quotes: Sequence[Quote], others: Sequence[Quote], material: Material) -> bool:
    lines = {(quote.path, line) for quote in code_in(others, material) for line in quote.lines}
    return any((quote.path, line) in lines for quote in code_in(quotes, material) for line in quote.lines)


def _in_scope(breaches: Sequence[B], context: DebateContext) -> list[B]:
    """Without those that quote no requirement, and those that ask for work which nobody said was complete."""
    kept = []
    for breach in breaches:
        quotes = evidence_of(breach.anchors)
        if not sources_in(quotes):
            context.warn(f"A finding quoted no design or record, and was left out: {breach.title}")
        elif not breach.absent or code_in(quotes, context.material) or _says_it_is_complete(quotes):
            kept.append(breach)
    return kept


def _add(breach: Breach | MissedBreach, by: Voice, context: DebateContext) -> Item:
    return context.add(_as_breach(breach.as_item(by), context.material))


def _as_breach(item: Item, material: Material) -> Item:
    """Whatever a model said, it blocks merging, is fixed in this change, and starts with its two quotes."""
    sources = sorted(sources_in(item.evidence), key=lambda quote: quote.path != item.conflicts)
    code = code_in(item.evidence, material)
    shown = code[:1] or [quote for quote in item.evidence if item.absent and _says_it_is_complete([quote])][:1]
    item.evidence = evidence_of((), [sources[0], *shown, *item.evidence])
    item.breach, item.conflicts, item.speculative = True, sources[0].path, not shown
    item.conflicts_title = material.held_to.titles.get(item.conflicts, "") if material.held_to else ""
    item.severity, item.destination, item.edit, item.prohibits = Severity.HIGH, "pr", None, False
    item.older = bool(code) and not any(_is_in_the_diff(quote, material) for quote in code)
    if item.ruled:
        item.ruled.minor, item.ruled.severity = False, None
    return item


def _is_in_the_diff(quote: Quote, material: Material) -> bool:
    """Anywhere in a changed file, since a line that is left as it was can be what a change should have touched."""
    return any(file.path == quote.path for file in material.files)


def _says_it_is_complete(quotes: Sequence[Quote]) -> bool:
    return any(quote.role == "note" and quote.path in (DESCRIPTION, NOTE) for quote in quotes)


def _lacking_quotes(breaches: Sequence[Breach], material: Material) -> list[str]:
    problems = []
    for breach in breaches:
        quotes = evidence_of(breach.anchors)
        if not sources_in(quotes):
            problems.append(f"{breach.title!r} needs an anchor in a design or a binding record, or must be dropped")
        elif not (code_in(quotes, material) or breach.absent):
            problems.append(f"{breach.title!r} needs an anchor in the code")
    return problems
