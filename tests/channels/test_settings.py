"""Where a channel says that the material goes, and the settings that it refuses. Nothing is sent."""

import pytest

from reviewbot.errors import ConfigError

ENDPOINT = {"kind": "endpoint", "model": "claude-sonnet-5"}
PROGRAM = {"kind": "command", "vendor": "acme", "command": ["ask"]}


@pytest.mark.parametrize(
    ("name", "settings", "environment", "host"),
    [
        ("claude", {}, {}, ""),
        ("claude", {}, {"ANTHROPIC_BASE_URL": "https://API.anthropic.com:443/"}, ""),
        ("claude", {}, {"ANTHROPIC_BASE_URL": "https://me:p@ss@llm.example:8443/a?key=k"}, "llm.example:8443"),
        ("claude", {}, {"ANTHROPIC_BASE_URL": "https://me:pa/ss@llm.example"}, "an address that is not valid"),
        ("claude", {}, {"ANTHROPIC_BASE_URL": r"https://llm.example\@api.anthropic.com"}, "llm.example"),
        ("claude", {"base_url": "https://mine.example"}, {"ANTHROPIC_BASE_URL": "https://llm.example"}, "mine.example"),
        ("codex", {}, {"OPENAI_BASE_URL": "https://api.openai.com.llm.example/v1"}, "api.openai.com.llm.example"),
        ("codex", {}, {"ANTHROPIC_BASE_URL": "https://llm.example"}, ""),
        ("gemini", {}, {"GOOGLE_GEMINI_BASE_URL": "llm.example:4000"}, "llm.example:4000"),
        ("grok", {}, {"GROK_XAI_API_BASE_URL": "http://[::1]:4000/v1"}, "[::1]:4000"),
        ("copilot", {}, {}, "githubcopilot.com"),
        ("copilot", {}, {"GH_HOST": "acme.ghe.com"}, "acme.ghe.com"),
        ("cursor", {}, {}, ""),
        ("cursor", {"model": "grok-4.6"}, {}, "cursor.sh"),
        ("mine", {**ENDPOINT, "base_url": "https://api.anthropic.com/v1"}, {}, ""),
        ("mine", {**ENDPOINT, "base_url": "https://api.openai.com/v1"}, {}, "api.openai.com"),
        ("mine", {**ENDPOINT, "base_url": "http://localhost:11434"}, {}, "localhost:11434"),
        ("mine", PROGRAM, {"ACME_BASE_URL": "https://llm.example"}, ""),
        ("mine", {**PROGRAM, "env": ["ACME_BASE_URL"]}, {"ACME_BASE_URL": "https://llm.example"}, "llm.example"),
    ],
)
def test_a_route_names_any_host_that_is_not_its_vendors_own(machine, name, settings, environment, host):
    machine.environment |= environment

    assert machine.channel(name, **settings).route.host == host


@pytest.mark.parametrize(
    ("name", "settings", "said"),
    [
        *((name, {"max_tokens": 9}, "max_tokens") for name in ("codex", "grok", "copilot", "cursor")),
        ("mine", {**PROGRAM, "max_tokens": 9}, "Remove `channels.mine.max_tokens`"),
        ("mine", {"kind": "folder", "vendor": "acme", "effort": "low"}, "Remove `channels.mine.effort`."),
        ("mine", {**ENDPOINT, "base_url": "https://api.anthropic.com", "effort": "low"}, "effort"),
        ("cursor", {"effort": "low"}, "effort"),
        ("gemini", {"effort": "max"}, "one of low, medium, high"),
        ("gemini", {"effort": "low", "model": "gemini-2.5-pro"}, "effort"),
        ("codex", {"effort": "hard"}, "'xhigh' or 'max'"),
        ("claude", {"max_tokens": 0}, "greater than 0"),
    ],
)
def test_a_setting_that_a_channel_cannot_honour_is_refused(machine, name, settings, said):
    with pytest.raises(ConfigError, match=said):
        machine.channel(name, **settings)
