"""Checking anchors against what was sent."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain

from reviewbot.debate.quotes.finder import QuoteFinder, says_enough
from reviewbot.debate.replies import Anchor
from reviewbot.material.stage import measured
from reviewbot.model.disclosure import Line, Material, StagedFile
from reviewbot.model.quote import Quote
from reviewbot.text import cut

NEAR = 6  # lines


class QuoteChecker:
    """The files that were sent. Nothing else is evidence: not a title, a topic, a draft or a turn."""

    def __init__(self, material: Material, records: Callable[[], Mapping[str, str]] = dict) -> None:
        """Once the scope is loaded, `records` gives each decision's path, with its status if it binds nobody."""
        self.files: dict[str, StagedFile] = {}
        self._material, self._records = material, records
        self._finders: dict[str, QuoteFinder] = {}
        self.debates_a_design = bool(material.design) and not material.held_to
        self._diff = {file.path: file for file in material.files if file.kind == "excerpt" and material.held_to}
        for file in material.files:
            self.add(file)

    def add(self, file: StagedFile) -> None:
        """More lines of a file are read together with those that were sent before."""
        known = self.files.get(file.path)
        self.files[file.path] = joined(known, file) if known else file
        self._finders[file.path] = QuoteFinder(self.files[file.path])

    def still_hold(self, quote: Quote) -> bool:
        """Whether a sentence that an earlier debate quoted stands anywhere in its file."""
        if quote.removed:
            return (again := self.moved(quote)) is not None and again.removed
        return quote.path in self._finders and self._finders[quote.path].holds(quote.sentence.strip("…"))

    def has_changed(self, quote: Quote) -> bool | None:
        """None where only a part of its file was sent, and that part does not tell."""
        if self.still_hold(quote):
            return False
        file = self.files.get(quote.path)
        in_hunk = file and file.kind == "excerpt" and any(a <= quote.line <= b for a, b in file.ranges)
        covered = in_hunk or (file and file.kind in ("brief", "whole"))
        return True if covered else None

    def moved(self, quote: Quote) -> Quote | None:
        """Where that sentence stands now."""
        found = self._find(quote.path, quote.sentence.strip("…"), quote.line)
        return found if found and found.removed == quote.removed else None

    def check(self, anchors: Iterable[Anchor]) -> list[str]:
        """Mark each anchor with what was found, and describe those that failed."""
        failed = []
        for anchor in anchors:
            path = anchor.path if anchor.path in self._finders else anchor.path.removeprefix("./")
            anchor.mark(self._find(path, anchor.quote, anchor.line))
            if not anchor.found:
                why = f"is not in {anchor.path!r}" if says_enough(anchor.quote) else "is too short to prove anything"
                failed.append(f"a quote {why}: {cut(anchor.quote, 200)!r}")
        return failed

    def _find(self, path: str, text: str, line: int | None) -> Quote | None:
        finder = self._finders.get(path)
        quote = (finder.find(text, line) or finder.find_removed(text, line)) if finder else None
        quote = quote or self._find_deleted_code(path, text, line)
        if quote is None:
            return None
        file = self.files[path]
        quote.commit = file.commit or self._material.commit
        if file.kind == "brief":
            is_touched = quote.removed or any(a <= n <= b for a, b in file.changed for n in quote.lines)
            quote.untouched = bool(file.changed) and not is_touched
        elif file.kind == "note":
            quote.role = "note"
        elif file.kind == "record":
            quote.role = "decision"
        elif (status := self._records().get(path)) is not None:
            quote.role, quote.status = "decision", status
        else:
            quote.role = "code"
            if self._material.held_to and not quote.removed:
                lines = self._diff[path].lines if path in self._diff else []
                quote.untouched = not any(one.mark == "+" and one.number in quote.lines for one in lines)
        return quote

    def _find_deleted_code(self, path: str, text: str, line: int | None) -> Quote | None:
        """In a check, deleting a line can be the breach. The quote's line is the one that now follows that place."""
        lines = self._diff[path].lines if path in self._diff else []
        rows = [Line(row, one.text) for row, one in enumerate(lines, 1) if one.mark == "-"]
        if not rows:
            return None
        finder, text = QuoteFinder(measured(self._diff[path], rows)), re.sub(r"(?m)^-\| ?", "", text)

        def place(row: int) -> int:
            kept = chain(lines[row:], reversed(lines[:row]))
            return next((one.number for one in kept if one.mark != "-"), 1)

        if not finder.holds(text):
            return None
        nearest_first = sorted((row.number for row in rows), key=lambda row: abs(place(row) - (line or 0)))
        found = next(filter(None, (finder.find(text, row) for row in nearest_first)), None)
        at = place(found.line) if found else 0
        return found and found.model_copy(update={"line": at, "last_line": at, "removed": True})


def joined(file: StagedFile, more: StagedFile) -> StagedFile:
    """`file` with the lines of `more` too, without any removed ones."""
    lines = {line.number: line for line in (*more.lines, *file.lines) if line.mark != "-"}
    both = file.model_copy(update={"redactions": [*file.redactions, *more.redactions]})
    return measured(both, [lines[number] for number in sorted(lines)])


def near(files: Iterable[StagedFile], quotes: Iterable[Quote]) -> list[StagedFile]:
    """Only the lines around those quotes."""
    wanted = {(quote.path, number) for quote in quotes for number in range(quote.line - NEAR, quote.lines.stop + NEAR)}
    kept = (measured(file, [line for line in file.lines if (file.path, line.number) in wanted]) for file in files)
    return [file for file in kept if file.lines]


def evidence_of(anchors: Iterable[Anchor], known: Iterable[Quote] = ()) -> list[Quote]:
    """What code found for `anchors`, after what is already `known`, each sentence once."""
    found = [*known, *(anchor.found for anchor in anchors if anchor.found)]
    return list({(quote.path, quote.sentence): quote for quote in found}.values())


def count_failed(anchors: Iterable[Anchor]) -> int:
    return sum(not anchor.found for anchor in anchors)
