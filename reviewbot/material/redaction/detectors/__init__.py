"""Every detector, in the order in which they run."""

from collections.abc import Iterator

from reviewbot.material.redaction.detectors.calls import PasswordArgumentDetector, SigningKeyDetector
from reviewbot.material.redaction.detectors.keys import KeyBlockDetector, KubernetesSecretDetector, PasswordHashDetector
from reviewbot.material.redaction.detectors.logins import HeaderDetector, LoginDetector, UrlDetector
from reviewbot.material.redaction.detectors.named import NamedValueDetector
from reviewbot.material.redaction.detectors.personal import (
    EmailDetector,
    NationalIdDetector,
    PaymentDetector,
    PhoneDetector,
)
from reviewbot.material.redaction.detectors.random_runs import RandomRunDetector
from reviewbot.material.redaction.detectors.tokens import DetectSecretsDetector, TokenDetector
from reviewbot.material.redaction.spans import Span
from reviewbot.material.redaction.text import ScannedText

DETECTORS = (
    DetectSecretsDetector(),
    TokenDetector(),
    KeyBlockDetector(),
    UrlDetector(),
    HeaderDetector(),
    LoginDetector(),
    SigningKeyDetector(),
    PasswordHashDetector(),
    KubernetesSecretDetector(),
    NamedValueDetector(),
    RandomRunDetector(),
    PasswordArgumentDetector(),
    EmailDetector(),
    PhoneDetector(),
    PaymentDetector(),
    NationalIdDetector(),
)


def detect(raw: str, path: str) -> Iterator[Span]:
    text = ScannedText(raw, path)
    for plugin in DETECTORS:
        for span in plugin.spans(text):
            text.note_finding(span.start, span.end)
            yield span
