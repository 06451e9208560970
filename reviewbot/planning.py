"""From a request to the disclosure: what would be sent, to whom, and how to ask for it again."""

import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from reviewbot.channels.host import Host
from reviewbot.channels.roles import Candidates, find_candidates
from reviewbot.channels.vendors import canonical
from reviewbot.config import ROLES, Config
from reviewbot.debate.asking.extraction import map_strings
from reviewbot.debate.asking.lookups import MAX_TURNS
from reviewbot.debate.asking.seat import CALLS_PER_ASK
from reviewbot.debate.carryover import CarryOver, why_held_back
from reviewbot.debate.modes import load_mode
from reviewbot.material.gather import gather
from reviewbot.material.redaction import Redactor
from reviewbot.material.selection import FileRange, Selection
from reviewbot.material.sources import Source, WorkingTree
from reviewbot.model.disclosure import Disclosure, Material, StagedFile, Terms
from reviewbot.model.outcome import Item
from reviewbot.model.quote import EarlierItem
from reviewbot.request import Request, comment_for
from reviewbot.route import AGENT, Route

if TYPE_CHECKING:
    from reviewbot.material.scope import ScopeFiles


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
    library: "ScopeFiles | None" = field(default=None, init=False)  # the scope that `disclose` last offered

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.config.redaction, self.host.secrets(self.config))

    @property
    def carried(self) -> CarryOver:
        return self.carry_over or CarryOver.from_earlier(self.earlier)

    def redact(self, text: str) -> str:
        return self.redactor.scrub(text)

    def read_lines(self, ranges: Sequence[tuple[str, int, int]]) -> list[StagedFile]:
        """Redacted, and without any file that is withheld."""
        wanted = tuple(FileRange(self.source.as_typed(path), (first, last)) for path, first, last in ranges)
        material = gather(self.source, Selection(files=wanted), self.config, self.redactor, brief_optional=True)
        return [file.model_copy(update={"kind": "lookup"}) for file in material.files]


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


def _ladders(setting: Setting) -> Candidates:
    ladders = find_candidates(setting.config, setting.host)
    if not setting.agent_vendor:
        return ladders
    agent = Route(name=AGENT, vendor=canonical(setting.agent_vendor), confined=False)
    usable = {role: [route for route in ladder if route.confined] for role, ladder in ladders.items()}
    rivals = ([route for route in usable[role] if route.vendor != agent.vendor] for role in ROLES)
    return {"attacker": next(filter(None, rivals), []), "defender": [agent], "judge": usable["judge"]}


def narrower_command(request: Request, disclosure: Disclosure) -> str:
    """A command to adjust: the folders that the design names, and the first file or the start of the only one."""
    source = [file for file in disclosure.material.files if file.kind in ("excerpt", "whole")]
    selection = request.selection._replace(diff=None, files=())
    if scope := disclosure.material.scope:
        exclusions = [glob for glob in selection.lookup or () if glob.startswith("!")]
        selection = selection._replace(lookup=(*scope.narrower, *exclusions) if scope.narrower else None)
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
