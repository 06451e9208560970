"""Going on with a debate from its journal. All that can refuse it comes before anything is sent."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

from reviewbot import pipeline
from reviewbot.channels.kinds import with_default_model
from reviewbot.channels.roles import Cast
from reviewbot.config import ROLES, Role
from reviewbot.debate.asking.budget import OutOfBudgetError
from reviewbot.debate.asking.journal import Journal, JournalEntry, MismatchError
from reviewbot.debate.events import Nobody
from reviewbot.debate.session import Call, Channel, Completion, OwnAgent, WaitingError
from reviewbot.errors import DebateError, InputError
from reviewbot.model.disclosure import Disclosure, Material
from reviewbot.model.outcome import Outcome
from reviewbot.planning import Setting
from reviewbot.route import Route


class Rehearsal(NamedTuple):
    material: Material  # with all that has been looked up
    turn: Call | None  # what the user's agent must answer next, if it is its turn


class _EndOfJournalError(DebateError):
    pass


@dataclass(frozen=True)
class _Silent:
    route: Route

    def open(self) -> Self:
        return self

    def send(self, call: Call) -> Completion:
        raise _EndOfJournalError("")


def named_as_today(routes: Collection[Route], journal: Journal, setting: Setting) -> list[Route]:
    """The approved routes. They and the journal's may have been stored before a default model was named."""
    for entry in journal.entries:
        entry.route = entry.route and with_default_model(entry.route, setting.config, setting.host)
    return [with_default_model(route, setting.config, setting.host) for route in routes]


def as_approved(disclosure: Disclosure, digest: str, routes: Collection[Route], journal: Journal) -> Disclosure:
    """`disclosure`, made afresh, with only the approved routes. A role that has spoken keeps the one that it had."""
    if disclosure.digest(routes) != digest:
        disclosure = _without_change_marks(disclosure)
    if disclosure.digest(routes) != digest:
        cause = "What would be sent has changed since this debate began, so it is not the debate that was approved."
        raise InputError(cause, "Undo the change to the doc, the files or the configuration, or start a new debate.")
    candidates = disclosure.limited_to(routes).candidates
    for role, route in journal.spoken.items():
        if route not in routes or route not in disclosure.routes:
            cause = f"The {role} has answered through `{route.name}` ({route.vendor}), whose setup has changed."
            raise InputError(cause, "Restore its key, model and address, or start a new debate.")
        candidates[role] = [route]
    if missing := next((role for role in ROLES[:2] if not candidates[role]), None):
        cause = f"No model that was approved as the {missing} is still set up."
        raise InputError(cause, "Restore one, or start a new debate.")
    return disclosure.model_copy(update={"candidates": candidates})


def _without_change_marks(disclosure: Disclosure) -> Disclosure:
    """A debate that began before edits to a design were marked goes on with what it was approved for."""
    plain = disclosure.model_copy(deep=True)
    for file in plain.material.design:
        file.lines, file.changed = [line._replace(mark=" ") for line in file.current_lines], []
    return plain


def rehearse(disclosure: Disclosure, setting: Setting, entries: Sequence[JournalEntry]) -> Rehearsal:
    """Replay with no model. Raises InputError unless every saved reply has its place."""
    journal = Journal(entries)
    routes = {role: (disclosure.candidates[role] or disclosure.candidates["attacker"])[0] for role in ROLES}
    channels: dict[Role, Channel] = {role: OwnAgent(r) if r.is_agent else _Silent(r) for role, r in routes.items()}
    outcome, turn = Outcome(id="", started="", disclosure=disclosure), None
    context = pipeline.open_context(outcome, channels, setting, lambda _: None, Nobody(), journal)
    try:
        with suppress(_EndOfJournalError):
            pipeline.argue(context, setting)
    except WaitingError as waiting:
        turn = waiting.call
    except OutOfBudgetError as error:
        raise InputError(error.cause, error.next_step) from None
    if journal.is_replaying:
        raise MismatchError
    return Rehearsal(outcome.disclosure.material, turn)


def reconvene(disclosure: Disclosure, setting: Setting, journal: Journal) -> Cast:
    cast = pipeline.convene(disclosure, setting)
    for role, route in journal.spoken.items():
        if cast.channels[role].route != route:
            why = " ".join(skipped.reason for skipped in cast.skipped if skipped.name == route.name)
            cause = f"The {role} has already answered, so it must stay `{route.name}`. {why}"
            raise DebateError(cause, "Resume when it answers.")
    return cast
