"""Find out, with one word and no material, which routes answer."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from reviewbot.channels.host import Host
from reviewbot.channels.kinds import channel_named, kind_of
from reviewbot.config import Config, Role
from reviewbot.debate.session import Call, Channel
from reviewbot.errors import ChannelError
from reviewbot.route import Route

PROBE = "Reply with one word: ready"
PROBE_SECONDS = 120


def probe_all(routes: Sequence[tuple[Role, Route]], config: Config, host: Host) -> dict[str, Channel | ChannelError]:
    """Each route's channel, or why it does not answer, by name."""
    with ThreadPoolExecutor(max_workers=max(len(routes), 1)) as pool:
        running = {r.name: pool.submit(_probe, role, r, config, host) for role, r in routes if r.confined}
        guests = {route.name: _admit(route, host) for _, route in routes if not route.confined}
        return {**{name: probe.result() for name, probe in running.items()}, **guests}


def obstacle(name: str, config: Config, host: Host) -> ChannelError | None:
    if kind_of(name, config) != "folder":
        return channel_named(name, config, host).obstacle()
    return None if host.guest else _no_guests(name)


def _probe(role: Role, route: Route, config: Config, host: Host) -> Channel | ChannelError:
    channel = channel_named(route.name, config, host)
    if known := channel.obstacle():
        return known
    try:
        channel.install()
        seconds = max(PROBE_SECONDS, channel.settings.timeout / 5)  # a local model may have to load first
        channel.open().send(Call(role, "probe", PROBE, seconds_left=seconds))
    except ChannelError as error:
        return error
    return channel


def _admit(route: Route, host: Host) -> Channel | ChannelError:
    try:
        return host.guest(route) if host.guest else _no_guests(route.name)
    except ChannelError as error:
        return error


def _no_guests(name: str) -> ChannelError:
    return ChannelError("missing", f"`{name}` is a shared folder.", "Use it at a terminal, with `reviewbot debate`.")
