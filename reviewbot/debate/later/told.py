"""What a later debate is sent of the earlier ones: notes, answers, and the items that may be sent again."""

import re
from collections.abc import Callable, Collection

from reviewbot.debate.quotes.finder import QuoteFinder
from reviewbot.errors import InputError
from reviewbot.material.stage import measured
from reviewbot.model.disclosure import ANSWERS, NOTE, WHOLE_REPOSITORY, Line, Material, StagedFile
from reviewbot.model.item import EarlierItem, Item, Status
from reviewbot.model.outcome import MAX_ITEMS, History
from reviewbot.model.quote import Quote

_DIFF = "--diff "
_PART = re.compile(rf"(?s){_DIFF}(?P<changed>.+)|(?P<path>.+):(?P<first>\d+)-(?P<last>\d+)")


def require_room(history: History) -> None:
    if (count := len(history.all_items)) >= MAX_ITEMS:
        cause = f"The debates on this design have raised {count} findings, and the limit is {MAX_ITEMS}."
        raise InputError(
            cause, "Record what you want to keep, then start afresh on a new pull request or without `--after`."
        )


def all_notes(history: History, note: str) -> str:
    """The earlier notes, then this one."""
    is_known = not note.strip() or f"\n\n{note.strip()}\n\n" in f"\n\n{history.note}\n\n"
    return history.note if is_known else f"{history.note}\n\n{note}" if history.note else note


def answers_file(history: History, redact: Callable[[str], str]) -> StagedFile | None:
    """Only our own lines lack the `>`, so no answer can pass for another person's."""
    rows: list[str] = []
    for answer in history.answers:
        quoted = (f"> {row}" for row in redact(answer.text).split("\n"))
        rows += [f"{answer.by} answers {', '.join(answer.items)}:", *quoted, ""]
    lines = [Line(number, row) for number, row in enumerate(rows[:-1], 1)]
    return measured(StagedFile(path=ANSWERS, kind="note", in_repository=False), lines) if lines else None


def source_seen(material: Material) -> list[str]:
    """All that a debate needed a yes for. A model's words may repeat any of it, in a way that code cannot tell."""
    files = [f for f in material.files if f.in_repository and (material.needs_approval or f.kind == "lookup")]
    offered = (file for file in files if file.kind in ("excerpt", "whole") or file.from_agent)
    names = [*(file.path for file in files), *(name for file in offered for name in _parts(file))]
    return list(dict.fromkeys([*names, *([material.scope.name] if material.scope else [])]))


def _parts(file: StagedFile) -> list[str]:
    """Which parts of a file were sent, as a person would ask for them. A diff counts as one, since it moves."""
    ranges = [f"{file.path}:{first}-{last}" for first, last in file.ranges]
    if not _is_a_diff(file):
        return ranges
    return [f"{_DIFF}{file.path}", *(ranges if file.kind == "whole" else [])]


def _is_a_diff(file: StagedFile) -> bool:
    return any(line.mark != " " for line in file.lines)


class SharedNow:
    """What a debate is about to be sent. An earlier item goes with it only if all that its own debate saw does."""

    def __init__(self, material: Material, in_scope: Collection[str], exists: Callable[[str], bool]) -> None:
        self._files = {file.path: file for file in material.files}
        self._scope, self._in_scope, self._exists = material.scope, in_scope, exists

    def sort(self, history: History) -> tuple[list[EarlierItem], dict[str, str]]:
        """The items to send, and for each of the others, why not."""
        told, held_back = [], {}
        for item in [*history.items, *filter(_may_be_reversed, history.fixed)]:
            earlier = item.as_earlier()
            if not (why := self._why_not(earlier)):
                told.append(earlier)
            elif item.closed and item.closed.text:  # a person's own words still bind
                told.append(
                    EarlierItem(title="", **earlier.model_dump(include={"id", "decision", "category", "closed"}))
                )
            elif not earlier.fixed:
                held_back[item.id] = why
        return told, held_back

    def _why_not(self, item: EarlierItem) -> str:
        same_scope = any(self._is_scope(name) for name in item.saw)

        def is_gone(name: str) -> bool:
            """The same scope was approved again, and the file has since been deleted."""
            path = (part["changed"] or part["path"]) if (part := _PART.fullmatch(name)) else name
            return same_scope and not path.startswith(WHOLE_REPOSITORY) and not self._exists(path)

        if quote := next((q for q in item.evidence if not self._has_quote(q) and not is_gone(q.path)), None):
            return f"It quotes lines of `{quote.path}` that were not shared this time."
        if name := next((name for name in item.saw if not self._has(name) and not is_gone(name)), None):
            return f"Its wording may come from `{name}`, which was not shared this time."
        return ""

    def _has(self, name: str) -> bool:
        if name in self._files or self._is_scope(name) or self._is_in_scope(name):
            return True
        return (part := _PART.fullmatch(name)) is not None and self._has_part(part)

    def _has_part(self, part: re.Match[str]) -> bool:
        path = part["changed"] or part["path"]
        if self._is_in_scope(path) or (file := self._files.get(path)) is None:
            return self._is_in_scope(path)
        if file.kind != "excerpt" or part["changed"]:
            return file.kind != "excerpt" or _is_a_diff(file)
        return any(first <= int(part["first"]) and int(part["last"]) <= last for first, last in file.ranges)

    def _is_scope(self, name: str) -> bool:
        is_a_scope = name.partition(" ")[0] == WHOLE_REPOSITORY
        return is_a_scope and self._scope is not None and self._scope.name in (name, WHOLE_REPOSITORY)

    def _is_in_scope(self, path: str) -> bool:
        return path in self._in_scope or path.removeprefix("./") in self._in_scope

    def _has_quote(self, quote: Quote) -> bool:
        file = self._files.get(quote.path)
        if file and file.kind == "excerpt" and not self._is_in_scope(quote.path):
            in_range = any(first <= quote.line <= last for first, last in file.ranges)
            return in_range or QuoteFinder(file).holds(quote.sentence)
        return quote.path in (NOTE, ANSWERS) or self._has(quote.path)


def _may_be_reversed(item: Item) -> bool:
    """A decision that the design has adopted is still watched, since the record must drop it if the design does."""
    is_wanted = item.proposed or item.recorded
    return item.status is Status.FIXED and item.destination == "log" and is_wanted and bool(item.raised_in)
