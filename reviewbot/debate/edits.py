"""Finding the lines of the design that an agreed edit replaces. An edit with no safe place is dropped."""

from collections.abc import Sequence

from reviewbot.encoding import decode
from reviewbot.material.design.embedded import MARK
from reviewbot.material.stage import split_lines
from reviewbot.model.disclosure import StagedFile
from reviewbot.model.item import Edit, Item, worst_first


def place_edits(items: list[Item], design: Sequence[StagedFile]) -> None:
    """Afterwards only agreed items have an edit, and no two edits share a line. The worse item keeps its own."""
    placed: list[Edit] = []
    for item in worst_first(items):
        edit, item.edit, item.edit_dropped = item.edit, None, ""
        if edit and item.agreed and item.stands and not item.rejected:
            try:
                item.edit = _placed(edit, design, placed)
                placed.append(item.edit)
            except ValueError as error:
                item.edit_dropped = str(error)


def _placed(edit: Edit, design: Sequence[StagedFile], others: Sequence[Edit]) -> Edit:
    """Raises ValueError with the reason, worded for the report."""
    named = edit.path.removeprefix("./")
    file = next((file for file in design if file.in_repository and file.path.removeprefix("./") == named), None)
    if file is None:
        raise ValueError("it is for a file that is not part of the design")
    sent = [line.text for line in file.current_lines]
    text, old, new = "".join(f"{line}\n" for line in sent), *(t.replace("\r\n", "\n") for t in (edit.old, edit.new))
    start = text.find(old) if old.strip() else -1
    if start < 0:
        raise ValueError("the text that it replaces was not found")
    if text.find(old, start + 1) >= 0:
        raise ValueError("the text that it replaces stands more than once")
    end = start + len(old)
    line_start, line_end = text.rfind("\n", 0, start) + 1, text.index("\n", end - 1) + 1
    first, last = text.count("\n", 0, line_start) + 1, text.count("\n", 0, line_end)
    stored = split_lines(decode(file.original) or "")
    if stored[first - 1 : last] != sent[first - 1 : last] or "[REDACTED:" in new + file.path or MARK in new:
        raise ValueError("its lines hold a redacted value or a hidden comment")
    if any(other.path == file.path and other.first <= last and first <= other.last for other in others):
        raise ValueError("it overlaps another finding's edit")
    before, after = text[line_start:line_end], text[line_start:start] + new + text[end:line_end]
    after = "" if after == "\n" and not new else after + "\n" * (bool(after) and not after.endswith("\n"))
    if after == before:
        raise ValueError("it changes nothing")
    return Edit(path=file.path, old=before, new=after, first=first, last=last)
