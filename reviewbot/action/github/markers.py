"""Hidden markers, by which the bot finds its own review comments and issues again.

Anyone can copy a marker, so it counts only in something that the bot wrote.
"""

import re
from typing import Any
from urllib.parse import quote, unquote

from reviewbot.action.github.conversation import account
from reviewbot.action.rules.thread import BOT

_MARKER = re.compile(r"<!-- reviewbot-key (\S+) -->")


def with_marker(key: str, body: str) -> str:
    return f"<!-- reviewbot-key {quote(key)} -->\n{body}"


def without_marker(body: str) -> str:
    return _MARKER.sub("", body, count=1).lstrip("\r\n")


def key_of(raw: Any) -> str | None:
    """The key of a review, comment or issue of the bot's. Only the first marker counts, since ours is written first."""
    found = _MARKER.search(raw.get("body") or "") if account(raw["user"])[0] == BOT else None
    return unquote(found[1]) if found else None
