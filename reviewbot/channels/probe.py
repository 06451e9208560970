"""Find out which routes answer, without sending any of the user's text."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from reviewbot.channels.host import Host
from reviewbot.channels.kinds import channel_named
from reviewbot.config import Config, Role
from reviewbot.debate.session import Channel
from reviewbot.errors import ChannelError
from reviewbot.route import Route


def probe_all(
    routes: Sequence[tuple[Role, Route]], config: Config, host: Host, *, rehearse: bool = False
) -> dict[str, Channel | ChannelError]:
    """Each route's channel, or why it does not answer, by name."""
    with ThreadPoolExecutor(max_workers=max(len(routes), 1)) as pool:
        running = {route.name: pool.submit(_probe, role, route, config, host, rehearse) for role, route in routes}
        return {name: probe.result() for name, probe in running.items()}


def obstacle(name: str, config: Config, host: Host) -> ChannelError | None:
    return channel_named(name, config, host).obstacle()


def _probe(role: Role, route: Route, config: Config, host: Host, rehearse: bool) -> Channel | ChannelError:
    channel = channel_named(route.name, config, host)
    if known := channel.obstacle():
        return known
    try:
        answering = channel.probe(role)
        if rehearse:
            channel.rehearse(role)
    except ChannelError as error:
        return error
    return answering
