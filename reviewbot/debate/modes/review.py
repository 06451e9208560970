"""Review: the attack, the defence with what the attack missed, the attacker's last word and perhaps a judge."""

from typing import Annotated, Any, Literal, Self

from pydantic import ModelWrapValidatorHandler, PrivateAttr, model_validator

from reviewbot.debate.closing import Final, examine_consensus
from reviewbot.debate.context import DebateContext, Result
from reviewbot.debate.items import SEVERITY_OF_VERDICT, apply_positions, apply_proposal, apply_rulings, graded, raised
from reviewbot.debate.replies import (
    AnyCase,
    Checks,
    Claim,
    Decided,
    Facts,
    Filled,
    Flag,
    PremiseAnswers,
    Proposal,
    Ruling,
    Sentence,
    Sentences,
    Text,
    require_rulings,
    well_formed,
)
from reviewbot.model.details import ReviewDetails
from reviewbot.model.disclosure import Material, Terms
from reviewbot.model.item import Item, Voice

SEATS = {"attacker": "attacker", "defender": "defender", "judge": "judge"}
ARGUERS = 2
MAX_MISSED = 4


class Objection(Claim):
    asked = "title dimension scenario alternative verdict anchors absent check? conflicts? continues?"
    dimension: Sentence = ""
    scenario: Filled
    alternative: Filled
    verdict: Annotated[Literal["ship", "defer", "drop"], AnyCase]
    absent: Flag = False
    check: Sentence = ""

    @property
    def title_words(self) -> str:
        """The same for two titles that differ only in case, spacing or sentence punctuation."""
        return " ".join(word.strip(".,:;!?`\"'。") for word in self.title.casefold().split())

    def as_item(self, by: Voice) -> Item:
        fields = self.model_dump(include={"alternative", "absent", "check"})
        return raised(by, self, self.scenario, severity=SEVERITY_OF_VERDICT[self.verdict], **fields)


class Missed(Objection, Proposal):
    """A finding of the defender's. Nobody rules on it, so it brings its own decision."""

    asked = "title scenario alternative verdict anchors absent decision destination edit? conflicts?"
    decision: Decided = ""

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, data: Any) -> Any:
        """An invalid entry is dropped with no repair, so a bad `verdict` or a missing `alternative` gets a default."""
        if not isinstance(data, dict):
            return data
        verdict = str(data.get("verdict")).strip().lower()
        return data | {
            "alternative": data.get("alternative") or data.get("decision") or "",
            "verdict": verdict if verdict in SEVERITY_OF_VERDICT else "ship",
        }

    def as_item(self, by: Voice) -> Item:
        item = super().as_item(by)
        item.decision = self.decision or self.alternative
        item.grade = graded("reasoned" if self.absent else "verified", self.anchors)
        apply_proposal(item, self)
        return item


class Attack(Checks):
    asked = "objections cost_of_inaction"
    objections: list[Objection]
    cost_of_inaction: Text
    _over_the_cap: int = PrivateAttr(0)

    @property
    def over_the_cap(self) -> int:
        return self._over_the_cap

    def enforce(self, facts: Facts) -> None:
        """A repeat of a settled item does not count towards the cap. It is dropped later, with a warning."""
        counted = [objection for objection in self.objections if not facts["is_settled"](objection)]
        over = {id(objection) for objection in counted[facts["cap"] :]}
        self.objections, self._over_the_cap = [one for one in self.objections if id(one) not in over], len(over)


class ReviewRuling(Ruling):
    asked = "id ruling evidence reason scenario? decision verdict minor destination prohibits anchors edit? check?"


class Defence(PremiseAnswers):
    asked = "rulings missed contradictions questions cost_of_inaction summary"
    rulings: list[ReviewRuling]
    missed: Annotated[list[Missed], well_formed(Missed, 50)] = []
    contradictions: Sentences = []
    questions: Sentences = []
    cost_of_inaction: Text
    summary: Text = ""
    _left_out: int = PrivateAttr(0)

    @model_validator(mode="wrap")
    @classmethod
    def _count_the_malformed(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        reply = validate(data)
        if isinstance(data, dict) and isinstance(given := data.get("missed"), list):
            reply._left_out = sum(map(bool, given)) - len(reply.missed)
        return reply

    @property
    def warning(self) -> str:
        """Says how many `missed` entries were left out, not counting repeats of another finding. Empty if none."""
        if not self._left_out:
            return ""
        why = f"malformed or over the limit of {MAX_MISSED}"
        return f"reviewbot left out {self._left_out} of the defender's own findings, as {why}."

    def enforce(self, facts: Facts) -> None:
        require_rulings(self.rulings, list(facts["objections"]))
        by_title: dict[str, Missed | None] = {each.title_words: None for each in facts["objections"].values()}
        for missed in (missed for missed in self.missed if not facts["is_settled"](missed)):
            by_title.setdefault(missed.title_words, missed)
        new = list(filter(None, by_title.values()))
        self.missed = new[:MAX_MISSED]
        self._left_out += len(new[MAX_MISSED:])


class LastWord(Final):
    answers: Sentences = []
    resolutions: Sentences = []

    @classmethod
    def asked_with(cls, facts: Facts) -> str:
        defence: Defence = facts["defence"]
        return f"positions {'answers' if defence.questions else ''} {'resolutions' if defence.contradictions else ''}"


def most_asks(terms: Terms, material: Material) -> int:
    return 4


def debate(context: DebateContext) -> Result:
    attacker, cap, outcome = context.seat("attacker"), context.terms.max_objections, context.outcome
    attack = attacker.ask("attack", Attack, cap=cap, is_settled=context.earlier.settles)
    details = context.keep(ReviewDetails(inaction={"attacker": attack.cost_of_inaction}))
    if attack.over_the_cap:
        context.warn(
            f"The attacker went {attack.over_the_cap} over the limit. Its first {cap} objections were debated."
        )
    objections = {context.add(each.as_item(attacker.voice)).id: each for each in attack.objections}
    if not objections and not context.premises.unanswered:
        outcome.judged = "The judge's check was skipped: there were no objections."
        if outcome.disclosure.earlier or outcome.disclosure.held_back:
            return Result("The attacker raised no new objections.")
        return Result("The attacker raised no objections, so there was nothing to debate.")

    defender = context.seat("defender")
    defence = defender.ask(
        "defence", Defence, objections=objections, inaction=attack.cost_of_inaction, is_settled=context.earlier.settles
    )
    apply_rulings(context.items, defence.rulings, defender.voice)
    if defence.warning:
        context.warn(defence.warning)
    missed = {context.add(each.as_item(defender.voice)).id: each for each in defence.missed}
    outcome.summary, details.inaction["defender"] = defence.summary, defence.cost_of_inaction
    details.questions, details.contradictions = defence.questions, defence.contradictions

    if context.items:
        attacker.only_near = [quote for item in context.items for quote in item.evidence]
        final = attacker.ask("final", LastWord, items=context.items, defence=defence, missed=missed)
        apply_positions(context.items, final.positions, attacker.voice)
        details.answers, details.resolutions = final.answers, final.resolutions

    rejected_any = any(item.rejected for item in context.items)
    examine_consensus(context, too_easy="" if rejected_any or not objections else "the defender rejected nothing")
    return Result()
