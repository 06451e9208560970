"""From a request to the disclosure: what would be sent, to whom, and how to ask for it again."""

import posixpath
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING

from reviewbot.channels.host import Host
from reviewbot.channels.roles import Candidates, find_candidates
from reviewbot.channels.vendors import canonical
from reviewbot.config import ROLES, Config
from reviewbot.debate.asking.extraction import map_strings
from reviewbot.debate.asking.lookups import MAX_TURNS
from reviewbot.debate.asking.seat import CALLS_PER_ASK
from reviewbot.debate.later.told import SharedNow, all_notes, answers_file, require_room
from reviewbot.debate.modes import load_mode
from reviewbot.material.gather import gather
from reviewbot.material.redaction import Redactor
from reviewbot.material.selection import FileRange, Selection
from reviewbot.material.sources import Source, WorkingTree
from reviewbot.model.disclosure import Disclosure, Material, StagedFile, Terms
from reviewbot.model.item import EarlierItem
from reviewbot.model.outcome import History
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
    history: History = field(default_factory=History)  # of the earlier debates on this design
    agent_vendor: str = ""  # if the user's own agent defends
    scope_files: "ScopeFiles | None" = field(default=None, init=False)  # the scope that `disclose` last offered

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.config.redaction, self.host.secrets(self.config))

    def redact(self, text: str) -> str:
        return self.redactor.scrub(text)

    def read_lines(self, ranges: Sequence[tuple[str, int, int]]) -> list[StagedFile]:
        """Redacted, and without any file that is withheld."""
        wanted = tuple(FileRange(self.source.as_typed(path), (first, last)) for path, first, last in ranges)
        material = gather(self.source, Selection(files=wanted), self.config, self.redactor, design_optional=True)
        return [file.model_copy(update={"kind": "lookup"}) for file in material.files]


def disclose(request: Request, setting: Setting) -> Disclosure:
    config, history = setting.config, setting.history
    require_room(history)
    typed = {"topic": request.topic, "options": list(request.options), "prefer": request.prefer}
    terms = Terms(
        mode=request.mode,
        rounds=request.rounds,
        one_vendor=request.one_vendor,
        max_objections=config.max_objections,
        **map_strings(typed | {"language": config.language, "guidance": config.guidance}, setting.redact),
    )
    material = _gather(request, terms, setting)
    in_scope = set(setting.scope_files.paths()) if setting.scope_files and history.all_items else set()
    if material.held_to:  # an earlier check may have seen an edit to one of these, which has since been taken back
        in_scope |= set(material.held_to.titles)
    shared = SharedNow(material, in_scope, lambda path: setting.source.find(path.removeprefix("./")) is not None)
    told, held_back = shared.sort(_of_the_same_kind(history, material))
    mode = load_mode(terms.mode)
    lookup_calls = (
        getattr(mode, "LOOKUP_TURNS", MAX_TURNS) * (len(terms.options) or mode.ARGUERS) if material.scope else 0
    )
    return Disclosure(
        material=material,
        terms=terms,
        candidates=_candidates(setting),
        most_calls=mode.most_asks(terms, material) * CALLS_PER_ASK + lookup_calls,
        earlier=[_redacted(item, setting) for item in told],
        held_back=held_back,
        flags=setting.redact(_flags(request, terms, setting.source)),
    )


def _of_the_same_kind(history: History, material: Material) -> History:
    """A check is told only of breaches, and a debate on the design never is. The other items stay as they are."""
    is_check = material.held_to is not None
    items, fixed = ([item for item in some if item.breach == is_check] for some in (history.items, history.fixed))
    return History(items=items, fixed=fixed)


def _redacted(item: EarlierItem, setting: Setting) -> EarlierItem:
    """Again, since the configured patterns may have changed."""
    evidence = [quote.model_copy(update={"sentence": setting.redact(quote.sentence)}) for quote in item.evidence]
    words = {"title": setting.redact(item.title), "decision": setting.redact(item.decision)}
    return item.model_copy(update={**words, "evidence": evidence})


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

    source, history, selection = setting.source, setting.history, request.selection
    gather_it: Callable[..., Material] = partial(gather, design_optional=bool(request.topic))
    if is_check := request.mode == "check":
        from reviewbot.material.check.gather import gather_for_check

        gather_it = gather_for_check
        selection = selection._replace(diff=selection.diff or (), lookup=selection.lookup or ())
    material = gather_it(
        source,
        selection,
        setting.config,
        setting.redactor,
        title=setting.title,
        description=setting.description,
        note=all_notes(history, setting.redact(request.note) if history.note else request.note),
        command_for=command_for,
    )
    material.files += filter(None, [answers_file(history, setting.redact)])
    setting.scope_files = None
    if (globs := selection.lookup) is not None:
        from reviewbot.material.scope import open_scope

        setting.scope_files = open_scope(
            source, globs, setting.config, setting.redactor, staged=material.files, for_check=is_check
        )
        material.scope, material.needs_approval = setting.scope_files.scope, True
    return material


def _candidates(setting: Setting) -> Candidates:
    candidates = find_candidates(setting.config, setting.host)
    if not setting.agent_vendor:
        return candidates
    agent = Route(name=AGENT, vendor=canonical(setting.agent_vendor), confined=False)
    usable = {role: [route for route in routes if route.confined] for role, routes in candidates.items()}
    rivals = ([route for route in usable[role] if route.vendor != agent.vendor] for role in ROLES)
    return {"attacker": next(filter(None, rivals), []), "defender": [agent], "judge": usable["judge"]}


def narrower_command(request: Request, disclosure: Disclosure) -> str:
    """A command to adjust: the folders that the design names, and the first file or the start of the only one."""
    source = [file for file in disclosure.material.files if file.kind in ("excerpt", "whole")]
    selection = request.selection._replace(diff=None, files=())
    if scope := disclosure.material.scope:
        exclusions = [glob for glob in selection.lookup or () if glob.startswith("!")]
        selection = selection._replace(lookup=(*scope.narrower, *exclusions) if scope.narrower else None)
    if disclosure.material.held_to:  # without these flags, a check offers everything
        code = [file.path for file in source if not file.path.startswith("./")]
        folder = posixpath.dirname(code[0]) if code else ""
        lookup = selection.lookup or ((folder or code[0],) if code else request.selection.lookup)
        selection = selection._replace(diff=tuple(code[:1]), lookup=lookup, files=request.selection.files)
    elif len(source) > 1 and not request.selection.files:
        selection = selection._replace(diff=(source[0].path,))
    elif source and source[0].ranges:
        first, last = source[0].ranges[0]
        selection = selection._replace(files=(FileRange(source[0].path, (first, (first + last) // 2)),))
    return redacted_command(request._replace(selection=selection), disclosure.terms)


def redacted_command(request: Request, terms: Terms) -> str:
    return comment_for(redacted_request(request, terms))


def redacted_request(request: Request, terms: Terms) -> Request:
    return request._replace(topic=terms.topic, options=tuple(terms.options), prefer=terms.prefer)
