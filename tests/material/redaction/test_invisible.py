"""Invisible characters hide no key, and stay where they are outside a mark."""

import random

import pytest

from reviewbot.config import RedactionConfig
from reviewbot.material.redaction import Redactor

HEX = random.Random(2).randbytes(16).hex()
INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff\u00ad\u202e\ufe0f\u034f\u3164\u180b\U000e0041\U000e0100\0\x1b\f\x85\ud800"
PERSIAN, FAMILY = "می\u200cخواهم", "👩\u200d👩\u200d👧 ❤\ufe0f"


def test_a_split_key_goes_whatever_splits_it(redact):
    text = "\n".join(f"Use sk-{HEX[:9]}{hidden}{HEX[9:]} now." for hidden in INVISIBLE)
    assert redact(text).split("\n") == ["Use [REDACTED:token] now."] * len(INVISIBLE)


@pytest.mark.parametrize(
    ("template", "value", "kind"),
    [
        (f"\ufeff{PERSIAN} \u200b§\u200b {FAMILY}\r\n", "\u200d".join("sk-" + HEX), "token"),
        ("pass\u200bword:\u2060 §", "swordfish", "password"),
        ("password:\u2028§", "swordfish", "password"),
        ("word\u200b§", "sk-" + HEX, "token"),
        ("Ask §.", "ops@ac\u00adme.dev", "email"),
        ("Mine is §.", "plain\u200b\u200bwords", "own-secret"),
        ("For §.", "CUST\u200b-12", "custom"),
    ],
)
def test_only_the_value_goes(template, value, kind):
    redactor = Redactor(RedactionConfig(patterns=[r"CUST-\d+"]), ["plainwords"])
    text, findings = redactor.redact(f"{PERSIAN}\n" + template.replace("§", value))
    assert text == f"{PERSIAN}\n" + template.replace("§", f"[REDACTED:{kind}]")
    assert [finding.line for finding in findings] == [2]


def test_a_lone_carriage_return_hides_nothing_and_stays(redact):
    assert redact(f"sk-{HEX[:9]}\r{HEX[9:]}\r\n") == "[REDACTED:token]\r[REDACTED:token]\r\n"


def test_text_with_no_secret_comes_back_as_it_was(redact):
    text = f"{PERSIAN} {FAMILY}\r\nsoft\u00adware\u2028{INVISIBLE}"
    assert redact(text) == text
