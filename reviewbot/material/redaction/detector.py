"""A detect-secrets plugin that also knows where each secret stands."""

import re
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import cached_property

from detect_secrets.plugins.base import BasePlugin

from reviewbot.material.redaction.spans import Kind, Span

Match = re.Match[str]


class Text:
    """A text under scan, and the views of it that detectors share."""

    def __init__(self, raw: str) -> None:
        self.raw = raw
        # The dotted capital I is the one letter that grows when lowered, which would shift every position.
        self.lower = raw.replace("İ", "I").lower()


@dataclass(frozen=True)
class Rule:
    """A verbose pattern. The last group that matched is removed, or the whole match if there is none."""

    kind: Kind
    pattern: str
    cues: tuple[str, ...] = ("",)  # lower-case; the pattern is compiled and run only on a text that holds one
    accept: Callable[[str], object] = bool
    any_case: bool = False  # the pattern is in lower case, and runs on the lowered text

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.VERBOSE | re.MULTILINE | re.ASCII)

    def spans(self, text: Text) -> Iterator[Span]:
        if any(cue in text.lower for cue in self.cues):
            for match in self.regex.finditer(text.lower if self.any_case else text.raw):
                start, end = match.span(match.lastindex or 0)
                if self.accept(text.raw[start:end]):
                    yield Span(start, end, self.kind)


class Detector(BasePlugin):
    """We call `spans` alone: detect-secrets' own entry points read process-wide settings and may verify online."""

    rules: tuple[Rule, ...] = ()

    def spans(self, text: Text) -> Iterator[Span]:
        for rule in self.rules:
            yield from rule.spans(text)

    def analyze_string(self, string: str) -> Generator[str, None, None]:
        for span in self.spans(Text(string)):
            yield string[span.start : span.end]
