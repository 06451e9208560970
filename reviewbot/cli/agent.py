"""The user's own agent as the defender: the prompt that it gets, and how its reply enters the journal."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reviewbot import resuming
from reviewbot.channels.folder import write_whole
from reviewbot.channels.vendors import canonical, maker_of
from reviewbot.cli.output import YOUR_TURN
from reviewbot.cli.terminal import command_line
from reviewbot.config import Config
from reviewbot.debate.asking.extraction import extract, map_strings
from reviewbot.debate.asking.journal import Journal, JournalEntry, fingerprint_lines
from reviewbot.debate.evidence import QuoteChecker
from reviewbot.debate.quotes.finder import QuoteFinder
from reviewbot.debate.replies import Anchor
from reviewbot.debate.session import BadReplyError, Call
from reviewbot.encoding import decode
from reviewbot.errors import InputError, UsageError, suggest
from reviewbot.model.disclosure import Disclosure, Material, StagedFile
from reviewbot.planning import Setting
from reviewbot.report.escape import fence

MAX_REPLY_BYTES = 1_000_000
MAX_QUOTED_LINES = 60  # for one quote
_USUAL_MAKERS = ("anthropic", "openai", "google", "xai")
_ROUTERS = ("copilot", "cursor", "opencode", "aider", "cline", "windsurf", "amp", "openrouter", "bedrock", "ollama")
_GUIDE = "The material comes first. Your task, and how to reply, are at the end of this file."
_ALL_LINES = 10**9


def vendor_named(typed: str | None, config: Config) -> str:
    if typed is None:
        return ""
    if not re.fullmatch(r"\w[\w .-]{0,39}", typed):
        raise UsageError("`--as-defender` takes the maker of your agent's model.", "Name one, such as `anthropic`.")
    if typed.lower().removeprefix("github").strip(" -") in _ROUTERS:
        raise UsageError(
            f"`{typed}` runs several makers' models.", "Name the maker of the one in use, such as `openai`."
        )
    vendor = maker_of(typed) or canonical(typed)
    # A misspelt maker would pass for another vendor than the attacker's.
    known = [*_USUAL_MAKERS, *(canonical(channel.vendor) for channel in config.channels.values() if channel.vendor)]
    if vendor not in known and (advice := suggest(vendor, known, likeness=0.75)):
        raise UsageError(f"`{typed}` is not a vendor that reviewbot knows.", advice)
    return vendor


def write_turn(folder: Path, disclosure: Disclosure, setting: Setting, journal: Journal) -> None:
    turn = resuming.rehearse(disclosure, setting, journal.entries).turn
    assert turn
    command = command_line("resume", folder, "--reply", folder / "reply.json").strip()
    how = f"Save that JSON object, with any `note`, as `{folder / 'reply.json'}`. Then run:\n\n{fence(command, 'sh')}"
    assert turn.schema
    schema = turn.schema | {"properties": turn.schema["properties"] | {"note": {"type": "string"}}}
    shape = f"A bad reply gets its problems listed, and costs nothing. Its schema:\n\n{json.dumps(schema)}"
    write_whole(folder / YOUR_TURN, f"{_GUIDE}\n\n{turn.prompt}\n\n# How to reply\n\n{how}\n\n{shape}\n")


def read_reply(path: Path, turn: Call, sent: Material, setting: Setting) -> tuple[JournalEntry, list[StagedFile]]:
    """The reply as the journal would keep it, and the lines that it quotes from beyond what was `sent`."""
    assert turn.schema
    try:
        reply = map_strings(extract(_text_of(path), turn.schema["required"][0]), setting.redact, keys=True)
    except ValueError as error:
        raise BadReplyError([str(error)]) from None
    known, design = QuoteChecker(sent), {file.path for file in sent.design}
    missing = (anchor for anchor in _anchors_in(reply) if known.check([anchor]) and anchor.path not in ("", *design))
    ranges = sorted(set(filter(None, (_lines_quoted(anchor, setting) for anchor in missing))))
    files = setting.read_lines(ranges) if ranges else []
    entry = JournalEntry(seat=turn.seat, step=turn.step, round=turn.round, reply=reply, shared=ranges)
    entry.shared_hash = fingerprint_lines(files) if files else ""
    return entry, files


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_REPLY_BYTES + 1)
    except OSError as error:
        raise InputError(f"`{path}` cannot be read: {error.strerror}.", "Name the file that holds the reply.") from None
    if len(data) > MAX_REPLY_BYTES:
        raise ValueError(f"the file is larger than {MAX_REPLY_BYTES:,} bytes")
    return decode(data) or ""


def _anchors_in(value: Any) -> Iterator[Anchor]:
    for key, part in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        if key == "anchors":
            yield from map(Anchor.model_validate, filter(None, part if isinstance(part, list) else [part]))
        else:
            yield from _anchors_in(part)


def _lines_quoted(anchor: Anchor, setting: Setting) -> tuple[str, int, int] | None:
    """The fewest lines of the working tree that hold the quote. A quote that is in none fails the usual check."""
    try:
        files = setting.read_lines([(anchor.path, 1, _ALL_LINES)])
    except InputError as error:
        raise BadReplyError([f"an anchor's file cannot be used: {error}"]) from None
    if not files:
        raise BadReplyError([f"`{anchor.path}` is never sent, as it is on the deny list or is no text file"])
    if not (found := QuoteFinder(files[0]).find(anchor.quote, anchor.line)):
        return None
    for last in range(found.line, found.line + MAX_QUOTED_LINES):
        if QuoteFinder(files[0].model_copy(update={"lines": files[0].lines[found.line - 1 : last]})).holds(
            anchor.quote
        ):
            return found.path, found.line, last
    return None
