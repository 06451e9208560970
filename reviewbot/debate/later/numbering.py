"""Items' ids, which last from one debate to the next, and what is too settled to get one."""

from collections.abc import Callable, Iterable

from reviewbot.debate.asking.journal import fingerprint
from reviewbot.debate.later.earlier import EarlierItems
from reviewbot.debate.premises import keep_conflict
from reviewbot.debate.replies import Claim, Reply
from reviewbot.model.disclosure import Terms
from reviewbot.model.item import Item
from reviewbot.model.outcome import History


class Numbering:
    def __init__(self, history: History, earlier: EarlierItems, terms: Terms, warn: Callable[[str], None]) -> None:
        self._history, self._earlier, self._terms, self._warn = history, earlier, terms, warn
        self.restart()

    def restart(self) -> None:
        self.last_number, self.continued = self._history.last_number, set[str]()

    def close_gaps(self, items: Iterable[Item]) -> None:
        self.last_number = self._history.last_number
        for item in (item for item in items if not item.continues):
            self.last_number += 1
            if item.id != f"O{self.last_number}":
                item.id, item.debated_as = f"O{self.last_number}", item.id

    def identify(self, item: Item) -> Item:
        """It takes the id of the earlier item that it raises again, or else one that no item has ever had."""
        earlier = self._replaced_by(item) if item.concludes else self._earlier.continued_by(item.title, item.continues)
        item.continues = "" if earlier in self.continued else earlier
        self.continued.add(earlier)
        self.last_number += not item.continues
        item.id = item.continues or f"O{self.last_number}"
        if before := self._history.item(item.continues):
            keep_conflict(before, item)
            item.take_over(before)
        return item

    def conclude(self, item: Item) -> Item:
        """A verdict or a choice. It takes the place of an earlier one on the same question, whatever that said."""
        item.concludes = fingerprint(repr([self._terms.mode, self._terms.topic, sorted(self._terms.options)]))
        item.older = False  # it judges the change, whichever lines it quotes
        return self.identify(item)

    def drop_settled(self, reply: Reply) -> None:
        def is_settled(part: object) -> bool:
            return isinstance(part, Claim) and self.is_settled(self._earlier.continued_by(part.title, part.continues))

        for _, parts in reply:
            if isinstance(parts, list):
                parts[:] = [part for part in parts if not is_settled(part)]

    def is_settled(self, id: str) -> bool:
        """For an id that was raised again. The report says so."""
        if id in self._earlier.settled:
            self._warn(f"{id} was raised again. It is settled, and stays as it was.")
        return id in self._earlier.settled

    def _replaced_by(self, conclusion: Item) -> str:
        before = [item.id for item in self._history.items if item.concludes == conclusion.concludes]
        if kept := [id for id in before if id not in self._earlier.open]:
            self._warn(f"An earlier debate's answer to this question, {', '.join(kept)}, stays. This one may differ.")
        return next((id for id in before if id in self._earlier.open), "")
