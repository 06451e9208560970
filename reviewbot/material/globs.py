"""What a glob means wherever a person types one: as in .gitignore, in any case, and with `{a,b}` for a choice."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from pathspec import GitIgnoreSpec

MAX_CHOICES = 64
_BRACES = re.compile(r"(?<!\\)\{([^{}]*,[^{}]*)\}")


def compile_globs(globs: Iterable[str], *, braces: bool = True) -> Callable[[str], bool]:
    """Whether a path matches. Raises ValueError for a glob that cannot be read."""
    lines = [comparable(one) for glob in globs for one in (choices(glob) if braces else [glob])]
    try:
        spec = GitIgnoreSpec.from_lines(lines)
    except re.error as error:
        raise ValueError(str(error)) from None
    # Trying every glob is slow, and most paths lack the plain text that each glob needs.
    plain_text = re.compile("|".join(re.escape(_plain_part(line)) for line in lines))

    def matches(path: str) -> bool:
        path = comparable(path)
        return bool(lines and plain_text.search(path)) and spec.match_file(path)

    return matches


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
