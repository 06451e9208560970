"""Which channels are installed, signed in and answering, and which roles they would fill. Sends no material."""

from reviewbot.channels.checkup import ChannelState, Checkup
from reviewbot.channels.host import Host
from reviewbot.channels.kinds import channel_named
from reviewbot.channels.probe import probe_all
from reviewbot.channels.roles import choose, distinct_routes, find_candidates, shortage, without
from reviewbot.config import BUILT_IN_CHANNELS, Config
from reviewbot.debate.session import Channel
from reviewbot.errors import ChannelError


def examine(config: Config, host: Host) -> Checkup:
    candidates = find_candidates(config, host)
    ours = [(role, route) for role, route in distinct_routes(candidates) if route.confined]
    probed = probe_all(ours, config, host, rehearse=True)
    problems = {name: result for name, result in probed.items() if isinstance(result, ChannelError)}
    names = dict.fromkeys([*probed, *config.channels, *BUILT_IN_CHANNELS])
    states = [_state(name, probed.get(name), config, host) for name in names]
    chosen = choose(without(candidates, problems))
    if not chosen:
        cause, next_step = shortage(candidates, problems, config, host)
        said_by_a_channel = problems or not (config.roles.attacker and config.roles.defender)
        return Checkup(channels=states, missing=[cause if said_by_a_channel else f"{cause} {next_step}"])
    shared = len({route.vendor for route in chosen.values()}) < 3
    return Checkup(
        channels=states,
        roles={role: route.name for role, route in chosen.items()},
        missing=["No third vendor answers, so the judge is a new session with one of the two."] if shared else [],
    )


def _state(name: str, probed: Channel | ChannelError | None, config: Config, host: Host) -> ChannelState:
    channel = channel_named(name, config, host)
    route = channel.route
    if not route.confined:
        return ChannelState(route=route, note=channel.note)
    obstacle = channel.obstacle()
    state = ChannelState(route=route, installed=channel.installed(), signed_in=channel.signed_in(), note=channel.note)
    if obstacle:
        state.problem = str(obstacle)
    elif probed is None:
        state.note = f"No role may use it, so it was not tried. {state.note}".strip()
    elif isinstance(probed, ChannelError):
        state.installed, state.answering, state.problem = probed.fault != "missing", False, str(probed)
        state.signed_in = False if probed.fault == "auth" else state.signed_in
    else:
        state.installed = state.answering = True
    return state
