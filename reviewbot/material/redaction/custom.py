"""A maintainer's patterns from `redaction.patterns`, run with a time limit."""

import re

from reviewbot.errors import ConfigError
from reviewbot.material.redaction.spans import Span

# What one pattern may spend on one text. An ordinary pattern needs about a hundredth of this.
SECONDS, SECONDS_PER_MB = 2.0, 5.0

# Patterns are written for `re`, which has no time limit. `regex` has one, but reads these escapes differently.
_WORD, _SPACE = r"\p{L}\p{N}_", r"\s\x1c-\x1f"
_UNICODE_ESCAPES = {
    r"\w": f"[{_WORD}]",
    r"\W": f"[^{_WORD}]",
    r"\s": f"[{_SPACE}]",
    r"\S": f"[^{_SPACE}]",
    r"\b": f"(?:(?<![{_WORD}])(?=[{_WORD}])|(?<=[{_WORD}])(?![{_WORD}]))",
    r"\B": f"(?:(?<![{_WORD}])(?![{_WORD}])|(?<=[{_WORD}])(?=[{_WORD}]))",
}
_ESCAPE = r"\\N\{[^}]*\} | \\."
_PART = rf"{_ESCAPE} | \(\?\#[^)]*\) | (?P<opening>\[\^?) (?P<members>\]?(?:\\.|[^]\\])*) \] | \{{(?!\d*,\d*\}}|\d+\}})"
_MEMBER = re.compile(rf"(?P<first>{_ESCAPE}|.) (?:-(?P<last>{_ESCAPE}|.))?", re.VERBOSE | re.DOTALL)


class CustomPattern:
    def __init__(self, source: str) -> None:
        import regex  # slow to import, and most projects have no patterns

        self._source = source
        try:
            self._regex = regex.compile(_for_regex_package(source), regex.MULTILINE | regex.VERSION1)
        except (regex.error, RecursionError) as error:
            cause = f"The pattern `{source}` in `redaction.patterns` cannot be run with a time limit ({error})."
            raise ConfigError(cause, "A maintainer should write it in a simpler way.") from None
        self._group = "secret" if "secret" in self._regex.groupindex else 0

    def spans(self, text: str) -> list[Span]:
        limit = SECONDS + SECONDS_PER_MB * len(text) / 1e6
        try:
            matches = list(self._regex.finditer(text, timeout=limit))
        except TimeoutError:
            raise ConfigError(
                f"The pattern `{self._source}` in `redaction.patterns` did not finish within {limit:.0f} seconds, "
                "so the text that it was checking was not sent, saved or shown.",
                "A maintainer should simplify it in the reviewbot configuration. The usual cause is a repeat inside "
                "a repeat: write `[a-z ]+` in place of `([a-z]+ ?)+`.",
            ) from None
        return [Span(*match.span(self._group), "custom") for match in matches if match[self._group]]


def _for_regex_package(source: str) -> str:
    """The same pattern in `regex`'s syntax, where `{e}` allows errors and `[[:alpha:]]` or `[a||b]` are set syntax."""
    flags = re.compile(source).flags
    escapes = {} if flags & re.ASCII or "(?a:" in source else _UNICODE_ESCAPES
    comment = r"| \#[^\n]*" if flags & re.VERBOSE else ""

    def member(written: str) -> str:
        if written in ("[", "]", "&", "|", "~", "-", ":", "^"):
            return f"\\{written}"
        return written if written == r"\b" else escapes.get(written, written)  # in a set, `\b` is a backspace

    def part(match: re.Match[str]) -> str:
        if match["opening"]:
            ranges = _MEMBER.findall(match["members"])
            return f"{match['opening']}{''.join('-'.join(map(member, filter(None, ends))) for ends in ranges)}]"
        return r"\{" if match[0] == "{" else escapes.get(match[0], match[0])

    # `-f` turns off full case folding, by which `(?i)ss` would match `ß`.
    return "(?-f)" + re.sub(_PART + comment, part, source, flags=re.VERBOSE | re.DOTALL)
