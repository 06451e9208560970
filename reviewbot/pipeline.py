"""From a request to an outcome, the same way for both front doors. Nothing is sent before `run`."""

import shlex
import signal
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from reviewbot.channels.host import Host
from reviewbot.channels.ladder import Cast, Ladders, build_ladders, fill_roles, require_vendors
from reviewbot.channels.vendors import canonical
from reviewbot.config import ROLES, Config, Role
from reviewbot.debate.asking.budget import CallLimitError
from reviewbot.debate.asking.extraction import map_strings
from reviewbot.debate.asking.journal import Journal
from reviewbot.debate.asking.lookups import MAX_TURNS
from reviewbot.debate.asking.seat import CALLS_PER_ASK
from reviewbot.debate.carryover import CarryOver, why_held_back
from reviewbot.debate.events import Listener, Nobody, Person
from reviewbot.debate.floor import Floor, Result
from reviewbot.debate.modes import load_mode
from reviewbot.debate.outcome import Failure, Item, Outcome
from reviewbot.debate.session import Channel, OwnAgent, WaitingError
from reviewbot.errors import InputError, ReviewbotError, StoppedError
from reviewbot.material.disclosure import Disclosure, Material, StagedFile
from reviewbot.material.evidence import EarlierItem
from reviewbot.material.gather import gather
from reviewbot.material.redaction import Redactor
from reviewbot.material.selection import FileRange, Selection
from reviewbot.material.sources import Source, WorkingTree
from reviewbot.material.stage import write_stage
from reviewbot.material.terms import Terms
from reviewbot.request import Request, comment_for
from reviewbot.route import AGENT, Route

if TYPE_CHECKING:
    from reviewbot.material.scope import Library


@dataclass
class Setting:
    """Where a debate takes place."""

    config: Config
    source: Source
    host: Host
    title: str = ""
    description: str = ""
    earlier: Sequence[EarlierItem] = ()  # the short form of `carry_over`
    carry_over: CarryOver | None = None
    agent_vendor: str = ""  # if the user's own agent defends
    library: "Library | None" = field(default=None, init=False)  # the scope that `disclose` last offered

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.config.redaction, self.host.secrets(self.config))

    @property
    def carried(self) -> CarryOver:
        return self.carry_over or CarryOver.from_earlier(self.earlier)

    def redact(self, text: str) -> str:
        return self.redactor.redact(text.encode(errors="replace").decode()).text

    def read_lines(self, ranges: Sequence[tuple[str, int, int]]) -> list[StagedFile]:
        """Redacted, and without any file that is withheld."""
        wanted = tuple(FileRange(self.source.as_typed(path), (first, last)) for path, first, last in ranges)
        material = gather(self.source, Selection(files=wanted), self.config, self.redactor, brief_optional=True)
        return [file.model_copy(update={"kind": "lookup"}) for file in material.files]


def plan(request: Request, setting: Setting) -> Disclosure:
    """What would be sent, and to whom. Refuses a debate that too few vendors could hold."""
    disclosure = disclose(request, setting)
    ladders, one_vendor = _to_probe(disclosure)
    if setting.agent_vendor and not ladders["attacker"]:
        cause = f"Your agent's model is {disclosure.ladders['defender'][0].vendor}'s, and no other vendor is set up."
        raise InputError(cause, "The attacker must be another vendor's; `reviewbot doctor` says what would add one.")
    require_vendors(ladders, setting.config, setting.host, one_vendor=one_vendor)
    return disclosure


def disclose(request: Request, setting: Setting) -> Disclosure:
    config, carried = setting.config, setting.carried
    typed = {"topic": request.topic, "options": list(request.options), "prefer": request.prefer}
    terms = Terms(
        mode=request.mode,
        rounds=request.rounds,
        one_vendor=request.one_vendor,
        max_objections=config.max_objections,
        **map_strings(typed | {"language": config.language, "guidance": config.guidance}, setting.redact),
    )
    material = _gather(request, terms, setting)
    in_scope = set(setting.library.paths()) if setting.library and carried.items else ()
    told = [_told_of(item, material, in_scope) for item in carried.items]
    held = {item.id: why for item in told if (why := why_held_back(item, material, in_scope))}
    mode = load_mode(terms.mode)
    lookup_calls = MAX_TURNS * (len(terms.options) or mode.ARGUERS) if material.scope else 0
    return Disclosure(
        material=material,
        terms=terms,
        ladders=_ladders(setting),
        most_calls=mode.most_asks(terms, material) * CALLS_PER_ASK + lookup_calls,
        earlier=[EarlierItem(**map_strings(item.model_dump(), setting.redact)) for item in told if item.id not in held],
        held_back=list(held),
        held_because=held,
        flags=setting.redact(_flags(request, terms, setting.source)),
    )


def _told_of(item: Item, material: Material, in_scope: Collection[str]) -> EarlierItem:
    """A person's own words bind even where the model's must be held back."""
    told = item.as_earlier()
    if item.closed and item.closed.text and why_held_back(told, material, in_scope):
        return EarlierItem(id=item.id, title="", decision=told.decision, category=told.category, closed=told.closed)
    return told


def _flags(request: Request, terms: Terms, source: Source) -> str:
    """As they would be typed again. A shell needs its globs quoted."""
    flags = redacted_command(request, terms).removeprefix("/debate").strip()
    if not isinstance(source, WorkingTree):
        return flags
    return shlex.join([*shlex.split(flags), *(["--base", source.base] if source.base else [])])


def _gather(request: Request, terms: Terms, setting: Setting) -> Material:
    def command_for(selection: Selection) -> str:
        flags = _flags(request._replace(selection=selection), terms, source)
        return f"{'/debate' if source.is_pull_request else 'reviewbot debate'} {flags}"

    source, carried = setting.source, setting.carried
    material = gather(
        source,
        request.selection,
        setting.config,
        setting.redactor,
        title=setting.title,
        description=setting.description,
        note=carried.with_note(setting.redact(request.note) if carried.note else request.note),
        brief_optional=bool(request.topic),
        command_for=command_for,
    )
    material.files += filter(None, [carried.answers_file(setting.redact)])
    setting.library = None
    if (globs := request.selection.lookup) is not None:
        from reviewbot.material.scope import open_scope

        setting.library = open_scope(source, globs, setting.config, setting.redactor, staged=material.files)
        material.scope, material.needs_approval = setting.library.scope, True
    return material


def _ladders(setting: Setting) -> Ladders:
    ladders = build_ladders(setting.config, setting.host)
    if not setting.agent_vendor:
        return ladders
    agent = Route(name=AGENT, vendor=canonical(setting.agent_vendor), confined=False)
    usable = {role: [route for route in ladder if route.confined] for role, ladder in ladders.items()}
    rivals = ([route for route in usable[role] if route.vendor != agent.vendor] for role in ROLES)
    return {"attacker": next(filter(None, rivals), []), "defender": [agent], "judge": usable["judge"]}


def _to_probe(disclosure: Disclosure) -> tuple[Ladders, bool]:
    """The ladders, and whether one vendor will do. The user's agent needs no probe, and cannot judge."""
    if _agent(disclosure):
        return {**disclosure.ladders, "defender": disclosure.ladders["attacker"]}, True
    return disclosure.ladders, disclosure.terms.one_vendor


def _agent(disclosure: Disclosure) -> Route | None:
    return next((route for route in disclosure.ladders["defender"] if route.is_agent), None)


def convene(disclosure: Disclosure, setting: Setting) -> Cast:
    """Fill the roles from the disclosed routes alone. The probes carry no material."""
    ladders, one_vendor = _to_probe(disclosure)
    cast = fill_roles(ladders, setting.config, setting.host, one_vendor=one_vendor)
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
    floor = open_floor(outcome, cast.channels, setting, listener, person or Nobody(), journal)
    try:
        write_stage(disclosure.material, setting.host.stage)
        outcome.headline, outcome.stopped = argue(floor, setting)
        outcome.status = "complete"
    except WaitingError:
        outcome.status = "waiting"
    except ReviewbotError as error:
        resumable = not isinstance(error, CallLimitError | InputError)
        outcome.failure = Failure(cause=error.cause, next_step=error.next_step, resumable=resumable)
    except Exception as error:  # noqa: BLE001 - even a fault of ours must not lose a paid debate
        cause = f"reviewbot itself failed ({type(error).__name__}: {setting.redact(str(error))[:300]})."
        outcome.failure = Failure(cause=cause, next_step="Report this to reviewbot's maintainers.", resumable=True)
    floor.close()
    return outcome


def open_floor(
    outcome: Outcome,
    channels: Mapping[Role, Channel],
    setting: Setting,
    listener: Listener,
    person: Person,
    journal: Journal | None,
) -> Floor:
    scope, library = outcome.disclosure.material.scope, setting.library
    if scope and not (library and library.scope.digest == scope.digest):
        raise InputError("The scope was not planned in this setting.", "Run a debate where you planned it.")
    return Floor(
        outcome,
        channels,
        setting.redactor,
        setting.config.budget,
        listener,
        person,
        journal=journal,
        library=library if scope else None,
        carried=setting.carried,
        read_lines=setting.read_lines,
    )


def argue(floor: Floor, setting: Setting) -> Result:
    if floor.material.scope and setting.library:
        setting.library.load()
        went = floor.outcome.disclosure.material
        left_out = (f"Left out of the scope: {n:,} ({why})." for why, n in setting.library.left_out.items() if n)
        went.caveats = [*went.caveats, *left_out]
    return load_mode(floor.terms.mode).debate(floor)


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
    """A command to adjust: a scope's largest folder, and the first file or the start of the only one."""
    source = [file for file in disclosure.material.files if file.kind in ("excerpt", "whole")]
    selection = request.selection._replace(diff=None, files=())
    if scope := disclosure.material.scope:
        folders = [folder for folder in scope.folders if folder.strip("./") and folder.strip("/") != scope.log_folder]
        largest = max(folders, key=scope.folders.__getitem__, default="")
        selection = selection._replace(lookup=(largest,) if largest and len(scope.folders) > 1 else None)
    if len(source) > 1 and not request.selection.files:
        selection = selection._replace(diff=(source[0].path,))
    elif source and source[0].ranges:
        first, last = source[0].ranges[0]
        selection = selection._replace(files=(FileRange(source[0].path, (first, (first + last) // 2)),))
    return redacted_command(request._replace(selection=selection), disclosure.terms)


def redacted_command(request: Request, terms: Terms) -> str:
    return comment_for(redacted_request(request, terms))


def redacted_request(request: Request, terms: Terms) -> Request:
    return request._replace(topic=terms.topic, options=tuple(terms.options), prefer=terms.prefer)
