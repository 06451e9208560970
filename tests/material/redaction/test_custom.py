"""A maintainer's patterns mean what they mean to Python's `re`, and cannot hang a run."""

import random
import re
import subprocess
import sys
import warnings

import pytest

from reviewbot.config import RedactionConfig
from reviewbot.errors import ConfigError, DebateError
from reviewbot.material.redaction import Redactor, custom

NESTED = "([a-z]+ ?)+@corp"
PROSE = "the queue keeps every job until a worker takes it "
SLOW = [(NESTED, PROSE * 400 + ". X@corp"), ("(a|aa)+$", "a" * 80 + "!")]


@pytest.fixture(autouse=True)
def short_limit(monkeypatch):
    monkeypatch.setattr(custom, "SECONDS", 0.2)


@pytest.mark.parametrize(("pattern", "text"), SLOW, ids=["nested repeat", "overlapping choices"])
@pytest.mark.parametrize(
    ("method", "error"), [("redact", ConfigError), ("matches_pattern", ConfigError), ("scrub", DebateError)]
)
def test_a_slow_pattern_is_named_and_no_text_comes_back(pattern, text, method, error):
    with pytest.raises(error, match=re.escape(f"`{pattern}`")) as failure:
        getattr(Redactor(RedactionConfig(patterns=["quick", pattern])), method)(text)
    assert text[:20] not in str(failure.value)


def test_a_nested_repeat_gives_its_answer_when_it_can():
    redacted = Redactor(RedactionConfig(patterns=[NESTED])).redact(f"{PROSE}. Ask jo smith@corp.")
    assert redacted.text == f"{PROSE}. A[REDACTED:custom]."


def test_patterns_match_as_they_do_in_re():
    parts = r"""
        a b s e é - : { } {e} {2} {1,2} {,2} {e<=1} {i} [ ] [^ [[:alpha:]] [a||b] [a&&b] [a~~b] [+--] [\w-] [^\W\d] []a]
        [\b] \w \W \s \S \d \b \B \. \[ \N{DASH} \N{HYPHEN-MINUS} . * + ? *? ++ | ( ) (?: (?= (?<! (?> (?#[) \1 ^ $ \Z #
    """.split()  # noqa: SIM905
    r, compared = random.Random(0), 0
    for _ in range(4000):
        flags = r.choice(["", "", "(?i)", "(?x)", "(?a)", "(?s)"])
        source = flags + "".join(r.choices([*parts, " ", "\n"], k=r.randint(1, 5)))
        with warnings.catch_warnings(action="ignore"):
            try:
                expected = re.compile(source, re.MULTILINE)
            except re.error:
                continue
            pattern = custom.CustomPattern(source)
        text = "".join(r.choices([*"aabseAÉéß1²_ -:[]{}|&~,.#\n\x1c\u0301中", "{e}", "a]"], k=40))
        spans = [match.span() for match in expected.finditer(text) if match[0]]
        assert [span[:2] for span in pattern.spans(text)] == spans, (source, text)
        compared += 1
    assert compared > 1500


def test_the_regex_package_is_loaded_only_for_patterns():
    program = (
        "import sys; from reviewbot.config import RedactionConfig; from reviewbot.material.redaction import Redactor; "
        "Redactor(RedactionConfig()).redact('text'); sys.exit('regex' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
