"""How every mode ends: last positions, then a judge's look at a consensus that came easily or forbids something."""

from collections.abc import Sequence
from typing import Annotated, Literal

from reviewbot.debate.asking.seat import Seat
from reviewbot.debate.context import DebateContext
from reviewbot.debate.evidence import evidence_of
from reviewbot.debate.items import apply_positions
from reviewbot.debate.replies import (
    Anchors,
    AnyCase,
    Facts,
    Filled,
    Id,
    Part,
    Position,
    PremiseAnswers,
    Reply,
    at_most,
    require_each,
)
from reviewbot.model.item import Item
from reviewbot.model.outcome import JudgeNote

MANY_ITEMS = 5
MAX_FINDINGS = 6


class Final(PremiseAnswers):
    asked = "positions"
    positions: list[Position]

    def enforce(self, facts: Facts) -> None:
        require_each("positions", (position.id for position in self.positions), (item.id for item in facts["items"]))


class JudgeFinding(Part):
    asked = "kind about text anchors"
    kind: Annotated[Literal["new-problem", "shared-premise", "rot"], AnyCase]
    about: Annotated[list[Id], at_most(30)] = []
    text: Filled
    anchors: Anchors = []


class Judgement(Reply):
    asked = "findings"
    findings: Annotated[list[JudgeFinding], at_most(MAX_FINDINGS)]


def take_positions(context: DebateContext, seats: Sequence[Seat], items: Sequence[Item]) -> None:
    """Nothing is applied until all have answered, so a side that fell silent is never counted as agreeing."""
    if items:
        finals = context.together(lambda seat: seat.ask("final", Final, items=items), seats)
        for seat, final in zip(seats, finals, strict=True):
            apply_positions(items, final.positions, seat.voice)


def examine_consensus(context: DebateContext, too_easy: str | None = None) -> None:
    """Ask a judge to recheck the consensus. `too_easy` says why it came too easily, if the mode knows."""
    items, outcome = context.sorted_items(), context.outcome
    consensus = outcome.of("consensus")
    prohibitions = sum(item.prohibits for item in consensus)
    if prohibitions > 1 and prohibitions >= 0.75 * len(consensus):
        context.warn(
            "Nearly all of the verified findings forbid something or add a condition. Models agree to that too easily."
        )
    if too_easy is None:
        too_easy = "the models agreed without any dispute" if consensus and not outcome.of("disputed") else ""
    reasons = [
        "a verified finding forbids something or adds a condition" if prohibitions else "",
        too_easy,
        f"there are {len(consensus)} verified findings" if len(consensus) >= MANY_ITEMS else "",
    ]
    if not any(reasons):
        why = "few findings were verified, and none forbids anything" if consensus else "there is no consensus"
        outcome.judged = f"The judge's check was skipped: {why}."
        return

    judge = context.seat("judge")
    judge.only_near = [quote for item in items if not item.minor for quote in item.evidence]
    judgement = judge.ask("judge", Judgement, items=items)
    outcome.judged = f"A judge checked the consensus in a new session, because {' and '.join(filter(None, reasons))}."
    for raised in judgement.findings:
        concerned = [item for item in items if item.id in raised.about]
        for item in concerned:
            item.cautions.append(raised.text)
        about, evidence = [item.id for item in concerned], evidence_of(raised.anchors)
        outcome.judge_notes.append(JudgeNote(kind=raised.kind, about=about, text=raised.text, evidence=evidence))
