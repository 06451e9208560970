"""From a selection to everything that a check may send, redacted."""

from collections.abc import Callable, Collection, Sequence

from reviewbot.config import Config
from reviewbot.errors import InputError
from reviewbot.material.caveats import Caveats
from reviewbot.material.check.base import Base
from reviewbot.material.check.narrowing import narrowed
from reviewbot.material.check.records import choose_records
from reviewbot.material.design import names
from reviewbot.material.design.staging import stage_docs, stage_record, stage_typed
from reviewbot.material.design.unread import as_argument, unread_parts
from reviewbot.material.excerpts import WantedFile, cut_excerpts, wanted_files
from reviewbot.material.gather import UNSHARED_LISTED, name_for_vendors, safe_name, title_of
from reviewbot.material.git import Entry
from reviewbot.material.limits import MAX_CHECKED_DIFF_BYTES, MAX_DESIGN_DOCS, TooLargeError, some_of
from reviewbot.material.reading import Reader
from reviewbot.material.redaction import Redactor
from reviewbot.material.selection import FileRange, Selection
from reviewbot.material.sources import Source
from reviewbot.model.disclosure import DESCRIPTION, NOTE, HeldRecord, HeldTo, Material, StagedFile, Withheld

_MOST_FILES_LISTED = 5


def gather_for_check(
    source: Source,
    selection: Selection,
    config: Config,
    redactor: Redactor,
    *,
    title: str,
    description: str,
    note: str,
    command_for: Callable[[Selection], str],
) -> Material:
    """The designs, the records, the diff, the description and the note. Sends nothing."""

    def command(docs: Sequence[str], files: Sequence[FileRange]) -> str:
        first, *more = map(as_argument, docs)
        return command_for(selection._replace(doc=first, more_docs=tuple(more), files=(*selection.files, *files)))

    changes = source.changes(required=True)
    if not changes:
        advice = "Push the code first." if source.is_pull_request else "Name an earlier commit with `--base`."
        raise InputError("Nothing has changed since the base, so there is no code to check.", advice)
    base, caveats = Base(source, config, changes), Caveats()
    docs, asked_for, unread = _designs_and_records(base, selection, description)
    if not docs and not any(entry.binds for entry in base.entries.values()):
        raise base.nothing_binds()
    reader = Reader(source, docs, (), (), base.denied)
    design = stage_docs(docs, {}, (), reader, redactor, caveats)
    in_design = [doc.path for doc in docs]

    rules = {*in_design, *(path for path, entry in base.entries.items() if entry.binds)}
    edits = [change for change in changes if change.old and change.old.path in rules]
    try:
        wanted = wanted_files(source, selection, changes)
        wanted |= {change.path: WantedFile(change.new, change.old, diff=True) for change in edits}
        code = Reader(source, (), [entry for file in wanted.values() for entry in file.entries], changes, base.denied)
        excerpts, withheld = cut_excerpts(wanted, code, redactor, caveats, MAX_CHECKED_DIFF_BYTES)
    except TooLargeError as error:
        sizes = {path: size for path, size in error.sizes.items() if path not in rules} or error.sizes
        smaller = command_for(narrowed(selection, sizes, error.limit, source))
        raise InputError(error.cause, f"Check one part at a time, starting with `{smaller}`.") from None
    _require_code(excerpts, withheld, {change.path for change in edits})

    diff = "\n".join(text for file in excerpts for text in (file.path, *(line.text for line in file.lines)))
    paths = choose_records(base, in_design, asked_for, diff)
    records = {path: stage_record(path, base.record_texts[path], redactor, caveats) for path in paths}
    for file in (*design.files, *records.values()):
        file.commit = base.commit
    typed = [
        stage_typed(path, "note", text, redactor, caveats) for path, text in ((DESCRIPTION, description), (NOTE, note))
    ]
    files = [*design.files, *records.values(), *excerpts, *filter(None, typed)]
    sent = {*in_design, *records, *(file.path for file in excerpts if file.kind == "whole")}
    unread += unread_parts({doc: reader.texts.get(doc, "") for doc in docs}, sent, source, base.denied, command)
    if base.withheld_records:
        unread.append(f"The code was not checked against {some_of([*base.withheld_records])}, which cannot be sent.")
    unshared = [change.path for change in changes if change.path not in wanted]

    def safe(paths: Collection[str]) -> list[str]:
        return [safe_name(path, redactor) for path in paths]

    name_for_vendors(files, redactor)
    named_files = {match.entry.path: match.files for match in base.touched}
    held_to = HeldTo(
        commit=base.commit,
        records=[
            HeldRecord(
                path=file.path,
                amends=safe(base.entries[path].amends),
                names=safe(named_files.get(path, [])[:_MOST_FILES_LISTED]),
            )
            for path, file in records.items()
        ],
        titles={file.path: title_of("", file, redactor) for file in (*design.files, *records.values())},
        more_records=len(rules) - len({*in_design, *records}),
        not_binding=len(base.entries.keys() - rules),
        edited=safe([change.old.path for change in edits if change.old]),
    )
    return Material(
        title=title_of(title, design.files[0] if docs else None, redactor) or f"Changes since {base.commit[:7]}",
        commit=source.commit,
        files=files,
        withheld=[Withheld(path=safe_name(w.path, redactor), reason=w.reason) for w in (*design.withheld, *withheld)],
        unshared=safe(unshared[:UNSHARED_LISTED]),
        unshared_count=len(unshared),
        needs_approval=True,
        caveats=safe(caveats.listed()),
        unread=safe(unread),
        held_to=held_to,
    )


def _designs_and_records(
    base: Base, selection: Selection, description: str
) -> tuple[list[Entry], list[str], list[str]]:
    """The docs and the binding records that were named or linked, and a sentence for each that was not used."""
    if selection.doc is None:
        found, unread = base.linked_docs(description)
    elif DESCRIPTION in (selection.doc, *selection.more_docs) and not base.has(DESCRIPTION):
        raise InputError("Code is never checked against its own description.", "Name a merged design, or none.")
    else:
        found, unread = [doc for typed in (selection.doc, *selection.more_docs) for doc in base.named_docs(typed)], []
    docs, records = [], []
    for doc in dict.fromkeys(found):
        entry = base.entries.get(doc.path)
        if entry and entry.binds:
            records.append(doc.path)
        elif entry and selection.doc is None and not base.is_current(doc.path):
            unread.append(
                f"The description points to `{doc.path}`, which is not in force: its status is {entry.status}."
            )
        else:
            docs.append(doc)
    if len(docs) > MAX_DESIGN_DOCS:
        cause = f"The design has {len(docs):,} docs, over the limit of {MAX_DESIGN_DOCS}."
        raise InputError(cause, "Name the docs that matter, or a smaller folder.")
    return docs, records, unread


def _require_code(excerpts: Sequence[StagedFile], withheld: Sequence[Withheld], edited: Collection[str]) -> None:
    if any(file.path not in edited and not names.is_design_doc(file.path) for file in excerpts):
        return
    if excerpts:
        cause = f"Only designs or records have changed ({some_of([file.path for file in excerpts])}), and no code."
        raise InputError(cause, "To debate them, leave out `--mode check`.")
    reasons = "".join(f" `{file.path}`: {file.reason}." for file in withheld[:_MOST_FILES_LISTED])
    cause = f"No changed line can be sent, so there is no code to check.{reasons}"
    raise InputError(cause, "Choose other files with `--diff GLOB` or `--file PATH`.")
