"""Checking anchors against what was sent."""

from collections.abc import Iterable

from reviewbot.debate.quotes.finder import QuoteFinder
from reviewbot.debate.replies import Anchor
from reviewbot.material.stage import measured
from reviewbot.model.disclosure import Material, StagedFile
from reviewbot.model.quote import Quote
from reviewbot.text import cut


class QuoteChecker:
    """The files that were sent. Nothing else is evidence: not a title, a topic, a draft or a turn."""

    def __init__(self, material: Material) -> None:
        self._files: dict[str, StagedFile] = {}
        self._finders: dict[str, QuoteFinder] = {}
        for file in material.files:
            self.add(file)

    def add(self, file: StagedFile) -> None:
        """More lines of a file are read together with those that were sent before."""
        known = self._files.get(file.path)
        self._files[file.path] = joined(known, file) if known else file
        self._finders[file.path] = QuoteFinder(self._files[file.path])

    def still_hold(self, evidence: Quote) -> bool:
        """Whether a sentence that an earlier debate quoted stands anywhere in its file."""
        return evidence.path in self._finders and self._finders[evidence.path].holds(evidence.sentence.strip("…"))

    def has_changed(self, evidence: Quote) -> bool | None:
        """None where only a part of its file was sent, and that part does not tell."""
        if self.still_hold(evidence):
            return False
        file = self._files.get(evidence.path)
        in_hunk = file and file.kind == "excerpt" and any(a <= evidence.line <= b for a, b in file.ranges)
        covered = in_hunk or (file and file.kind in ("brief", "whole"))
        return True if covered else None

    def moved(self, evidence: Quote) -> Quote | None:
        """Where that sentence stands now."""
        finder = self._finders.get(evidence.path)
        return finder.find(evidence.sentence.strip("…"), evidence.line) if finder else None

    def check(self, anchors: Iterable[Anchor]) -> list[str]:
        """Mark each anchor with what was found, and describe those that failed."""
        failed = []
        for anchor in anchors:
            finder = self._finders.get(anchor.path) or self._finders.get(anchor.path.removeprefix("./"))
            anchor.mark(finder.find(anchor.quote, anchor.line) if finder else None)
            if not anchor.found:
                failed.append(f"a quote is too short, or is not in {anchor.path!r}: {cut(anchor.quote, 200)!r}")
        return failed


def joined(file: StagedFile, more: StagedFile) -> StagedFile:
    """`file` with the lines of `more` too, without any removed ones."""
    lines = {line.number: line for line in (*more.lines, *file.lines) if line.mark != "-"}
    both = file.model_copy(update={"redactions": [*file.redactions, *more.redactions]})
    return measured(both, [lines[number] for number in sorted(lines)])


def evidence_of(anchors: Iterable[Anchor], known: Iterable[Quote] = ()) -> list[Quote]:
    """What code found for `anchors`, after what is already `known`, each sentence once."""
    found = [*known, *(anchor.found for anchor in anchors if anchor.found)]
    return list({(evidence.path, evidence.sentence): evidence for evidence in found}.values())


def count_failed(anchors: Iterable[Anchor]) -> int:
    return sum(not anchor.found for anchor in anchors)
