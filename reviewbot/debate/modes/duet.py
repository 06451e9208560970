"""Duet: a host and a guest talk, and must disagree or bring something new each turn."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, WithJsonSchema

from reviewbot.debate.asking.prompts import as_data
from reviewbot.debate.asking.seat import Seat
from reviewbot.debate.closing import examine_consensus, take_positions
from reviewbot.debate.context import DebateContext, Result
from reviewbot.debate.items import conclusion
from reviewbot.debate.quotes.finder import stands_in
from reviewbot.debate.replies import (
    MAX_LISTED,
    MAX_TITLE,
    Checks,
    Facts,
    Filled,
    Part,
    Point,
    PremiseAnswers,
    Sentence,
    Sentences,
    Text,
    at_most,
)
from reviewbot.debate.session import GaveUpWaitingError
from reviewbot.material.selection import MAX_ROUNDS, USUAL_ROUNDS
from reviewbot.model.details import DuetDetails, TalkSummary, TalkTurn, TurnTaken
from reviewbot.model.disclosure import Material, Terms
from reviewbot.model.item import Item, Stance, Voice
from reviewbot.text import cut

SEATS = {"defender": "host", "attacker": "guest", "judge": "judge"}
ARGUERS = 2
MAX_WORDS = 600
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
_WORD = re.compile(rf"[{_CJK}]|[^\W{_CJK}][^\s{_CJK}]*")
_SENTENCE_BREAK = re.compile(r"(?<!\.\w)(?<!\bvs)[.!?]\s+[A-Z]|[。！？]\s*\w")  # not after "e.g." or "vs."


class QuoteReply(Part):
    asked = "quote text disagrees"
    quote: Text = ""
    text: Text
    disagrees: bool = False


class RatedPoint(Point):
    asked = "title text anchors confidence conflicts? continues?"
    confidence: Annotated[Sentence, BeforeValidator(lambda value: str(value).lower())] = ""


class Turn(Checks, PremiseAnswers):
    asked = "stance replies points angle"
    stance: Filled
    replies: Annotated[list[QuoteReply], at_most(MAX_LISTED)] = []
    points: Annotated[list[RatedPoint], at_most(MAX_LISTED)] = []
    angle: Text = ""
    hooks: Sentences = []

    @classmethod
    def asked_with(cls, facts: Facts) -> str:
        return cls.asked if facts["last"] else "stance points hooks"

    @property
    def prose(self) -> str:
        points = (text for point in self.points for text in (point.title, point.text))
        return "\n\n".join([self.stance, *(reply.text for reply in self.replies), *points, self.angle, *self.hooks])

    @property
    def disagreements(self) -> int:
        return sum(reply.disagrees for reply in self.replies)

    def breaches(self, facts: Facts) -> list[str]:
        last: Turn | None = facts["last"]
        words = len(_WORD.findall(self.prose))
        broken = {
            "its stance is more than one sentence": bool(_SENTENCE_BREAK.search(self.stance)),
            "a point has no confidence mark": any(p.confidence not in ("high", "medium", "low") for p in self.points),
            f"it has {words} words, over the limit of {MAX_WORDS}": words > MAX_WORDS,
        }
        if last is None:
            broken["it does not offer two or three hooks"] = not 2 <= len(self.hooks) <= 3
        else:
            broken["it does not answer one or two quotes"] = not 1 <= len(self.replies) <= 2
            broken["it misquotes the last turn"] = not all(stands_in(r.quote, last.prose) for r in self.replies)
            broken["it neither disagrees nor brings a new angle"] = not self.disagreements and not self.angle
        return [rule for rule, is_broken in broken.items() if is_broken]


class Meeting(Point):
    asked = "title text anchors prohibits round destination edit? conflicts?"
    round: Annotated[Sentence, WithJsonSchema({"type": "integer"})] = ""


class Difference(Part):
    asked = "title host guest"
    title: Sentence = ""
    host: Filled
    guest: Filled


class Summary(PremiseAnswers):
    asked = "met differences new observation"
    met: Annotated[list[Meeting], at_most(MAX_LISTED)]
    differences: Annotated[list[Difference], at_most(MAX_LISTED)] = []
    new: Sentences = []
    observation: Text = ""


def most_asks(terms: Terms, material: Material) -> int:
    return 2 * (terms.rounds or USUAL_ROUNDS) + 3


def debate(context: DebateContext) -> Result:
    host, guest = context.seat("defender", "host"), context.seat("attacker", "guest")
    talk = Talk(context, host, guest)
    stopped = talk.run()

    summary = host.ask("summary", Summary, unheard=talk.unheard_by(host))
    met = [context.add(conclusion(host.voice, point)) for point in summary.met]
    for difference in summary.differences:
        title = cut(difference.title or difference.host, MAX_TITLE)
        against = Stance(by=guest.voice, position="dispute", reason=difference.guest)
        context.add(Item(by=host.voice, title=title, text=difference.host, stances=[against]))
    # The host may leave it out of its summary, but a person must hear of a conflict with a recorded decision.
    for voice, point in talk.conflicts:
        if not any(item.conflicts == point.conflicts for item in context.items):
            context.add(conclusion(voice, point))
    talk.details.summary = TalkSummary(**as_data(summary))
    if stopped != "guest-silent":
        try:
            take_positions(context, [guest], met)
        except GaveUpWaitingError:
            context.journal.keep_failure()
            stopped = "guest-silent"
    if stopped == "guest-silent":
        context.warn("The guest fell silent, so it has confirmed nothing in the host's summary.", first=True)
    examine_consensus(context)
    return Result(summary.observation, stopped)


class Talk:
    """The turns, and what each side has yet to hear."""

    def __init__(self, context: DebateContext, host: Seat, guest: Seat) -> None:
        self._context, self._seats = context, (host, guest)
        self._last: Turn | None = None
        self.conflicts: list[tuple[Voice, Point]] = []
        self._unheard: dict[Seat, dict[str, Any]] = {host: {}, guest: {}}
        self.details = context.keep(DuetDetails())

    def run(self) -> str | None:
        """Why the talk ended early, if it did."""
        planned = self._context.terms.rounds or USUAL_ROUNDS
        for round in range(1, MAX_ROUNDS + 1):
            if round > planned and not self._context.extend(f"Go on to round {round}?", len(self._seats)):
                break
            for seat in self._seats:
                said = self._context.interjections()
                if self._last and any(text.lower() == "stop" for text in said):
                    return "stopped-by-person"
                try:
                    self._take_turn(seat, round, [text for text in said if text.lower() != "stop"])
                except GaveUpWaitingError:
                    self._context.journal.keep_failure()
                    return "guest-silent"
            if not any(turn.disagreements for turn in self.details.turns[-2:]):
                self._context.warn(f"Round {round} had no disagreement.")
                self._context.notify(f"Round {round} had no disagreement.")
        return None

    def unheard_by(self, seat: Seat) -> dict[str, Any]:
        unheard, self._unheard[seat] = self._unheard[seat], {}
        return unheard

    def _take_turn(self, seat: Seat, round: int, said: list[str]) -> None:
        other = next(other for other in self._seats if other is not seat)
        for listener in self._seats:
            self._unheard[listener].setdefault("interjections", []).extend(said)
        facts = {"side": seat.voice.name, "last": self._last, "unheard": self.unheard_by(seat)}
        turn = seat.ask("turn", Turn, round=round, **facts)
        breaches = turn.breaches(facts)
        self._last = turn
        self.conflicts += [(seat.voice, point) for point in turn.points if point.conflicts]
        self._unheard[other] |= {"turn": turn, "breaches": breaches}
        counted: dict[str, Any] = {"disagreements": turn.disagreements, "breaches": breaches, "interjections": said}
        self.details.turns.append(
            TurnTaken(round=round, side=seat.voice.name, turn=TalkTurn(**as_data(turn)), **counted)
        )
