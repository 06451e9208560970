"""Finding the lines of the design that an agreed edit replaces. An edit with no safe place is dropped."""

from collections.abc import Sequence

from reviewbot.debate.patch import Change
from reviewbot.encoding import decode
from reviewbot.material.design.embedded import MARK
from reviewbot.material.notebooks import is_notebook
from reviewbot.material.stage import split_lines
from reviewbot.model.disclosure import StagedFile
from reviewbot.model.item import Edit, Item, worst_first
from reviewbot.text import visible

MAX_CONTEXT_LINES = 8  # that a rewrite's change may take in, so that its text stands only once in the doc


class UnsafeEditError(Exception):
    """Its text is the reason, worded for the report."""


def place_edits(items: list[Item], design: Sequence[StagedFile]) -> None:
    """Afterwards only agreed items have an edit, and no two edits share a line. The worse item keeps its own.

    An earlier edit to a doc that this debate did not read stays as it is, with the line numbers that it had then.
    """
    docs = {file.path.removeprefix("./"): file for file in design if file.in_repository and not file.commit}
    placed: list[Edit] = []
    for item in worst_first(items):
        edit, item.edit, item.edit_dropped = item.edit, None, ""
        if edit and item.agreed and item.stands and not item.rejected:
            if item.carried and edit.first and edit.path.removeprefix("./") not in docs:
                item.edit = edit
                continue
            try:
                item.edit = _placed(edit, docs.get(edit.path.removeprefix("./")), placed)
                placed.append(item.edit)
            except UnsafeEditError as error:
                item.edit_dropped = str(error)


def edits_for(file: StagedFile, changes: Sequence[Change]) -> list[Edit]:
    """A rewrite's changes as edits that can be made in any order. One that cannot be is left to the patch."""
    if not file.in_repository or _why_not_editable(file):
        return []
    doc = _Doc(file)
    groups: list[tuple[int, int, list[Change]]] = []
    for change in changes:
        if span := doc.unique_span(change.start, change.end):
            (start, end), together = span, [change]
            while groups and start < groups[-1][1]:
                earlier_start, earlier_end, earlier = groups.pop()
                start, end, together = min(start, earlier_start), max(end, earlier_end), earlier + together
            groups.append((start, end, together))
    edits = []
    for start, end, together in groups:
        lines = doc.lines[start:end]
        for change in reversed(together):
            lines[change.start - start : change.end - start] = change.lines
        old, new = _joined(doc.lines[start:end]), _joined(lines)
        if old != new and not _adds_hidden_characters(old, new):
            edits.append(Edit(path=file.path, old=old, new=new, first=start + 1, last=end))
    return edits


def find_lines(text: str, lines: str) -> list[int]:
    """Where `lines` stands in `text` as whole lines: at most two offsets, which tells once from more than once."""
    return _find(f"\n{text}", f"\n{lines}")


def is_already_made(text: str, start: int, old: str, new: str) -> bool:
    """An edit that only adds text still finds its `old` after it was made, at `start`, and would add it again."""
    offsets = range(min(start, len(new) - len(old)) + 1)
    return any(new.startswith(old, offset) and text.startswith(new, start - offset) for offset in offsets)


class _Doc:
    """A doc as the models saw it."""

    def __init__(self, file: StagedFile) -> None:
        self.lines = [line.text for line in file.current_lines]
        self.text = _joined(self.lines)
        self._stored = split_lines(decode(file.original) or "")

    def is_as_stored(self, start: int, end: int) -> bool:
        """Whether those lines exist, and nothing in them was redacted or blanked."""
        return start >= 0 and end <= len(self.lines) and self._stored[start:end] == self.lines[start:end]

    def unique_span(self, start: int, end: int) -> tuple[int, int] | None:
        """Those lines, with as few around them as it takes for their text to stand once in the doc."""
        for more in range(MAX_CONTEXT_LINES + 1):
            for before in range(more, -1, -1):
                span = start - before, end + more - before
                old = _joined(self.lines[span[0] : span[1]])
                if self.is_as_stored(*span) and old.strip() and len(find_lines(self.text, old)) == 1:
                    return span
        return None


def _placed(edit: Edit, file: StagedFile | None, others: Sequence[Edit]) -> Edit:
    if file is None:
        raise UnsafeEditError("it is not for a doc of this design")
    if reason := _why_not_editable(file):
        raise UnsafeEditError(reason)
    doc = _Doc(file)
    text, old, new = doc.text, edit.old.replace("\r\n", "\n"), edit.new.replace("\r\n", "\n")
    found = find_lines(text, old) if edit.first else _find(text, old)  # an earlier debate widened it to whole lines
    if not found or not old.strip():
        raise UnsafeEditError("the text that it replaces was not found")
    if found[1:]:
        raise UnsafeEditError("the text that it replaces appears more than once")
    start, end = found[0], found[0] + len(old)
    if is_already_made(text, start, old, new):
        raise UnsafeEditError("the doc already says that")
    line_start, line_end = text.rfind("\n", 0, start) + 1, text.index("\n", end - 1) + 1
    before, after = text[line_start:line_end], text[line_start:start] + new + text[end:line_end]
    if after == "\n" and not new:  # nothing is left of the line
        after = ""
    elif after and not after.endswith("\n"):
        after += "\n"
    first, last = text.count("\n", 0, line_start) + 1, text.count("\n", 0, line_end)
    if not doc.is_as_stored(first - 1, last) or "[REDACTED:" in new or MARK in new:
        raise UnsafeEditError("its lines hold a redacted value or a hidden comment")
    if _adds_hidden_characters(before, after):
        raise UnsafeEditError("it adds characters that a reader cannot see")
    if after == before:
        raise UnsafeEditError("the doc already says that")
    if any(other.path == file.path and other.first <= last and first <= other.last for other in others):
        raise UnsafeEditError("it overlaps another finding's edit")
    return Edit(path=file.path, old=before, new=after, first=first, last=last)


def _why_not_editable(file: StagedFile) -> str:
    if is_notebook(file.path):
        return "the doc is a notebook"
    if "[REDACTED:" in file.path:
        return "the doc's name holds a redacted value"
    if b"\r" in file.original and b"\n" not in file.original:  # a suggestion on line 1 would replace the whole doc
        return "the doc's lines end in a carriage return alone, so git reads it as one line"
    return ""


def _adds_hidden_characters(old: str, new: str) -> bool:
    """Nobody could review those in a diff."""

    def hidden(text: str) -> int:
        return len(text) - len(visible(text)) + text.count("\u2028") + text.count("\u2029")

    return hidden(new) > hidden(old)


def _find(text: str, part: str) -> list[int]:
    first = text.find(part)
    return [at for at in (first, text.find(part, first + 1)) if at >= 0]


def _joined(lines: Sequence[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
