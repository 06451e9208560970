"""The whole job on a pull request: `reviewbot action`, PyGithub, git, and the real Codex and Claude CLIs."""

import json
import os
import secrets
import subprocess
import sys
from pathlib import Path

import pytest

from tests.shipping.four_rounds import ROUNDS, round_of, rounds
from tests.support.models import DOC, DOC_PATH

APPROVED = "    return profiles.setdefault(user_id, load_profile(user_id))"
UNAPPROVED = "DISCOUNT_FOR_LARGEST_CUSTOMER = 0.35"


@pytest.fixture
def workflow(machine, keys, tmp_path):
    """Run the workflow's two jobs for the last event, and return each one's outputs. Only `debate` has the keys."""

    def job(pr, phase, exit_code):
        environment = machine | pr.environment() | (keys if phase == "debate" else {})
        command = [sys.executable, "-P", "-m", "reviewbot", "action", phase]
        done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == exit_code, done.stdout + done.stderr
        run.printed += done.stdout + done.stderr + Path(environment["GITHUB_STEP_SUMMARY"]).read_text()
        return dict(line.split("=", 1) for line in Path(environment["GITHUB_OUTPUT"]).read_text().splitlines())

    def run(pr, exit_code=0):
        return {"record": job(pr, "record", 0), "debate": job(pr, "debate", exit_code)}

    run.printed = ""
    return run


def test_from_a_forks_design_doc_to_the_decisions_log(hub, api, keys, workflow):
    leaked, in_env_file = f"ghp_{secrets.token_hex(18)}", secrets.token_hex(8)
    files = {
        DOC_PATH: DOC,
        "src/cache.py": f'TOKEN = "{leaked}"\n\n\ndef profile(user_id):\n{APPROVED}\n',
        "src/.env": f"PIN={in_env_file}\n",
        "billing/prices.py": f"{UNAPPROVED}\n",
    }
    pr = hub.open_pull(files, fork=True)

    # A stranger's command does nothing. A maintainer's gets a request, and still no vendor hears a word.
    pr.comment("stranger", "/debate --diff")
    workflow(pr)
    pr.comment("maintainer", "/debate --diff src/")
    assert workflow(pr)["debate"]["status"] == "requested"
    comment = pr.bot_comments[-1]
    assert "src/cache.py" in comment.body and "debate:share" in comment.body
    assert api.received == []

    # A triage user can apply the label, but it releases nothing.
    pr.label("triager", "debate:share")
    pr.comment("maintainer", "/debate continue")
    workflow(pr)
    assert api.received == [] and pr.approvals == []

    pr.label("maintainer", "debate:share")
    pr.comment("maintainer", "/debate continue")
    outputs = workflow(pr)["debate"]
    counts = [outputs[name] for name in ("status", "disputed", "unresolved", "consensus")]
    assert counts == ["complete", "1", "1", "2"]
    assert "The decision on O1." in comment.body and "debate:record" in comment.body
    report = Path(outputs["report-path"])
    assert json.loads(report.with_name("debate.json").read_text())["status"] == "complete"

    # Codex attacks and has the last word in the same session. Claude defends, and judges in a new one.
    attack, defence, final, judge = asked = rounds(api)
    assert [round_of(request) for request in asked] == ROUNDS
    assert [request.path.partition("?")[0] for request in asked] == ["/v1/responses", "/v1/messages"] * 2
    assert "A renamed user keeps the old name." in defence.prompt
    assert APPROVED not in final.prompt and "Your task: review" in final.text
    assert "Your task: check a review" not in judge.text
    assert [request.text.count(APPROVED) for request in asked] == [1, 1, 1, 1]
    assert "[REDACTED:" in attack.prompt.partition('<file path="src/cache.py"')[2]

    pr.comment("maintainer", "/debate record O1")
    workflow(pr)
    pr.label("maintainer", "debate:record")
    pr.comment("maintainer", "/debate continue")
    assert workflow(pr)["record"]["status"] == "recorded"
    [path] = [path for path in hub.paths() if path.startswith("docs/decisions/")]
    assert "The decision on O1." in hub.file(path)
    assert not any(f"The decision on {item}." in hub.file(path) for item in ("O2", "O3", "O4"))
    assert path in comment.body

    # Running the last event again pays for nothing and writes nothing.
    calls, writes = len(api.received), len(hub.writes)
    assert [outputs["status"] for outputs in workflow(pr).values()] == ["idle", "idle"]
    assert (len(api.received), len(hub.writes)) == (calls, writes)

    for private in (leaked, in_env_file, UNAPPROVED, hub.token):
        assert private not in api.wire
    for request in api.requests:
        own = keys["OPENAI_API_KEY" if "/responses" in request.path else "ANTHROPIC_API_KEY"]
        assert [key for key in keys.values() if key in f"{request.headers}{request.text}"] == [own]
    published = workflow.printed + hub.file(path) + "".join(str(call.body) for call in hub.writes)
    for private in (leaked, in_env_file, hub.token, *keys.values()):
        assert private not in published


def test_clis_are_installed_only_when_a_debate_is_due_and_npm_gets_no_key(hub, api, keys, machine, workflow, tmp_path):
    npm, seen = tmp_path / "bin/npm", tmp_path / "seen"
    npm.parent.mkdir()
    npm.write_text(f"#!/bin/sh\n{{ cat package.json; env; }} >> '{seen}'\nexit 1\n")
    npm.chmod(0o755)
    machine["PATH"] = os.pathsep.join([str(npm.parent), os.environ["PATH"]])
    pr = hub.open_pull({DOC_PATH: DOC, "src/cache.py": APPROVED})

    for user, said in [("stranger", "/debate"), ("maintainer", "/debate help"), ("maintainer", "/debate --diff")]:
        pr.comment(user, said)
        workflow(pr)
    assert not seen.exists()

    pr.label("maintainer", "debate:share")
    workflow(pr, exit_code=1)
    assert "Installing it failed" in pr.bot_comments[-1].body
    asked_for = seen.read_text()
    assert "@openai/codex" in asked_for and "@anthropic-ai/claude-code" in asked_for and "gemini" not in asked_for
    assert not any(secret in asked_for for secret in (hub.token, *keys.values()))
