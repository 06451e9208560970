"""A model's glob. Unlike pathspec's patterns, fnmatch's cannot be made to backtrack without end."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from fnmatch import translate
from functools import cache

from reviewbot.material.scope.answers import BadLookupError
from reviewbot.material.scope.names import plain

_MOST_ALTERNATIVES = 16
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")


def inside(names: Iterable[str], glob: str) -> list[str]:
    """The names that match as in .gitignore, in any case. `{a,b}` gives a choice, and a leading `!` the others."""
    matchers = [_matcher(one) for one in _alternatives(comparable(glob.removeprefix("!")))]
    keys = ((name, comparable(plain(name))) for name in names)
    return [name for name, key in keys if any(match(key) for match in matchers) != glob.startswith("!")]


def comparable(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def _alternatives(glob: str) -> list[str]:
    waiting, done = [glob], []
    while waiting:
        one = waiting.pop()
        if choice := _BRACES.search(one):
            waiting += [one[: choice.start()] + part + one[choice.end() :] for part in choice[1].split(",")]
        else:
            done.append(one)
        if len(waiting) + len(done) > _MOST_ALTERNATIVES:
            raise BadLookupError(f"A glob may give at most {_MOST_ALTERNATIVES} choices.")
    return done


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
        """From how many parts can have matched, to how many can after one more name."""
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
