"""What the Action installs, and who may hold its token. scripts/install_clis.py does it with the real npm."""

import json
import re

import pytest

from reviewbot.channels.clis.install import PINS
from reviewbot.channels.roles import fill_roles, find_candidates
from reviewbot.errors import ChannelError, ConfigError, DebateError
from tests.channels.machine import READY, config, table

CODEX = """#!/bin/sh
echo '{"type": "item.completed", "item": {"type": "agent_message", "text": "ready"}}'
echo '{"type": "turn.completed"}'
"""
NPM = f"""
import json, os, pathlib, sys
lock = json.load(open("package-lock.json"))
with open(pathlib.Path(sys.argv[0]).parents[1] / "npm.jsonl", "a") as log:
    print(json.dumps({{"lock": lock["name"], "arguments": sys.argv[1:], "environment": dict(os.environ)}}), file=log)
os.makedirs("node_modules/.bin")
with open(os.open("node_modules/.bin/codex", os.O_CREAT | os.O_WRONLY, 0o755), "w") as program:
    program.write({CODEX!r})
"""
OTHER_SIDE = table("blue", kind="command", vendor="bolt", command=READY)


@pytest.fixture
def runner(machine):
    machine.python_program("npm", NPM)
    machine.python_program("node", "")
    machine.environment |= {"OPENAI_API_KEY": "secret-1", "GITHUB_TOKEN": "secret-2", "NODE_AUTH_TOKEN": "secret-3"}
    (machine.root / "npm.jsonl").touch()
    return machine


def convene(machine, *parts, in_action=True):
    settings, host = config(*parts, OTHER_SIDE), machine.host(in_action)
    candidates = find_candidates(settings, host)
    assert machine.noted("npm.jsonl") == ""
    return fill_roles(candidates, settings, host)


def test_only_a_vendor_with_a_key_is_installed_once_and_npm_sees_no_key(runner):
    roles = '[roles]\nattacker = ["claude", "codex", "mini"]\ndefender = ["blue"]'

    cast = convene(runner, roles, table("mini", kind="codex", model="gpt-5-mini"))

    assert cast.channels["attacker"].route.name == "codex"
    assert [skip.name for skip in cast.skipped] == ["claude"]
    [run] = map(json.loads, runner.noted("npm.jsonl").splitlines())
    assert (run["lock"], run["arguments"][:2]) == ("reviewbot-codex", ["ci", "--ignore-scripts"])
    assert "secret-" not in str(run) and run["environment"]["HOME"] != str(runner.home)


def test_a_cli_that_is_on_the_path_is_used_as_it_is(runner):
    (runner.bin / "codex").write_text(CODEX)
    (runner.bin / "codex").chmod(0o755)

    assert convene(runner).channels["defender"].route.name == "codex"
    assert runner.noted("npm.jsonl") == ""


def test_nothing_is_installed_at_a_laptop(runner):
    with pytest.raises(DebateError, match="npm install --global @openai/codex"):
        convene(runner, in_action=False)
    assert runner.noted("npm.jsonl") == ""


def test_a_failed_install_is_a_skipped_channel_with_its_reason(runner):
    runner.python_program("npm", "import sys; sys.exit('npm error code EINTEGRITY')")

    cast = convene(runner, table("red", kind="command", vendor="acme", command=READY))

    assert [skip.name for skip in cast.skipped] == ["codex"]
    assert "EINTEGRITY" in cast.skipped[0].reason


@pytest.mark.parametrize("pin", sorted(PINS.iterdir()), ids=lambda pin: pin.name)
def test_every_package_is_pinned_by_hash_and_names_no_registry(pin):
    packages = json.loads((pin / "package-lock.json").read_text())["packages"]

    assert packages.pop("")["dependencies"] == json.loads((pin / "package.json").read_text())["dependencies"]
    for package in packages.values():
        assert re.fullmatch(r"\d+\.\d+\.\d+\S*", package["version"])
        if "integrity" in package:
            assert package["integrity"].startswith("sha512-")
        else:  # `install` refuses to run such a one
            assert package["optional"] and (package["os"], package["cpu"]) != (["linux"], ["x64"])
        assert "resolved" not in package
        for needed in package.get("dependencies", {}) | package.get("optionalDependencies", {}):
            assert any(path.endswith(f"node_modules/{needed}") for path in packages)


def test_a_platforms_package_that_has_no_hash_is_never_run(runner):
    runner.python_program("npm", "import os; os.makedirs('node_modules/@xai-official/grok-darwin-arm64')")
    runner.python_program("node", f"open({str(runner.root / 'ran')!r}, 'w')")

    with pytest.raises(ChannelError, match=r"no hash for @xai-official/grok-darwin-arm64\. Use a Linux x64 runner"):
        runner.channel("grok").install()
    assert not (runner.root / "ran").exists()


def test_copilot_holds_the_workflows_token_only_when_configured_and_never_for_a_gateway(runner):
    assert "copilot" not in [route.name for route in find_candidates(config(), runner.host())["attacker"]]
    assert runner.channel("copilot").variables()["COPILOT_GITHUB_TOKEN"] == "secret-2"
    assert "secret-2" not in runner.channel("copilot", base_url="https://gateway.example").variables().values()
    assert "secret-2" not in runner.channel("copilot", in_action=False).variables().values()
    with pytest.raises(ConfigError, match="holds a GitHub token"):
        runner.channel("copilot", base_url="https://gateway.example", key_env="GITHUB_TOKEN")
