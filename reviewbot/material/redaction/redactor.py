"""Runs every detector over a text and replaces what they find."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewbot.config import RedactionConfig
from reviewbot.errors import ConfigError, DebateError, ReviewbotError
from reviewbot.material.redaction.custom import CustomPattern
from reviewbot.material.redaction.own import spellings
from reviewbot.material.redaction.spans import MARK, Span, find_ignoring_invisible, masked, split_spans
from reviewbot.model.disclosure import Redaction

# A mark can uncover a neighbour, such as a number that was glued to a token, so a changed text is scanned again.
MAX_PASSES = 8
_NEIGHBOURHOOD = 1000


class Redacted(NamedTuple):
    text: str
    findings: list[Redaction]  # one for each new mark, by line


class Redactor:
    """Holds no state between calls, so threads can share one."""

    def __init__(self, rules: RedactionConfig, own_secrets: Iterable[str] = ()) -> None:
        self._patterns = [CustomPattern(pattern) for pattern in rules.patterns]
        self._allowed = [re.compile(re.escape(value)) for value in rules.allow if value]
        self._own = [re.compile(re.escape(spelling)) for secret in own_secrets for spelling in spellings(secret)]

    def redact(self, text: str, path: str = "") -> Redacted:
        """Give `path` for a file's content. It tells configuration from code, which decides what `a = b` means."""
        findings: list[Redaction] = []
        for _ in range(MAX_PASSES):
            if found := self._scan(text, path) if text else []:
                text, new = _replace(text, found)
                findings += new
            if not found or self._is_clean_around_marks(text, path, len(findings)):
                return Redacted(text, sorted(findings, key=lambda finding: finding.line))
        raise _failed("each pass uncovered more")

    def scrub(self, text: str) -> str:
        """Only the text, for what a person or a model wrote. That may hold lone surrogates, which cannot be saved."""
        try:
            return self.redact(text.encode(errors="replace").decode()).text
        except ConfigError as error:  # a debate may be under way, and can be resumed once the pattern is fixed
            raise DebateError(error.cause, error.next_step) from None

    def matches_pattern(self, text: str) -> bool:
        """Whether one of `redaction.patterns` finds anything. For a short text this is much quicker than a scan."""
        return any(pattern.spans(text) for pattern in self._patterns)

    def _is_clean_around_marks(self, text: str, path: str, marks: int) -> bool:
        """When there are few marks, scanning the text around each one saves a second scan of the whole."""
        if self._patterns or marks * 4 * _NEIGHBOURHOOD > len(text):  # a maintainer's pattern may reach any distance
            return False
        end = 0
        for mark in MARK.finditer(text):
            if mark.end() + _NEIGHBOURHOOD // 2 > end:
                end = mark.end() + _NEIGHBOURHOOD
                if self._scan(text[max(0, mark.start() - _NEIGHBOURHOOD) : end], path):
                    return False
        return True

    def _scan(self, text: str, path: str) -> list[Span]:
        try:
            return list(split_spans(text, find_ignoring_invisible(text, lambda visible: self._find(visible, path))))
        except ReviewbotError:  # a signal stopped the run, or a maintainer's pattern was too slow
            raise
        except Exception as error:  # noqa: BLE001 - its message could quote the text, so only its type is reported
            raise _failed(type(error).__name__) from None

    def _find(self, text: str, path: str) -> list[Span]:
        own = [Span(*match.span(), "own-secret") for secret in self._own for match in secret.finditer(text)]
        return [*own, *self._not_allowed(text, self._detect(masked(text), path))]

    def _detect(self, text: str, path: str) -> Iterator[Span]:
        # detect-secrets imports requests, which commands that scan nothing should not wait for.
        from reviewbot.material.redaction.detectors import detect

        yield from detect(text, path)
        for pattern in self._patterns:
            yield from pattern.spans(text)

    def _not_allowed(self, text: str, spans: Iterable[Span]) -> Iterator[Span]:
        """A finding is kept in the text only when all of it lies within allowed text."""
        allowed = bytearray(len(text))
        for value in self._allowed:
            for match in value.finditer(text):
                allowed[match.start() : match.end()] = b"\1" * len(match[0])
        return (span for span in spans if allowed.find(0, span.start, span.end) >= 0)


def _replace(text: str, spans: list[Span]) -> Redacted:
    parts, findings = [], []
    position, line = 0, 1
    for start, end, kind in spans:
        line += text.count("\n", position, start)
        parts += [text[position:start], f"[REDACTED:{kind}]"]
        findings.append(Redaction(kind=kind, line=line))
        position = end
    return Redacted("".join([*parts, text[position:]]), findings)


def _failed(reason: str) -> DebateError:
    return DebateError(
        f"The scan for secrets failed ({reason}), so the text was not passed on.",
        "Try again with fewer files, and report the fault to reviewbot's maintainers.",
    )
