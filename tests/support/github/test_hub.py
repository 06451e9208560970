"""The loopback GitHub, as PyGithub and git see it."""

import subprocess

import pytest
from github import Auth, Github, GithubException
from jsonschema import ValidationError
from requests import ConnectionError

from tests.support.github.description import check_reply
from tests.support.github.fixtures import hub  # noqa: F401

# ruff: noqa: F811


def connect(hub, token=None):
    pace = {"seconds_between_requests": 0, "seconds_between_writes": 0}
    client = Github(auth=Auth.Token(token or hub.token), base_url=hub.api_url, retry=None, **pace)
    return client.get_repo(hub.name)


def refusal(action, *arguments, **options):
    with pytest.raises(GithubException) as raised:
        action(*arguments, **options)
    return raised.value.status


@pytest.mark.parametrize("hub", [{}, {"enterprise": True}], indirect=True)
def test_a_conversation(hub):
    pr = hub.open_pull({"docs/a.md": "A\n"}, fork=True)
    for number in range(35):
        pr.comment("stranger", f"Remark {number}")
    pr.label("triager", "debate:share")
    pr.retitle("Another title")
    repository = connect(hub)
    pull = repository.get_pull(pr.number)

    assert (pull.head.sha, pull.head.repo.full_name) == (pr.head, "author/widgets")
    assert [comment.body for comment in pull.get_issue_comments()] == [comment.body for comment in pr.comments]
    comment = pull.create_issue_comment("First")
    comment.edit("Second")
    comment.create_reaction("eyes")
    assert comment.updated_at > comment.created_at
    assert [reaction.content for reaction in comment.get_reactions()] == ["eyes"]
    assert pull.get_issue_comment(comment.id).reactions["eyes"] == 1
    assert refusal(comment.edit, "x" * 65_537) == 422
    assert [comment.body for comment in pr.bot_comments] == ["Second"]

    assert [label.name for label in pull.get_labels()] == ["debate:share"]
    pull.remove_from_labels("debate:share")
    assert [event.event for event in pull.get_issue_events()] == ["labeled", "renamed", "unlabeled"]
    repository.create_label("debate:record", "ffffff")
    assert refusal(repository.create_label, "debate:record", "ffffff") == 422
    assert [label.name for label in repository.get_labels()] == ["debate:share", "debate:record"]
    assert [repository.get_collaborator_permission(user) for user in ("co-maintainer", "triager")] == ["write", "read"]


def test_files_branches_and_pulls(hub):
    repository, start = connect(hub), hub.storage.branch("main")
    created = repository.create_file("docs/log/决定 1.md", "Add", "one")["content"]
    assert refusal(repository.create_file, created.path, "Add", "again") == 422
    assert refusal(repository.update_file, created.path, "Change", "two", "0" * 40) == 409
    repository.update_file(created.path, "Change", "two", created.sha)
    assert repository.get_contents(created.path).decoded_content == b"two"
    assert [entry.path for entry in repository.get_contents("docs")] == ["docs/log"]

    hub.protected.add("main")
    assert refusal(repository.create_file, "b.md", "Add", "b") == 409
    repository.create_git_ref("refs/heads/log/1", start)
    repository.create_file("b.md", "Add", "b", branch="log/1")
    assert repository.compare("main", "log/1").merge_base_commit.sha == start
    assert repository.get_branch("log/1").commit.sha == repository.get_git_ref("heads/log/1").object.sha
    hub.may_open_pulls = False
    assert refusal(repository.create_pull, "main", "log/1", title="Log") == 403
    pull = connect(hub, hub.record_token).create_pull("main", "log/1", title="Log")
    assert [found.number for found in repository.get_pulls(head="acme:log/1")] == [pull.number]
    repository.get_commit(pull.head.sha).create_status("success", context="reviewbot")
    assert hub.statuses == [{"sha": pull.head.sha, "state": "success", "context": "reviewbot"}]
    hub.pulls[pull.number].merge()
    assert repository.get_pull(pull.number).merged
    assert hub.paths() == ["README.md", "b.md", created.path]


def test_git_needs_the_token_and_fetches_a_fork_by_sha(hub, tmp_path):
    pr = hub.open_pull({"docs/a.md": "A\n"}, fork=True)

    def git(*arguments):
        return subprocess.run(["git", "-c", "core.askPass=true", *arguments], cwd=tmp_path, capture_output=True)

    git("init", "--bare", ".")
    assert git("fetch", f"{hub.repository_url}.git", pr.head).returncode
    git("remote", "add", "origin", f"{hub.repository_url}.git".replace("//", f"//x:{hub.token}@"))
    assert git("fetch", "--depth=1", "--filter=blob:none", "origin", pr.head).returncode == 0
    assert b"?" in git("rev-list", "--objects", "--missing=print", pr.head).stdout
    assert git("show", f"{pr.head}:docs/a.md").stdout == b"A\n"
    assert hub.branches == ["main"]


def test_faults_strike_before_or_after_the_write(hub):
    pr = hub.open_pull({"a.md": "A\n"})
    pull = connect(hub).get_pull(pr.number)
    hub.fail("502")
    hub.fail("rate-limit", at=2)
    hub.fail("dropped", at=3, landed=True)
    assert [refusal(pull.create_issue_comment, text) for text in ("one", "two")] == [502, 403]
    with pytest.raises(ConnectionError):
        pull.create_issue_comment("three")
    hub.read_only = True
    assert refusal(pull.create_issue_comment, "four") == 403
    assert [comment.body for comment in pr.comments] == ["three"]


def test_a_reply_that_departs_from_the_description_is_caught():
    with pytest.raises(ValidationError):
        check_reply("GET /repos/{owner}/{repo}/labels/{name}", 200, {"name": "debate:share"})
