"""Where a channel says that the material goes, and the settings that it refuses. Nothing is sent."""

import pytest

from reviewbot.channels.kinds import route_named, with_default_model
from reviewbot.config import BUILT_IN_CHANNELS
from reviewbot.errors import ConfigError
from reviewbot.route import Route
from tests.channels.machine import config, table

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
        ("codex", {"workspace_id": "wrkspc_01"}, "Remove `channels.codex.workspace_id`"),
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


@pytest.mark.parametrize("name", BUILT_IN_CHANNELS)
def test_every_built_in_channel_names_its_model(machine, name):
    assert machine.channel(name).route.model


def test_a_model_that_claude_is_passed_in_its_own_variable_is_the_one_named(machine):
    machine.environment["ANTHROPIC_MODEL"] = "claude-haiku-5"

    assert machine.channel("claude", env=["ANTHROPIC_MODEL"]).route.model == "claude-haiku-5"
    assert machine.channel("claude").route.model == "claude-opus-5-6"


@pytest.mark.parametrize(
    ("name", "vendor", "settings", "same"),
    [
        ("codex", "openai", {}, True),
        ("mine", "anthropic", {"kind": "claude"}, True),
        ("mine", "acme", PROGRAM, True),
        ("codex", "openai", {"model": "gpt-6-luna"}, False),
        ("codex", "openai", {"base_url": "https://llm.example"}, False),
    ],
)
def test_a_stored_route_with_no_model_stands_for_the_default_model_only(machine, name, vendor, settings, same):
    stored, now, host = Route(name=name, vendor=vendor), config(table(name, **settings)), machine.host()

    assert (with_default_model(stored, now, host) == route_named(name, now, host)) is same
