"""Every kind of channel. To add one, write a module for it and list it here."""

from reviewbot.channels.base import BaseChannel
from reviewbot.channels.clis.claude import Claude
from reviewbot.channels.clis.codex import Codex
from reviewbot.channels.clis.copilot import Copilot
from reviewbot.channels.clis.cursor import Cursor
from reviewbot.channels.clis.gemini import Gemini
from reviewbot.channels.clis.grok import Grok
from reviewbot.channels.command import CommandChannel
from reviewbot.channels.endpoint import Endpoint
from reviewbot.channels.folder import FolderChannel
from reviewbot.channels.host import Host
from reviewbot.config import BUILT_IN_CHANNELS, Config
from reviewbot.route import Route

KINDS: dict[str, type[BaseChannel]] = {
    "codex": Codex,
    "claude": Claude,
    "gemini": Gemini,
    "grok": Grok,
    "copilot": Copilot,
    "cursor": Cursor,
    "command": CommandChannel,
    "endpoint": Endpoint,
    "folder": FolderChannel,
}


def kind_of(name: str, config: Config) -> str:
    return (config.channels[name].kind if name in config.channels else None) or name


def channel_named(name: str, config: Config, host: Host) -> BaseChannel:
    return KINDS[kind_of(name, config)](name, config, host)


def route_named(name: str, config: Config, host: Host) -> Route:
    return channel_named(name, config, host).route


def with_default_model(stored: Route, config: Config, host: Host) -> Route:
    """A stored route as it is named today. Older requests and journals left a channel's default model unnamed."""
    if stored.model or stored.name not in (*BUILT_IN_CHANNELS, *config.channels):
        return stored
    channel = channel_named(stored.name, config, host)
    return stored if channel.settings.model else stored.model_copy(update={"model": channel.model})
