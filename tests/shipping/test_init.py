import json
import re
import tomllib

import pytest
import yaml

from reviewbot.cli.commands.init import WORKFLOW_PATH, init
from reviewbot.config import CONFIG_PATH, Budget, ChannelConfig, Config, RedactionConfig, Roles, parse_config
from reviewbot.errors import InputError, UsageError

PINNED = f"acme/reviewbot@{'1f' * 20}"


def actions_used(folder):
    jobs = yaml.safe_load((folder / WORKFLOW_PATH).read_text())["jobs"]
    return [step["uses"] for job in jobs.values() for step in job["steps"]]


def test_it_writes_both_files_and_says_what_is_left(tmp_path):
    said = init(tmp_path, PINNED)

    assert actions_used(tmp_path) == [PINNED, PINNED]
    assert parse_config((tmp_path / CONFIG_PATH).read_bytes()).model_dump() == Config().model_dump()
    secrets = re.findall(r"secrets\.(\w+)", (tmp_path / WORKFLOW_PATH).read_text())
    assert secrets == re.findall(r"gh secret set (\w+)", said) == ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"]
    assert "Merge the workflow into the default branch first" in said and "`/debate doctor`" in said
    assert PINNED not in said


def test_the_commented_config_is_valid_and_has_every_key(tmp_path):
    init(tmp_path, PINNED)
    uncommented = re.sub(r"(?m)^# ", "", (tmp_path / CONFIG_PATH).read_text())
    parse_config(uncommented.encode())

    shown = tomllib.loads(uncommented)
    assert set(shown) == set(Config.model_fields)
    for name, table in {"roles": Roles, "budget": Budget, "redaction": RedactionConfig}.items():
        assert set(shown[name]) == set(table.model_fields)
    assert set().union(*shown["channels"].values()) == set(ChannelConfig.model_fields)


@pytest.mark.parametrize(("mine", "other"), [(WORKFLOW_PATH, CONFIG_PATH), (CONFIG_PATH, WORKFLOW_PATH)])
def test_it_overwrites_nothing(tmp_path, mine, other):
    (tmp_path / mine).parent.mkdir(parents=True)
    (tmp_path / mine).write_text("mine")

    said = init(tmp_path, PINNED)

    assert (tmp_path / mine).read_text() == "mine"
    assert f"Kept {tmp_path / mine}" in said
    assert f"Wrote {tmp_path / other}" in said


def events(folder):
    return yaml.safe_load((folder / WORKFLOW_PATH).read_text())[True]["pull_request"][
        "types"
    ]  # YAML reads `on` as true


@pytest.mark.parametrize(
    ("config", "opens"),
    [
        ("", False),
        ('# auto = "--diff"', False),
        ('auto = "--diff"', True),
        ('auto = ""', True),
        ('auto_check = ""', True),
    ],
)
def test_the_workflow_runs_on_an_opened_pull_request_only_if_the_config_asks(tmp_path, config, opens):
    (tmp_path / ".github").mkdir()
    (tmp_path / CONFIG_PATH).write_text(config)

    assert "--auto" not in init(tmp_path, PINNED)
    assert events(tmp_path) == ["labeled", "closed", *(["opened", "ready_for_review"] if opens else [])]


def test_the_flag_turns_on_both_the_events_and_the_setting(tmp_path):
    init(tmp_path, PINNED, auto=True)

    assert "opened" in events(tmp_path)
    assert parse_config((tmp_path / CONFIG_PATH).read_bytes()).auto == "--diff --lookup"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_flag_adds_the_events_to_an_existing_workflow_once_and_keeps_its_other_changes(tmp_path, newline):
    def customised(folder):
        return (folder / WORKFLOW_PATH).read_text().replace("ubuntu-latest", "ours # é").replace("\n", newline).encode()

    init(tmp_path / "new", PINNED, auto=True)
    init(tmp_path / "old", PINNED)
    (tmp_path / "old" / WORKFLOW_PATH).write_bytes(customised(tmp_path / "old"))

    said = [init(tmp_path / "old", None, auto=True) for _ in range(2)]

    assert (tmp_path / "old" / WORKFLOW_PATH).read_bytes() == customised(tmp_path / "new")
    assert ["Updated" in text for text in said] == [True, False]
    assert "Set `auto = " in said[0]


def test_the_flag_leaves_a_workflow_that_it_does_not_know(tmp_path):
    (tmp_path / WORKFLOW_PATH).parent.mkdir(parents=True)
    (tmp_path / WORKFLOW_PATH).write_text("mine")

    with pytest.raises(InputError, match=r"debate\.yml"):
        init(tmp_path, PINNED, auto=True)
    assert (tmp_path / WORKFLOW_PATH).read_text() == "mine"


def test_a_setting_that_the_workflow_would_never_act_on_is_pointed_out(tmp_path):
    init(tmp_path, PINNED)
    (tmp_path / CONFIG_PATH).write_text('auto_check = "--diff"')

    assert "Run `reviewbot init --auto`" in init(tmp_path, None)
    assert "opened" not in events(tmp_path)


def test_it_does_not_write_through_a_dangling_link(tmp_path):
    (tmp_path / ".github").mkdir()
    (tmp_path / CONFIG_PATH).symlink_to(tmp_path / "elsewhere")

    assert f"Kept {tmp_path / CONFIG_PATH}" in init(tmp_path, PINNED)
    assert not (tmp_path / "elsewhere").exists()


def test_from_a_subfolder_it_writes_at_the_top_of_the_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "docs").mkdir()

    init(tmp_path / "docs", PINNED)

    assert actions_used(tmp_path) == [PINNED, PINNED]
    assert not (tmp_path / "docs/.github").exists()


def test_a_file_in_the_way_is_named(tmp_path):
    (tmp_path / ".github").write_text("mine")

    with pytest.raises(InputError, match=r"debate\.yml` could not be written"):
        init(tmp_path, PINNED)


@pytest.mark.parametrize("action", ["", "acme/reviewbot", "reviewbot@v1", "a/b@v1\nrun: x", "a/b@${{ x }}", "a/b@v1 "])
def test_a_malformed_action_writes_nothing(tmp_path, action):
    with pytest.raises(UsageError, match="OWNER/REPO@REF"):
        init(tmp_path, action)
    assert not list(tmp_path.iterdir())


def test_a_tag_is_used_with_advice_to_pin_it(tmp_path):
    assert "Pin `acme/reviewbot@v1` to a full commit SHA" in init(tmp_path, "acme/reviewbot@v1")
    assert actions_used(tmp_path)[0] == "acme/reviewbot@v1"


@pytest.mark.parametrize(
    ("url", "known"),
    [
        ("https://github.com/acme/reviewbot", True),
        ("ssh://git@github.com/acme/reviewbot.git", True),
        ("https://git.example/acme/reviewbot", False),
        ("file:///srv/reviewbot", False),
    ],
)
def test_without_a_name_the_action_is_the_installed_commit_or_a_marked_placeholder(tmp_path, monkeypatch, url, known):
    record = tmp_path / "site/reviewbot-1.dist-info"
    record.mkdir(parents=True)
    (record / "direct_url.json").write_text(json.dumps({"url": url, "vcs_info": {"commit_id": "1f" * 20}}))
    monkeypatch.syspath_prepend(record.parent)

    said = init(tmp_path, None)

    action = actions_used(tmp_path)[0]
    assert (action == PINNED) is known
    assert (f"replace `{action}`" in said) is not known
