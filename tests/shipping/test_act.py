"""`act` runs the workflow that `reviewbot init` writes, and action.yml, against the loopback GitHub and model API."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml

from reviewbot.cli.commands.init import WORKFLOW_PATH, init
from tests.shipping.four_rounds import ROUNDS, round_of, rounds
from tests.shipping.repository import commit_all
from tests.support.github.story import Story
from tests.support.models import DOC, DOC_PATH
from tests.support.tools import tool

ACTION = f"acme/reviewbot@{'1f' * 20}"
RUN_ID = "9000000001"
BOTH_JOBS = ["record", "debate"]


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    init(folder, ACTION)
    commit_all(folder)
    return folder


@pytest.fixture
def act(hub, project, release, machine, keys, wheelhouse):
    """Deliver a pull request's last event. `jobs` takes the place of the workflow's own."""

    def deliver(pr, jobs=None):
        if jobs:
            (project / WORKFLOW_PATH).write_text(
                yaml.safe_dump({"on": ["issue_comment", "pull_request"], "jobs": jobs})
            )
        event = pr.environment()
        variables = {name: event[name] for name in ("GITHUB_REPOSITORY", "GITHUB_API_URL", "GITHUB_SERVER_URL")}
        variables |= {"GITHUB_RUN_ID": RUN_ID, **wheelhouse}
        command = [
            *(tool("act"), event["GITHUB_EVENT_NAME"], "--eventpath", event["GITHUB_EVENT_PATH"]),
            *("--platform=ubuntu-latest=-self-hosted", "--no-cache-server", "--container-daemon-socket=-"),
            f"--local-repository={ACTION}={release}",
            *(f"--env={name}={value}" for name, value in variables.items()),
            *(f"--secret={name}={value}" for name, value in {"GITHUB_TOKEN": hub.token, **keys}.items()),
        ]
        environment = {**machine, "ACT_DISABLE_VERSION_CHECK": "1"}
        done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return deliver


def test_a_comment_starts_a_debate_and_a_label_records_it(hub, api, act):
    pr = hub.open_pull({DOC_PATH: DOC})

    pr.comment("maintainer", "/debate")
    act(pr)
    assert [round_of(request) for request in rounds(api)] == ROUNDS
    [comment] = pr.bot_comments
    assert "The decision on O1." in comment.body
    assert hub.token not in api.wire

    pr.label("maintainer", "debate:record")
    act(pr)
    [path] = [path for path in hub.paths() if path.startswith("docs/decisions/")]
    assert "The decision on O1." in hub.file(path)


def test_an_opened_design_is_asked_about_and_the_merge_accepts_its_record(hub, models, project, act):
    init(project, None, auto=True)
    story = Story(hub, models)
    story.configure('auto = "--diff"')

    act(story.pr)
    assert "add the label `debate:share`" in story.next_step and not models.calls("probe")

    story.label("debate:share")
    story.label("debate:record")
    assert story.pr.labels == ["debated"]
    story.pr.merge()
    act(story.pr)
    assert "status: accepted" in story.record


def test_in_a_callers_own_job_it_sets_outputs_and_changes_nothing_else(hub, api, act):
    pr = hub.open_pull({DOC_PATH: DOC})
    pr.comment("maintainer", "/debate")
    outputs = " ".join(f"${{{{ steps.it.outputs.{n} }}}}" for n in ("status", "disputed", "unresolved", "consensus"))
    steps = [
        {"run": "mkdir reviewbot; echo 'raise SystemExit(9)' > reviewbot/__init__.py; echo $PATH > path"},
        {
            "id": "it",
            "uses": ACTION,
            "with": {"openai-api-key": "${{ secrets.OPENAI_API_KEY }}"},
            "env": {"ANTHROPIC_API_KEY": "${{ secrets.ANTHROPIC_API_KEY }}"},
        },
        {"run": 'test "$PATH" = "$(cat path)"; test -z "$PYTHONPATH$OPENAI_API_KEY"'},
        {"run": f'grep -q "The decision on O1" "${{{{ steps.it.outputs.report-path }}}}"; echo outputs: {outputs}'},
    ]

    assert "outputs: complete 1 1 2" in act(pr, {"own": {"runs-on": "ubuntu-latest", "steps": steps}})


def jobs_that_run(act, project, pr):
    """Also checks that the event joins the pull request's queue exactly when it runs the jobs."""
    workflow = yaml.safe_load((project / WORKFLOW_PATH).read_text())
    jobs = {name: job | {"steps": [{"run": f"echo ran:{name}"}]} for name, job in workflow["jobs"].items()}
    jobs["queue"] = {"runs-on": "ubuntu-latest", "steps": [{"run": f"echo queue:{workflow['concurrency']}"}]}

    printed = act(pr, jobs)

    ran = re.findall(r"\| ran:(\S+)", printed)
    assert re.findall(r"\| queue:(\S+)", printed) == [f"debate-{pr.number if ran else RUN_ID}"]
    return ran


@pytest.mark.parametrize(
    ("fork", "action", "text", "runs"),
    [
        (False, "comment", "/debate", True),
        (True, "comment", "Ready, I think.\r\n/Debate --diff", True),
        (False, "comment", "Thanks!", False),
        (False, "label", "debate:share", True),
        (False, "label", "debate:record", True),
        (False, "label", "bug", False),
        (False, "label", "debated", False),
        (True, "label", "debate:share", False),
    ],
)
def test_only_a_command_or_one_of_our_labels_runs_the_jobs(hub, project, act, fork, action, text, runs):
    pr = hub.open_pull({DOC_PATH: DOC}, fork=fork)
    getattr(pr, action)("maintainer", text)

    assert jobs_that_run(act, project, pr) == (BOTH_JOBS if runs else [])


@pytest.mark.parametrize(
    ("auto", "fork", "draft", "runs"),
    [(False, False, False, False), (True, False, False, True), (True, False, True, False), (True, True, False, False)],
)
def test_opening_runs_the_jobs_only_if_init_was_asked_for_that(hub, project, act, auto, fork, draft, runs):
    init(project, None, auto=auto)
    pr = hub.open_pull({DOC_PATH: DOC}, fork=fork, draft=draft)

    assert jobs_that_run(act, project, pr) == (BOTH_JOBS if runs else [])


@pytest.mark.parametrize(
    ("auto", "label", "ending", "runs"),
    [
        (False, "debated", "merge", True),
        (True, "debated", "close", True),
        (False, "bug", "merge", False),
        (True, "bug", "close", False),
    ],
)
def test_merging_or_closing_runs_the_jobs_only_after_a_debate(hub, project, act, auto, label, ending, runs):
    init(project, None, auto=auto)
    pr = hub.open_pull({DOC_PATH: DOC}, draft=ending == "close")
    pr.label("maintainer", label)
    getattr(pr, ending)()

    assert jobs_that_run(act, project, pr) == (BOTH_JOBS if runs else [])


def test_the_workflow_of_an_earlier_release_still_runs_and_leaves_other_pull_requests_alone(hub, api, project, act):
    pasted = Path(__file__).with_name("earlier_workflow.yml").read_text()
    (project / WORKFLOW_PATH).write_text(pasted.replace("OWNER/reviewbot@<ref>", ACTION))
    pr = hub.open_pull({DOC_PATH: DOC})

    act(pr)
    assert not pr.bot_comments and not api.requests

    pr.comment("maintainer", "/debate")
    act(pr)
    assert "The decision on O1." in pr.bot_comments[0].body
