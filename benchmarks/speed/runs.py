"""reviewbot's runs on a pull request. Each is checked to have done its job before its cost counts."""

import os
import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from benchmarks.speed.measure import ROOT, measure
from benchmarks.speed.workload import pull_request
from reviewbot.config import CONFIG_PATH
from tests.shipping import four_rounds
from tests.support.model_api import ModelApi

PYTHON = ROOT / ".venv-run/bin/python"  # the runtime lock alone, as users have it
VENDORS = {"attacker": "acme", "defender": "bolt", "judge": "core"}
KEYS = dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), "dummy-key")
SLOW_EDIT_SECONDS, SLOW_ROUND_SECONDS = 3, 1.5


def imports():
    return measure([PYTHON, "-c", "import detect_secrets, github, jinja2, pydantic, unidiff"])


def help_text():
    return measure([PYTHON, "-P", "-m", "reviewbot", "--help"])


def doc_debate(size):
    with scene(size) as (pr, api):
        pr.comment("maintainer", "/debate")
        return _debate(pr, api)


def doc_debate_through_clis(size):
    with scene(size, four_rounds.codex_and_claude) as (pr, api):
        pr.comment("maintainer", "/debate")
        path = os.pathsep.join([str(ROOT / ".tools/clis/bin"), os.environ["PATH"]])
        return _debate(pr, api, PATH=path, **KEYS)


def story(size):
    """The cost of each run, from the request to a last one that finds nothing due."""
    with scene(size) as (pr, api):
        pr.comment("maintainer", "/debate --diff")
        request = action(pr, "requested")
        pr.label("maintainer", "debate:share")
        debate = _debate(pr, api)
        assert api.wire.count(f"module{size.files - 1}.py") >= 4, "the diff was to reach every round"
        pr.label("maintainer", "debate:record")
        return {"request": request, "debate": debate, "record": action(pr, "recorded"), "idle": action(pr, "idle")}


def fresh_runner(size):
    """The workflow's two jobs for a debate. Each installs reviewbot, then runs it with no bytecode cached."""
    wheels = str(ROOT / ".tools/wheels")
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheels, "UV_OFFLINE": "1", "UV_FIND_LINKS": wheels}
    costs = {}
    with scene(size) as (pr, _):
        pr.comment("maintainer", "/debate")
        for phase, status in {"record": "idle", "debate": "complete"}.items():
            runner = pr.environment()
            costs["install"] = measure([sys.executable, "-I", ROOT / "scripts/install_action.py"], runner | offline)
            python = Path(runner["GITHUB_OUTPUT"]).read_text().strip().removeprefix("python=")
            copy = copy_of(ROOT, Path(runner["RUNNER_TEMP"], "action"))
            costs[f"{phase} job"] = action(pr, status, phase, python=python, **copy)
    return costs


def copy_of(checkout, folder):
    """The variables that run a copy of that checkout, with nothing cached."""
    for name in ("reviewbot", "prompts"):
        shutil.copytree(checkout / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    return {"PYTHONPATH": str(folder)}


def longest_gap_between_rounds(size):
    """With rounds long enough to be shown as progress, and a GitHub that is slow to edit the comment."""
    starts, edits = [], []

    def slow_answer(request):
        if four_rounds.round_of(request) != "probe":
            starts.append(time.perf_counter())
            time.sleep(SLOW_ROUND_SECONDS)
        return four_rounds.answer(request)

    def slow_edit(call):
        if call.method == "PATCH":
            edits.append(time.perf_counter())
            time.sleep(SLOW_EDIT_SECONDS)

    with scene(size) as (pr, api):
        api.answer, pr.hub.on_request = slow_answer, slow_edit
        pr.comment("maintainer", "/debate")
        _debate(pr, api)
    assert edits[0] < starts[-1], "an edit was to be under way during the debate"
    return max(later - earlier for earlier, later in pairwise(starts)) - SLOW_ROUND_SECONDS


def installs_when_nothing_is_due(size):
    """How often npm is started, with two keys and no CLI on the runner."""
    with pull_request(size) as pr, tempfile.TemporaryDirectory() as folder:
        npm, calls = Path(folder, "npm"), Path(folder, "calls")
        npm.write_text(f"#!/bin/sh\necho called >> '{calls}'\n")
        npm.chmod(0o755)
        calls.touch()
        pr.comment("reader", "Thanks!")
        path = os.pathsep.join([folder, os.environ["PATH"]])
        action(pr, "idle", PATH=path, **KEYS)
        return len(calls.read_text().split())


def endpoints(api):
    """Three channels that need no vendor's program, as PR-Agent needs none."""
    config = "[roles]\n" + "".join(f'{role} = ["{vendor}"]\n' for role, vendor in VENDORS.items())
    for vendor in VENDORS.values():
        config += f'[channels.{vendor}]\nkind = "endpoint"\nbase_url = "{api.url}"\n'
        config += f'vendor = "{vendor}"\nmodel = "instant"\n'
    return config


@contextmanager
def scene(size, configure=endpoints):
    with ModelApi() as api, pull_request(size, {CONFIG_PATH: configure(api)}) as pr:
        api.answer = four_rounds.answer
        yield pr, api


def _debate(pr, api, **variables):
    cost = action(pr, "complete", **variables)
    assert [four_rounds.round_of(request) for request in four_rounds.rounds(api)] == four_rounds.ROUNDS
    return cost


def action(pr, status, *phase, python=PYTHON, **variables):
    runner = pr.environment()
    cost = measure([python, "-P", "-m", "reviewbot", "action", *phase], runner | variables, pr.hub)
    outputs = Path(runner["GITHUB_OUTPUT"]).read_text()
    assert f"status={status}\n" in outputs, f"expected {status}, got {outputs}{pr.comments[-1].body}"
    return cost
