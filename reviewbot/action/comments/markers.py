"""Stores a state in the hidden first line of a comment. A state that is too large goes on in comments of its own.

Those parts are named by the hash of their data, and are written before the marker that lists them. So a run that
dies in between leaves the old state whole. A part that no marker lists any longer is used for the next one.
"""

import base64
import hashlib
import json
import re
import zlib
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from pydantic import Field

from reviewbot.action.comments.state import DebateState, State
from reviewbot.model.upgrades import DAMAGED, upgrade_comment_state
from reviewbot.value import Value

MAX_COMMENT_CHARACTERS = 65_536
PART_CHARACTERS = 64_000
MAX_STATE_BYTES = 50_000_000  # once unpacked; the limits on items, answers and notes keep a state below it
_DATA = "[A-Za-z0-9+/=]+"
_MARKER = re.compile(rf"<!-- reviewbot:(?:1|2 (?P<text>\w+)) (?:parts (?P<parts>[\w,]+)|(?P<data>{_DATA})) -->")
_PART = re.compile(rf"<!-- reviewbot:part ({_DATA}) -->")
_PAGE = re.compile(r"<!-- reviewbot:page (\d+) (\d+) (\w+) -->")
_PART_TEXT = "*reviewbot keeps some of a long debate's data in this comment. Please do not edit or delete it.*"


class _Stored(Value):
    state: State = Field(discriminator="kind")


class Packed(NamedTuple):
    """A state, as the end of a marker and the bodies of the parts that it needs, by their names."""

    reference: str
    parts: dict[str, str]

    def seal(self, text: str) -> str:
        """A comment's body: the marker, then `text`."""
        return f"<!-- reviewbot:2 {_hash(text)} {self.reference} -->\n{text}"


class Page(NamedTuple):
    """A comment in which a report's text goes on."""

    debate: int  # its command's id
    number: int
    edited: bool


def pack(state: State, text: str) -> Packed:
    """The state stays in its own comment if it fits there beside `text`."""
    data = base64.b64encode(zlib.compress(_Stored(state=state).model_dump_json(exclude_none=True).encode())).decode()
    if len(Packed(data, {}).seal(text)) <= MAX_COMMENT_CHARACTERS:
        return Packed(data, {})
    pieces = [data[at : at + PART_CHARACTERS] for at in range(0, len(data), PART_CHARACTERS)]
    bodies = {_hash(piece): f"<!-- reviewbot:part {piece} -->\n{_PART_TEXT}" for piece in pieces}
    return Packed(f"parts {','.join(map(_hash, pieces))}", bodies)


def unseal(body: str, parts: Mapping[str, str] | None = None) -> State | None:
    """The state in a comment's body. None if it has none that this version can read, or if a part is missing."""
    marker = _MARKER.match(body)
    if marker is None or not all(name in (parts or ()) for name in parts_listed(body)):
        return None
    data = marker["data"] or "".join(parts[name] for name in parts_listed(body) if parts)
    state, old_hash = _unpack(data, marker["text"] is None)
    if isinstance(state, DebateState) and (marker["text"] or old_hash) != _hash(body[marker.end() :]):
        return state.model_copy(update={"edited": True})
    return state


def parts_listed(body: str) -> list[str]:
    marker = _MARKER.match(body)
    return marker["parts"].split(",") if marker and marker["parts"] else []


def part_in(body: str) -> tuple[str, str] | None:
    """The name and the data of a comment that is a part."""
    return (_hash(part[1]), part[1]) if (part := _PART.match(body)) else None


def seal_page(debate: int, number: int, text: str) -> str:
    return f"<!-- reviewbot:page {debate} {number} {_hash(text)} -->\n{text}"


def page_in(body: str) -> Page | None:
    page = _PAGE.match(body)
    return Page(int(page[1]), int(page[2]), page[3] != _hash(body[page.end() :])) if page else None


@lru_cache(maxsize=32)  # every write makes the rules read the comments again
def _unpack(data: str, is_version_one: bool) -> tuple[State | None, str]:
    """Version 1 kept the hash of the comment's text beside the state."""
    try:
        inflater = zlib.decompressobj()
        unpacked = inflater.decompress(base64.b64decode(data), MAX_STATE_BYTES)
        if not inflater.eof:
            return None, ""
        if not is_version_one:
            return _Stored.model_validate_json(unpacked).state, ""
        stored = json.loads(unpacked)
        upgraded = json.dumps({"state": upgrade_comment_state(stored["state"])})
        return _Stored.model_validate_json(upgraded).state, stored["text_hash"][:16]
    except (*DAMAGED, zlib.error):
        return None, ""


def _hash(text: str) -> str:
    # GitHub trims a body, and its editor saves CRLF.
    return hashlib.sha256(text.replace("\r\n", "\n").strip().encode(errors="replace")).hexdigest()[:16]
