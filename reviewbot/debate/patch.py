"""Turns a rewritten doc into a patch. It has no context lines, since those could hold a redacted value."""

import json
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from reviewbot.material.design.embedded import MARK
from reviewbot.material.stage import split_lines
from reviewbot.model.disclosure import StagedFile

BOM = "\ufeff"


class Change(NamedTuple):
    """Replace the lines from index `start` up to `end`."""

    start: int
    end: int
    lines: Sequence[str]


class Revision(NamedTuple):
    patch: str
    changes: list[Change]  # those in the patch
    by_hand: list[Change]  # changes to lines that the writer never saw as they really are


def revise(file: StagedFile, draft: str) -> Revision | None:
    """None if the doc is not UTF-8 text, or if the models saw other lines than the file has, as with a notebook."""
    try:
        stored = file.original.decode()
    except UnicodeDecodeError:
        return None
    lacks_final_newline = not stored.endswith("\n")
    raw, staged = split_lines(stored), [line.text for line in file.current_lines]
    if len(raw) != len(staged):
        return None
    hidden = {i for i, line in enumerate(raw) if line.removesuffix("\r").removeprefix(BOM) != staged[i]}
    blanked = {i for i in hidden if not staged[i].strip()}

    changes, by_hand = [], []
    for change in _differences(staged, split_lines(draft.replace("\r\n", "\n"))):
        shown = [i for i in range(change.start, change.end) if i not in blanked]
        writes = any(map(str.strip, change.lines))
        within_hidden = not shown and (change.start < change.end or {change.start - 1, change.start} <= hidden)
        if hidden & set(shown) or _has_mark(change.lines) or (within_hidden and writes):
            by_hand.append(change)
        elif not within_hidden:
            changes += _around_blanked(change, shown)
    return Revision(_patch(file.path, raw, changes, lacks_final_newline), changes, by_hand)


def _has_mark(lines: Sequence[str]) -> bool:
    return any("[REDACTED:" in line or MARK in line for line in lines)


def _differences(old: list[str], new: list[str]) -> Iterator[Change]:
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "replace" and end - start == last - first and _has_mark(old[start:end]):
            yield from (Change(start + n, start + n + 1, [line]) for n, line in enumerate(new[first:last]))
        elif tag != "equal":
            yield Change(start, end, new[first:last])


def _around_blanked(change: Change, shown: list[int]) -> list[Change]:
    """Comments stay where they are. The new text goes in place of the first run of lines that the writer saw."""
    runs = [[i for _, i in run] for _, run in groupby(enumerate(shown), lambda pair: pair[1] - pair[0])]
    return [Change(run[0], run[-1] + 1, [] if n else change.lines) for n, run in enumerate(runs)] or [change]


def _patch(path: str, raw: list[str], changes: list[Change], lacks_final_newline: bool) -> str:
    line_end = "\r\n" if raw[0].endswith("\r") else "\n"
    hunks, shift = [], 0
    for start, end, lines in changes:
        removed, added = raw[start:end], [f"+{line}{line_end}" for line in lines]
        first = start
        if lacks_final_newline and start == len(raw):  # text cannot follow a line that has no end
            first, removed, added = start - 1, raw[-1:], [f"+{raw[-1]}{line_end}", *added]
        if first == 0 and removed and added and raw[0].startswith(BOM) and not added[0].startswith(f"+{BOM}"):
            added[0] = f"+{BOM}{added[0][1:]}"
        hunks.append(f"@@ -{first + bool(removed)},{len(removed)} +{first + shift + bool(added)},{len(added)} @@\n")
        hunks += [f"-{line}\n" for line in removed]
        hunks += ["\\ No newline at end of file\n"] * (lacks_final_newline and end == len(raw))
        hunks += added
        shift += len(added) - len(removed)
    old, new = (_name(f"{side}/{path.removeprefix('./')}") for side in "ab")
    return f"--- {old}\n+++ {new}\n{''.join(hunks)}" if hunks else ""


def _name(path: str) -> str:
    return json.dumps(path, ensure_ascii=False) if '"' in path or "\\" in path else path + "\t" * (" " in path)
