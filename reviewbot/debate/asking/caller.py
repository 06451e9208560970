"""One call: from the journal if it holds one, else from the model. Either reply is scrubbed and checked alike."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import ValidationError

from reviewbot.config import Role
from reviewbot.debate.asking.budget import Meter
from reviewbot.debate.asking.extraction import extract, map_strings
from reviewbot.debate.asking.journal import Journal, JournalEntry
from reviewbot.debate.asking.lookups import Lookups
from reviewbot.debate.events import Asked, Listener
from reviewbot.debate.evidence import QuoteChecker
from reviewbot.debate.later.earlier import EarlierItems
from reviewbot.debate.premises import Premises
from reviewbot.debate.replies import Checks, Facts, Reply, schema_of
from reviewbot.debate.session import (
    Call,
    Channel,
    Completion,
    GaveUpWaitingError,
    OwnAgent,
    WaitingError,
)
from reviewbot.errors import ChannelError
from reviewbot.text import cut

R = TypeVar("R", bound=Reply)


@dataclass(frozen=True)
class SeatServices:
    """What all the seats of one debate share."""

    render: Callable[..., str]
    scrub: Callable[[str], str]
    quotes: QuoteChecker
    meter: Meter
    tell: Listener
    journal: Journal
    lookups: Lookups
    earlier: EarlierItems
    doubts: Callable[[Reply, bool], list[str]]  # those that hold in any mode
    drop_settled: Callable[[Reply], None]
    admit: Callable[[JournalEntry], None]  # takes in what the user's agent brings
    agent_notes: list[str]
    premises: Premises = field(default_factory=Premises)
    checks: dict[str, Checks] = field(default_factory=dict)  # each attacking seat's first argument


class Question(NamedTuple, Generic[R]):
    """What a reply is held to."""

    shape: type[R]
    facts: Facts
    added: str = ""  # the fields that the prompt asks for after the step's own
    has_checks: bool = False

    @property
    def schema(self) -> dict[str, Any]:
        return schema_of(self.shape, f"{self.shape.asked_with(self.facts)} {self.added}")


class Attempt(NamedTuple, Generic[R]):
    reply: R | None  # if it is usable
    problems: list[str]  # what a repair should mend
    replayed: bool


class Caller:
    def __init__(self, name: str, role: Role, channel: Channel, services: SeatServices) -> None:
        self.route, self.is_agent = channel.route, isinstance(channel, OwnAgent)
        self.replayed: list[tuple[str, str]] = []  # prompts and replies that the session has not seen
        self._name, self._role, self._channel, self._services = name, role, channel, services
        self._session = channel.open()

    @property
    def who(self) -> str:
        return f"{self._name} ({self.route.name})"

    def attempt(self, asked: Asked, prompt: str, question: Question[R]) -> Attempt[R]:
        journal = self._services.journal
        saved = journal.replay(asked.seat, asked.step, asked.round)
        entry = self._replay(saved, prompt, question.shape) if saved else self._send(asked, prompt, question)
        reply, problems = self._read(entry, question)
        if not saved:
            entry.usable = reply is not None
            journal.write(entry)
        return Attempt(reply, problems, saved is not None)

    def _replay(self, saved: JournalEntry, prompt: str, shape: type[Reply]) -> JournalEntry:
        services = self._services
        entry = saved.model_copy(update={"reply": self._scrubbed(saved.reply, shape)})
        entry.problem = services.scrub(cut(saved.problem, shape.longest_text))
        services.meter.carry_over(entry.elapsed)
        self._count(entry)
        if entry.failed == "gave-up":
            raise GaveUpWaitingError(entry.problem)
        if entry.failed:
            raise ChannelError(entry.failed, entry.problem)
        if self.is_agent:
            services.admit(entry)
        self.replayed.append((prompt, json.dumps(entry.reply, ensure_ascii=False) if entry.reply else ""))
        return entry

    def _send(self, asked: Asked, prompt: str, question: Question[R]) -> JournalEntry:
        services, shape = self._services, question.shape
        entry = JournalEntry(seat=asked.seat, step=asked.step, round=asked.round)
        entry.role, entry.route = self._role, self._channel.route
        if self.replayed:
            prompt = f"{services.render('history', turns=self.replayed)}\n\n{prompt}"
        call = Call(self._role, asked.step, prompt, question.schema, None, asked.seat, asked.round)
        if self.is_agent:
            raise WaitingError(call)
        call, started = replace(call, seconds_left=services.meter.begin_call()), time.monotonic()
        services.journal.sending_to(self._channel.route)
        try:
            completion = self._session.send(call)
            entry.usage, entry.model = completion.usage, cut(services.scrub(completion.model), 100)
        except GaveUpWaitingError as error:
            entry.failed, entry.problem, entry.usable = "gave-up", error.cause, False
            services.journal.write(entry)
            raise
        except ChannelError as error:
            services.meter.seconds_left()  # a call that the budget cut short is not the channel's fault
            entry.problem = f"The {self.who} failed at the `{asked.step}` step. {services.scrub(error.cause)}"
            entry.failed, entry.usable = error.fault, False
            services.journal.write(entry)
            raise ChannelError(error.fault, entry.problem, services.scrub(error.next_step)) from None
        finally:
            entry.seconds, entry.elapsed = round(time.monotonic() - started, 2), round(services.meter.elapsed, 2)
            self._count(entry)
        self.replayed = []
        try:
            entry.reply = self._scrubbed(extract(completion.text, shape.key()), shape)
        except ValueError as error:
            entry.problem = services.scrub(str(error))
        return entry

    def _count(self, entry: JournalEntry) -> None:
        if entry.model and entry.route in (None, self._channel.route):
            self.route = self.route.model_copy(update={"model": entry.model})
        self._services.meter.end_call(self._name, self.route, entry.seconds, Completion("", entry.usage))

    def _scrubbed(self, reply: dict[str, Any] | None, shape: type[Reply]) -> dict[str, Any] | None:
        scrub = self._services.scrub
        return reply and map_strings(reply, lambda text: scrub(text[: shape.longest_text]), keys=True)

    def _read(self, entry: JournalEntry, question: Question[R]) -> tuple[R | None, list[str]]:
        shape, facts, _, has_checks = question
        if entry.reply is None:
            return None, [entry.problem or "there is no reply"]
        try:
            reply = shape.model_validate(entry.reply)
            reply.enforce(facts)
        except ValidationError as error:
            return None, [f"`{'.'.join(map(str, found['loc']))}`: {found['msg']}" for found in error.errors()]
        except ValueError as error:
            return None, [str(error)]
        failed = self._services.quotes.check(reply.every_anchor())
        return reply, [*failed, *reply.doubts(facts), *self._services.doubts(reply, has_checks)]
