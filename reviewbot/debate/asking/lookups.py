"""The step `lookup`: a seat asks, code answers, and what was served joins the material."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, WithJsonSchema

from reviewbot.config import Role
from reviewbot.debate.events import Listener, Served
from reviewbot.debate.evidence import QuoteChecker, joined
from reviewbot.debate.replies import Reply
from reviewbot.model.disclosure import Material, StagedFile
from reviewbot.text import cut

if TYPE_CHECKING:
    from reviewbot.material.scope import Library, Lookup

MAX_TURNS, MAX_PER_TURN = 3, 8
_KINDS = ("search", "read", "define", "list")
_TEXT = {"type": "string"}
_FIELDS = dict.fromkeys((*_KINDS, "in"), _TEXT) | {"lines": {"type": "array", "items": {"type": "integer"}}}
_LEAST_ROOM = 200  # bytes


class LookupList(Reply):
    """Each entry is read on its own, so that a bad one spoils no other."""

    lookups: Annotated[
        list[Annotated[Any, WithJsonSchema({"type": "object", "properties": _FIELDS})]],
        BeforeValidator(lambda value: [value] if isinstance(value, dict) else value),
    ]


class Lookups:
    """What was sent beyond the staged files. Seats look up one at a time, so a replay serves the same."""

    def __init__(self, library: "Library | None", material: Material, quotes: QuoteChecker, tell: Listener) -> None:
        self.library = library
        self.served: list[StagedFile] = []
        self.in_vain: list[
            tuple[Any, str]
        ] = []  # searches that brought no line, which may show that a thing is missing
        self.listings: list[str] = []
        self._material, self._quotes, self._tell = material, quotes, tell
        self._map = ""
        self._finished: dict[str, Role] = {}
        self._spent: Counter[Role] = Counter()
        self.sent: defaultdict[str, set[int]] = defaultdict(set)
        for file in material.files:
            self.sent[file.path] |= {line.number for line in file.lines if line.mark != "-"}

    def is_due(self, seat: str, role: Role) -> bool:
        return bool(self.library) and role != "judge" and seat not in self._finished and self.room(role) > _LEAST_ROOM

    def map(self) -> str:
        assert self.library
        if not self._map:
            self._map = self.library.map()
            self.listings += [self._map, *(f"{record.path} {record.title}" for record in self.library.records)]
        return self._map

    def finish(self, seat: str, role: Role) -> None:
        self._finished[seat] = role

    def room(self, role: Role) -> int:
        """A third is kept for the other side, until that has had its turn."""
        limit = self._material.scope.byte_limit if self._material.scope else 0
        other: Role = "defender" if role == "attacker" else "attacker"
        kept = 0 if other in self._finished.values() else max(0, limit // 3 - self._spent[other])
        return max(0, limit - self._spent.total() - kept)

    def answer(self, role: Role, asked: list[Any]) -> list[tuple[Any, str]]:
        """Each look-up as it was asked, with a note on it. The lines go to `served`."""
        assert self.library
        notes, files = [], []
        wanted = [(raw, _read(raw)) for raw in asked[:MAX_PER_TURN]]
        for index, (raw, lookup) in enumerate(wanted):
            room = self.room(role)
            if isinstance(lookup, str) or room <= _LEAST_ROOM:
                notes.append((_short(raw), lookup if isinstance(lookup, str) else "Not done: no bytes are left."))
                continue
            # One wide read must leave something for the look-ups after it.
            share = room - min(room // 2, 1_500 * (len(wanted) - index - 1))
            note, found = self.library.answer(lookup, self.sent, share)
            self._spent[role] += len(note.encode()) + sum(file.size for file in found)
            self.listings.append(note)
            notes.append((_short(raw), note))
            self.in_vain += notes[-1:] * (not found and lookup.kind in ("search", "define"))
            self._mark_sent(found)
            files += found
        if len(asked) > MAX_PER_TURN:
            notes.append(("the rest", f"Not done: a turn takes {MAX_PER_TURN} look-ups."))
        self.join(files)
        return notes

    def join(self, files: list[StagedFile]) -> None:
        """From now on these lines can be quoted, and stand in the disclosure record."""
        self._mark_sent(files)
        record = self._material.files
        for file in files:
            self.served.append(file)
            self._quotes.add(file)
            known = next(
                (n for n, other in enumerate(record) if (other.path, other.kind) == (file.path, "lookup")), None
            )
            if known is None:
                record.append(file)
            else:
                record[known] = joined(record[known], file)
        if files:
            self._tell(Served(self._material.model_copy(update={"files": list(record)})))

    def since(self, count: int) -> list[StagedFile]:
        """All but the first `count` that were served, one for each file."""
        files: dict[str, StagedFile] = {}
        for file in self.served[count:]:
            files[file.path] = joined(files[file.path], file) if file.path in files else file
        return list(files.values())

    def _mark_sent(self, files: list[StagedFile]) -> None:
        for file in files:
            self.sent[file.path] |= {line.number for line in file.lines}


def _read(raw: Any) -> "Lookup | str":
    """The look-up, or what is wrong with it."""
    from reviewbot.material.scope import Lookup

    given = {key: value for key, value in raw.items() if value not in (None, "", [])} if isinstance(raw, dict) else {}
    kinds = [kind for kind in _KINDS if kind in given] or (["list"] if isinstance(raw, dict) and "list" in raw else [])
    if len(kinds) != 1 or not all(isinstance(given.get(key, ""), str) for key in (*kinds, "in")):
        return "Not understood: give exactly one of `search`, `read`, `define` and `list`, with a string."
    lines = given.get("lines") if kinds == ["read"] else None
    if lines is not None and not (isinstance(lines, list) and [*map(type, lines)] == [int, int]):
        return "Not understood: `lines` is two numbers, such as [1, 80]."
    kind: Any = kinds[0]
    return Lookup(kind, given.get(kind, "."), given.get("in", ""), (lines[0], lines[1]) if lines else None)


def _short(raw: Any) -> Any:
    return raw if len(str(raw)) <= 300 else cut(str(raw), 100)
