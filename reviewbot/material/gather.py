"""From a selection to everything that may be sent, redacted."""

import posixpath
import re
from collections.abc import Callable, Sequence
from typing import Literal

from reviewbot.config import Config
from reviewbot.encoding import how_to_convert
from reviewbot.errors import InputError
from reviewbot.material.caveats import Caveats
from reviewbot.material.design.brief import Chooser
from reviewbot.material.design.description import FEWEST_WORDS, own_words
from reviewbot.material.design.embedded import omit_embedded
from reviewbot.material.design.prose import first_heading, without_comments
from reviewbot.material.excerpts import cut_excerpts, list_offers
from reviewbot.material.git import Entry
from reviewbot.material.limits import (
    MAX_BRIEF_BYTES,
    MAX_BRIEF_LINES,
    MAX_FILE_BYTES,
    MAX_TITLE_CHARACTERS,
    amount,
    check_total,
)
from reviewbot.material.paths import deny_list
from reviewbot.material.reading import IN_LFS, UNREADABLE, Reader
from reviewbot.material.redaction import Redactor
from reviewbot.material.selection import Selection
from reviewbot.material.sources import Source
from reviewbot.material.stage import measured, printable, split_lines
from reviewbot.model.disclosure import ANSWERS, DESCRIPTION, NOTE, Line, Material, StagedFile

UNSHARED_LISTED = 20
_SHORTEN = "Split it, and debate one part at a time."
_MEND = {IN_LFS: "Store the text itself in git (at a terminal, `git lfs pull` will do)"}


def gather(
    source: Source,
    selection: Selection,
    config: Config,
    redactor: Redactor,
    *,
    title: str = "",
    description: str = "",
    note: str = "",
    brief_optional: bool = False,
    command_for: Callable[[Selection], str] | None = None,
) -> Material:
    """The design, the excerpts and the note. Sends nothing, and raises InputError for what a person must put right.

    `command_for` words the command that an error suggests, so that it keeps the flags that were typed.
    """
    denied = deny_list(config.deny)
    changes = source.changes(required=selection.diff is not None)
    if selection.diff is not None and not changes and not source.is_pull_request:
        advice = "Name an earlier commit with `--base`, or offer files with `--file`."
        raise InputError("Nothing has changed since the base, so `--diff` offers nothing.", advice)
    docs, chosen = Chooser(
        source, selection, changes, config, denied, brief_optional, description, command_for
    ).design()
    caveats, in_design = Caveats(chosen), {doc.path for doc in docs}
    offers = {path: offer for path, offer in list_offers(source, selection, changes).items() if path not in in_design}
    unshared = [change.path for change in changes if change.path not in offers and change.path not in in_design]
    offered = [entry for offer in offers.values() for entry in offer.entries]
    reader = Reader(source, docs[0] if docs else None, offered, changes, denied, docs[1:])

    if docs:
        design = _docs(docs, reader, redactor, caveats)
    else:
        design = list(filter(None, [_typed(DESCRIPTION, "brief", description, redactor, caveats)]))
        if not brief_optional:
            _require_substance(source, description if design else "")
    excerpts, withheld = cut_excerpts(offers, reader, redactor, caveats)
    files = [file for file in (*design, *excerpts, _typed(NOTE, "note", note, redactor, caveats)) if file]

    _name_for_vendors(files, redactor)
    unchanged = in_design - {change.path for change in changes if change.edited}
    return Material(
        title=_title(title, design[0] if design else None, redactor),
        commit=source.commit,
        files=files,
        withheld=[item.model_copy(update={"path": _safe_name(item.path, redactor)}) for item in withheld],
        unshared=[_safe_name(path, redactor) for path in unshared[:UNSHARED_LISTED]],
        unshared_count=len(unshared),
        needs_approval=bool(excerpts or withheld or (source.is_pull_request and unchanged)),
        caveats=[_safe_name(caveat, redactor) for caveat in caveats.listed()],
    )


def _require_substance(source: Source, description: str) -> None:
    if not source.is_pull_request and not description:
        raise InputError("No doc was named, and none has changed.", "Name one: `reviewbot debate DOC`.")
    if own_words(description) < FEWEST_WORDS:
        lack = "its description holds no design" if description else "has no description"
        cause = f"This pull request changes no doc and {lack}, so there is nothing to debate."
        raise InputError(cause, "Describe the design in the description, or name a doc: `/debate DOC`.")


def _docs(docs: Sequence[Entry], reader: Reader, redactor: Redactor, caveats: Caveats) -> list[StagedFile]:
    for doc in docs:
        if (size := reader.sizes.get(doc, 0)) > MAX_FILE_BYTES:  # a smaller one may fit without its images
            _check_size(f"`{doc.path}`", size)
        if (reason := reader.refusal(doc)) == UNREADABLE:
            raise InputError(f"`{doc.path}` is binary, or is not UTF-8 text.", how_to_convert(doc.path))
        if reason:
            advice = f"{_MEND[reason]}, or name another doc." if reason in _MEND else "Name another doc."
            raise InputError(f"`{doc.path}` cannot be the doc: it is {reason}.", advice)
    texts = {doc: omit_embedded(reader.texts[doc]) for doc in docs}
    sizes = {doc.path: reader.sizes[doc] - sum(omitted) for doc, (_, omitted) in texts.items()}
    for path, size in sizes.items():
        _check_size(f"`{path}`", size)
    check_total("The docs", sizes, MAX_BRIEF_BYTES, _SHORTEN)
    if len(docs) > 1 and sum(text.count("\n") for text, _ in texts.values()) > MAX_BRIEF_LINES:
        raise InputError(f"The docs have more than {MAX_BRIEF_LINES:,} lines.", _SHORTEN)
    files = []
    for doc, (text, omitted) in texts.items():
        inside = not posixpath.isabs(doc.path)
        path = doc.path if inside else posixpath.basename(doc.path)
        caveats.omitted(path, omitted)
        file = StagedFile(path=path, kind="brief", in_repository=inside, original=reader.stored[doc])
        if staged := _prose(file, text, redactor, caveats):
            files.append(staged)
        elif files:
            caveats.sentences.append(f"`{path}` is empty, and was left out.")
        else:
            cause = f"`{doc.path}` is empty, or holds only comments."
            raise InputError(cause, "Write the design in it, or name another.")
    return files


def _typed(
    path: str, kind: Literal["brief", "note"], text: str, redactor: Redactor, caveats: Caveats
) -> StagedFile | None:
    data = text.encode(errors="replace")
    _check_size(f"The {path}", len(data))
    text, omitted = omit_embedded(re.sub(r"\r\n?", "\n", data.decode()))
    caveats.omitted(path, omitted)
    file = StagedFile(path=path, kind=kind, in_repository=False, original=data if kind == "brief" else b"")
    return _prose(file, text, redactor, caveats)


def _check_size(what: str, size: int) -> None:
    if size > MAX_BRIEF_BYTES:
        raise InputError(f"{what} is {amount(size)}, over the limit of {amount(MAX_BRIEF_BYTES)}.", _SHORTEN)


def _prose(file: StagedFile, text: str, redactor: Redactor, caveats: Caveats) -> StagedFile | None:
    """`file` holding what a reader sees of `text`, or None if that is nothing."""
    if text.count("\n") > MAX_BRIEF_LINES:
        raise InputError(f"`{file.path}` has more than {MAX_BRIEF_LINES:,} lines.", _SHORTEN)
    whole = text.removesuffix("\n") + "\n"
    blanked = without_comments(whole, file.path)
    if not blanked.text.strip():
        return None
    caveats.blanked(file.path, whole, blanked)
    text, file.redactions = redactor.redact(blanked.text)
    return measured(file, [Line(number, line) for number, line in enumerate(split_lines(text), 1)])


def _title(given: str, brief: StagedFile | None, redactor: Redactor) -> str:
    title = redactor.redact(printable(given, " ")).text
    if brief and not title.strip():
        heading = first_heading("\n".join(line.text for line in brief.lines[:500]), brief.path)
        # Front matter can spell any character with an escape.
        title = redactor.redact(printable(heading, " ")).text or posixpath.basename(brief.path)
    return " ".join(title.split())[:MAX_TITLE_CHARACTERS]


def _safe_name(path: str, redactor: Redactor) -> str:
    return redactor.redact(printable(path)).text


def _name_for_vendors(files: list[StagedFile], redactor: Redactor) -> None:
    """Take secrets out of the paths, and keep them distinct. `./` before a path changes neither link nor suffix."""
    taken = {NOTE, ANSWERS, DESCRIPTION}
    for file in files:
        if file.in_repository or file.path not in (NOTE, DESCRIPTION):
            file.path = _safe_name(file.path, redactor)
            while file.path in taken:
                file.path = f"./{file.path}"
            taken.add(file.path)
