"""The step `lookup`: a model asks, code answers, and the lines that it gives become part of the material."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, ConfigDict, WithJsonSchema

from reviewbot.config import Role
from reviewbot.debate.asking.saved_lookups import SavedLookups
from reviewbot.debate.events import Listener, Served
from reviewbot.debate.evidence import QuoteChecker, joined
from reviewbot.debate.replies import Reply
from reviewbot.model.disclosure import Material, StagedFile
from reviewbot.text import cut

if TYPE_CHECKING:
    from reviewbot.material.scope import Found, Lookup, ScopeFiles

MAX_TURNS, MAX_PER_TURN = 3, 12
SHARE_FOR_MENTIONS = 0.25  # of the byte limit, for what code looks up before the first call
_KINDS = ("search", "read", "define", "list")
_TEXT = {"type": "string"}
_FIELDS = dict.fromkeys((*_KINDS, "in"), _TEXT) | {"lines": {"type": "array", "items": {"type": "integer"}}}
_LEAST_ROOM = 200  # bytes
_SHARE_WORTH_A_CALL = 0.05  # of the byte limit
_KEPT_FOR_EACH = 1_500  # bytes that a look-up leaves for each one after it in the same turn


class LookupList(Reply):
    """Each entry is read on its own, so that a bad one spoils no other."""

    model_config = ConfigDict(json_schema_extra={"required": ["lookups", "last"]})

    lookups: Annotated[
        list[Annotated[Any, WithJsonSchema({"type": "object", "properties": _FIELDS})]],
        BeforeValidator(lambda value: [value] if isinstance(value, dict) else value),
    ]
    last: Annotated[bool, BeforeValidator(lambda value: str(value).lower() == "true")] = False


class Lookups:
    """What was sent besides the staged files. Participants look things up one at a time, never in parallel."""

    def __init__(self, files: "ScopeFiles | None", material: Material, quotes: QuoteChecker, tell: Listener) -> None:
        self.scope_files = files
        self.served: list[StagedFile] = []
        self.in_vain: list[tuple[Any, str]] = []  # searches that gave no line, which may show that a thing is missing
        self.listings: list[str] = []
        self.mentions: str | None = None  # the note on what code looked up before the first call, once it has
        self.sent: defaultdict[str, set[int]] = defaultdict(set)
        self._material, self._quotes, self._tell = material, quotes, tell
        self._limit = material.scope.byte_limit if material.scope else 0
        self._map = ""
        self._is_old_journal = False
        self._finished: dict[str, Role] = {}
        self._spent: Counter[Role | None] = Counter()  # None stands for code
        for file in material.files:
            self.sent[file.path] |= {line.number for line in file.lines if line.mark != "-"}

    def may_ask(self, seat: str, role: Role) -> bool:
        return bool(self.scope_files) and role != "judge" and seat not in self._finished

    def is_worth_a_call(self, role: Role) -> bool:
        return self.room(role) > max(_LEAST_ROOM, self._limit * _SHARE_WORTH_A_CALL)

    def finish(self, seat: str, role: Role) -> None:
        self._finished[seat] = role

    def room(self, role: Role) -> int:
        """The bytes that this side may still get. Until the other side has asked, it keeps a third of the limit."""
        other: Role = "defender" if role == "attacker" else "attacker"
        share = (self._limit - self._spent[None]) // 3
        kept = 0 if other in self._finished.values() else max(0, share - self._spent[other])
        return max(0, self._limit - self._spent.total() - kept)

    def map(self) -> str:
        assert self.scope_files
        if not self._map:
            self._map = self.scope_files.map()
            self.listings += [self._map, *(f"{record.path} {record.title}" for record in self.scope_files.records)]
        return self._map

    def look_up_mentions(self, saved: SavedLookups) -> None:
        """Once in a debate. A journal that began without this step goes on without it."""
        if not self.scope_files or self.mentions is not None:
            return
        self.mentions, results = "", saved.replay_mentions(self.scope_files)
        if results is None and saved.has_replies:
            self._is_old_journal = True
            return
        if results is None:
            room = int(self._limit * SHARE_FOR_MENTIONS)
            results = [self.scope_files.look_up_mentions(self._material.design, self.sent, room)]
            saved.save_mentions(self.scope_files, results)
        for found in results:
            self.mentions += found.note
            self._count(None, found)
            self.join(found.files)

    def answer(self, seat: str, role: Role, turn: int, asked: list[Any], saved: SavedLookups) -> list[tuple[Any, str]]:
        """Each look-up as it was asked, with a note on it. The lines go to `served`."""
        assert self.scope_files
        earlier = saved.replay(self.scope_files, seat, turn)
        wanted = asked[:MAX_PER_TURN]
        results, notes = [], []
        for index, raw in enumerate(wanted):
            lookup, later = _read(raw, self._is_old_journal), len(wanted) - index - 1
            found = earlier[index] if earlier and index < len(earlier) else self._look_up(role, lookup, later)
            self._count(role, found)
            results.append(found)
            notes.append((_short(raw), found.note))
            if not found.files and not isinstance(lookup, str) and lookup.kind in ("search", "define"):
                self.in_vain.append(notes[-1])
        if earlier is None and results:
            saved.save(self.scope_files, seat, turn, results)
        if len(asked) > MAX_PER_TURN:
            notes.append(("the rest", f"Not done: a turn takes {MAX_PER_TURN} look-ups."))
        self.join([file for found in results for file in found.files])
        return notes

    def join(self, files: list[StagedFile]) -> None:
        """From now on these lines can be quoted, and the report lists them as sent."""
        self._mark_sent(files)
        record = self._material.files
        scope, decisions = (
            self._material.scope,
            {entry.path for entry in self.scope_files.records} if self.scope_files else (),
        )
        for file in files:
            file.commit = scope.log_commit if scope and file.path in decisions else ""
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

    def _look_up(self, role: Role, lookup: "Lookup | str", later: int) -> "Found":
        from reviewbot.material.scope import Found

        assert self.scope_files
        if isinstance(lookup, str):
            return Found(lookup, [])
        if (room := self.room(role)) <= _LEAST_ROOM:
            return Found("Not done: no bytes are left.", [])
        return self.scope_files.answer(lookup, self.sent, room - min(room // 2, _KEPT_FOR_EACH * later))

    def _count(self, role: Role | None, found: "Found") -> None:
        self._spent[role] += len(found.note.encode()) + sum(file.size for file in found.files)
        self.listings.append(found.note)
        self._mark_sent(found.files)

    def _mark_sent(self, files: Sequence[StagedFile]) -> None:
        for file in files:
            self.sent[file.path] |= {line.number for line in file.lines}


def _read(raw: Any, exact: bool) -> "Lookup | str":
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
    return Lookup(kind, given.get(kind, "."), given.get("in", ""), (lines[0], lines[1]) if lines else None, exact)


def _short(raw: Any) -> Any:
    return raw if len(str(raw)) <= 300 else cut(str(raw), 100)
