"""What a glob means wherever a person types one: as in .gitignore, in any case, and with `{a,b}` for a choice."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

MAX_CHOICES = 64
_BRACES = re.compile(r"(?<!\\)\{([^{}]*,[^{}]*)\}")


def compile_globs(globs: Iterable[str], *, braces: bool = True, validate: bool = True) -> Callable[[str], bool]:
    """Whether a path matches. Raises ValueError for a glob that cannot be read.

    Globs of our own need no `validate`. They are then compiled only once a path may match.
    """
    lines = [comparable(one) for glob in globs for one in (choices(glob) if braces else [glob])]
    compiled = cache(lambda: _compile(lines))
    if validate and lines:
        compiled()
    # Trying every glob is slow, and most paths lack the plain text that each glob needs.
    plain_text = re.compile("|".join(re.escape(_plain_part(line)) for line in lines))

    def matches(path: str) -> bool:
        path = comparable(path)
        return bool(lines and plain_text.search(path)) and compiled()(path)

    return matches


def _compile(lines: list[str]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec  # slow to import

    try:
        return GitIgnoreSpec.from_lines(lines).match_file
    except re.error as error:
        raise ValueError(str(error)) from None


def choices(glob: str, most: int = MAX_CHOICES) -> list[str]:
    """The globs that its braces stand for, after the glob itself, since a file's name may hold braces too."""
    waiting, done = [glob], []
    while waiting:
        one = waiting.pop(0)
        if choice := _BRACES.search(one):
            waiting += [one[: choice.start()] + part + one[choice.end() :] for part in choice[1].split(",")]
        else:
            done.append(one)
        if len(waiting) + len(done) > most:
            raise ValueError(f"a glob may give at most {most} choices")
    return list(dict.fromkeys([glob, *filter(lambda one: one.lstrip("!"), done)]))


def comparable(path: str) -> str:
    """The same for names that differ only in case, or in how an accent is encoded."""
    return unicodedata.normalize("NFC", path).lower()


def _plain_part(glob: str) -> str:
    """The longest text that every matching path must hold."""
    return "" if re.search(r"[\[\\]", glob) else max(re.split(r"[*?/!\s]", glob), key=len)
