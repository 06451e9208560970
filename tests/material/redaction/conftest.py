import pytest

from reviewbot.config import RedactionConfig
from reviewbot.material.redaction import Redactor


@pytest.fixture(scope="session")
def redact():
    redactor = Redactor(RedactionConfig())
    return lambda text, path="": redactor.redact(text, path).text
