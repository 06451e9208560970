"""Runs every detector over a text and replaces what they find."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewbot.config import RedactionConfig
from reviewbot.errors import DebateError, ReviewbotError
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
        self._patterns = [re.compile(pattern, re.MULTILINE) for pattern in rules.patterns]
        self._allowed = [re.compile(re.escape(value)) for value in rules.allow if value]
        self._own = [re.compile(re.escape(spelling)) for secret in own_secrets for spelling in spellings(secret)]

    def redact(self, text: str) -> Redacted:
        findings: list[Redaction] = []
        for _ in range(MAX_PASSES):
            if found := self._scan(text) if text else []:
                text, new = _replace(text, found)
                findings += new
            if not found or self._is_clean_around_marks(text, len(findings)):
                return Redacted(text, sorted(findings, key=lambda finding: finding.line))
        raise _failed("each pass uncovered more")

    def scrub(self, text: str) -> str:
        """Only the text, for what a person or a model wrote. That may hold lone surrogates, which cannot be saved."""
        return self.redact(text.encode(errors="replace").decode()).text

    def _is_clean_around_marks(self, text: str, marks: int) -> bool:
        """Where marks are few, a look around each one saves a second scan of the whole."""
        if self._patterns or marks * 4 * _NEIGHBOURHOOD > len(text):  # a maintainer's pattern may reach any distance
            return False
        end = 0
        for mark in MARK.finditer(text):
            if mark.end() + _NEIGHBOURHOOD // 2 > end:
                end = mark.end() + _NEIGHBOURHOOD
                if self._scan(text[max(0, mark.start() - _NEIGHBOURHOOD) : end]):
                    return False
        return True

    def _scan(self, text: str) -> list[Span]:
        try:
            return list(split_spans(text, find_ignoring_invisible(text, self._find)))
        except ReviewbotError:  # a signal stopped the run
            raise
        except Exception as error:  # noqa: BLE001 - its message could quote the text, so only its type is told
            raise _failed(type(error).__name__) from None

    def _find(self, text: str) -> list[Span]:
        own = [Span(*match.span(), "own-secret") for secret in self._own for match in secret.finditer(text)]
        return [*own, *self._not_allowed(text, self._detect(masked(text)))]

    def _detect(self, text: str) -> Iterator[Span]:
        # detect-secrets imports requests, which commands that scan nothing should not wait for.
        from reviewbot.material.redaction.detectors import detect

        yield from detect(text)
        for pattern in self._patterns:
            group = "secret" if "secret" in pattern.groupindex else 0
            yield from (Span(*match.span(group), "custom") for match in pattern.finditer(text) if match[group])

    def _not_allowed(self, text: str, spans: Iterable[Span]) -> Iterator[Span]:
        """A finding is spared only when all of it lies within allowed text."""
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
