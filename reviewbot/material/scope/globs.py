"""The globs that models write. They mean what a person's do, but pathspec can take for ever on a hostile one."""

import re
from collections.abc import Callable, Iterable
from fnmatch import translate
from functools import cache

from reviewbot.material.globs import choices, comparable
from reviewbot.material.scope.answers import BadLookupError
from reviewbot.material.scope.names import plain

_MOST_CHOICES = 16


def inside(names: Iterable[str], glob: str) -> list[str]:
    """The names that match, or after a leading `!` the others."""
    try:
        matchers = [_matcher(one) for one in choices(comparable(glob.removeprefix("!")), _MOST_CHOICES)]
    except ValueError as error:
        raise BadLookupError(f"Not done: {error}.") from None
    keys = ((name, comparable(plain(name))) for name in names)
    return [name for name, key in keys if any(match(key) for match in matchers) != glob.startswith("!")]


def _matcher(glob: str) -> Callable[[str], bool]:
    parts = [part for part in glob.split("/") if part not in ("", ".")]
    parts = parts if "/" in glob.rstrip("/") else ["**", *parts]  # a bare name matches at any depth
    patterns = [re.compile(translate(part)) for part in parts]

    def with_skips(states: set[int]) -> frozenset[int]:
        for index, part in enumerate(parts):
            if part == "**" and index in states:
                states.add(index + 1)
        return frozenset(states)

    @cache
    def step(states: frozenset[int], name: str) -> frozenset[int]:
        """A state is how many parts of the glob have matched so far. Gives the states after one more name."""
        staying = {index for index in states if index == len(parts) or parts[index] == "**"}
        # Comparing as text is for folders whose names look like globs, such as app/[id].
        return with_skips(staying | {i + 1 for i in states - staying if parts[i] == name or patterns[i].match(name)})

    start = with_skips({0})

    def match(path: str) -> bool:
        states = start
        for name in path.split("/"):
            states = step(states, name)
        return len(parts) in states

    return match
