"""Refine: a writer revises the doc until a challenger passes it. The draft is only ever offered, never committed."""

from collections.abc import Callable
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, Field

from reviewbot.debate.asking.seat import Seat
from reviewbot.debate.closing import examine_consensus
from reviewbot.debate.context import DebateContext, Result
from reviewbot.debate.edits import edits_for
from reviewbot.debate.items import apply_positions, apply_rulings, raised
from reviewbot.debate.patch import revise
from reviewbot.debate.replies import (
    AnyCase,
    Checks,
    Decided,
    Facts,
    Point,
    Position,
    PremiseAnswers,
    Ruling,
    Text,
    at_most,
    require_each,
    require_rulings,
)
from reviewbot.errors import ChannelError, InputError
from reviewbot.model.details import ChallengedRound, EditByHand, RefineDetails
from reviewbot.model.disclosure import DESCRIPTION, Material, StagedFile, Terms
from reviewbot.model.item import Item

SEATS = {"defender": "writer", "attacker": "challenger", "judge": "judge"}
MAX_ROUNDS, MAX_POINTS = 10, 12
MAX_DOC_BYTES = 200_000  # the writer returns the whole text every round
ARGUERS = 2
T = TypeVar("T")


class WriterRuling(Ruling):
    alternative: Decided = ""


class Draft(PremiseAnswers):
    asked = "text rulings"
    longest_text = 2 * MAX_DOC_BYTES + 1
    text: str = Field(min_length=1, max_length=2 * MAX_DOC_BYTES)
    rulings: list[WriterRuling] = []

    def enforce(self, facts: Facts) -> None:
        for ruling in self.rulings:
            ruling.decision = ruling.decision or ruling.alternative
        wanted = [item.id for item in facts["points"]]
        require_rulings(self.rulings, wanted)
        if refused := [ruling.id for ruling in self.rulings if ruling.id in wanted and not ruling.decision]:
            raise ValueError(f"refusing a point takes an alternative in `decision`: {', '.join(refused)}")
        if self.text.startswith(("1 |", "1+|", "-| ")):
            raise ValueError("`text` must be the doc itself, without line numbers")


class Challenge(Checks):
    asked = "verdict summary points positions"
    verdict: Annotated[Literal["pass", "fail"], AnyCase]
    summary: Annotated[Text, AfterValidator(lambda text: "\n".join(text.splitlines()[:3]))]
    points: Annotated[list[Point], at_most(MAX_POINTS)] = []
    positions: list[Position] = []

    def enforce(self, facts: Facts) -> None:
        wanted = [item.id for item in facts["points"]]
        require_each("positions", (position.id for position in self.positions), wanted)
        objects = bool(self.points) or any(p.position == "dispute" for p in self.positions if p.id in wanted)
        if objects != (self.verdict == "fail"):
            raise ValueError("`fail` needs a disputed or a new point, and `pass` must have neither")

    @property
    def feedback(self) -> list[str]:
        return [self.summary.casefold(), *sorted(point.title.casefold() for point in self.points)]


class BothSidesFailedError(ChannelError):
    pass


class Rewrite:
    """One run of the loop, from the original."""

    def __init__(self, context: DebateContext) -> None:
        self._context, self._doc = context, _doc(context.terms, context.material)
        self._original = "".join(f"{line.text}\n" for line in self._doc.current_lines) if self._doc else ""
        self._draft = self._original
        self._writer: Seat | None = None
        self._challenges: list[Challenge] = []
        self._open: list[Item] = []
        self._failed: set[tuple[int, str]] = set()
        self._details = context.keep(RefineDetails())
        context.clear()
        if self._doc and context.material.design[1:]:
            context.warn(f"Only `{self._doc.path}` is rewritten. The design's other docs are read as they stand.")

    def run(self) -> Result:
        if not self._doc:
            self._with_one_retry(1, "writer", self._write)
        for round in range(1, MAX_ROUNDS + 1):
            was_open = list(self._open)
            challenge = self._with_one_retry(round, "challenger", self._challenge)
            if challenge.verdict == "pass" and round > 1:
                self._details.passed = True
                self._publish()
                return Result(f"The challenger passed the draft in round {round}.")
            if challenge.verdict == "pass":
                continue  # a pass in round 1 earns a second look at the same draft
            if round > 1 and (self._open == was_open or challenge.feedback == self._challenges[-2].feedback):
                return self._not_passed("stalemate", f"rounds {round - 1} and {round} ended in a stalemate")
            if round < MAX_ROUNDS:
                self._with_one_retry(round, "writer", self._write)
        return self._not_passed("round-limit", f"the limit of {MAX_ROUNDS} rounds was reached")

    def _challenge(self, round: int) -> Challenge:
        # A clean session each round: a resumed one would resend every old draft.
        seat = self._context.seat("attacker", "challenger")
        challenge = seat.ask("challenge", Challenge, round=round, **self._memory())
        apply_positions(self._open, challenge.positions, seat.voice)
        self._open = [item for item in self._open if item.stances[-1].position == "dispute"]
        self._open += [self._context.add(raised(seat.voice, point, point.text)) for point in challenge.points]
        if not self._open:  # all that it raised was settled
            challenge.verdict = "pass"
        self._challenges.append(challenge)
        self._details.rounds.append(ChallengedRound(verdict=challenge.verdict, summary=challenge.summary))
        return challenge

    def _write(self, round: int) -> None:
        fresh = self._writer is None
        writer, self._writer = self._writer or self._context.seat("defender", "writer"), None
        draft = writer.ask("draft", Draft, round=round, fresh=fresh, **self._memory())
        self._writer, self._draft = writer, draft.text
        apply_rulings(self._open, draft.rulings, writer.voice)
        self._publish()

    def _memory(self) -> dict[str, object]:
        return {
            "draft": None if self._draft == self._original else self._draft,
            "has_doc": self._doc is not None,
            "summaries": [challenge.summary for challenge in self._challenges],
            "points": self._open,
            "closed": [item for item in self._context.items if item not in self._open],
        }

    def _with_one_retry(self, round: int, seat: str, step: Callable[[int], T]) -> T:
        """A side that fails gets one new session on the same channel in each round."""
        try:
            return step(round)
        except ChannelError as error:
            self._failed.add((round, seat))
            if {(round, "writer"), (round, "challenger")} <= self._failed:
                raise BothSidesFailedError(error.fault, error.cause, error.next_step) from None
            self._context.journal.keep_failure()
            self._context.notify(f"{error.cause} The {seat} starts a new session.")
            return step(round)

    def _not_passed(self, stopped: str, why: str) -> Result:
        self._publish()
        self._context.warn(f"The last draft is not passed: {why}.", first=True)
        return Result("The draft was not passed.", stopped)

    def _publish(self) -> None:
        attachments, details = self._context.outcome.attachments, self._details
        attachments["refined.md"] = self._draft.rstrip("\n") + "\n"
        details.unchanged = self._draft == self._original
        if revision := self._doc and self._doc.path != DESCRIPTION and revise(self._doc, self._draft):
            attachments["refined.patch"] = revision.patch
            details.by_hand = [EditByHand(line=e.start + 1, text="\n".join(e.lines)) for e in revision.by_hand]
            details.edits = edits_for(self._doc, revision.changes) if details.passed else []


def most_asks(terms: Terms, material: Material) -> int:
    doc = _doc(terms, material)
    if doc and (size := sum(len(line.text.encode()) + 1 for line in doc.current_lines)) > MAX_DOC_BYTES:
        raise InputError(
            f"Refine mode rewrites docs of up to {MAX_DOC_BYTES:,} bytes, and `{doc.path}` has {size:,}.",
            "Split the doc, or use review mode.",
        )
    return 2 * MAX_ROUNDS + 1


def debate(context: DebateContext) -> Result:
    try:
        result = Rewrite(context).run()
    except BothSidesFailedError:
        context.journal.keep_failure()
        context.notify("Both models failed in one round, so the rewrite starts again from the original.")
        result = Rewrite(context).run()
    for item in context.items:
        item.edit = None  # the draft carries out the rulings
    examine_consensus(context)
    return result


def _doc(terms: Terms, material: Material) -> StagedFile | None:
    """The first draft. Given a topic, a pull request's description is only background."""
    doc = material.main_doc
    return None if doc and doc.path == DESCRIPTION and terms.topic else doc
