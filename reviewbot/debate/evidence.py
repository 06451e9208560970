"""Checking anchors against what was sent."""

from collections.abc import Iterable

from reviewbot.debate.quotes.finder import QuoteFinder
from reviewbot.debate.replies import Anchor
from reviewbot.material.disclosure import Material
from reviewbot.material.evidence import Evidence
from reviewbot.text import cut


class QuoteChecker:
    """The staged files. Nothing else is evidence: not a title, a topic, a draft or a turn."""

    def __init__(self, material: Material) -> None:
        self._finders = {file.path: QuoteFinder(file) for file in material.files}

    def still_hold(self, evidence: Evidence) -> bool:
        """Whether a sentence that an earlier debate quoted stands anywhere in its file."""
        return evidence.path in self._finders and self._finders[evidence.path].holds(evidence.sentence)

    def check(self, anchors: Iterable[Anchor]) -> list[str]:
        """Mark each anchor with what was found, and describe those that failed."""
        failed = []
        for anchor in anchors:
            finder = self._finders.get(anchor.path) or self._finders.get(anchor.path.removeprefix("./"))
            anchor.mark(finder.find(anchor.quote, anchor.line) if finder else None)
            if not anchor.found:
                failed.append(f"a quote is too short, or is not in {anchor.path!r}: {cut(anchor.quote, 200)!r}")
        return failed


def evidence_of(anchors: Iterable[Anchor], known: Iterable[Evidence] = ()) -> list[Evidence]:
    """What code found for `anchors`, after what is already `known`, each sentence once."""
    found = [*known, *(anchor.found for anchor in anchors if anchor.found)]
    return list({(evidence.path, evidence.sentence): evidence for evidence in found}.values())


def count_failed(anchors: Iterable[Anchor]) -> int:
    return sum(not anchor.found for anchor in anchors)
