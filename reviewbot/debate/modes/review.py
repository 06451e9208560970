"""Review: attack, defence, the attacker's last word and, when it is called for, a judge."""

from typing import Annotated, Literal

from pydantic import PrivateAttr

from reviewbot.debate.closing import Final, examine_consensus
from reviewbot.debate.context import DebateContext, Result
from reviewbot.debate.items import apply_positions, apply_rulings, raised
from reviewbot.debate.replies import (
    AnyCase,
    Checks,
    Claim,
    Facts,
    Filled,
    Reply,
    Ruling,
    Sentence,
    Sentences,
    Text,
    require_rulings,
)
from reviewbot.model.disclosure import Material, Terms
from reviewbot.value import Value

SEATS = {"attacker": "attacker", "defender": "defender", "judge": "judge"}
ARGUERS = 2
_RATINGS = {"ship": "need not block merging", "defer": "fix before merging", "drop": "drop this part"}


class Details(Value):
    inaction: dict[str, str] | None = None  # what doing nothing costs, by side
    questions: list[str] | None = None
    contradictions: list[str] | None = None
    answers: list[str] | None = None
    resolutions: list[str] | None = None


class Objection(Claim):
    dimension: Sentence = ""
    scenario: Filled
    alternative: Filled
    verdict: Annotated[Literal["ship", "defer", "drop"], AnyCase]
    absent: bool = False
    check: Sentence = ""


class Attack(Checks):
    objections: list[Objection]
    cost_of_inaction: Text
    _over_the_cap: int = PrivateAttr(0)

    @property
    def over_the_cap(self) -> int:
        return self._over_the_cap

    def enforce(self, facts: Facts) -> None:
        self._over_the_cap = len(self.objections[facts["cap"] :])
        del self.objections[facts["cap"] :]


class Defence(Reply):
    rulings: list[Ruling]
    contradictions: Sentences = []
    questions: Sentences = []
    cost_of_inaction: Text

    def enforce(self, facts: Facts) -> None:
        require_rulings(self.rulings, list(facts["objections"]))


def most_asks(terms: Terms, material: Material) -> int:
    return 4


def debate(context: DebateContext) -> Result:
    attacker, cap = context.seat("attacker"), context.terms.max_objections
    attack = attacker.ask("attack", Attack, cap=cap)
    inaction = {"attacker": attack.cost_of_inaction}
    details = context.keep(Details(inaction=inaction))
    if attack.over_the_cap:
        context.warn(f"The attacker went {attack.over_the_cap} over the cap. Its first {cap} objections were debated.")
    objections = {}
    for objection in attack.objections:
        fields = objection.model_dump(include={"alternative", "absent", "check"})
        item = raised(attacker.voice, objection, objection.scenario, rating=_RATINGS[objection.verdict], **fields)
        objections[context.add(item).id] = objection
    if not objections:
        context.outcome.judged = "The judge's check was skipped: there were no objections."
        if context.outcome.disclosure.earlier or context.outcome.disclosure.held_back:
            return Result("The attacker raised no new objections.")
        return Result("The attacker raised no objections, so there was nothing to debate.")

    defender = context.seat("defender")
    defence = defender.ask("defence", Defence, objections=objections, inaction=attack.cost_of_inaction)
    apply_rulings(context.items, defence.rulings, defender.voice)
    details.inaction = inaction | {"defender": defence.cost_of_inaction}
    details.questions, details.contradictions = defence.questions, defence.contradictions

    final = attacker.ask("final", Final, items=context.items, defence=defence)
    apply_positions(context.items, final.positions, attacker.voice)
    details.answers, details.resolutions = final.answers, final.resolutions

    rejected_any = any(item.rejected for item in context.items)
    examine_consensus(context, too_easy="" if rejected_any else "the defender rejected nothing")
    return Result()
