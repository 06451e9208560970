"""What every detector is made of: rules, and a detect-secrets plugin that also reports positions."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass

from detect_secrets.plugins.base import BasePlugin

from reviewbot.material.redaction.spans import MarkKind, Span
from reviewbot.material.redaction.text import Match, Pattern, Range, ScannedText, Where


@dataclass(frozen=True)
class Rule:
    """A pattern, and where to run it. Its last matching group is removed, or the whole match if it has no group."""

    kind: MarkKind
    where: Where
    pattern: Pattern
    accept: Callable[[str], object] = bool
    anchored: bool = False  # tried only where each range starts, and free to run past its end

    def spans(self, text: ScannedText) -> Iterator[Span]:
        return self.spans_in(text.raw, self.where(text))

    def spans_in(self, raw: str, ranges: Iterable[Range]) -> Iterator[Span]:
        matches: Iterable[Match]
        if self.anchored:
            matches = filter(None, (self.pattern.match(raw, first) for first, _ in ranges))
        else:
            matches = self.pattern.find_within(raw, ranges)
        for match in matches:
            start, end = match.span(match.lastindex or 0)
            if self.accept(raw[start:end]):
                yield Span(start, end, self.kind)


class Detector(BasePlugin):
    """We call only `spans`. The entry points of detect-secrets read process-wide settings and may verify online."""

    rules: tuple[Rule, ...] = ()

    def spans(self, text: ScannedText) -> Iterator[Span]:
        for rule in self.rules:
            if ranges := rule.where(text):  # most rules have nowhere to run, and a short text should not pay for them
                yield from rule.spans_in(text.raw, ranges)

    def analyze_string(self, string: str) -> Generator[str, None, None]:
        for span in self.spans(ScannedText(string)):
            yield string[span.start : span.end]
