"""Review: attack, defence, the attacker's last word and, when it is called for, a judge."""

from typing import Annotated, Literal

from pydantic import PrivateAttr

from reviewbot.debate.closing import Final, examine_consensus
from reviewbot.debate.earlier import Update
from reviewbot.debate.floor import Floor, Result
from reviewbot.debate.items import apply_positions, apply_rulings, claim
from reviewbot.debate.replies import (
    Anchors,
    AnyCase,
    Facts,
    Filled,
    Id,
    Reply,
    Ruling,
    Sentence,
    Sentences,
    Text,
    Title,
    at_most,
    require_rulings,
)
from reviewbot.material.disclosure import Material
from reviewbot.material.terms import Terms

SEATS = {"attacker": "attacker", "defender": "defender", "judge": "judge"}
_RATINGS = {"ship": "need not block merging", "defer": "fix before merging", "drop": "drop this part"}


class Objection(Reply):
    title: Title
    dimension: Sentence = ""
    scenario: Filled
    alternative: Filled
    verdict: Annotated[Literal["ship", "defer", "drop"], AnyCase]
    anchors: Anchors = []
    absent: bool = False
    check: Sentence = ""
    continues: Id = ""


class Attack(Reply):
    objections: list[Objection]
    cost_of_inaction: Text
    earlier: Annotated[list[Update], at_most(100)] = []
    _over_the_cap: int = PrivateAttr(0)

    @property
    def over_the_cap(self) -> int:
        return self._over_the_cap

    def enforce(self, facts: Facts) -> None:
        self._over_the_cap = len(self.objections[facts["cap"] :])
        del self.objections[facts["cap"] :]

    def doubts(self, facts: Facts) -> list[str]:
        reopened = [objection.continues for objection in self.objections if objection.continues in facts["settled"]]
        return [f"{id} is settled, so drop the objection that continues it" for id in reopened]


class Defence(Reply):
    rulings: list[Ruling]
    contradictions: Sentences = []
    questions: Sentences = []
    cost_of_inaction: Text

    def enforce(self, facts: Facts) -> None:
        require_rulings(self.rulings, list(facts["objections"]))


def most_asks(terms: Terms, material: Material) -> int:
    return 4


def debate(floor: Floor) -> Result:
    attacker, cap = floor.seat("attacker"), floor.terms.max_objections
    attack = attacker.ask("attack", Attack, cap=cap, settled=floor.docket.settled)
    floor.docket.updates = attack.earlier
    floor.details["inaction"] = {"attacker": attack.cost_of_inaction}
    if attack.over_the_cap:
        floor.warn(f"The attacker went {attack.over_the_cap} over the cap. Its first {cap} objections were debated.")
    if not attack.objections:
        floor.outcome.judged = "The judge's check was skipped: there were no objections."
        return Result("The attacker raised no objections, so there was nothing to debate.")
    objections = {}
    for raised in attack.objections:
        fields = raised.model_dump(include={"alternative", "absent", "check", "continues"})
        item = claim(attacker.voice, raised.title, raised.scenario, raised.anchors, **fields)
        item.rating = _RATINGS[raised.verdict]
        objections[floor.add(item).id] = raised

    defender = floor.seat("defender")
    defence = defender.ask("defence", Defence, objections=objections, inaction=attack.cost_of_inaction)
    apply_rulings(floor.items, defence.rulings, defender.voice)
    floor.details["inaction"]["defender"] = defence.cost_of_inaction
    floor.details |= {"questions": defence.questions, "contradictions": defence.contradictions}

    final = attacker.ask("final", Final, items=floor.items, defence=defence)
    apply_positions(floor.items, final.positions, attacker.voice)
    floor.details |= {"answers": final.answers, "resolutions": final.resolutions}

    rejected_any = any(item.ruled and item.ruled.ruling == "reject" for item in floor.items)
    if not rejected_any:
        floor.warn("The defender rejected nothing. That can mean a strong attack, or a model that gives in.")
    examine_consensus(floor, too_easy="" if rejected_any else "the defender rejected nothing")
    return Result()
