"""From a request to an outcome, the same way for both front doors. Nothing is sent before `run`."""

import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import compress

from reviewbot.channels.host import Host
from reviewbot.channels.ladder import Cast, build_ladders, fill_roles, require_vendors
from reviewbot.config import Config
from reviewbot.debate.asking.extraction import map_strings
from reviewbot.debate.asking.seat import CALLS_PER_ASK
from reviewbot.debate.earlier import may_travel
from reviewbot.debate.events import Listener, Nobody, Person
from reviewbot.debate.floor import Floor
from reviewbot.debate.modes import load_mode
from reviewbot.debate.outcome import Failure, Outcome
from reviewbot.errors import ReviewbotError, StoppedError
from reviewbot.material.disclosure import Disclosure
from reviewbot.material.evidence import EarlierItem
from reviewbot.material.gather import gather
from reviewbot.material.redaction import Redactor
from reviewbot.material.selection import FileRange
from reviewbot.material.sources import Source
from reviewbot.material.stage import write_stage
from reviewbot.material.terms import Terms
from reviewbot.request import Request, comment_for


@dataclass
class Setting:
    """Where a debate takes place."""

    config: Config
    source: Source
    host: Host
    title: str = ""
    description: str = ""
    earlier: Sequence[EarlierItem] = ()

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.config.redaction, self.host.secrets(self.config))

    def redact(self, text: str) -> str:
        return self.redactor.redact(text.encode(errors="replace").decode()).text


def plan(request: Request, setting: Setting) -> Disclosure:
    """What would be sent, and to whom. Refuses a debate that too few vendors could hold."""
    disclosure = disclose(request, setting)
    require_vendors(disclosure.ladders, setting.config, setting.host, one_vendor=request.one_vendor)
    return disclosure


def disclose(request: Request, setting: Setting) -> Disclosure:
    config = setting.config
    material = gather(
        setting.source,
        request.selection,
        config,
        setting.redactor,
        title=setting.title,
        description=setting.description,
        note=request.note,
        brief_optional=bool(request.topic),
    )
    typed = {"topic": request.topic, "options": list(request.options), "prefer": request.prefer}
    terms = Terms(
        mode=request.mode,
        rounds=request.rounds,
        one_vendor=request.one_vendor,
        max_objections=config.max_objections,
        **map_strings(typed | {"language": config.language, "guidance": config.guidance}, setting.redact),
    )
    travels = [may_travel(item, material) for item in setting.earlier]
    most_calls = load_mode(terms.mode).most_asks(terms, material) * CALLS_PER_ASK
    return Disclosure(
        material=material,
        terms=terms,
        ladders=build_ladders(config, setting.host),
        most_calls=most_calls,
        earlier=[
            EarlierItem(**map_strings(item.model_dump(), setting.redact)) for item in compress(setting.earlier, travels)
        ],
        held_back=[item.id for item, may in zip(setting.earlier, travels, strict=True) if not may],
    )


def convene(disclosure: Disclosure, setting: Setting) -> Cast:
    """Fill the roles from the disclosed routes alone. The probes carry no material."""
    return fill_roles(disclosure.ladders, setting.config, setting.host, one_vendor=disclosure.terms.one_vendor)


def run(
    disclosure: Disclosure,
    cast: Cast,
    setting: Setting,
    *,
    debate_id: str,
    listener: Listener = lambda event: None,
    person: Person | None = None,
) -> Outcome:
    """Hold the debate. Whatever ends it early, the outcome says so and keeps the rounds that were paid for."""
    started = datetime.now(UTC).isoformat(timespec="seconds")
    outcome = Outcome(id=debate_id, started=started, disclosure=disclosure, skipped=cast.skipped)
    floor = Floor(outcome, cast.channels, setting.redactor, setting.config.budget, listener, person or Nobody())
    try:
        write_stage(disclosure.material, setting.host.stage)
        outcome.headline, outcome.stopped = load_mode(disclosure.terms.mode).debate(floor)
        outcome.status = "complete"
    except ReviewbotError as error:
        outcome.failure = Failure(cause=error.cause, next_step=error.next_step)
    except Exception as error:  # noqa: BLE001 - even a fault of ours must not lose a paid debate
        cause = f"reviewbot itself failed ({type(error).__name__}: {setting.redact(str(error))[:300]})."
        outcome.failure = Failure(cause=cause, next_step="Try again, and report this to reviewbot's maintainers.")
    floor.close()
    return outcome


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


def narrower_command(request: Request, disclosure: Disclosure) -> str:
    """A command that offers just the first file, or the start of the only one, for a person to adjust."""
    source = [file for file in disclosure.material.files if file.kind in ("excerpt", "whole")]
    selection = request.selection._replace(diff=None, files=())
    if len(source) > 1 and not request.selection.files:
        selection = selection._replace(diff=(source[0].path,))
    elif source and source[0].ranges:
        first, last = source[0].ranges[0]
        selection = selection._replace(files=(FileRange(source[0].path, (first, (first + last) // 2)),))
    return redacted_command(request._replace(selection=selection), disclosure.terms)


def redacted_command(request: Request, terms: Terms) -> str:
    return comment_for(request._replace(topic=terms.topic, options=tuple(terms.options), prefer=terms.prefer))
