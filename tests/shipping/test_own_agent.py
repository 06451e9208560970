"""The real Codex and Claude CLIs: resuming in a new HOME, and offering the skill to their model."""

import json
import re
import subprocess
import sys

import pytest

from reviewbot.cli.commands.init import SKILL_PATHS, init_skill
from tests.shipping import four_rounds
from tests.support.model_api import ModelApi
from tests.support.models import DOC


@pytest.fixture
def project(tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path / "project"], check=True)
    return tmp_path / "project"


@pytest.mark.parametrize("sides", [("codex", "claude"), ("claude", "codex")])
def test_the_attacker_resumes_in_a_new_home_with_its_history_once(machine, keys, project, tmp_path, sides):
    def reviewbot(home, *arguments):
        (tmp_path / home).mkdir()
        environment = machine | keys | {"HOME": str(tmp_path / home)}
        command = [sys.executable, "-P", "-m", "reviewbot", *arguments, "--config", "config.toml"]
        return subprocess.run(command, env=environment, cwd=project, stdin=subprocess.DEVNULL, capture_output=True)

    with ModelApi() as api:
        api.answer = four_rounds.answer
        config = four_rounds.codex_and_claude(api) + '[roles]\nattacker = ["{}"]\ndefender = ["{}"]\n'.format(*sides)
        (project / "docs/design").mkdir(parents=True)
        (project / "docs/design/cache.md").write_text(DOC)
        (project / "config.toml").write_text(f"{config}[budget]\ncalls = 2\n")
        assert reviewbot("first", "debate", "docs/design/cache.md", "--out", "out").returncode == 1
        (project / "config.toml").write_text(config)
        resumed = reviewbot("second", "resume", "out")

    assert resumed.returncode == 0, resumed.stderr
    asked = four_rounds.rounds(api)
    assert [four_rounds.round_of(request) for request in asked] == four_rounds.ROUNDS
    for once in ("8 | Stale avatars", "Your task: review", "The database stays busy.", "# Your last word"):
        assert asked[2].text.count(once) == 1
    assert json.loads((project / "out/debate.json").read_text())["status"] == "complete"


@pytest.mark.parametrize("cli", ["codex", "claude"])
def test_a_cli_in_the_project_offers_the_skill_to_its_model(machine, keys, project, cli):
    init_skill(project)
    (skill,) = {(project / path).read_text() for path in SKILL_PATHS}
    with ModelApi() as api:
        provider = f'{{name="mock", base_url="{api.url}/v1", wire_api="responses", env_key="OPENAI_API_KEY"}}'
        offline = ["-c", "features.plugins=false", "-c", "features.apps=false", "-c", "analytics.enabled=false"]
        command = {
            "codex": ["codex", "exec", "-c", "model_provider=mock", "-c", f"model_providers.mock={provider}", *offline],
            "claude": ["claude", "--print"],
        }[cli]
        aimed = {"ANTHROPIC_BASE_URL": api.url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        pipes = {"stdin": subprocess.DEVNULL, "capture_output": True, "timeout": 120}
        done = subprocess.run([*command, "Hello"], env=machine | keys | aimed, cwd=project, **pipes)

    assert done.returncode == 0, done.stderr
    # Codex lists every skill by its name and file alone, its own too.
    described = re.search(r"description: (.*)", skill)[1] if cli == "claude" else "(file: "
    assert f"- reviewbot-design-debate: {described}" in api.wire
