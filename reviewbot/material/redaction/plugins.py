"""Every detector that runs."""

from collections.abc import Iterator

from reviewbot.material.redaction.detectors.emails import EmailDetector
from reviewbot.material.redaction.detectors.headers import HeaderDetector
from reviewbot.material.redaction.detectors.key_blocks import KeyBlockDetector
from reviewbot.material.redaction.detectors.kubernetes import KubernetesSecretDetector
from reviewbot.material.redaction.detectors.logins import LoginDetector
from reviewbot.material.redaction.detectors.named import NamedValueDetector
from reviewbot.material.redaction.detectors.national_ids import NationalIdDetector
from reviewbot.material.redaction.detectors.password_hashes import PasswordHashDetector
from reviewbot.material.redaction.detectors.payments import PaymentDetector
from reviewbot.material.redaction.detectors.phones import PhoneDetector
from reviewbot.material.redaction.detectors.random_runs import RandomRunDetector
from reviewbot.material.redaction.detectors.signing import SigningKeyDetector
from reviewbot.material.redaction.detectors.stock import StockDetector
from reviewbot.material.redaction.detectors.tokens import TokenDetector
from reviewbot.material.redaction.detectors.urls import UrlDetector
from reviewbot.material.redaction.spans import Span
from reviewbot.material.redaction.text import ScannedText

PLUGINS = (
    StockDetector(),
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
    EmailDetector(),
    PhoneDetector(),
    PaymentDetector(),
    NationalIdDetector(),
)


def detect(raw: str) -> Iterator[Span]:
    text = ScannedText(raw)
    for plugin in PLUGINS:
        for span in plugin.spans(text):
            text.take(span.start, span.end)
            yield span
