"""The second debate: which earlier items may be told to it, and what became of each."""

from collections.abc import Sequence
from typing import Annotated, Literal

from reviewbot.debate.evidence import QuoteChecker, evidence_of
from reviewbot.debate.outcome import FollowUp, Item
from reviewbot.debate.quotes.finder import QuoteFinder
from reviewbot.debate.replies import Anchors, AnyCase, Id, Reply, Sentence
from reviewbot.material.disclosure import NOTE, Material
from reviewbot.material.evidence import EarlierItem, Evidence


class Update(Reply):
    """A model's word on an earlier item."""

    id: Id
    status: Annotated[Literal["fixed", "standing"], AnyCase]
    reason: Sentence = ""
    anchors: Anchors = []


def may_travel(item: EarlierItem, material: Material) -> bool:
    """Only if the files that its wording may come from, and the lines that it quotes, are shared again."""
    files = {file.path: file for file in material.files}

    def is_shared(quote: Evidence) -> bool:
        if (file := files.get(quote.path)) and file.kind == "excerpt":
            in_range = any(first <= quote.line <= last for first, last in file.ranges)
            return in_range or QuoteFinder(file).holds(quote.sentence)
        return file is not None or quote.path == NOTE

    return set(item.saw) <= files.keys() and all(map(is_shared, item.evidence))


class EarlierItems:
    """Earlier items under ids of their own (E1, E2...), which cannot be taken for this debate's."""

    def __init__(self, earlier: Sequence[EarlierItem], exhibits: QuoteChecker) -> None:
        self._items = {f"E{number}": item for number, item in enumerate(earlier, 1)}
        self._unchanged = {id: _quotes_stand(item, exhibits) for id, item in self._items.items()}
        self.settled = {
            id: item
            for id, item in self._items.items()
            if (item.recorded or item.dismissed) and self._unchanged[id] is not False
        }
        self.open = {id: item for id, item in self._items.items() if id not in self.settled}
        self.updates: list[Update] = []

    def follow_up(self, items: Sequence[Item]) -> list[FollowUp]:
        """One for each earlier item, in order. Items that continue one are given its id as the reader knows it."""
        follow_ups = [self._follow_up(id, earlier, items) for id, earlier in self._items.items()]
        continued = {follow_up.now: follow_up.id for follow_up in follow_ups}
        for item in items:
            item.continues = continued.get(item.id, "")
        return follow_ups

    def _follow_up(self, id: str, earlier: EarlierItem, items: Sequence[Item]) -> FollowUp:
        result = FollowUp(id=earlier.id, title=earlier.title, status="unchecked")
        again = next((i for i in items if i.continues == id or i.title.casefold() == earlier.title.casefold()), None)
        update = next((update for update in self.updates if update.id == id), None)
        result.evidence = evidence_of(update.anchors) if update else []
        unchanged = self._unchanged[id]
        if id in self.settled:
            result.status = "settled"
        elif again:
            result.status, result.now = "standing", again.id
        elif update and (update.status == "standing" or result.evidence or unchanged is False):
            result.status, result.reason = update.status, update.reason
        elif update:
            result.reason = "It was called fixed, but with no quote that code could find."
        elif unchanged is not None:
            result.status = "standing" if unchanged else "fixed"
            result.reason = f"Its quoted text {'is unchanged' if unchanged else 'has changed'}; no model took it up."
        return result


def _quotes_stand(item: EarlierItem, exhibits: QuoteChecker) -> bool | None:
    """None if it quoted no file. A note is not repeated from one debate to the next, so it never counts as changed."""
    quoted = [evidence for evidence in item.evidence if evidence.path != NOTE]
    return all(map(exhibits.still_hold, quoted)) if quoted else None
