"""From a selection to everything that may be sent, redacted."""

import posixpath
from collections.abc import Callable

from reviewbot.config import Config
from reviewbot.errors import InputError
from reviewbot.material.caveats import Caveats
from reviewbot.material.design import names
from reviewbot.material.design.choosing import Chooser
from reviewbot.material.design.description import FEWEST_WORDS, own_words
from reviewbot.material.design.edits import old_versions, possibly_renamed
from reviewbot.material.design.prose import first_heading
from reviewbot.material.design.staging import stage_docs, stage_typed
from reviewbot.material.design.unread import unread_links, unread_parts
from reviewbot.material.excerpts import cut_excerpts, wanted_files
from reviewbot.material.limits import (
    MAX_TITLE_CHARACTERS,
)
from reviewbot.material.paths import deny_list
from reviewbot.material.reading import Reader
from reviewbot.material.redaction import Redactor
from reviewbot.material.selection import Selection
from reviewbot.material.sources import Source
from reviewbot.material.stage import printable
from reviewbot.model.disclosure import ANSWERS, DESCRIPTION, NOTE, Material, StagedFile

UNSHARED_LISTED = 20


def gather(
    source: Source,
    selection: Selection,
    config: Config,
    redactor: Redactor,
    *,
    title: str = "",
    description: str = "",
    note: str = "",
    design_optional: bool = False,
    command_for: Callable[[Selection], str] | None = None,
) -> Material:
    """The design, the excerpts and the note. Sends nothing, and raises InputError for what a person must put right.

    `command_for` words the command that an error suggests, so that it keeps the flags that were typed.
    """
    denied = deny_list(config.deny)
    changes = source.changes(required=selection.diff is not None)
    if selection.diff is not None and not changes and not source.is_pull_request:
        advice = "Name an earlier commit with `--base`, or name files with `--file`."
        raise InputError("Nothing has changed since the base, so `--diff` has nothing to show.", advice)
    chooser = Chooser(source, selection, changes, config, denied, design_optional, description, command_for)
    docs, chosen = chooser.design()
    caveats, in_design = Caveats(chosen), {doc.path for doc in docs}
    wanted = {path: file for path, file in wanted_files(source, selection, changes).items() if path not in in_design}
    old, deleted = old_versions(docs, changes), possibly_renamed(docs, changes)
    others = [*old.values(), *deleted, *(entry for file in wanted.values() for entry in file.entries)]
    reader = Reader(source, docs, others, changes, denied)

    staged = stage_docs(docs, old, deleted, reader, redactor, caveats)
    design = staged.files or list(filter(None, [stage_typed(DESCRIPTION, "brief", description, redactor, caveats)]))
    if not docs and not design_optional:
        _require_substance(source, description if design else "")
    wanted = {path: file for path, file in wanted.items() if path not in staged.old_paths}
    excerpts, withheld = cut_excerpts(wanted, reader, redactor, caveats)
    withheld = [*staged.withheld, *withheld]
    files = [file for file in (*design, *excerpts, stage_typed(NOTE, "note", note, redactor, caveats)) if file]
    sent = {file.path for file in excerpts if file.kind == "whole" or not names.is_doc(file.path)} | in_design
    if docs:
        texts = {doc: reader.texts.get(doc, "") for doc in docs}
        unread = unread_parts(texts, sent, source, denied, chooser.command)
    else:
        unread = unread_links(chooser.links, sent, denied, chooser.command)
    shared = {*wanted, *in_design, *staged.old_paths}
    unshared = [change.path for change in changes if change.path not in shared]

    name_for_vendors(files, redactor)
    unchanged = in_design - {change.path for change in changes if change.edited}
    return Material(
        title=title_of(title, design[0] if design else None, redactor),
        commit=source.commit,
        files=files,
        withheld=[item.model_copy(update={"path": safe_name(item.path, redactor)}) for item in withheld],
        unshared=[safe_name(path, redactor) for path in unshared[:UNSHARED_LISTED]],
        unshared_count=len(unshared),
        needs_approval=bool(excerpts or withheld or (source.is_pull_request and unchanged)),
        caveats=[safe_name(caveat, redactor) for caveat in caveats.listed()],
        unread=[safe_name(sentence, redactor) for sentence in unread],
        design_was_chosen=bool(docs) and selection.doc is None,
    )


def _require_substance(source: Source, description: str) -> None:
    if not source.is_pull_request and not description:
        raise InputError("No doc was named, and none has changed.", "Name one: `reviewbot debate DOC`.")
    if own_words(description) < FEWEST_WORDS:
        lack = "its description holds no design" if description else "has no description"
        cause = f"This pull request changes no doc and {lack}, so there is nothing to debate."
        raise InputError(cause, "Describe the design in the description, or name a doc: `/debate DOC`.")


def title_of(given: str, doc: StagedFile | None, redactor: Redactor) -> str:
    title = redactor.redact(printable(given, " ")).text
    if doc and not title.strip():
        heading = first_heading("\n".join(line.text for line in doc.current_lines[:500]), doc.path)
        # Redacted again, since an escape in front matter can hide a secret from the first scan.
        title = redactor.redact(printable(heading, " ")).text or posixpath.basename(doc.path)
    return " ".join(title.split())[:MAX_TITLE_CHARACTERS]


def safe_name(path: str, redactor: Redactor) -> str:
    return redactor.redact(printable(path)).text


def name_for_vendors(files: list[StagedFile], redactor: Redactor) -> None:
    """Redact the paths. One that then equals another gets `./` in front, which still names the same file."""
    taken = {NOTE, ANSWERS, DESCRIPTION}
    for file in files:
        if file.in_repository or file.path not in (NOTE, DESCRIPTION):
            file.path = safe_name(file.path, redactor)
            while file.path in taken:
                file.path = f"./{file.path}"
            taken.add(file.path)
