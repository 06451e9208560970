"""Models argue, code checks, people decide. `__all__` is the Python API; docs/python-api.md shows it in use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reviewbot.channels.host import Host
    from reviewbot.channels.roles import Cast
    from reviewbot.config import Config, parse_config
    from reviewbot.debate.session import Call, Channel, Completion
    from reviewbot.errors import ChannelError, ReviewbotError
    from reviewbot.material.selection import Selection
    from reviewbot.material.sources import WorkingTree
    from reviewbot.model.disclosure import Disclosure
    from reviewbot.model.item import Item
    from reviewbot.model.outcome import Outcome, Usage
    from reviewbot.pipeline import convene, plan, run
    from reviewbot.planning import Setting, disclose
    from reviewbot.report.debate import render_report
    from reviewbot.report.links import Links
    from reviewbot.request import Request
    from reviewbot.route import Route

__version__ = "0.3.0"
__all__ = [
    "Call",
    "Cast",
    "Channel",
    "ChannelError",
    "Completion",
    "Config",
    "Disclosure",
    "Host",
    "Item",
    "Links",
    "Outcome",
    "Request",
    "ReviewbotError",
    "Route",
    "Selection",
    "Setting",
    "Usage",
    "WorkingTree",
    "convene",
    "disclose",
    "parse_config",
    "plan",
    "render_report",
    "run",
]
# Where they are, lightest first. Each is imported on first use, which keeps `reviewbot --help` quick.
_HOMES = "errors request config debate.session model.outcome material.sources pipeline planning report.debate"


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'reviewbot' has no attribute {name!r}")
    homes = (vars(import_module(f"reviewbot.{home}")) for home in _HOMES.split())
    return next(home[name] for home in homes if name in home)
