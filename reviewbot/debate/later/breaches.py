"""Earlier breaches in a later check. Only the code can show that one is fixed, or else a person's answer."""

from collections.abc import Sequence

from reviewbot.debate.evidence import QuoteChecker, evidence_of
from reviewbot.debate.later.earlier import EarlierItems
from reviewbot.debate.replies import Update
from reviewbot.debate.requirements import code_in, sources_in
from reviewbot.model.disclosure import ANSWERS, Material
from reviewbot.model.item import EarlierItem, Item, Recheck, Status
from reviewbot.model.outcome import History
from reviewbot.model.quote import Quote


class EarlierBreaches(EarlierItems):
    def __init__(self, history: History, told: Sequence[EarlierItem], quotes: QuoteChecker, material: Material) -> None:
        self._material = material
        super().__init__(history, told, quotes)

    def _recheck(self, item: Item, updates: Sequence[Update]) -> None:
        """A fix may leave no new line to quote: the author took the offending line out, or put a deleted one back."""
        is_undone = any(map(self._has_left_the_diff, code_in(item.evidence, self._material)))
        is_open = item.stands or item.status is Status.FAULT_DISPUTED
        super()._recheck(item, updates)
        if is_open and is_undone and item.stands and updates and all(u.status != "standing" for u in updates):
            shown = code_in(evidence_of(updates[0].anchors), self._material)
            item.recheck, item.carried = Recheck(status="fixed", reason=updates[0].reason, evidence=shown), "standing"

    def _is_new(self, quote: Quote, item: Item) -> bool:
        """The base's design or record may have changed too. The description and the change's own edits never count."""
        counts = quote.path == ANSWERS or sources_in([quote]) or code_in([quote], self._material)
        return bool(counts) and super()._is_new(quote, item)

    def _has_left_the_diff(self, quote: Quote) -> bool:
        material = self._material
        if quote.untouched or self._quotes.still_hold(quote):
            return False
        if any(file.path == quote.path and file.kind in ("excerpt", "whole") for file in material.files):
            return True
        left_out = {*material.unshared, *(file.path for file in material.withheld)}
        return quote.path not in left_out and material.unshared_count == len(material.unshared)
