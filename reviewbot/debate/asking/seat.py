"""The only way to a model: its look-ups, what it has yet to hear, the question and one repair."""

import time
from collections.abc import Sequence
from typing import Any

from reviewbot.config import Role
from reviewbot.debate.asking.budget import OutOfBudgetError
from reviewbot.debate.asking.caller import Caller, Question, R, SeatServices
from reviewbot.debate.asking.lookups import MAX_TURNS, LookupList
from reviewbot.debate.asking.prompts import as_data
from reviewbot.debate.asking.saved_lookups import SavedLookups
from reviewbot.debate.events import Asked, Notice, Replied
from reviewbot.debate.evidence import near
from reviewbot.debate.replies import Checks, Facts, PremiseAnswers, Reply
from reviewbot.debate.session import (
    BadReplyError,
    Channel,
)
from reviewbot.errors import DebateError
from reviewbot.model.item import Stance, Voice
from reviewbot.model.outcome import Premise
from reviewbot.model.quote import Quote

CALLS_PER_ASK = 2  # the question, and one repair
MAX_PROBLEMS = 12


class Seat:
    """One session with one model."""

    def __init__(self, name: str, role: Role, channel: Channel, services: SeatServices) -> None:
        self.voice = Voice(name=name, vendor=channel.route.vendor)
        self._role, self._services, self._caller = role, services, Caller(name, role, channel, services)
        self._lookups = services.lookups
        self._briefed = False
        self._previewed: tuple[str, int] | None = None  # the step and round whose task its look-up prompt showed
        self.only_near: Sequence[Quote] | None = None  # if set, looked-up lines far from these are not sent to it
        self._heard = (0, 0, 0)  # how many served files, searches in vain and agent's notes
        self._results: list[tuple[Any, str]] = []  # of its last look-ups

    def ask(self, step: str, shape: type[R], /, *, round: int = 0, **facts: Any) -> R:
        """Send the prompt for `step` and return the checked reply. `facts` go to the prompt and the reply's rules."""
        self.look_up(step, shape, round=round, **facts)
        started, wrong = time.monotonic(), self._premises_to_answer(shape)
        question = Question(shape, facts, " ".join(self._added_fields(shape)), self._has_checks(shape))
        prompt = self._with_news(self._task(step, shape, round, facts))
        before, reply = len(self._caller.replayed), None
        while reply is None:  # a second time only where the journal holds two useless replies
            del self._caller.replayed[before:]
            asked = self._announce(step, round)
            reply, problems, _ = self._caller.attempt(asked, prompt, question)
            try:
                if problems:
                    reply = self._repair(asked, reply, problems, question)
            finally:  # a usable reply is paid for, and stays in the transcript even if its repair fails
                if reply:
                    breaches = tuple(reply.breaches(facts))
                    self._services.tell(Replied(asked, as_data(reply), time.monotonic() - started, breaches))
        if self._role == "attacker":
            self._services.drop_settled(reply)
        if question.has_checks and isinstance(reply, Checks):
            self._services.checks[self.voice.name] = reply
            self._services.premises.add(self.voice, reply.premises)
        for answer in reply.premise_answers if isinstance(reply, PremiseAnswers) else ():
            if answer.id in wrong:
                wrong[answer.id].answer = Stance(by=self.voice, position=answer.position, reason=answer.reason)
        return reply

    def look_up(self, step: str, shape: type[Reply], /, *, round: int = 0, **facts: Any) -> None:
        """Once, before the first argument. Nothing here is repaired: a bad reply gets a note, and uses up a turn."""
        services, lookups, seat = self._services, self._lookups, (self.voice.name, self._role)
        if not lookups.may_ask(*seat):
            return
        journal, saved = services.journal, SavedLookups(services.journal, services.scrub)
        lookups.look_up_mentions(saved)
        for turn in range(1, facts.get("lookup_turns", MAX_TURNS) + 1):
            # On resuming, the journal says how many turns there were.
            is_due = lookups.is_worth_a_call(self._role) and not journal.holds(self.voice.name, step, round)
            if self._caller.is_agent or not (is_due or journal.holds(self.voice.name, "lookup", 0)):
                break
            started, asked = time.monotonic(), self._announce("lookup", 0)
            task, room = self._task(step, shape, round, facts, looking_up=True), lookups.room(self._role)
            prompt = services.render("lookup", task=task, turn=turn, room=room, role=self._role)
            self._previewed = (step, round)
            reply, problems, _ = self._caller.attempt(asked, self._with_news(prompt), Question(LookupList, {}))
            if reply is None:
                services.tell(Notice(f"The {self.voice.name}'s look-ups were not understood: {problems[0]}."))
                self._results = [("your reply", f"Not understood: {problems[0]}.")]
                continue
            self._results = lookups.answer(*seat, turn, reply.lookups, saved)
            listed = [{"asked": lookup, "note": note} for lookup, note in self._results]
            services.tell(Replied(asked, {"lookups": listed}, time.monotonic() - started))
            if not reply.lookups or (reply.last and not journal.holds(self.voice.name, "lookup", 0)):
                break
        lookups.finish(*seat)

    def _has_checks(self, shape: type[Reply]) -> bool:
        return self._role == "attacker" and issubclass(shape, Checks) and self.voice.name not in self._services.checks

    def _premises_to_answer(self, shape: type[Reply]) -> dict[str, Premise]:
        answers = self._role == "defender" and issubclass(shape, PremiseAnswers)
        return self._services.premises.unanswered if answers else {}

    def _added_fields(self, shape: type[Reply]) -> list[str]:
        """What any mode's reply gains, on the attacking side's first argument and on the answer to it."""
        has_checks, earlier = self._has_checks(shape), self._services.earlier
        wanted = {
            "premises": has_checks and self._services.quotes.debates_a_design,
            "earlier": has_checks and bool(earlier.open or earlier.settled),
            "premise_answers": bool(self._premises_to_answer(shape)),
        }
        return [field for field, is_wanted in wanted.items() if is_wanted]

    def _task(self, step: str, shape: type[Reply], round: int, facts: Facts, *, looking_up: bool = False) -> str:
        render, fields = self._services.render, self._added_fields(shape)
        added = render("checks", fields=fields, first=self._has_checks(shape), wrong=self._premises_to_answer(shape))
        was_previewed = self._previewed == (step, round)
        task = render(step, round=round, looking_up=looking_up, was_previewed=was_previewed, **facts)
        return f"{task}\n\n{added}".strip()

    def _with_news(self, prompt: str) -> str:
        """Each session gets the material once, and once whatever has joined it."""
        services, lookups, (files, searches, notes) = self._services, self._lookups, self._heard
        news = {
            "results": self._results,
            "in_vain": [search for search in lookups.in_vain[searches:] if search not in self._results],
            "files": lookups.since(files) if self.only_near is None else near(lookups.since(files), self.only_near),
            "notes": services.agent_notes[notes:],
        }
        parts = [] if self._briefed else [services.render("briefing", agent=self._caller.is_agent)]
        parts += [services.render("news", **news)] if any(news.values()) else []
        self._briefed, self._results = True, []
        self._heard = (len(lookups.served), len(lookups.in_vain), len(services.agent_notes))
        return "\n\n".join([*parts, prompt])

    def _announce(self, step: str, round: int) -> Asked:
        name = self.voice.name
        asked = Asked(name, self._caller.route, step, round, self._services.journal.holds(name, step, round))
        self._services.tell(asked)
        return asked

    def _repair(self, asked: Asked, first: R | None, problems: list[str], question: Question[R]) -> R | None:
        if first and self._services.journal.went_past(asked.seat, asked.step, asked.round):
            return first  # the run that saved it asked for no repair, and later replies build on it
        if self._caller.is_agent:
            raise BadReplyError(problems[:MAX_PROBLEMS])
        self._services.tell(Notice(f"The {self.voice.name} was asked to repair its reply: {problems[0]}."))
        request = self._services.render("repair", problems=problems[:MAX_PROBLEMS])
        try:
            second, problems, replayed = self._caller.attempt(asked, request, question)
        except OutOfBudgetError:
            if first is None:
                raise
            return first
        # Mending a quote must not make a claim vanish.
        if first and (second is None or second.claims < first.claims):
            return first
        if isinstance(first, Checks) and isinstance(second, Checks):
            second.premises, second.earlier = second.premises or first.premises, second.earlier or first.earlier
        if isinstance(first, PremiseAnswers) and isinstance(second, PremiseAnswers):
            second.premise_answers = second.premise_answers or first.premise_answers
        if second is None and not replayed:
            cause = f"The {self._caller.who} gave no usable `{asked.step}` reply, even after a repair request"
            raise DebateError(f"{cause}: {problems[0]}.", "Try again, or give that role a stronger model.")
        return second
