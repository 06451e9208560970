"""The only way to a model. Scrubbing, validation, repair, anchor checks and usage happen here, once."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import ValidationError

from reviewbot.config import Role
from reviewbot.debate.asking.budget import Meter, OutOfBudgetError
from reviewbot.debate.asking.extraction import extract, map_strings
from reviewbot.debate.asking.prompts import as_data
from reviewbot.debate.events import Asked, Listener, Notice, Replied
from reviewbot.debate.evidence import QuoteChecker
from reviewbot.debate.outcome import Voice
from reviewbot.debate.replies import Facts, Reply
from reviewbot.debate.session import Call, Channel
from reviewbot.errors import ChannelError, DebateError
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


class Seat:
    """One session with one model."""

    def __init__(self, name: str, role: Role, channel: Channel, services: SeatServices) -> None:
        self.voice = Voice(name=name, vendor=channel.route.vendor)
        self._role, self._route, self._services = role, channel.route, services
        self._session = channel.open()
        self._briefed = False

    def ask(self, step: str, shape: type[R], /, *, round: int = 0, **facts: Any) -> R:
        """Send the prompt for `step` and return the checked reply. `facts` go to the prompt and the reply's rules."""
        services, started = self._services, time.monotonic()
        asked = Asked(self.voice.name, self._route, step, round)
        services.tell(asked)
        prompt = services.render(step, round=round, **facts)
        if not self._briefed:
            prompt, self._briefed = f"{services.render('briefing')}\n\n{prompt}", True

        reply, problems = self._read(self._send(asked, prompt, shape), shape, facts)
        try:
            if problems:
                reply = self._repair(asked, reply, problems, shape, facts)
        finally:  # a usable reply is paid for, and stays in the transcript even if its repair fails
            if reply:
                services.tell(Replied(asked, as_data(reply), time.monotonic() - started, tuple(reply.breaches(facts))))
        assert reply
        return reply

    def _repair(self, asked: Asked, first: R | None, problems: list[str], shape: type[R], facts: Facts) -> R:
        self._services.tell(Notice(f"The {self.voice.name} was asked to repair its reply: {problems[0]}."))
        request = self._services.render("repair", problems=problems[:MAX_PROBLEMS])
        try:
            second, problems = self._read(self._send(asked, request, shape), shape, facts)
        except OutOfBudgetError:
            if first is None:
                raise
            return first
        # Mending a quote must not make a claim vanish.
        if first and (second is None or (second.claims < first.claims and not first.doubts(facts))):
            return first
        if second is None:
            raise DebateError(
                f"The {self._who} gave no usable `{asked.step}` reply, even after a repair request: {problems[0]}.",
                "Start a new debate, or give that role a stronger model.",
            )
        return second

    @property
    def _who(self) -> str:
        return f"{self.voice.name} ({self._route.name})"

    def _send(self, asked: Asked, prompt: str, shape: type[Reply]) -> str:
        meter, scrub, schema = self._services.meter, self._services.scrub, shape.model_json_schema()
        call = Call(self._role, asked.step, prompt, schema, meter.begin_call(), asked.seat, asked.round)
        answer, started = None, time.monotonic()
        try:
            answer = self._session.send(call)
            if answer.model:
                self._route = self._route.model_copy(update={"model": cut(scrub(answer.model), 100)})
            return answer.text
        except ChannelError as error:
            meter.seconds_left()  # a call that the budget cut short is not the channel's fault
            cause = f"The {self._who} failed at the `{asked.step}` step. {scrub(error.cause)}"
            raise ChannelError(error.fault, cause, scrub(error.next_step)) from None
        finally:
            meter.end_call(self.voice.name, self._route, time.monotonic() - started, answer)

    def _read(self, text: str, shape: type[R], facts: Facts) -> tuple[R | None, list[str]]:
        """The reply, if it is usable, and what a repair should mend."""
        key = next(field.alias or name for name, field in shape.model_fields.items() if field.is_required())
        try:
            reply = shape.model_validate(map_strings(extract(text, key), self._services.scrub))
            reply.enforce(facts)
        except ValidationError as error:
            return None, [f"`{'.'.join(map(str, found['loc']))}`: {found['msg']}" for found in error.errors()]
        except ValueError as error:
            return None, [str(error)]
        return reply, [*self._services.exhibits.check(reply.every_anchor()), *reply.doubts(facts)]
