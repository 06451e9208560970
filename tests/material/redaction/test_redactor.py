"""What holds whatever the rules are: configuration, our own keys, line numbers, and failing safely."""

import ast
import base64
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import pytest
from detect_secrets.settings import default_settings
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewbot.config import RedactionConfig
from reviewbot.errors import DebateError
from reviewbot.material.redaction import Redactor, detectors
from reviewbot.material.redaction.spans import MARK
from tests.material.redaction import second_set
from tests.support import planted

TOKEN = "ghp_" + planted.generate(0)[3].substrings[0]
OWN = "plain/words+only"


def test_findings_tell_kind_and_line_and_no_value():
    findings = Redactor(RedactionConfig()).redact(f"one\n{TOKEN}\n\nops@acme.dev {TOKEN}").findings
    assert [finding.model_dump() for finding in findings] == [
        {"kind": "token", "line": 2},
        {"kind": "email", "line": 4},
        {"kind": "token", "line": 4},
    ]


def test_a_maintainer_adds_patterns():
    redactor = Redactor(RedactionConfig(patterns=[r"CUST-\d+", r"tenant (?P<secret>\w+)"]))
    assert redactor.redact("CUST-12 of tenant blue").text == "[REDACTED:custom] of tenant [REDACTED:custom]"


def test_a_maintainer_allows_a_value_but_not_what_merely_contains_it():
    redactor = Redactor(RedactionConfig(allow=["ops@acme.dev", "ghp_"]))
    assert redactor.redact(f"ops@acme.dev devops@acme.dev {TOKEN}").text == (
        "ops@acme.dev [REDACTED:email] [REDACTED:token]"
    )


@pytest.mark.parametrize("spelled", [OWN, quote(OWN, safe=""), OWN.encode().hex()])
def test_our_own_keys_go_even_if_allowed(spelled):
    redactor = Redactor(RedactionConfig(allow=[spelled]), [OWN])
    assert redactor.redact(f"是{spelled}吗").text == "是[REDACTED:own-secret]吗"


@pytest.mark.parametrize("before", ["", "a", "ab"])
def test_our_own_keys_go_from_within_base64(before):
    encoded = base64.b64encode(f"{before}{OWN} and more".encode()).decode()
    assert "[REDACTED:own-secret]" in Redactor(RedactionConfig(), [OWN]).redact(encoded).text


def test_a_local_servers_dummy_key_is_an_ordinary_word():
    assert Redactor(RedactionConfig(), ["ollama", ""]).redact("Run ollama.").text == "Run ollama."


@pytest.mark.parametrize(
    "template",
    ["§  # pragma: allowlist secret", "# pragma: allowlist nextline secret\n§", "§ # gitleaks:allow", "[REDACTED:§]"],
)
def test_the_text_cannot_excuse_itself(redact, template):
    assert TOKEN[4:] not in redact(template.replace("§", TOKEN))


def test_no_socket_is_opened_even_with_verification_switched_on(redact, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket, "socket", lambda *arguments: attempts.append(arguments))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments: attempts.append(arguments))
    with default_settings():
        assert all("[REDACTED:" in redact(case.text) for case in planted.generate(0))
    assert attempts == []


def test_a_failed_scan_gives_no_text_and_quotes_none(redact, monkeypatch):
    def break_down(text):
        raise ValueError(text.raw)

    monkeypatch.setattr(detectors.DETECTORS[-1], "spans", break_down)
    with pytest.raises(DebateError, match="not passed on") as failure:
        redact(TOKEN)
    assert TOKEN not in str(failure.value)
    assert failure.value.__suppress_context__


@pytest.mark.parametrize("filler", ["", "Plain words.\n" * 2000], ids=["short", "long"])
def test_what_a_mark_uncovers_goes_too(redact, filler):
    assert redact(f"{filler}ops@acme.dev+442079460123") == f"{filler}[REDACTED:email][REDACTED:phone]"


def test_threads_agree(redact):
    texts = [case.text for case in planted.generate(2)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(redact, texts * 3)) == [redact(text) for text in texts] * 3


def test_our_detectors_work_as_detect_secrets_plugins():
    found = {
        secret.secret_value for plugin in detectors.DETECTORS for secret in plugin.analyze_line("a", f"use {TOKEN}.")
    }
    assert found == {TOKEN}


CASES = [case.text for case in (*planted.generate(0), *second_set.generate(0), *second_set.benign(0))]
PARTS = [
    *"\n\r\f\u2028\ud800\u200b \"'`\\=:,|İ密²٣",
    "password",
    "token: ",
    "\n```yaml\n",
    "\nDB_PASSWORD=",
    "[REDACTED:token]",
    "[REDACTED:",
    "Basic ",
    TOKEN,
]
TEXTS = st.lists(st.sampled_from(CASES) | st.sampled_from(PARTS) | st.text(max_size=5), max_size=10).map("".join)


@settings(max_examples=200)
@given(TEXTS, st.sampled_from(["", "a.properties", "a.go"]))
def test_lines_hold_and_a_second_scan_changes_nothing(text, path):
    redactor = Redactor(RedactionConfig(patterns=["ED|tok"]), [OWN])
    once, findings = redactor.redact(text, path)
    assert redactor.redact(once, path) == (once, [])
    assert len(findings) == len(MARK.findall(once)) - len(MARK.findall(text))
    pairs = zip(text.split("\n"), once.split("\n"), strict=True)
    changed = {number for number, (before, after) in enumerate(pairs, 1) if before != after}
    assert changed == {finding.line for finding in findings}


def test_no_f_string_eats_the_count_of_a_repeat():
    sources = Path(detectors.__file__).parents[1].rglob("*.py")
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_text())))
    fields = [node.value for node in nodes if isinstance(node, ast.FormattedValue)]

    assert fields
    assert [ast.unparse(field) for field in fields if isinstance(field, ast.Constant | ast.Tuple)] == []


def test_no_pattern_has_a_possessive_group_which_early_python_3_11_gets_wrong():
    sources = Path(__file__).parents[3].glob("reviewbot/**/*.py")
    possessive = r"((?<!\\)\)|\{[A-Z_]+\})([*+?]|\{+[\d,]+\}+)\+"  # after a group, or a pattern put in by name

    assert [path.name for path in sources if re.search(possessive, path.read_text())] == []
