"""Which doc is debated."""

import posixpath
import re
import shlex
from collections.abc import Sequence

from reviewbot.config import Config
from reviewbot.errors import InputError
from reviewbot.material.git import Change, Entry
from reviewbot.material.paths import Matcher, matcher, named
from reviewbot.material.prose import dialect
from reviewbot.material.selection import Selection
from reviewbot.material.sources import Source

_DESIGN_PATH = re.compile(
    r"(?<![a-z])(design(doc)?|rfc|rfd|adr|proposal|spec(ification)?|kep|pep|jep)s?(?![a-z])|^text/"
)
_TEMPLATE = re.compile(
    r"(^|/)((adr|rfc|rfd|kep|pep|jep|design|proposal|spec|doc|[\dnxy]+)?[-_. ])*templates?(/|\.\w+$)"
)
_BOILERPLATE = re.compile(
    r"(^|/)((change(log|s)|history|news|licen[cs]e|copying|notice|authors|code_of_conduct)\.\w+$|\.changeset/)"
    r"|(issue|pull_request)_template"
)
_OWN_RECORD = re.compile(r"/\d{4}-\d\d-\d\d-(pr\d+-([^/]*-)?\d+|([^/]*-)?[0-9a-f]{8})\.md$")
_MOST_LISTED = 10


def choose_brief(
    source: Source, selection: Selection, changes: Sequence[Change], config: Config, denied: Matcher, optional: bool
) -> Entry | None:
    """The doc that was named, else the one that the changes point to, else None."""
    if selection.doc is not None:
        return _named_doc(source, selection.doc)
    if optional and not source.is_pull_request:  # a topic at a terminal need have nothing to do with the changes
        return None
    candidates = _candidates(changes, config, denied)
    if len(candidates) > 1 and not optional:
        commands = ", ".join(f"`{_command(source, entry.path, selection)}`" for entry in candidates[:_MOST_LISTED])
        more = f", or one of {len(candidates) - _MOST_LISTED:,} more" if len(candidates) > _MOST_LISTED else ""
        raise InputError(
            f"{len(candidates):,} changed docs could be the one to debate.", f"Name one: {commands}{more}."
        )
    return candidates[0] if len(candidates) == 1 else None


def _named_doc(source: Source, typed: str) -> Entry:
    entry = named(source, typed)
    if entry.kind != "file":
        raise InputError(f"`{typed}` is a {entry.kind}.", "Name the doc itself, as a regular file.")
    if not dialect(f"./{entry.path}"):
        raise InputError(
            f"`{typed}` is not a Markdown, MDX, reST, AsciiDoc or text file, so it cannot be the doc.",
            "Name a doc, and offer source with `--file` or `--diff`.",
        )
    return entry


def _candidates(changes: Sequence[Change], config: Config, denied: Matcher) -> list[Entry]:
    edited = (change.new for change in changes if change.new and change.edited and change.new.kind == "file")
    prose = [
        entry
        for entry in edited
        if dialect(f"./{entry.path}") and not _TEMPLATE.search(entry.path.lower()) and not denied(entry.path)
    ]
    prose = [entry for entry in prose if not _OWN_RECORD.search(entry.path)]
    ordinary = [entry for entry in prose if not _BOILERPLATE.search(entry.path.lower())]
    if config.docs is not None:
        is_doc = matcher(config.docs, "docs")
        return [entry for entry in prose if is_doc(entry.path)] or ordinary
    return [entry for entry in ordinary if _DESIGN_PATH.search(entry.path.lower())] or ordinary


def _command(source: Source, path: str, selection: Selection) -> str:
    doc = source.as_typed(path)
    words = [posixpath.join(".", doc) if doc.startswith("-") else doc]
    for file in selection.files:
        words += ["--file", file.as_typed]
    words += [] if selection.diff is None else ["--diff", *selection.diff]
    return f"{'/debate' if source.is_pull_request else 'reviewbot debate'} {shlex.join(words)}"
