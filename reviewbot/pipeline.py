"""From a request to an outcome, the same way for both front doors. Nothing is sent before `run`."""

import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from reviewbot.channels.host import Host
from reviewbot.channels.roles import Candidates, Cast, fill_roles, require_vendors
from reviewbot.config import Role
from reviewbot.debate.asking.budget import CallLimitError
from reviewbot.debate.asking.journal import Journal
from reviewbot.debate.context import DebateContext, Result
from reviewbot.debate.events import Listener, Nobody, Person
from reviewbot.debate.modes import load_mode
from reviewbot.debate.session import Channel, OwnAgent, WaitingError
from reviewbot.errors import InputError, ReviewbotError, StoppedError
from reviewbot.material.stage import write_stage
from reviewbot.model.disclosure import Disclosure
from reviewbot.model.outcome import Failure, Outcome
from reviewbot.planning import Setting, disclose
from reviewbot.request import Request
from reviewbot.route import Route


def plan(request: Request, setting: Setting) -> Disclosure:
    """What would be sent, and to whom. Refuses a debate that too few vendors could hold."""
    disclosure = disclose(request, setting)
    candidates, one_vendor = _to_probe(disclosure)
    if setting.agent_vendor and not candidates["attacker"]:
        cause = f"Your agent's model is {disclosure.candidates['defender'][0].vendor}'s, and no other vendor is set up."
        raise InputError(cause, "The attacker must be another vendor's; `reviewbot doctor` says what would add one.")
    require_vendors(candidates, setting.config, setting.host, one_vendor=one_vendor)
    return disclosure


def _to_probe(disclosure: Disclosure) -> tuple[Candidates, bool]:
    """The candidates, and whether one vendor will do. The user's agent needs no probe, and cannot judge."""
    if _agent(disclosure):
        return {**disclosure.candidates, "defender": disclosure.candidates["attacker"]}, True
    return disclosure.candidates, disclosure.terms.one_vendor


def _agent(disclosure: Disclosure) -> Route | None:
    return next((route for route in disclosure.candidates["defender"] if route.is_agent), None)


def convene(disclosure: Disclosure, setting: Setting) -> Cast:
    """Fill the roles from the disclosed routes alone. The probes carry no material."""
    candidates, one_vendor = _to_probe(disclosure)
    cast = fill_roles(candidates, setting.config, setting.host, one_vendor=one_vendor)
    if agent := _agent(disclosure):
        cast.channels["defender"] = OwnAgent(agent)
    return cast


def run(
    disclosure: Disclosure,
    cast: Cast,
    setting: Setting,
    *,
    debate_id: str,
    listener: Listener = lambda event: None,
    person: Person | None = None,
    journal: Journal | None = None,
) -> Outcome:
    """Hold the debate. Whatever ends it early, the outcome says so and keeps the rounds that were paid for."""
    started = datetime.now(UTC).isoformat(timespec="seconds")
    outcome = Outcome(id=debate_id, started=started, disclosure=disclosure, skipped=cast.skipped)
    context = open_context(outcome, cast.channels, setting, listener, person or Nobody(), journal or Journal())
    try:
        write_stage(disclosure.material, setting.host.stage)
        outcome.headline, outcome.stopped = argue(context, setting)
        outcome.status = "complete"
    except WaitingError:
        outcome.status = "waiting"
    except ReviewbotError as error:
        resumable = not isinstance(error, CallLimitError | InputError)
        outcome.failure = Failure(cause=error.cause, next_step=error.next_step, resumable=resumable)
    except Exception as error:  # noqa: BLE001 - even a fault of ours must not lose a paid debate
        outcome.failure = _own_fault(error, setting)
    try:
        context.close()
    except Exception as error:  # noqa: BLE001 - the journal still holds every reply
        outcome.status, outcome.failure = "incomplete", outcome.failure or _own_fault(error, setting)
    return outcome


def _own_fault(error: Exception, setting: Setting) -> Failure:
    if isinstance(error, ReviewbotError):
        return Failure(cause=error.cause, next_step=error.next_step, resumable=True)
    said = ""
    with suppress(ReviewbotError):  # a configured pattern may be too slow on it
        said = f": {setting.redact(str(error))[:300]}"
    cause = f"reviewbot itself failed ({type(error).__name__}{said})."
    return Failure(cause=cause, next_step="Report this to reviewbot's maintainers.", resumable=True)


def open_context(
    outcome: Outcome,
    channels: Mapping[Role, Channel],
    setting: Setting,
    listener: Listener,
    person: Person,
    journal: Journal,
) -> DebateContext:
    scope, scope_files = outcome.disclosure.material.scope, setting.scope_files
    if scope and not (scope_files and scope_files.scope.digest == scope.digest):
        raise InputError("The look-ups were planned with another `Setting`.", "Run a debate where you planned it.")
    return DebateContext(
        outcome,
        channels,
        setting.redactor,
        setting.config.budget,
        listener,
        person,
        journal=journal,
        scope_files=scope_files if scope else None,
        history=setting.history,
        read_lines=setting.read_lines,
    )


def argue(context: DebateContext, setting: Setting) -> Result:
    if context.material.scope and setting.scope_files:
        setting.scope_files.load()
        went = context.outcome.disclosure.material
        left_out = (f"Left out of the look-ups: {n:,} ({why})." for why, n in setting.scope_files.left_out.items() if n)
        went.caveats = [*went.caveats, *left_out]
    return load_mode(context.terms.mode).debate(context)


@contextmanager
def stop_on_signals(host: Host) -> Iterator[None]:
    """The first signal kills every CLI and raises StoppedError. Later ones are ignored, so the report gets written."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP) if on_main_thread else ()

    def stop(*_: object) -> None:
        for number in signals:
            signal.signal(number, lambda *_: None)
        host.stop()
        raise StoppedError

    previous = {number: signal.signal(number, stop) for number in signals}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
