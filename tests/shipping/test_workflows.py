"""action.yml and every workflow that we ship, read as text and by both linters."""

import re
import subprocess

import pytest
import yaml

from reviewbot.cli.commands.init import WORKFLOW_PATH, init
from tests.shipping.repository import ROOT
from tests.support.tools import tool

STARTER = (ROOT / "reviewbot/cli/starter/debate.yml").read_text()
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def lint(*workflows, actions=()):
    for command in ([tool("actionlint"), *workflows], [tool("zizmor"), "--offline", *workflows, *actions]):
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_our_workflows_and_the_action_pass_both_linters():
    lint(*(ROOT / ".github/workflows").glob("*.yml"), actions=[ROOT / "action.yml"])


@pytest.mark.parametrize(("action", "auto"), [(None, False), (f"acme/reviewbot@{'1f' * 20}", True)])
def test_what_init_writes_passes_both_linters(tmp_path, action, auto):
    init(tmp_path, action, auto=auto)
    lint(tmp_path / WORKFLOW_PATH)


def test_the_job_that_can_push_has_no_secret_and_the_job_with_secrets_cannot_push():
    jobs = yaml.safe_load(STARTER)["jobs"]

    assert jobs["record"]["permissions"]["contents"] == "write"
    assert "secrets" not in str(jobs["record"])
    assert jobs["debate"]["permissions"]["contents"] == "read"


def test_every_job_has_a_time_limit():
    workflows = [STARTER, *(file.read_text() for file in (ROOT / ".github/workflows").glob("*.yml"))]

    assert all(job["timeout-minutes"] <= 60 for text in workflows for job in yaml.safe_load(text)["jobs"].values())


def test_our_own_workflow_is_the_starter_with_the_default_branch_as_the_action():
    ours, starter = yaml.safe_load((ROOT / WORKFLOW_PATH).read_text()), yaml.safe_load(STARTER)
    for job in ours["jobs"].values():
        assert job["steps"].pop(0)["with"]["ref"] == "${{ github.event.repository.default_branch }}"
        job["steps"][0]["uses"] = "OWNER/reviewbot@<ref>"

    assert ours == starter


def test_the_readme_shows_the_workflow_that_init_writes():
    shown = re.search(r"(?s)```yaml\n(.*?)```", (ROOT / "README.md").read_text())[1]

    assert yaml.safe_load(shown) == yaml.safe_load(STARTER)


def test_the_setup_page_names_every_input_and_output():
    in_tables = set(re.findall(r"(?m)^\| `([\w-]+)`", (ROOT / "docs/setup.md").read_text()))

    assert in_tables >= {*ACTION["inputs"], *ACTION["outputs"]}
