"""Changed lines and named ranges, cut from files that were redacted whole."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from reviewbot.errors import InputError
from reviewbot.material.caveats import Caveats
from reviewbot.material.design.embedded import omit_embedded
from reviewbot.material.diffs import Diff, Patch, Row, Side, redacted_lines
from reviewbot.material.generated import generated
from reviewbot.material.git import Change, Entry
from reviewbot.material.limits import (
    MAX_EXCERPT_BYTES,
    MAX_EXCERPT_LINES,
    MAX_FILE_BYTES,
    MAX_OFFERED_FILES,
    NARROW,
    TooLargeError,
    amount,
    check_total,
    over_limit,
)
from reviewbot.material.paths import matching, named
from reviewbot.material.reading import Reader
from reviewbot.material.redaction import Redactor
from reviewbot.material.selection import Selection
from reviewbot.material.sources import Source
from reviewbot.material.stage import measured, split_lines
from reviewbot.model.disclosure import StagedFile, Withheld


@dataclass
class WantedFile:
    """What was asked for of one file. `old` is set only if `--diff` matched it."""

    new: Entry | None
    old: Entry | None = None
    diff: bool = False
    ranges: list[tuple[int, int] | None] = field(default_factory=list)  # None for the whole file
    generated: str = ""  # why it is withheld, if it is generated and was not named exactly

    @property
    def entries(self) -> list[Entry]:
        """The versions to read."""
        return [entry for entry in (self.new, self.old) if entry and not self.generated]


class _Cut(NamedTuple):
    """What is to be shown of one file, and about how much that is."""

    patch: Patch
    ranges: list[tuple[int, int]]
    size: int
    line_count: int


def wanted_files(source: Source, selection: Selection, changes: Sequence[Change]) -> dict[str, WantedFile]:
    wanted = {}
    if selection.diff is not None:
        wanted = {c.path: WantedFile(c.new, c.old, diff=True) for c in matching(source, changes, selection.diff)}
    for typed, lines in selection.files:
        entry = named(source, typed)
        if posixpath.isabs(entry.path):
            raise InputError(f"`{typed}` is outside the project.", "Copy the file into the project.")
        file = wanted.setdefault(entry.path, WantedFile(entry))
        file.new = file.new or entry
        file.ranges.append(lines)
    if len(wanted) > MAX_OFFERED_FILES:
        cause = f"{len(wanted):,} files were asked for, over the limit of {MAX_OFFERED_FILES:,}."
        raise TooLargeError(cause, NARROW, dict.fromkeys(wanted, 1), MAX_OFFERED_FILES)
    exact = {posixpath.basename(glob) for glob in selection.diff or () if not glob.startswith("!")}
    unnamed = [path for path, file in wanted.items() if not file.ranges and posixpath.basename(path) not in exact]
    for path, reason in generated(source, unnamed).items() if unnamed else ():
        wanted[path].generated = f"{reason}; name it to send it"
    return wanted


def cut_excerpts(
    wanted: dict[str, WantedFile], reader: Reader, redactor: Redactor, caveats: Caveats, limit: int = MAX_EXCERPT_BYTES
) -> tuple[list[StagedFile], list[Withheld]]:
    reasons = {path: _refusal(path, file, reader) for path, file in wanted.items()}
    allowed = {path: file for path, file in wanted.items() if not reasons[path]}
    old = {path: omit_embedded(reader.texts[file.old])[0] for path, file in allowed.items() if file.old}
    new = {}
    for path, entry in ((path, file.new) for path, file in allowed.items() if file.new):
        new[path], omitted = omit_embedded(reader.texts[entry])
        caveats.omitted(path, omitted)
    patches = _patches(old, {path: text for path, text in new.items() if allowed[path].diff}, limit)
    moved = {patch.old_path for patch in patches.values()} - patches.keys() - new.keys()
    cuts = {
        path: _cut(path, file, patches.get(path, Patch(path)), new.get(path, ""))
        for path, file in allowed.items()
        if path not in moved
    }
    _check_size(cuts, limit)  # before redaction, which is the slow part

    files = []
    for path, cut in cuts.items():
        if not cut.size:
            reasons[path] = "no changed lines" if new.get(path) else "empty"
            continue
        rows = _with_ranges(cut.patch.rows, cut.ranges)
        before = Side(old.get(cut.patch.old_path, ""), cut.patch.old_path, redactor)
        shown, findings = redacted_lines(rows, before, Side(new.get(path, ""), path, redactor))
        kind: Literal["whole", "excerpt"] = "whole" if None in wanted[path].ranges else "excerpt"
        files.append(measured(StagedFile(path=path, kind=kind, redactions=findings), shown))
    check_total("The excerpts", {file.path: file.size for file in files}, limit)
    return files, [Withheld(path=path, reason=reason) for path, reason in reasons.items() if reason]


def _refusal(path: str, file: WantedFile, reader: Reader) -> str:
    """Why a file is withheld. One that was named and is too large is an error, as its lines are clearly wanted."""
    if file.ranges and file.new and (size := reader.sizes.get(file.new, 0)) > MAX_FILE_BYTES:
        cause = f"`{path}` is {amount(size)}, over the limit of {amount(MAX_FILE_BYTES)} for a file."
        raise InputError(cause, "Copy the lines that matter into a smaller file.")
    return next(filter(None, map(reader.refusal, file.entries)), file.generated)


def _patches(old: dict[str, str], new: dict[str, str], limit: int) -> dict[str, Patch]:
    """Changes that are far past the limits are refused before they take the memory to compare or parse them."""
    if sum(map(len, new.values())) - sum(map(len, old.values())) > MAX_EXCERPT_BYTES:
        growth = {path: max(0, len(text) - len(old.get(path, ""))) for path, text in new.items()}
        check_total("The additions", growth, limit)
    diff = Diff(old, new)
    if diff.least_size > MAX_EXCERPT_BYTES:
        sizes = {path: _changed_size(old.get(path, ""), new.get(path, "")) for path in old | new}
        raise over_limit("The excerpts", diff.least_size, sizes, limit)
    _check_lines(diff.least_lines, {path: text.count("\n") for path, text in (old | new).items()})
    return diff.patches()


def _changed_size(old: str, new: str) -> int:
    """Roughly, and only to name the largest changes."""
    differing = set(old.split("\n")) ^ set(new.split("\n"))
    return max(abs(len(new) - len(old)), sum(len(line) + 2 for line in differing))


def _cut(path: str, file: WantedFile, patch: Patch, text: str) -> _Cut:
    lines = split_lines(text) if file.ranges else []
    ranges = _merged(path, file.ranges, len(lines))
    asked = [line for first, last in ranges for line in lines[first - 1 : last]]
    size = max(sum(len(line.encode()) + 1 for line in asked), patch.size)
    return _Cut(patch, ranges, size, max(len(asked), len(patch.rows)))


def _check_size(cuts: dict[str, _Cut], limit: int) -> None:
    check_total("The excerpts", {path: cut.size for path, cut in cuts.items()}, limit)
    counts = {path: cut.line_count for path, cut in cuts.items()}
    _check_lines(sum(counts.values()), counts)


def _check_lines(count: int, counts: dict[str, int]) -> None:
    if count > MAX_EXCERPT_LINES:
        longest = max(counts, key=counts.__getitem__)
        cause = f"The excerpts have {count:,} lines, over the limit of {MAX_EXCERPT_LINES:,}. Longest: `{longest}`."
        raise TooLargeError(cause, NARROW, counts, MAX_EXCERPT_LINES)


def _merged(path: str, ranges: Iterable[tuple[int, int] | None], length: int) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for first, last in sorted(lines or (1, length) for lines in ranges):
        if first > max(length, 1):
            raise InputError(f"`{path}` ends at line {length:,}, before line {first:,}.", "Choose lines that it has.")
        if merged and first <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], min(last, length)))
        else:
            merged.append((first, min(last, length)))
    return merged


def _with_ranges(rows: Sequence[Row], ranges: Iterable[tuple[int, int]]) -> list[Row]:
    """The rows of the hunks and of the ranges. A range's rows count as unchanged, with 0 for their old number."""
    present = {row.new for row in rows}
    extra = [Row(0, number, number) for first, last in ranges for number in range(first, last + 1)]
    return sorted([*rows, *(row for row in extra if row.new not in present)], key=lambda row: row.position)
