"""What a mode is handed: seats to ask, and a place for what they establish."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from reviewbot.config import Budget, Role
from reviewbot.debate.asking.budget import Meter
from reviewbot.debate.asking.prompts import render_prompt
from reviewbot.debate.asking.seat import CALLS_PER_ASK, Seat, SeatServices
from reviewbot.debate.earlier import EarlierItems
from reviewbot.debate.events import Listener, Notice, Person
from reviewbot.debate.evidence import QuoteChecker
from reviewbot.debate.items import sort
from reviewbot.debate.outcome import Item, Outcome
from reviewbot.debate.replies import MAX_TEXT
from reviewbot.debate.session import Channel
from reviewbot.material.redaction import Redactor
from reviewbot.text import cut, visible

T = TypeVar("T")
U = TypeVar("U")


class Result(NamedTuple):
    headline: str = ""
    stopped: str | None = None  # the round limit or stalemate that ended it


class Floor:
    """Items, details and attachments go straight into the outcome, so a debate that breaks off keeps its rounds."""

    def __init__(
        self,
        outcome: Outcome,
        channels: Mapping[Role, Channel],
        redactor: Redactor,
        budget: Budget,
        listener: Listener,
        person: Person,
    ) -> None:
        disclosure = outcome.disclosure
        self.outcome, self.material = outcome, disclosure.material
        self.items, self.details = outcome.items, outcome.details
        self.terms = disclosure.terms.model_copy(update={"prefer": ""})  # a leaning is for the report alone
        self._channels, self._redactor, self._person = channels, redactor, person
        exhibits = QuoteChecker(self.material)
        self.docket = EarlierItems(disclosure.earlier, exhibits)
        self._services = SeatServices(
            self._render, self._scrub, exhibits, Meter(budget, disclosure.most_calls), listener
        )
        outcome.self_review = channels["attacker"].route.vendor == channels["defender"].route.vendor

    def seat(self, role: Role, name: str = "") -> Seat:
        """A new session with the model that fills `role`."""
        seat = Seat(name or role, role, self._channels[role], self._services)
        sides = {self._channels[side].route.vendor for side in ("attacker", "defender")}
        if role == "judge" and seat.voice.vendor in sides:
            self.warn(f"The judge shares its vendor, {seat.voice.vendor}, with a side in this debate.")
        return seat

    def add(self, item: Item) -> Item:
        item.id = f"O{len(self.items) + 1}"
        self.items.append(item)
        return item

    def renumber(self) -> None:
        """Close the gaps that claims which became no item have left."""
        for number, item in enumerate(self.items, 1):
            if item.id != f"O{number}":
                item.id, item.debated_as = f"O{number}", item.id

    def together(self, ask: Callable[[T], U], each: Iterable[T]) -> list[U]:
        """Ask in parallel. If one fails, the others still finish: they are already paid for."""
        with ThreadPoolExecutor() as pool:
            futures = [pool.submit(ask, one) for one in each]
        return [future.result() for future in futures]

    def warn(self, text: str, *, first: bool = False) -> None:
        warnings = self.outcome.warnings
        if text not in warnings:
            warnings.insert(0 if first else len(warnings), text)

    def notify(self, text: str) -> None:
        self._services.tell(Notice(text))

    def consult(self, question: str) -> str:
        return self._typed(self._person.answer(question))

    def interjections(self) -> list[str]:
        return [self._typed(text) for text in self._person.interjections()]

    def extend(self, question: str, asks: int) -> bool:
        """Go past the announced number of calls, if a person says yes."""
        agreed = self._person.agrees(f"{question} Yes makes up to {asks * CALLS_PER_ASK} more calls; no sums up.")
        self._services.meter.most_calls += agreed * asks * CALLS_PER_ASK
        return agreed

    def sorted_items(self) -> list[Item]:
        for item in self.items:
            item.category = sort(item)
            if self.outcome.self_review and item.category == "consensus":  # even under another vendor's judge
                item.category = "unresolved"
        return self.items

    def close(self) -> None:
        self.outcome.seats = self._services.meter.seats
        self.sorted_items()
        if self.outcome.status == "complete":
            self.outcome.follow_ups = self.docket.follow_up(self.items)

    def _render(self, step: str, /, **facts: Any) -> str:
        return render_prompt(
            self.terms.mode, step, terms=self.terms, material=self.material, docket=self.docket, **facts
        )

    def _typed(self, text: str) -> str:
        return cut(self._scrub(text).strip(), MAX_TEXT)

    def _scrub(self, text: str) -> str:
        """Scanned as it will be shown, so that a key split by invisible characters cannot join up again later."""
        lines = text.encode(errors="replace").decode().split("\n")
        shown = [visible(line).replace("\n", " ") for line in lines]
        redacted = self._redactor.redact("\n".join(shown)).text.split("\n")
        return "\n".join(line if old == new else new for line, old, new in zip(lines, shown, redacted, strict=True))
