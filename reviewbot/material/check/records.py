"""Which binding records are sent with a check, and in what order."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from reviewbot.material.check.base import Base
from reviewbot.material.limits import MAX_OTHER_RECORD_BYTES, MAX_RECORD_BYTES, MAX_RECORDS
from reviewbot.material.log.changes import amendments
from reviewbot.material.log.finding import CONSTITUTION

_MOST_COMPARED_CHARACTERS = 200_000
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}|[^\W\d_A-Za-z]{2,}")  # it takes camelCase and snake_case apart


def choose_records(base: Base, designs: Collection[str], asked_for: Sequence[str], diff: str) -> list[str]:
    """First those that were named or edited, that amend a design or that name a changed file; then the others.

    If the log is too large to send whole, the others are those that share the most unusual words with `diff`.
    A record always goes together with its amendments.
    """
    binding = {path: entry for path, entry in base.entries.items() if entry.binds}
    amended_by = amendments(binding.values())
    related: defaultdict[str, list[str]] = defaultdict(list)
    for path, entries in amended_by.items():
        for entry in entries:
            related[path].append(entry.path)
            related[entry.path] += [path] if path in binding else []
    sizes = {path: len(base.record_texts[path].encode()) for path in binding}
    chosen: dict[str, int] = {}

    def add(paths: Iterable[str], limit: float) -> None:
        room = limit - sum(chosen.values())
        for path in (path for path in paths if path in binding and path not in chosen):
            group = [path]
            for member in group:  # it grows, so that an amendment's own amendments are added too
                group.extend(other for other in related[member] if other not in group)
            size = sum(sizes[member] for member in group)
            if limit == math.inf or (size <= room and len(chosen) + len(group) <= MAX_RECORDS):
                room -= size
                group.sort(key=lambda member: (bool(binding[member].amends), member))
                chosen.update((member, sizes[member]) for member in group)

    folders = {path[: slash.start()] for path in designs for slash in re.finditer("/|$", path)}
    add([*asked_for, *(entry.path for path in sorted(folders) for entry in amended_by.get(path, ()))], math.inf)
    closest = _closest_first({path: base.record_texts[path] for path in binding}, diff)
    touched = {match.entry.path for match in base.touched}
    add([path for path in closest if path in touched or path in base.changed], MAX_RECORD_BYTES)
    add([path for path in closest if path.endswith(CONSTITUTION)], MAX_RECORD_BYTES)
    add(closest, min(MAX_RECORD_BYTES, sum(chosen.values()) + MAX_OTHER_RECORD_BYTES))
    return list(chosen)


def _closest_first(records: Mapping[str, str], diff: str) -> list[str]:
    in_diff, words = _words(diff), {path: _words(text) for path, text in records.items()}
    spread = Counter(word for found in words.values() for word in found & in_diff)

    def closeness(path: str) -> float:
        shared = [*(words[path] & in_diff), *[*(_words(path.rpartition("/")[2]) & words[path] & in_diff)] * 4]
        weight = math.fsum(math.log(1 + len(records) / spread[word]) for word in shared)
        return weight / math.sqrt(len(words[path]) + 1)

    return sorted(records, key=lambda path: (-closeness(path), path))


def _words(text: str) -> set[str]:
    return {word.lower() for word in set(_WORD.findall(text[:_MOST_COMPARED_CHARACTERS]))}
