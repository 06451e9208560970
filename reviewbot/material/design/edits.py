"""What an edit changed in a design that already existed: its old version, and the marks on its lines."""

import posixpath
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from reviewbot.material.design import names
from reviewbot.material.diffs import Row
from reviewbot.material.git import Change, Entry
from reviewbot.material.limits import MAX_DESIGN_DOCS


def old_versions(docs: Sequence[Entry], changes: Sequence[Change]) -> dict[str, Entry]:
    """By the doc's path, the base's version of each doc that was edited."""
    paths = {doc.path for doc in docs}
    return {c.path: c.old for c in changes if c.path in paths and c.edited and c.old and c.old.kind == "file"}


def possibly_renamed(docs: Sequence[Entry], changes: Sequence[Change]) -> list[Entry]:
    """The deleted docs that a new doc may come from. git lists a file that was renamed and edited as two changes."""
    paths = {doc.path for doc in docs}
    added = [change.path for change in changes if change.path in paths and not change.old]
    deleted = [change.old for change in changes if added and change.old and not change.new]
    deleted = [e for e in deleted if e.kind == "file" and names.is_doc(e.path) and not names.is_template(e.path)]
    if len(deleted) > MAX_DESIGN_DOCS:
        added_names = {posixpath.basename(path) for path in added}
        deleted.sort(
            key=lambda entry: (
                posixpath.basename(entry.path) not in added_names,
                -SequenceMatcher(None, entry.path, added[0]).quick_ratio(),
            )
        )
    return deleted[:MAX_DESIGN_DOCS]


def without_blank_changes(rows: Sequence[Row], old: Sequence[str], new: Sequence[str]) -> Iterator[Row]:
    """`rows`, where a change to nothing but blank lines, such as an added comment leaves, counts as no change."""
    for is_changed, group in groupby(rows, lambda row: row.old is None or row.new is None):
        run = list(group)
        texts = (new[row.new - 1] if row.new else old[(row.old or 0) - 1] for row in run)
        if not is_changed or any(map(str.strip, texts)):
            yield from run
        else:
            yield from (row._replace(old=0) for row in run if row.new)


def changed_ranges(rows: Sequence[Row], length: int) -> list[tuple[int, int]]:
    """The lines that were added, and the line on each side of a removal that nothing replaced."""
    ranges: list[tuple[int, int]] = []
    for is_changed, group in groupby(rows, lambda row: row.old is None or row.new is None):
        if is_changed:
            run = list(group)
            added = [row.new for row in run if row.new] or [max(1, run[0].position - 1), min(length, run[0].position)]
            first = ranges.pop()[0] if ranges and ranges[-1][1] >= added[0] - 1 else added[0]
            ranges.append((first, added[-1]))
    return ranges
