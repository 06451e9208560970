"""Every kind of channel. To add one, write a module for it and list it here."""

from pkgutil import resolve_name
from typing import cast

from reviewbot.channels.base import BaseChannel
from reviewbot.channels.host import Host
from reviewbot.config import BUILT_IN_CHANNELS, Config
from reviewbot.route import Route

# Each is imported on first use.
KINDS = {
    "codex": "reviewbot.channels.clis.codex:Codex",
    "claude": "reviewbot.channels.clis.claude:Claude",
    "gemini": "reviewbot.channels.clis.gemini:Gemini",
    "grok": "reviewbot.channels.clis.grok:Grok",
    "copilot": "reviewbot.channels.clis.copilot:Copilot",
    "cursor": "reviewbot.channels.clis.cursor:Cursor",
    "command": "reviewbot.channels.command:CommandChannel",
    "endpoint": "reviewbot.channels.endpoint:Endpoint",
    "folder": "reviewbot.channels.folder:FolderChannel",
}


def kind_of(name: str, config: Config) -> type[BaseChannel]:
    kind = (config.channels[name].kind if name in config.channels else None) or name
    return cast(type[BaseChannel], resolve_name(KINDS[kind]))


def channel_named(name: str, config: Config, host: Host) -> BaseChannel:
    return kind_of(name, config)(name, config, host)


def route_named(name: str, config: Config, host: Host) -> Route:
    return channel_named(name, config, host).route


def with_default_model(stored: Route, config: Config, host: Host) -> Route:
    """A stored route as it is named today. Older requests and journals left a channel's default model unnamed."""
    if stored.model or stored.name not in (*BUILT_IN_CHANNELS, *config.channels):
        return stored
    channel = channel_named(stored.name, config, host)
    return stored if channel.settings.model else stored.model_copy(update={"model": channel.model})
