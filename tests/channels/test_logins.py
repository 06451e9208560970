"""At a laptop the real CLIs use the person's login, and nothing else of theirs. Every login here is made up."""

import base64
import json
from datetime import UTC, datetime

import pytest

from reviewbot.channels.roles import find_candidates
from tests.channels.machine import config, failure_of, say, write
from tests.channels.temptations import INSTRUCTION, customisations
from tests.support.tools import cli_path

TOKEN = "made-up-login-token"
RENEWAL_URL = "CODEX_REFRESH_TOKEN_URL_OVERRIDE"
NEXT_CENTURY = 4_102_444_800


def id_token():
    claims = {"exp": NEXT_CENTURY, "https://api.openai.com/auth": {"chatgpt_plan_type": "plus"}}
    return ".".join(
        base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in ({}, claims, 0)
    )


def login(cli):
    now = datetime.now(UTC).isoformat()
    account = {"host": "https://github.com", "login": "maintainer"}
    return {
        "codex": {
            ".codex/auth.json": {
                "tokens": {"id_token": id_token(), "access_token": TOKEN, "refresh_token": "r", "account_id": "a"},
                "last_refresh": now,
            }
        },
        "claude": {
            ".claude/.credentials.json": {
                "claudeAiOauth": {"accessToken": TOKEN, "expiresAt": NEXT_CENTURY * 1000, "scopes": ["user:inference"]}
            }
        },
        "gemini": {".gemini/oauth_creds.json": {"access_token": TOKEN, "expiry_date": NEXT_CENTURY * 1000}},
        "grok": {
            ".grok/auth.json": {
                "https://auth.x.ai::b1a00492-073a-47ea-816f-4c329264a828": {  # the issuer and the CLI's public id
                    "key": TOKEN,
                    "auth_mode": "oidc",
                    "user_id": "maintainer",
                    "create_time": now,
                    "expires_at": "2100-01-01T00:00:00Z",
                }
            }
        },
        "copilot": {".copilot/config.json": {"loggedInUsers": [account], "trustedFolders": ["/"]}},
    }[cli]


@pytest.fixture
def laptop(machine, api):
    machine.environment[RENEWAL_URL] = f"{api.url}/token"
    machine.environment["PATH"] += f":{cli_path()}"
    machine.reach_only(api)
    write(machine.home, customisations(machine.root / "trace"))
    return machine


@pytest.mark.parametrize("cli", ["codex", "claude", "grok"])
def test_a_subscription_answers_with_no_key_and_none_of_the_persons_settings(laptop, api, monkeypatch, cli):
    write(laptop.home, login(cli))
    session = laptop.channel(cli, in_action=False, base_url=api.url, timeout=60).open()
    first = say(session, "Here is the material.").text
    api.fail(429)
    monkeypatch.setattr(session.channel.host, "sleep", lambda _: api.fail(None))

    assert [first, say(session, "Your last word?").text] == ["ready", "ready"]

    last = api.requests[-1]
    assert f"Bearer {TOKEN}" in last.headers.values() and "Here is the material." in last.text
    assert last.text.count("Your last word?") == 1
    assert INSTRUCTION not in api.wire
    assert not (laptop.root / "trace").exists()
    if cli == "codex":
        assert f"/{last.headers['version']} " in last.headers["user-agent"]


def test_a_gateway_that_claude_has_saved_is_named_and_never_outranks_the_one_that_was_shown(laptop, api):
    saved = {"env": {"ANTHROPIC_BASE_URL": f"{api.url}/saved"}}
    write(laptop.home, login("claude") | {".claude.json": saved, ".claude/settings.json": saved})

    say(laptop.channel("claude", in_action=False, base_url=f"{api.url}/shown").open())

    assert [request.path.split("/")[1] for request in api.requests] == ["shown"]
    assert laptop.channel("claude", in_action=False).route.host == api.url.removeprefix("http://")


@pytest.mark.parametrize(("cli", "command"), [("codex", "codex login"), ("claude", "claude auth login")])
def test_a_refused_login_names_the_command_that_renews_it(laptop, api, cli, command):
    write(laptop.home, login(cli))
    api.fail(401)
    api.pages["/token"] = 401, {"error": {"code": "refresh_token_expired"}}

    error = failure_of(laptop.channel(cli, in_action=False, base_url=api.url, env=[RENEWAL_URL]).open())

    assert (error.fault, error.next_step.partition(",")[0]) == ("auth", f"Sign in with `{command}`"), error


def test_a_token_that_the_cli_renews_is_saved_for_the_person(laptop, api):
    write(laptop.home, login("codex"))
    api.fail(401, times=2)
    api.pages["/token"] = 200, {"id_token": id_token(), "access_token": "renewed", "refresh_token": "the-next-one"}

    assert say(laptop.channel("codex", in_action=False, base_url=api.url, env=[RENEWAL_URL]).open()).text == "ready"

    assert "the-next-one" in (laptop.home / ".codex" / "auth.json").read_text()


def test_logins_fill_the_roles_at_a_laptop_and_never_in_the_action(laptop):
    for cli in ("claude", "gemini", "copilot"):
        write(laptop.home, login(cli))

    at_the_laptop = find_candidates(config(), laptop.host(in_action=False))

    assert [route.name for route in at_the_laptop["attacker"]] == ["claude", "gemini", "copilot"]
    assert find_candidates(config(), laptop.host(in_action=True))["attacker"] == []


@pytest.mark.parametrize(
    ("cli", "lent", "kept_back"),
    [("gemini", TOKEN, "mcpServers"), ("copilot", "maintainer", "trustedFolders")],
)
def test_a_login_that_only_its_vendor_can_check_is_lent_alone(laptop, cli, lent, kept_back):
    write(laptop.home, login(cli))

    home = laptop.channel(cli, in_action=False).home

    found = "".join(file.read_text() for file in home.rglob("*") if file.is_file())
    assert lent in found and kept_back not in found and INSTRUCTION not in found


@pytest.mark.parametrize("variable", ["CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_API_KEY"])
def test_a_subscription_token_works_in_the_action_under_either_name(laptop, api, variable):
    token = "-".join(["sk", "ant", "oat01", "dummy"])
    laptop.environment |= {"ANTHROPIC_API_KEY": "", variable: token}

    assert say(laptop.channel("claude", base_url=f"{api.url}/v1/").open()).text == "ready"

    assert api.requests[-1].path.startswith("/v1/messages")
    assert api.requests[-1].headers["Authorization"] == f"Bearer {token}"


def test_a_version_managers_shim_still_finds_the_program(laptop, api):
    laptop.environment["OPENAI_API_KEY"] = "dummy"
    write(laptop.home, {".tool-versions": cli_path()})
    write(laptop.bin, {"codex": '#!/bin/sh\nexec "$(cat ~/.tool-versions)/codex" "$@"'})
    (laptop.bin / "codex").chmod(0o755)

    assert say(laptop.channel("codex", in_action=False, base_url=api.url).open()).text == "ready"
