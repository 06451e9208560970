"""Verdict: an advocate and a critic argue before a judge, who accepts, rejects or sends back."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from reviewbot.debate.closing import examine_consensus, take_positions
from reviewbot.debate.context import DebateContext, Result
from reviewbot.debate.items import apply_rulings, conclusion, raised
from reviewbot.debate.premises import keep_conflict
from reviewbot.debate.replies import (
    AnyCase,
    Checks,
    Facts,
    Id,
    Level,
    Part,
    Point,
    Points,
    PremiseAnswers,
    Reply,
    Ruling,
    Sentence,
    Sentences,
    at_most,
    require_citation,
    require_each,
    require_rulings,
)
from reviewbot.model.details import FailedAttack, JudgedRound, VerdictDetails
from reviewbot.model.disclosure import Material, Terms
from reviewbot.model.item import Item, Severity, Voice

SEATS = {"defender": "advocate", "attacker": "critic", "judge": "judge"}
MAX_ROUNDS, MIN_ATTACKS, MAX_ATTACKS = 4, 3, 12
ARGUERS = 2


class Amendment(Part):
    asked = "id text promised"
    id: Id = ""
    text: Sentence
    promised: bool = True

    @model_validator(mode="before")
    @classmethod
    def _bare_text_is_a_promise(cls, data: object) -> object:
        return {"text": data} if isinstance(data, str) else data


class Case(PremiseAnswers):
    asked = "points changes"
    points: Annotated[Points, Field(min_length=1)]
    changes: Annotated[list[Amendment], at_most(16)] = []

    def enforce(self, facts: Facts) -> None:
        require_each("changes", (change.id for change in self.changes), facts["requested"])
        require_citation(self, facts)


class RatedAttack(Point):
    asked = "title text anchors severity lands conflicts? continues?"
    severity: Level
    lands: bool = True


class Critique(Checks):
    asked = "attacks"
    attacks: Annotated[list[RatedAttack], Field(min_length=MIN_ATTACKS), at_most(MAX_ATTACKS)]

    def enforce(self, facts: Facts) -> None:
        if len({attack.title.casefold() for attack in self.attacks}) < len(self.attacks):
            raise ValueError("each attack needs a different title")


class RoundVerdict(Reply):
    asked = "verdict reason rulings conditions changes"
    verdict: Annotated[Literal["accept", "reject", "revise"], AnyCase]
    reason: Point
    rulings: list[Ruling]
    conditions: Sentences = []
    changes: Sentences = []

    def enforce(self, facts: Facts) -> None:
        require_rulings(self.rulings, list(facts["attacks"]))
        if self.verdict == "revise" and not self.changes:
            raise ValueError("`revise` needs at least one entry in `changes`")


class AttacksSoFar:
    """Every attack so far. One that comes back under the same title is the same attack."""

    def __init__(self, context: DebateContext) -> None:
        self._context, self.details = context, context.keep(VerdictDetails())
        self._by_title: dict[str, Item] = {}
        self._landed: set[str] = set()

    def enter(self, attack: RatedAttack, by: Voice) -> Item:
        key = attack.title.casefold()
        if key in self._by_title and not attack.lands:  # "now answered" must not replace what the attack was
            return self._by_title[key]
        item = raised(by, attack, attack.text, severity=Severity(attack.severity))
        if same := self._by_title.get(key):
            item.id, item.continues = same.id, same.continues
            keep_conflict(same, item)
        else:
            self._context.ids.identify(item)
        self._by_title[key] = item
        self._landed |= {item.id} if attack.lands else set()
        return item

    def publish(self) -> None:
        """An attack is an item once the critic or the judge has said that it lands."""
        tried = self._by_title.values()
        self._landed |= {item.id for item in tried if item.ruled and item.ruled.ruling != "reject"}
        self._context.items[:] = [item for item in tried if item.id in self._landed]
        self.details.held = [
            FailedAttack(title=item.title, text=item.text) for item in tried if item.id not in self._landed
        ]


def most_asks(terms: Terms, material: Material) -> int:
    return 3 * MAX_ROUNDS + 3


def debate(context: DebateContext) -> Result:
    advocate, critic = context.seat("defender", "advocate"), context.seat("attacker", "critic")
    judge, tried, cite = context.seat("judge"), AttacksSoFar(context), bool(context.material.files)
    promised: list[str] = []
    requested: dict[str, str] = {}
    last: RoundVerdict | None = None
    attacks: dict[str, RatedAttack] = {}
    for round in range(1, MAX_ROUNDS + 1):
        so_far: dict[str, Any] = {"round": round, "last": last, "requested": requested, "promised": promised}
        case = advocate.ask("case", Case, attacks=attacks, must_cite=cite, **so_far)
        promised += [change.text for change in case.changes if change.promised]
        critique = critic.ask("critique", Critique, case=case, attacks=attacks, **so_far)
        items = [tried.enter(attack, critic.voice) for attack in critique.attacks]
        attacks = {item.id: attack for item, attack in zip(items, critique.attacks, strict=True)}
        tried.publish()
        last = judge.ask("decision", RoundVerdict, case=case, attacks=attacks, **so_far)
        apply_rulings(items, last.rulings, judge.voice)
        tried.publish()
        tried.details.rounds.append(JudgedRound(verdict=last.verdict, reason=last.reason.text))
        requested = {f"C{n}": text for n, text in enumerate(last.changes, 1)} if last.verdict == "revise" else {}
        if last.verdict == "reject" or (last.verdict == "accept" and round > 1):
            break
    assert last is not None

    context.items.insert(0, context.ids.conclude(_verdict_item(last, promised, judge.voice)))
    try:
        take_positions(context, [advocate, critic], context.items)
    finally:
        context.renumber()
    examine_consensus(context)
    if last.verdict == "revise":
        context.warn(f"There is no verdict after {MAX_ROUNDS} rounds: this needs a person's call.", first=True)
        return Result("Verdict: needs a person's call.", stopped="round-limit")
    return Result(f"Verdict: {last.verdict}, in round {round}.")


def _verdict_item(decision: RoundVerdict, promised: list[str], by: Voice) -> Item:
    if decision.verdict == "accept":  # the doc has not changed, so every promise is still a condition
        title, lead, terms = "Accept the proposal", "Conditions", [*decision.conditions, *promised]
    elif decision.verdict == "revise":
        title, lead, terms = "Revise the proposal", "Changes still asked for", decision.changes
    else:
        title, lead, terms = "Reject the proposal", "Reason", [decision.reason.title]
    listed = " ".join(f"({n}) {term.rstrip('.')}." for n, term in enumerate(dict.fromkeys(terms), 1))
    item = conclusion(by, decision.reason, f"{title}. {lead}: {listed}" if terms else f"{title}.")
    item.title = title
    return item
