"""From the design's docs, the description or a note to the redacted copy that is sent."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from reviewbot.encoding import how_to_convert
from reviewbot.errors import InputError
from reviewbot.material.caveats import Caveats
from reviewbot.material.design.edits import changed_ranges, without_blank_changes
from reviewbot.material.design.embedded import omit_embedded
from reviewbot.material.design.hidden import without_hidden
from reviewbot.material.diffs import Diff, Patch, Side, redacted_lines
from reviewbot.material.filters import FILTERED
from reviewbot.material.git import Entry
from reviewbot.material.limits import MAX_DESIGN_BYTES, MAX_DESIGN_LINES, MAX_FILE_BYTES, amount, check_total
from reviewbot.material.reading import IN_LFS, UNREADABLE, Reader
from reviewbot.material.redaction import Redactor
from reviewbot.material.stage import measured, split_lines
from reviewbot.model.disclosure import Line, StagedFile, Withheld

_SHORTEN = "Split it, and debate one part at a time."
_ADVICE = {
    IN_LFS: "Store the text itself in git (at a terminal, `git lfs pull` will do), or name another doc.",
    FILTERED: "If it may be sent, copy it to a path that has no filter, and name the copy.",
}


@dataclass
class StagedDesign:
    files: list[StagedFile] = field(default_factory=list)
    withheld: list[Withheld] = field(default_factory=list)
    old_paths: set[str] = field(default_factory=set)  # where the old versions that are shown stood in the base


def stage_docs(
    docs: Sequence[Entry],
    old: Mapping[str, Entry],
    deleted: Sequence[Entry],
    reader: Reader,
    redactor: Redactor,
    caveats: Caveats,
) -> StagedDesign:
    """`old` has the base's version of each edited doc. A new doc that resembles one of `deleted` was renamed."""
    filtered = [doc for doc in docs[1:] if reader.refusal(doc) == FILTERED]
    staged = StagedDesign(withheld=[Withheld(path=doc.path, reason=FILTERED) for doc in filtered])
    texts = _visible_texts([doc for doc in docs if doc not in filtered], reader, caveats)
    before = {entry.path: text for entry in deleted if (text := _old_text(entry, reader))}
    for path, entry in old.items():
        if path in texts and (text := _old_text(entry, reader)):
            before[path] = text
        elif path in texts and text is None:
            caveats.sentences.append(f"The old version of `{path}` cannot be read, so it is debated as a new doc.")
    compared = {path: text for path, text in texts.items() if path in before or (deleted and reader.is_added(path))}
    patches = Diff(before, compared, context=MAX_DESIGN_LINES).patches() if before else {}

    for doc in (doc for doc in docs if doc.path in texts):
        path, inside = _shown_path(doc), not posixpath.isabs(doc.path)
        file = StagedFile(path=path, kind="brief", in_repository=inside, original=reader.stored[doc])
        patch = patches.get(doc.path)
        if patch and patch.old_path in before:
            staged.old_paths.add(patch.old_path)
        if patch and patch.old_path in before and patch.rows:
            staged.files.append(_with_marks(file, patch, before[patch.old_path], texts[doc.path], redactor))
        else:
            staged.files.append(_without_marks(file, texts[doc.path], redactor))
    return staged


def stage_typed(
    path: str, kind: Literal["brief", "note"], text: str, redactor: Redactor, caveats: Caveats
) -> StagedFile | None:
    """The description or a note. None if a reader would see nothing of it."""
    data = text.encode(errors="replace")
    _check_size(f"The {path}", len(data))
    text, omitted = omit_embedded(re.sub(r"\r\n?", "\n", data.decode()))
    caveats.omitted(path, omitted)
    file = StagedFile(path=path, kind=kind, in_repository=False, original=data if kind == "brief" else b"")
    visible = _visible(path, text, caveats)
    return _without_marks(file, visible, redactor) if visible else None


def stage_record(path: str, text: str, redactor: Redactor, caveats: Caveats) -> StagedFile:
    """Most records keep their template's comments, so only one that hides the rest of the text is reported."""
    text, omitted = omit_embedded(text)
    caveats.omitted(path, omitted)
    whole = text.removesuffix("\n") + "\n"
    visible = without_hidden(whole, path)
    if visible.unclosed_line:
        caveats.blanked(path, whole, visible)
    return _without_marks(StagedFile(path=path, kind="record"), visible.text, redactor)


def _visible_texts(docs: Sequence[Entry], reader: Reader, caveats: Caveats) -> dict[str, str]:
    """What a reader sees of each doc that is not empty. Raises InputError for one that cannot be debated."""
    for doc in docs:
        if (size := reader.sizes.get(doc, 0)) > MAX_FILE_BYTES:  # a smaller one may fit once its images are left out
            _check_size(f"`{doc.path}`", size)
        if (reason := reader.refusal(doc)) == UNREADABLE:
            raise InputError(f"`{doc.path}` is binary, or is not UTF-8 text.", how_to_convert(reader.as_typed(doc)))
        if reason:
            raise InputError(f"`{doc.path}` cannot be the doc: it is {reason}.", _ADVICE.get(reason, "Name another."))
    texts = {doc: omit_embedded(reader.texts[doc]) for doc in docs}
    sizes = {doc.path: reader.sizes[doc] - sum(omitted) for doc, (_, omitted) in texts.items()}
    for path, size in sizes.items():
        _check_size(f"`{path}`", size)
    check_total("The docs", sizes, MAX_DESIGN_BYTES, _SHORTEN)
    if len(docs) > 1 and sum(text.count("\n") for text, _ in texts.values()) > MAX_DESIGN_LINES:
        raise InputError(f"The docs have more than {MAX_DESIGN_LINES:,} lines.", _SHORTEN)
    visible: dict[str, str] = {}
    for doc, (text, omitted) in texts.items():
        caveats.omitted(_shown_path(doc), omitted)
        if shown := _visible(_shown_path(doc), text, caveats):
            visible[doc.path] = shown
        elif visible:
            caveats.sentences.append(f"`{_shown_path(doc)}` is empty, and was left out.")
        elif line := without_hidden(text, doc.path).unclosed_line:
            cause = f"`{doc.path}` opens a comment at line {line:,} and never closes it, which hides all of its text."
            raise InputError(cause, "Close the comment.")
        else:
            cause = f"`{doc.path}` is empty, or holds only comments."
            raise InputError(cause, "Write the design in it, or name another.")
    return visible


def _visible(path: str, text: str, caveats: Caveats) -> str:
    if text.count("\n") > MAX_DESIGN_LINES:
        raise InputError(f"`{path}` has more than {MAX_DESIGN_LINES:,} lines.", _SHORTEN)
    whole = text.removesuffix("\n") + "\n"
    visible = without_hidden(whole, path)
    if not visible.text.strip():
        return ""
    caveats.blanked(path, whole, visible)
    return visible.text


def _old_text(entry: Entry, reader: Reader) -> str | None:
    """What a reader saw of an old version, or None if it is withheld or too large."""
    if reader.refusal(entry):
        return None
    text = omit_embedded(reader.texts[entry])[0]
    if len(text.encode()) > MAX_DESIGN_BYTES or text.count("\n") > MAX_DESIGN_LINES:
        return None
    visible = without_hidden(text.removesuffix("\n") + "\n", entry.path).text
    return visible if visible.strip() else ""


def _without_marks(file: StagedFile, text: str, redactor: Redactor) -> StagedFile:
    text, file.redactions = redactor.redact(text, file.path)
    return measured(file, [Line(number, line) for number, line in enumerate(split_lines(text), 1)])


def _with_marks(file: StagedFile, patch: Patch, old: str, new: str, redactor: Redactor) -> StagedFile:
    new_lines = split_lines(new)
    rows = list(without_blank_changes(patch.rows, split_lines(old), new_lines))
    lines, file.redactions = redacted_lines(rows, Side(old, patch.old_path, redactor), Side(new, file.path, redactor))
    file.changed = changed_ranges(rows, len(new_lines))
    return measured(file, lines)


def _shown_path(doc: Entry) -> str:
    """A doc outside the project is known by its name alone."""
    return posixpath.basename(doc.path) if posixpath.isabs(doc.path) else doc.path


def _check_size(what: str, size: int) -> None:
    if size > MAX_DESIGN_BYTES:
        raise InputError(f"{what} is {amount(size)}, over the limit of {amount(MAX_DESIGN_BYTES)}.", _SHORTEN)
