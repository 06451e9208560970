"""The recipes in docs/recipes.md, and a whole debate between the real CLIs that the pull request story leaves out."""

import json
import re
import subprocess
import sys
from pathlib import Path

from reviewbot.channels.roles import choose, find_candidates, require_vendors
from tests.channels.machine import config, table, write
from tests.support.models import DOC_PATH, anchor, attack, defence, final, objection, ruling
from tests.support.tools import cli_path

LINE = "Each handler is wrapped in @cached with no expiry."


def test_every_recipe_in_the_manual_seats_two_vendors(machine):
    machine.environment |= {
        f"{name}_API_KEY": name for name in ("OPENAI", "ANTHROPIC", "GEMINI", "ACME", "AZURE_OPENAI")
    }
    machine.environment["GITHUB_TOKEN"] = "workflow"
    manual = "".join((Path(__file__).parents[2] / "docs" / page).read_text() for page in ("channels.md", "recipes.md"))
    seated = []
    for recipe in map(config, re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)):
        candidates = find_candidates(recipe, machine.host())
        require_vendors(candidates, recipe, machine.host())
        seated.append(" ".join(route.vendor for route in choose(candidates).values()))

    assert seated == [
        "openai anthropic google",
        "openai anthropic anthropic",
        *["openai anthropic google"] * 2,
        "alibaba google google",
        "acme openai anthropic",
    ]


def test_gemini_attacks_grok_defends_and_copilot_judges(machine, api, cli_cache):
    cited = [anchor(LINE.replace("@", "＠"), line=3)]  # as the models are shown it
    replies = [attack(objection(anchors=cited)), defence(ruling(anchors=cited)), final(O1="agree"), {"findings": []}]
    api.answer = lambda request: "ready" if "Reply with one word" in request.prompt else replies.pop(0)
    roles = '[roles]\nattacker = ["codex", "gemini"]\ndefender = ["grok"]\njudge = ["copilot"]\n'
    channels = [table(name, base_url=api.url) for name in ("codex", "gemini", "grok", "copilot")]
    project = machine.root / "project"
    write(project, {DOC_PATH: f"# Cache\n\n{LINE}\n", ".github/reviewbot.toml": "\n".join([roles, *channels])})
    machine.environment |= {f"{name}_API_KEY": f"dummy-{name}" for name in ("GEMINI", "XAI", "COPILOT_PROVIDER")}
    machine.environment["PATH"] += f":{cli_path()}"
    machine.watched_program("copilot", f"{cli_path()}/copilot", cli_cache)
    machine.reach_only(api)

    command = [sys.executable, "-m", "reviewbot", "debate", DOC_PATH, "--out", "out"]
    run = subprocess.run(command, cwd=project, env=machine.environment, stdin=subprocess.DEVNULL, capture_output=True)

    assert run.returncode == 0, run.stderr
    outcome = json.loads((project / "out" / "debate.json").read_text())
    [item] = outcome["items"]
    assert (item["category"], item["evidence"][0]["sentence"]) == ("consensus", LINE)
    assert [seat["route"]["vendor"] for seat in outcome["seats"]] == ["google", "xai", "openai"]
    assert "codex login" in (project / "out" / "report.md").read_text()
