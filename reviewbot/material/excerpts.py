"""Changed lines and named ranges, cut from files that were redacted whole."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from reviewbot.errors import InputError
from reviewbot.material.caveats import Caveats
from reviewbot.material.design.embedded import omit_embedded
from reviewbot.material.diffs import Patch, Row, compare
from reviewbot.material.generated import generated
from reviewbot.material.git import Change, Entry
from reviewbot.material.limits import (
    MAX_EXCERPT_BYTES,
    MAX_EXCERPT_LINES,
    MAX_FILE_BYTES,
    MAX_OFFERED_FILES,
    NARROW,
    amount,
    check_total,
)
from reviewbot.material.paths import matching, named
from reviewbot.material.reading import Reader
from reviewbot.material.redaction import Redactor
from reviewbot.material.selection import Selection
from reviewbot.material.sources import Source
from reviewbot.material.stage import measured, split_lines
from reviewbot.model.disclosure import Line, Redaction, StagedFile, Withheld


@dataclass
class WantedFile:
    """All that was asked for of one file. `old` is set only if its changes were."""

    new: Entry | None
    old: Entry | None = None
    diff: bool = False
    ranges: list[tuple[int, int] | None] = field(default_factory=list)  # None for the whole file
    generated: str = ""  # why it is withheld, as it was not named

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


def list_offers(source: Source, selection: Selection, changes: Sequence[Change]) -> dict[str, WantedFile]:
    offers = {}
    if selection.diff is not None:
        offers = {c.path: WantedFile(c.new, c.old, diff=True) for c in matching(source, changes, selection.diff)}
    for typed, lines in selection.files:
        entry = named(source, typed)
        if posixpath.isabs(entry.path):
            raise InputError(f"`{typed}` is outside the project.", "Copy the file into the project.")
        offer = offers.setdefault(entry.path, WantedFile(entry))
        offer.new = offer.new or entry
        offer.ranges.append(lines)
    if len(offers) > MAX_OFFERED_FILES:
        raise InputError(f"{len(offers):,} files were offered, over the limit of {MAX_OFFERED_FILES:,}.", NARROW)
    exact = {posixpath.basename(glob) for glob in selection.diff or () if not glob.startswith("!")}
    unnamed = [path for path, offer in offers.items() if not offer.ranges and posixpath.basename(path) not in exact]
    for path, reason in generated(source, unnamed).items() if unnamed else ():
        offers[path].generated = f"{reason}; name it to offer it"
    return offers


def cut_excerpts(
    offers: dict[str, WantedFile], reader: Reader, redactor: Redactor, caveats: Caveats | None = None
) -> tuple[list[StagedFile], list[Withheld]]:
    reasons = {path: _refusal(path, offer, reader) for path, offer in offers.items()}
    allowed = {path: offer for path, offer in offers.items() if not reasons[path]}
    old = {path: omit_embedded(reader.texts[offer.old])[0] for path, offer in allowed.items() if offer.old}
    new = {}
    for path, entry in ((path, offer.new) for path, offer in allowed.items() if offer.new):
        new[path], omitted = omit_embedded(reader.texts[entry])
        if caveats is not None:
            caveats.omitted(path, omitted)
    patches = compare(old, {path: text for path, text in new.items() if allowed[path].diff})
    moved = {patch.old_path for patch in patches.values()} - patches.keys() - new.keys()
    cuts = {
        path: _cut(path, offer, patches.get(path, Patch(path, "")), new.get(path, ""))
        for path, offer in allowed.items()
        if path not in moved
    }
    _check_size(cuts)  # before redaction, which is the slow part

    files = []
    for path, cut in cuts.items():
        if not cut.size:
            reasons[path] = "no changed lines" if new.get(path) else "empty"
            continue
        rows = _with_ranges(cut.patch.rows(), cut.ranges)
        shown, findings = _redacted(rows, old.get(cut.patch.old_path, ""), new.get(path, ""), redactor)
        kind: Literal["whole", "excerpt"] = "whole" if None in offers[path].ranges else "excerpt"
        files.append(measured(StagedFile(path=path, kind=kind, redactions=findings), shown))
    check_total("The excerpts", {file.path: file.size for file in files}, MAX_EXCERPT_BYTES)
    return files, [Withheld(path=path, reason=reason) for path, reason in reasons.items() if reason]


def _refusal(path: str, offer: WantedFile, reader: Reader) -> str:
    """Why a file is withheld. One that was named and is too large is an error, as its lines are clearly wanted."""
    if offer.ranges and offer.new and (size := reader.sizes.get(offer.new, 0)) > MAX_FILE_BYTES:
        cause = f"`{path}` is {amount(size)}, over the limit of {amount(MAX_FILE_BYTES)} for a file."
        raise InputError(cause, "Copy the lines that matter into a smaller file.")
    return next(filter(None, map(reader.refusal, offer.entries)), offer.generated)


def _cut(path: str, offer: WantedFile, patch: Patch, text: str) -> _Cut:
    lines = split_lines(text) if offer.ranges else []
    ranges = _merged(path, offer.ranges, len(lines))
    asked = [line for first, last in ranges for line in lines[first - 1 : last]]
    size = max(sum(len(line.encode()) + 1 for line in asked), len(patch.hunks.encode()))
    return _Cut(patch, ranges, size, max(len(asked), patch.hunks.count("\n")))


def _check_size(cuts: dict[str, _Cut]) -> None:
    check_total("The excerpts", {path: cut.size for path, cut in cuts.items()}, MAX_EXCERPT_BYTES)
    if (count := sum(cut.line_count for cut in cuts.values())) > MAX_EXCERPT_LINES:
        longest = max(cuts, key=lambda path: cuts[path].line_count)
        cause = f"The excerpts have {count:,} lines, over the limit of {MAX_EXCERPT_LINES:,}. Longest: `{longest}`."
        raise InputError(cause, NARROW)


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


def _with_ranges(rows: list[Row], ranges: Iterable[tuple[int, int]]) -> list[Row]:
    """The hunks and the ranges as one run. Rows from a range have old line 0: unchanged, and never looked up."""
    present = {row.new for row in rows}
    extra = [Row(0, number, number) for first, last in ranges for number in range(first, last + 1)]
    return sorted([*rows, *(row for row in extra if row.new not in present)], key=lambda row: row.before)


def _redacted(rows: Iterable[Row], old: str, new: str, redactor: Redactor) -> tuple[list[Line], list[Redaction]]:
    before, after = _Side(old, redactor), _Side(new, redactor)
    lines, findings = [], []
    for row in rows:
        # An unchanged line may be known for a secret on one side only, as when a key's first line was removed.
        use_old = row.new is None or (row.old and before.hides(row.old) and not after.hides(row.new))
        side, index = (before, row.old or 0) if use_old else (after, row.new or 0)
        number = row.new or index
        lines.append(Line(number, side.lines[index - 1], "-" if row.new is None else "+" if row.old is None else " "))
        findings += [Redaction(kind=kind, line=number) for kind in side.kinds.get(index, ())]
    return lines, findings


class _Side:
    """The old or the new version of a file, redacted whole."""

    def __init__(self, text: str, redactor: Redactor) -> None:
        redacted = redactor.redact(text)
        self._raw, self.lines = text.split("\n"), redacted.text.split("\n")
        self.kinds: dict[int, list[str]] = {}
        for finding in redacted.findings:
            self.kinds.setdefault(finding.line, []).append(finding.kind)

    def hides(self, number: int) -> bool:
        return self.lines[number - 1] != self._raw[number - 1]
