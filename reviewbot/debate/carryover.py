"""What one debate hands to the next, and which of that may be sent again."""

from collections.abc import Callable, Collection, Sequence
from typing import Self

from reviewbot.debate.provenance import WHOLE_REPOSITORY, name_of
from reviewbot.debate.quotes.finder import QuoteFinder
from reviewbot.material.stage import measured
from reviewbot.model.disclosure import ANSWERS, NOTE, Line, Material, StagedFile
from reviewbot.model.outcome import CATEGORIES, Closure, Item, ItemAnswer, Outcome, Ruled, Voice
from reviewbot.model.quote import EarlierItem, Quote
from reviewbot.value import Value

MAX_NOTE_CHARACTERS = 8_000
_UNKNOWN = Voice(name="earlier debate", vendor="")


class CarryOver(Value):
    items: list[Item] = []
    note: str = ""
    answers: list[ItemAnswer] = []
    last_number: int = 0

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        material = outcome.disclosure.material
        items = [
            item.model_copy(update={"commit": item.commit or material.commit}, deep=True) for item in outcome.items
        ]
        if not outcome.last_number and material.needs_approval:  # release 0.1.0 stored no `saw`
            for item in items:
                item.saw = [file.path for file in material.files if file.in_repository]
        last_number = max([outcome.last_number, *(item.number for item in items)])
        return cls(items=items, note=outcome.note, answers=outcome.answers, last_number=last_number)

    @classmethod
    def from_earlier(cls, earlier: Sequence[EarlierItem]) -> Self:
        """From the short form that release 0.1.0 kept. Its ids could repeat; the newest item keeps each."""
        items = [_as_item(told) for told in earlier]
        last_number, taken = max((item.number for item in items), default=0), set()
        for item in reversed(items):
            if item.id in taken or not item.number:
                last_number += 1
                item.id = f"O{last_number}"
            taken.add(item.id)
        return cls(items=items, last_number=last_number)

    def with_note(self, note: str) -> str:
        """The earlier notes, then this one."""
        is_known = not note.strip() or f"\n\n{note.strip()}\n\n" in f"\n\n{self.note}\n\n"
        return self.note if is_known else f"{self.note}\n\n{note}" if self.note else note

    def answers_file(self, redact: Callable[[str], str]) -> StagedFile | None:
        """Only our own lines lack the `>`, so no answer can pass for another person's."""
        rows: list[str] = []
        for answer in self.answers:
            rows += [
                f"{answer.by} answers {', '.join(answer.items)}:",
                *(f"> {row}" for row in redact(answer.text).split("\n")),
                "",
            ]
        lines = [Line(number, row) for number, row in enumerate(rows[:-1], 1)]
        return measured(StagedFile(path=ANSWERS, kind="note", in_repository=False), lines) if lines else None


def _as_item(told: EarlierItem) -> Item:
    item = Item(by=_UNKNOWN, **told.model_dump(include={"id", "title", "decision", "recorded", "evidence", "saw"}))
    item.category = next((category for category in CATEGORIES if category == told.category), "unresolved")
    item.ruled = Ruled(by=_UNKNOWN, ruling="reject", reason="") if told.dismissed else None
    if told.closed:
        item.closed = Closure(by="a maintainer", kind="decided" if told.closed == "decided" else "dismissed")
    return item


def may_travel(item: EarlierItem, material: Material, in_scope: Collection[str] = ()) -> bool:
    return not why_held_back(item, material, in_scope)


def why_held_back(item: EarlierItem, material: Material, in_scope: Collection[str] = ()) -> str:
    """Nothing, if the lines that it quotes, and the files that its wording may come from, are shared again."""
    files = {file.path: file for file in material.files}

    def is_offered(name: str) -> bool:
        if material.scope and name.partition(" ")[0] == WHOLE_REPOSITORY:
            return name_of(material.scope) in (name, WHOLE_REPOSITORY)
        return name in in_scope or name.removeprefix("./") in in_scope

    def is_shared(quote: Quote) -> bool:
        if (file := files.get(quote.path)) and file.kind == "excerpt" and not is_offered(quote.path):
            in_range = any(first <= quote.line <= last for first, last in file.ranges)
            return in_range or QuoteFinder(file).holds(quote.sentence)
        return file is not None or quote.path in (NOTE, ANSWERS) or is_offered(quote.path)

    if quote := next((quote for quote in item.evidence if not is_shared(quote)), None):
        return f"It quotes lines of `{quote.path}` that were not shared this time."
    if name := next((name for name in item.saw if name not in files and not is_offered(name)), None):
        return f"It was argued with `{name}`, which was not shared this time, and its wording may come from there."
    return ""
