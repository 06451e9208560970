"""Options: an advocate for each alternative, then a judge's choice."""

from typing import Annotated, Any

from pydantic import Field

from reviewbot.debate.closing import examine_consensus, take_positions
from reviewbot.debate.context import DebateContext, Result
from reviewbot.debate.items import conclusion
from reviewbot.debate.quotes.finder import stands_in
from reviewbot.debate.replies import (
    Checks,
    Facts,
    Filled,
    Part,
    Point,
    Points,
    Reply,
    Sentences,
    Title,
    at_most,
    require_citation,
)
from reviewbot.model.details import ChoiceMade, Concession, OptionsDetails
from reviewbot.model.disclosure import Material, Terms
from reviewbot.model.item import Item, Weighed

SEATS = {"defender": "advocates A and C", "attacker": "advocates B and D", "judge": "judge"}
LETTERS = "ABCD"
ARGUERS = len(LETTERS)


class Frame(Reply):
    asked = "question options constraints unknowns"
    question: Title
    options: Sentences = []
    constraints: Points = []
    unknowns: Annotated[Sentences, at_most(3)] = []

    def enforce(self, facts: Facts) -> None:
        self.options = list(facts["given"] or dict.fromkeys(filter(None, self.options)))
        if len(self.options) == 1:
            self.options.append("Change nothing")
        if not 2 <= len(self.options) <= len(LETTERS):
            raise ValueError("`options` needs two to four entries")


class Opening(Checks):
    asked = "for against"
    for_: Points = Field(alias="for", min_length=1)
    against: Points = []

    def enforce(self, facts: Facts) -> None:
        require_citation(self, facts)


class Strongest(Part):
    asked = "quote why"
    quote: Filled
    why: Filled

    def was_said(self, openings: dict[str, Opening]) -> bool:
        points = (point for opening in openings.values() for point in (*opening.for_, *opening.against))
        return any(stands_in(self.quote, f"{point.title}\n\n{point.text}") for point in points)


class Rebuttal(Reply):
    asked = "answers strongest"
    answers: Points
    strongest: Strongest

    def doubts(self, facts: Facts) -> list[str]:
        said = self.strongest.was_said(facts["others"])
        return [] if said else ["`strongest.quote` is not in another advocate's opening; copy it exactly"]


class Choice(Reply):
    asked = "winner verdict criteria decisive discounted if_wrong would_flip confidence next"
    winner: Title
    verdict: Filled
    criteria: Filled
    decisive: Annotated[Points, Field(min_length=1)]
    discounted: Filled
    if_wrong: Filled
    would_flip: Filled
    confidence: Filled
    next: Filled


def most_asks(terms: Terms, material: Material) -> int:
    return 3 + 3 * (len(terms.options) or len(LETTERS))


def debate(context: DebateContext) -> Result:
    framer = context.seat("judge")
    frame = framer.ask("frame", Frame, given=context.terms.options)
    options = dict(zip(LETTERS, frame.options, strict=False))
    answers = {unknown: context.consult(unknown) for unknown in frame.unknowns}
    details = context.keep(OptionsDetails(question=frame.question, options=options, answers=answers))
    shared: dict[str, Any] = {"frame": frame, "options": options, "answers": answers}

    seats = {
        letter: context.seat("attacker" if index % 2 else "defender", f"advocate {letter}")
        for index, letter in enumerate(options)
    }
    shared_facts = {"must_cite": bool(context.material.files), **shared}
    said = context.ask_each("opening", Opening, {seat: {"own": own, **shared_facts} for own, seat in seats.items()})
    openings = dict(zip(options, said, strict=True))
    others = {own: {letter: openings[letter] for letter in options if letter != own} for own in options}
    replied = context.together(lambda own: seats[own].ask("rebuttal", Rebuttal, own=own, others=others[own]), options)
    rebuttals = dict(zip(options, replied, strict=True))
    details.concessions = {
        own: Concession(**rebuttal.strongest.model_dump(), found=rebuttal.strongest.was_said(others[own]))
        for own, rebuttal in rebuttals.items()
    }

    judge = context.seat("judge")
    choice = judge.ask("choice", Choice, openings=openings, rebuttals=rebuttals, **shared)
    winner = options.get(choice.winner.removeprefix("Option ").strip(".: "), choice.winner)
    details.choice = ChoiceMade(**choice.model_dump(exclude={"decisive"}) | {"winner": winner})
    anchors = [anchor for point in choice.decisive for anchor in point.anchors]
    chosen = Point(title=f"Choose: {winner}", text="").model_copy(update={"anchors": anchors})
    answer = conclusion(judge.voice, chosen, choice.verdict)
    lost = [option for option in options.values() if option != winner]
    answer.weighed = Weighed(question=frame.question, lost=lost, if_wrong=choice.if_wrong, would_flip=choice.would_flip)
    context.items.append(context.ids.conclude(answer))
    details.decisive = [context.add(conclusion(judge.voice, point)).id for point in choice.decisive]
    # The judge may not have thought it decisive, but a person must hear of a conflict with a recorded decision.
    for own, opening in openings.items():
        for point in (*opening.for_, *opening.against, *rebuttals[own].answers):
            if point.conflicts and not any(item.conflicts == point.conflicts for item in context.items):
                context.add(conclusion(seats[own].voice, point))
    argued = list(context.items)
    for unknown in (unknown for unknown, answer in answers.items() if not answer):
        context.add(Item(by=framer.voice, title=unknown, check="Answer this: it could decide the matter."))

    take_positions(context, list(seats.values()), argued)
    examine_consensus(context)
    return Result(f"The judge chose: {winner}")
