"""Earlier items in a later debate: what the models are told of them, and what becomes of each."""

from collections.abc import Iterable, Sequence

from reviewbot.debate.evidence import QuoteChecker, evidence_of
from reviewbot.debate.replies import Update
from reviewbot.model.disclosure import ANSWERS, NOTE
from reviewbot.model.outcome import FollowUp, Item
from reviewbot.model.quote import EarlierItem, Quote


class EarlierItems:
    """`settled` and `open` are those that the models are told of, by id."""

    def __init__(self, earlier: Sequence[EarlierItem], quotes: QuoteChecker) -> None:
        self._items, self._quotes = {item.id: item for item in earlier}, quotes
        self.settled = {
            id: item
            for id, item in self._items.items()
            if item.closed or ((item.recorded or item.dismissed) and not self._has_changed(item))
        }
        self.open = {id: item for id, item in self._items.items() if id not in self.settled}
        self.updates: list[Update] = []

    def named(self, id: str) -> str:
        """The id of the earlier item that a reply means, or nothing. Release 0.1.0 called them E1, E2..."""
        return id if id in self._items else {f"E{n}": known for n, known in enumerate(self._items, 1)}.get(id, "")

    def continued_by(self, title: str, continues: str) -> str:
        same = (id for id, item in self._items.items() if item.title.casefold() == title.casefold())
        return self.named(continues) or next(same, "")

    def follow_up(self, items: Sequence[Item]) -> list[FollowUp]:
        """One for each earlier item that the models were told of, given this debate's own items."""
        return [self._follow_up(earlier, {item.id for item in items}) for earlier in self._items.values()]

    def carry(self, earlier: Iterable[Item], follow_ups: Sequence[FollowUp]) -> list[Item]:
        """The earlier items that stay as they were: those neither fixed nor argued again."""
        statuses = {follow_up.id: follow_up for follow_up in follow_ups}
        kept = []
        for item in (item.model_copy(deep=True) for item in earlier):
            follow_up = statuses.get(item.id)
            if follow_up is None:
                item.carried = "held-back"
            elif follow_up.status == "fixed" or follow_up.now:
                continue
            elif follow_up.status == "unchecked":
                item.carried = "changed" if self._has_changed(self._items[item.id]) else "unchecked"
            else:
                item.carried = "standing"
            found = [moved for quote in item.evidence if (moved := self._quotes.moved(quote))]
            if follow_up and len(found) == len(item.evidence):
                item.evidence, item.commit = found, ""
            item.continues = item.debated_as = ""
            kept.append(item)
        return kept

    def _follow_up(self, earlier: EarlierItem, argued: set[str]) -> FollowUp:
        """Only a model calls an item fixed, and only with a quote other than those that showed the fault."""
        result = FollowUp(id=earlier.id, title=earlier.title, status="unchecked")
        updates = [update for update in self.updates if self.named(update.id) == earlier.id]
        update = min(updates, key=lambda update: update.status == "fixed", default=None)
        if update:
            result.reason = update.reason
            result.evidence = [e for e in evidence_of(update.anchors) if not _repeats(e, earlier.evidence)]
        if earlier.id in argued:
            result.status, result.now = "standing", earlier.id
        elif update and update.status == "fixed" and result.evidence and not earlier.closed:
            result.status = "fixed"
        elif earlier.id in self.settled:
            result.status = "settled"
        elif update and update.status == "fixed":
            result.reason = "It was called fixed, but with no new quote that code could find."
        elif update:
            result.status = "standing"
        elif (changed := self._has_changed(earlier)) is not None:
            result.status = "unchecked" if changed else "standing"
            result.reason = f"Its quoted text {'has changed' if changed else 'is unchanged'}; no model took it up."
        return result

    def _has_changed(self, item: EarlierItem) -> bool | None:
        """None if that is not known. What people typed is not part of the design, so it never counts as changed."""
        changes = {self._quotes.has_changed(quote) for quote in item.evidence if quote.path not in (NOTE, ANSWERS)}
        return True if True in changes else False if changes == {False} else None


def _repeats(quote: Quote, known: Iterable[Quote]) -> bool:
    """Also with a neighbouring line more or less."""
    same_file = (other.sentence for other in known if other.path == quote.path)
    return any(sentence in quote.sentence or quote.sentence in sentence for sentence in same_file)
