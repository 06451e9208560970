"""The only way to a model. Look-ups, scrubbing, validation, repair, quote checks, usage and the journal happen here."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import ValidationError

from reviewbot.config import Role
from reviewbot.debate.asking.budget import Meter, OutOfBudgetError
from reviewbot.debate.asking.extraction import extract, map_strings
from reviewbot.debate.asking.journal import Journal, JournalEntry, fingerprint
from reviewbot.debate.asking.lookups import MAX_TURNS, LookupList, Lookups
from reviewbot.debate.asking.prompts import as_data
from reviewbot.debate.events import Asked, Listener, Notice, Replied
from reviewbot.debate.evidence import QuoteChecker
from reviewbot.debate.outcome import Voice
from reviewbot.debate.replies import Checks, Facts, Reply
from reviewbot.debate.session import (
    BadReplyError,
    Call,
    Channel,
    Completion,
    GaveUpWaitingError,
    OwnAgent,
    WaitingError,
)
from reviewbot.errors import ChannelError, DebateError
from reviewbot.material.disclosure import Material
from reviewbot.text import cut

CALLS_PER_ASK = 2  # the question, and one repair
MAX_PROBLEMS = 12
R = TypeVar("R", bound=Reply)


@dataclass(frozen=True)
class SeatServices:
    """What all the seats of one debate share."""

    render: Callable[..., str]
    scrub: Callable[[str], str]
    exhibits: QuoteChecker
    meter: Meter
    tell: Listener
    journal: Journal = field(default_factory=Journal)
    lookups: Lookups | None = None
    doubts: Callable[[Reply, bool], list[str]] = lambda reply, has_checks: []  # the floor's own, for any mode
    admit: Callable[[JournalEntry], None] = lambda entry: None  # takes in what the user's agent brings
    checks: dict[str, Checks] = field(default_factory=dict)  # each attacking seat's first argument
    agent_notes: list[str] = field(default_factory=list)


class _Attempt(NamedTuple, Generic[R]):
    reply: R | None  # if it is usable
    problems: list[str]  # what a repair should mend
    replayed: bool


class Seat:
    """One session with one model."""

    def __init__(self, name: str, role: Role, channel: Channel, services: SeatServices) -> None:
        self.voice = Voice(name=name, vendor=channel.route.vendor)
        self._role, self._channel, self._route, self._services = role, channel, channel.route, services
        self._lookups = services.lookups or Lookups(None, Material(), services.exhibits, services.tell)
        self._session, self._is_agent = channel.open(), isinstance(channel, OwnAgent)
        self._briefed = False
        self._heard = (0, 0, 0)  # how many served files, searches in vain and agent's notes
        self._results: list[tuple[Any, str]] = []  # of its last look-ups
        self._replayed: list[tuple[str, str]] = []  # prompts and replies that this session has not seen

    def ask(self, step: str, shape: type[R], /, *, round: int = 0, **facts: Any) -> R:
        """Send the prompt for `step` and return the checked reply. `facts` go to the prompt and the reply's rules."""
        self.look_up(step, shape, round=round, **facts)
        started, has_checks = time.monotonic(), self._has_checks(shape)
        prompt = self._with_news(self._task(step, shape, round, facts))
        before, reply = len(self._replayed), None
        while reply is None:  # a second time only where the journal holds two replies that were of no use
            del self._replayed[before:]
            asked = self._announce(step, round)
            reply, problems, _ = self._attempt(asked, prompt, shape, facts)
            try:
                if problems:
                    reply = self._repair(asked, reply, problems, shape, facts)
            finally:  # a usable reply is paid for, and stays in the transcript even if its repair fails
                if reply:
                    breaches = tuple(reply.breaches(facts))
                    self._services.tell(Replied(asked, as_data(reply), time.monotonic() - started, breaches))
        if has_checks and isinstance(reply, Checks):
            self._services.checks[self.voice.name] = reply
        return reply

    def look_up(self, step: str, shape: type[Reply], /, *, round: int = 0, **facts: Any) -> None:
        """Once, before the first argument. Nothing here is repaired: a bad reply gets a note, and uses up a turn."""
        services, lookups, seat = self._services, self._lookups, (self.voice.name, self._role)
        for turn in range(1, MAX_TURNS + 1):
            if self._is_agent or not lookups.is_due(*seat):
                break
            started, asked = time.monotonic(), self._announce("lookup", 0)
            task, room = self._task(step, shape, round, facts), lookups.room(self._role)
            prompt = services.render("lookup", task=task, turn=turn, room=room, role=self._role)
            reply, problems, _ = self._attempt(asked, self._with_news(prompt), LookupList, {})
            if reply is None:
                services.tell(Notice(f"The {self.voice.name}'s look-ups were not understood: {problems[0]}."))
                self._results = [("your reply", f"Not understood: {problems[0]}.")]
                continue
            self._results = lookups.answer(self._role, reply.lookups)
            listed = [{"asked": lookup, "note": note} for lookup, note in self._results]
            services.tell(Replied(asked, {"lookups": listed}, time.monotonic() - started))
            if not reply.lookups:
                break
        lookups.finish(*seat)

    def _has_checks(self, shape: type[Reply]) -> bool:
        return self._role == "attacker" and issubclass(shape, Checks) and self.voice.name not in self._services.checks

    def _task(self, step: str, shape: type[Reply], round: int, facts: Facts) -> str:
        task = self._services.render(step, round=round, **facts)
        return f"{task}\n\n{self._services.render('checks')}".strip() if self._has_checks(shape) else task

    def _with_news(self, prompt: str) -> str:
        """Each session gets the material once, and once whatever has joined it."""
        services, lookups, (files, searches, notes) = self._services, self._lookups, self._heard
        news = {
            "results": self._results,
            "in_vain": [search for search in lookups.in_vain[searches:] if search not in self._results],
            "files": lookups.since(files),
            "notes": services.agent_notes[notes:],
        }
        parts = [] if self._briefed else [services.render("briefing", agent=self._is_agent)]
        parts += [services.render("news", **news)] if any(news.values()) else []
        self._briefed, self._results = True, []
        self._heard = (len(lookups.served), len(lookups.in_vain), len(services.agent_notes))
        return "\n\n".join([*parts, prompt])

    def _announce(self, step: str, round: int) -> Asked:
        asked = Asked(self.voice.name, self._route, step, round)
        asked = replace(asked, replayed=self._services.journal.holds(asked.seat, step, round))
        self._services.tell(asked)
        return asked

    def _repair(self, asked: Asked, first: R | None, problems: list[str], shape: type[R], facts: Facts) -> R | None:
        if self._is_agent:
            raise BadReplyError(problems[:MAX_PROBLEMS])
        self._services.tell(Notice(f"The {self.voice.name} was asked to repair its reply: {problems[0]}."))
        request = self._services.render("repair", problems=problems[:MAX_PROBLEMS])
        try:
            second, problems, replayed = self._attempt(asked, request, shape, facts)
        except OutOfBudgetError:
            if first is None:
                raise
            return first
        # Mending a quote must not make a claim vanish.
        if first and (second is None or (second.claims < first.claims and not first.doubts(facts))):
            return first
        if second is None and not replayed:
            raise DebateError(
                f"The {self._who} gave no usable `{asked.step}` reply, even after a repair request: {problems[0]}.",
                "Try again, or give that role a stronger model.",
            )
        return second

    @property
    def _who(self) -> str:
        return f"{self.voice.name} ({self._route.name})"

    def _attempt(self, asked: Asked, prompt: str, shape: type[R], facts: Facts) -> _Attempt[R]:
        journal = self._services.journal
        saved = journal.replay(asked.seat, asked.step, asked.round, prompt)
        entry = self._replay(saved, prompt, shape) if saved else self._send(asked, prompt, shape)
        reply, problems = self._read(entry, shape, facts)
        if not saved:
            entry.usable = reply is not None
            journal.write(entry)
        return _Attempt(reply, problems, saved is not None)

    def _replay(self, saved: JournalEntry, prompt: str, shape: type[Reply]) -> JournalEntry:
        services = self._services
        entry = saved.model_copy(update={"reply": self._scrubbed(saved.reply, shape)})
        entry.problem = services.scrub(cut(saved.problem, shape.longest_text))
        services.meter.carry_over(entry.seconds)
        self._count(entry)
        if entry.failed == "gave-up":
            raise GaveUpWaitingError(entry.problem)
        if entry.failed:
            raise ChannelError(entry.failed, entry.problem)
        if self._is_agent:
            services.admit(entry)
        self._replayed.append((prompt, json.dumps(entry.reply, ensure_ascii=False) if entry.reply else ""))
        return entry

    def _send(self, asked: Asked, prompt: str, shape: type[Reply]) -> JournalEntry:
        services = self._services
        entry = JournalEntry(seat=asked.seat, step=asked.step, round=asked.round, asked=fingerprint(prompt))
        entry.role, entry.route = self._role, self._channel.route
        if self._replayed:
            prompt = f"{services.render('history', turns=self._replayed)}\n\n{prompt}"
        call = Call(self._role, asked.step, prompt, _schema(shape), None, asked.seat, asked.round)
        if self._is_agent:
            raise WaitingError(call)
        call, started = replace(call, seconds_left=services.meter.begin_call()), time.monotonic()
        try:
            completion = self._session.send(call)
            entry.usage, entry.model = completion.usage, cut(services.scrub(completion.model), 100)
        except GaveUpWaitingError as error:
            entry.failed, entry.problem, entry.usable = "gave-up", error.cause, False
            services.journal.write(entry)
            raise
        except ChannelError as error:
            services.meter.seconds_left()  # a call that the budget cut short is not the channel's fault
            entry.problem = f"The {self._who} failed at the `{asked.step}` step. {services.scrub(error.cause)}"
            entry.failed, entry.usable = error.fault, False
            services.journal.write(entry)
            raise ChannelError(error.fault, entry.problem, services.scrub(error.next_step)) from None
        finally:
            entry.seconds = round(time.monotonic() - started, 2)
            self._count(entry)
        self._replayed = []
        try:
            entry.reply = self._scrubbed(extract(completion.text, shape.key()), shape)
        except ValueError as error:
            entry.problem = services.scrub(str(error))
        return entry

    def _count(self, entry: JournalEntry) -> None:
        if entry.model:
            self._route = self._route.model_copy(update={"model": entry.model})
        self._services.meter.end_call(self.voice.name, self._route, entry.seconds, Completion("", entry.usage))

    def _scrubbed(self, reply: dict[str, Any] | None, shape: type[Reply]) -> dict[str, Any] | None:
        scrub = self._services.scrub
        return reply and map_strings(reply, lambda text: scrub(text[: shape.longest_text]), keys=True)

    def _read(self, entry: JournalEntry, shape: type[R], facts: Facts) -> tuple[R | None, list[str]]:
        if entry.reply is None:
            return None, [entry.problem or "there is no reply"]
        try:
            reply = shape.model_validate(entry.reply)
            reply.enforce(facts)
        except ValidationError as error:
            return None, [f"`{'.'.join(map(str, found['loc']))}`: {found['msg']}" for found in error.errors()]
        except ValueError as error:
            return None, [str(error)]
        failed = self._services.exhibits.check(reply.every_anchor())
        return reply, [*failed, *reply.doubts(facts), *self._services.doubts(reply, self._has_checks(shape))]


@cache
def _schema(shape: type[Reply]) -> dict[str, Any]:
    return shape.model_json_schema()
