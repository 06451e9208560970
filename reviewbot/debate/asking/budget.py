"""What a debate has spent, and whether it may make another call."""

import threading
import time

from reviewbot.config import Budget
from reviewbot.debate.session import Completion
from reviewbot.errors import DebateError
from reviewbot.model.outcome import SeatUsage, Usage
from reviewbot.route import Route


class OutOfBudgetError(DebateError):
    """No further call may be made."""


class CallLimitError(OutOfBudgetError):
    """The announced number of calls is part of what was approved, so no setting raises it."""


class Meter:
    """Limits are checked before each call, so the call that crosses one is paid for and kept."""

    def __init__(self, budget: Budget, most_calls: int) -> None:
        self.most_calls = most_calls
        self._budget = budget
        self._started = time.monotonic()
        self._lock = threading.Lock()
        self._calls, self._tokens, self._dollars = 0, 0, 0.0
        self._seats: dict[str, SeatUsage] = {}

    @property
    def seats(self) -> list[SeatUsage]:
        return list(self._seats.values())

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def seconds_left(self) -> float | None:
        """Raises DebateError once the time is up."""
        if self._budget.minutes is None:
            return None
        left = self._budget.minutes * 60 - self.elapsed
        if left <= 0:
            raise _spent("minutes", self._budget.minutes)
        return left

    def begin_call(self) -> float | None:
        """Count a call that is about to be made, and return the seconds that it may take."""
        with self._lock:
            if self._calls >= self.most_calls:
                raise CallLimitError(f"The debate reached its limit of {self.most_calls} calls.", "Debate again.")
            for key, spent in (("calls", self._calls), ("tokens", self._tokens), ("dollars", self._dollars)):
                if (limit := getattr(self._budget, key)) is not None and spent >= limit:
                    raise _spent(key, limit)
            left = self.seconds_left()
            self._calls += 1
            return left

    def carry_over(self, elapsed: float) -> None:
        """Count a call that an earlier run paid for, `elapsed` seconds into the debate. No limit refuses it."""
        with self._lock:
            self._calls += 1
            self._started = min(self._started, time.monotonic() - elapsed)

    def end_call(self, name: str, route: Route, seconds: float, answer: Completion | None) -> None:
        """One call of unknown cost makes its seat's total unknown."""
        usage = answer.usage if answer else Usage()
        with self._lock:
            self._tokens += usage.tokens or 0
            self._dollars += usage.dollars or 0
            seat = self._seats.setdefault(name, SeatUsage(name=name, route=route, usage=Usage(tokens=0, dollars=0)))
            seat.calls += 1
            seat.seconds = round(seat.seconds + seconds, 2)
            for key in ("tokens", "dollars"):
                parts = (getattr(seat.usage, key), getattr(usage, key))
                setattr(seat.usage, key, None if None in parts else sum(parts))
            if route.model:
                seat.route = route


def _spent(key: str, limit: float) -> DebateError:
    return OutOfBudgetError(f"The budget ran out (`budget.{key}` is {limit:,.10g}).", "Raise it in the configuration.")
