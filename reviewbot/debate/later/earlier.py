"""Earlier items in a later debate: which are settled, and what becomes of each."""

from collections.abc import Collection, Sequence

from reviewbot.debate.evidence import QuoteChecker, evidence_of
from reviewbot.debate.later.changes import SeenText
from reviewbot.debate.replies import Claim, Update
from reviewbot.model.disclosure import ANSWERS, NOTE
from reviewbot.model.item import EarlierItem, Item, Recheck, Status
from reviewbot.model.outcome import History
from reviewbot.model.quote import Quote

_NO_NEW_TEXT = (
    "It was called fixed, but with no quote from an answer or from text that has changed since it was raised."
)


class EarlierItems:
    """`settled` and `open` are those that the models are told of, by id."""

    def __init__(self, history: History, told: Sequence[EarlierItem], quotes: QuoteChecker) -> None:
        self._history, self._told, self._quotes = history, {item.id: item for item in told}, quotes
        self.seen = SeenText(history.seen)
        self.settled = {id: item for id, item in self._told.items() if self._is_settled(item)}
        self.open = {id: item for id, item in self._told.items() if id not in self.settled}
        self.answered = [id for id in self.open if any(id in answer.items for answer in history.answers)]

    def continued_by(self, title: str, continues: str) -> str:
        """The id of the earlier item that a claim raises again, or nothing."""
        same = (id for id, item in self._told.items() if item.title.casefold() == title.casefold())
        return continues if continues in self._told else next(same, "")

    def settles(self, claim: Claim) -> bool:
        return self.continued_by(claim.title, claim.continues) in self.settled

    def carry(self, argued: Collection[str], updates: Sequence[Update]) -> list[Item]:
        """Every earlier item that this debate did not argue again, marked with what the debate made of it."""
        items = [item.model_copy(deep=True) for item in self._history.all_items if item.id not in argued]
        for item in items:
            item.continues = item.debated_as = ""
            if item.id in self._told:
                self._recheck(item, [update for update in updates if update.id == item.id])
            elif item.status not in (Status.FIXED, Status.REPLACED):
                item.carried, item.recheck = "held-back", None
        return items

    def _is_settled(self, item: EarlierItem) -> bool:
        is_done = item.recorded or item.dismissed or item.fixed
        return bool(item.closed) or (is_done and not self._has_changed(item.evidence))

    def _recheck(self, item: Item, updates: Sequence[Update]) -> None:
        """Where several seats speak of it, one that says it stands counts."""
        update = min(updates, key=lambda update: update.status != "standing", default=None)
        was_fixed, changed = item.status is Status.FIXED, self._has_changed(self._told[item.id].evidence)
        proof = [quote for quote in evidence_of(update.anchors) if self._is_new(quote, item)] if update else []
        item.raised_in = item.raised_in or len(self._history.seen) + 1
        if update and update.status != "standing" and proof and item.status is not Status.DISMISSED:
            # An answer that removes the fault leaves the design as it is, so the decision was not carried out.
            status = "replaced" if all(quote.role == "note" for quote in proof) else update.status
            item.recheck, item.carried = Recheck(status=status, reason=update.reason, evidence=proof), "standing"
            return
        if was_fixed and not (changed and update and update.status == "standing"):
            item.carried = "changed" if changed else "standing"
            return
        if update and update.status == "standing":
            item.recheck, item.carried = Recheck(status="standing", reason=update.reason), "standing"
        else:
            is_settled = item.id in self.settled
            item.recheck = Recheck(status="standing", reason=_NO_NEW_TEXT) if update and not is_settled else None
            is_unchanged = is_settled or (changed is False and not update)
            item.carried = "standing" if is_unchanged else "changed" if changed else "unchecked"
        item.evidence = [self._quotes.moved(quote) or quote for quote in item.evidence]

    def _is_new(self, quote: Quote, item: Item) -> bool:
        """Whether it is a person's answer, or a note or other text that is new since the item was raised."""
        if quote.removed:  # the text at fault has been deleted
            return any(_overlaps(quote, old) and not old.removed for old in item.evidence)
        if any(_overlaps(quote, old) and not old.removed for old in item.evidence):
            return False
        if any(_overlaps(quote, old) for old in item.evidence):  # the deleted text is back
            return True
        if quote.path == ANSWERS:
            return True
        if not item.raised_in:  # what its debate was sent is not known, except for its own quotes and the notes
            is_new_note = quote.sentence not in " ".join(self._history.note.split())
            return is_new_note if quote.path == NOTE else bool(self._has_changed(item.evidence))
        file = self._quotes.files[quote.path]
        if quote.role in ("code", "decision"):  # the earlier debate may simply not have been sent these lines
            is_added = any(line.mark == "+" and line.number in quote.lines for line in file.lines)
            in_file = [old for old in item.evidence if old.path == quote.path]
            rewritten = any(
                old.line in {line.number for line in file.lines} and not self._quotes.still_hold(old) for old in in_file
            )
            if not (is_added or rewritten):
                return False
        return self.seen.is_new(quote, file, item.raised_in)

    def _has_changed(self, evidence: Sequence[Quote]) -> bool | None:
        """None if that is not known. What people typed is not part of the design, so it never counts as changed."""
        changes = {self._quotes.has_changed(quote) for quote in evidence if quote.path not in (NOTE, ANSWERS)}
        return True if True in changes else False if changes == {False} else None


def _overlaps(quote: Quote, old: Quote) -> bool:
    """Whether it only repeats a quote that showed the fault, or a part of one."""
    return quote.path == old.path and quote.sentence in old.sentence
