"""Which channels may play each role, in order of preference, and which of them do."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from reviewbot.channels.host import Host
from reviewbot.channels.kinds import channel_named, kind_of, route_named
from reviewbot.channels.probe import obstacle, probe_all
from reviewbot.config import BUILT_IN_CHANNELS, ROLES, Config, Role
from reviewbot.debate.session import Channel
from reviewbot.errors import ChannelError, DebateError, InputError
from reviewbot.model.outcome import Skipped
from reviewbot.route import Route

Candidates = dict[Role, list[Route]]  # for each role, the most preferred first
USUAL_VENDORS = ("codex", "claude", "gemini", "grok")


@dataclass
class Cast:
    channels: dict[Role, Channel]
    skipped: list[Skipped]


def find_candidates(config: Config, host: Host) -> Candidates:
    """Starts nothing. A channel named in `roles` stays even without a key, so the report can say why it was skipped."""
    available = [name for name in _default_channels(config) if not obstacle(name, config, host)]
    candidates = {
        role: [route_named(name, config, host) for name in dict.fromkeys(getattr(config.roles, role) or available)]
        for role in ROLES
    }
    for role, likely in (choose(candidates) or {}).items():  # so that the request shows who is expected to play
        if not getattr(config.roles, role) and likely in candidates[role]:
            candidates[role].remove(likely)
            candidates[role].insert(0, likely)
    return candidates


def _default_channels(config: Config) -> Iterable[str]:
    """The channels that may play a role for which the configuration names none."""
    roles = config.roles
    if roles.attacker and roles.defender:  # whoever named both sides may not want the material to go elsewhere
        names = [] if roles.judge else [*roles.defender, *roles.attacker, *config.channels]
    else:
        own = [name for name in config.channels if name not in BUILT_IN_CHANNELS]
        names = [*own, *BUILT_IN_CHANNELS]
    return [name for name in dict.fromkeys(names) if kind_of(name, config).confined]


def require_vendors(candidates: Candidates, config: Config, host: Host, *, one_vendor: bool = False) -> None:
    obstacles = {route.name: obstacle(route.name, config, host) for _, route in distinct_routes(candidates)}
    problems = {name: error for name, error in obstacles.items() if error}
    if not choose(without(candidates, problems), one_vendor=one_vendor):
        raise InputError(*shortage(candidates, problems, config, host))


def fill_roles(candidates: Candidates, config: Config, host: Host, *, one_vendor: bool = False) -> Cast:
    probed = probe_all(distinct_routes(candidates), config, host)
    problems = {name: result for name, result in probed.items() if isinstance(result, ChannelError)}
    answering = {name: result for name, result in probed.items() if not isinstance(result, ChannelError)}
    chosen = choose(without(candidates, problems), one_vendor=one_vendor)
    if not chosen:
        raise DebateError(*shortage(candidates, problems, config, host))
    reasons = {**_passed_over(candidates, chosen, config), **{name: str(error) for name, error in problems.items()}}
    skipped = [Skipped(name=name, reason=reason) for name, reason in reasons.items()]
    return Cast({role: answering[route.name] for role, route in chosen.items()}, skipped)


def choose(candidates: Candidates, *, one_vendor: bool = False) -> dict[Role, Route] | None:
    """The most preferred pair from two vendors. The judge is a third vendor if possible, else the defender."""
    pairs = product(enumerate(candidates["attacker"]), enumerate(candidates["defender"]))
    ranked = [(a.vendor == d.vendor, i + j, i, a, d) for (i, a), (j, d) in pairs if one_vendor or a.vendor != d.vendor]
    if not ranked:
        return None
    *_, attacker, defender = min(ranked, key=lambda pair: pair[:3])
    judge = min(
        [*candidates["judge"], defender],
        key=lambda route: (route.vendor == attacker.vendor, route.vendor == defender.vendor),
    )
    return {"attacker": attacker, "defender": defender, "judge": judge}


def distinct_routes(candidates: Candidates) -> list[tuple[Role, Route]]:
    """Each route once, with the first role that it may fill."""
    first: dict[str, tuple[Role, Route]] = {}
    for role in ROLES:
        for route in candidates.get(role, []):
            first.setdefault(route.name, (role, route))
    return list(first.values())


def without(candidates: Candidates, names: Iterable[str]) -> Candidates:
    return {role: [route for route in candidates.get(role, []) if route.name not in names] for role in ROLES}


def shortage(candidates: Candidates, problems: dict[str, ChannelError], config: Config, host: Host) -> tuple[str, str]:
    """Why no two vendors can debate, and what would add one."""
    left = without(candidates, problems)
    vendors = sorted({route.vendor for route in left["attacker"] + left["defender"]})
    if len(vendors) > 1:
        found = f"no channel can play the {'defender' if left['attacker'] else 'attacker'}"
    else:
        found = f"only {vendors[0]} is available" if vendors else "none is available"
    causes = [f"A debate needs models from two vendors, and {found}.", *(error.cause for error in problems.values())]
    steps = [error.next_step for error in problems.values()]
    if config.roles.attacker and config.roles.defender:
        steps = steps or ["Name a channel from another vendor in `roles.attacker` or `roles.defender`."]
    elif not steps:
        others = [channel_named(name, config, host) for name in USUAL_VENDORS]
        steps = [
            f"For {c.vendor}: {why.next_step}" for c in others if c.vendor not in vendors and (why := c.obstacle())
        ]
    return " ".join(causes), " ".join(dict.fromkeys(steps))


def _passed_over(candidates: Candidates, chosen: dict[Role, Route], config: Config) -> dict[str, str]:
    """Channels that the configuration prefers to the chosen one, but that play no role, each with the reason."""
    reasons = {}
    for role in ROLES:
        for route in candidates[role] if getattr(config.roles, role) else []:
            if route == chosen[role]:
                break
            if route not in chosen.values():
                reasons[route.name] = f"Its vendor, {route.vendor}, already has another role."
    return reasons
