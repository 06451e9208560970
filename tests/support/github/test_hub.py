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


def test_reviews_and_their_comments(hub):
    pr = hub.open_pull({"a.md": "One\nTwo\nThree\n"})
    repository = connect(hub)
    pull, first_commit = repository.get_pull(pr.number), repository.get_commit(pr.head)
    assert [(file.filename, file.patch) for file in pull.get_files()] == [
        ("a.md", "@@ -0,0 +1,3 @@\n+One\n+Two\n+Three")
    ]

    good = [{"path": "a.md", "line": line, "body": "Why?"} for line in (1, 3)]
    for bad in ({"line": 4}, {"path": "README.md"}, {"start_line": 1}, {"subject_type": "file"}, {"body": " "}):
        assert refusal(pull.create_review, body="Hello", event="COMMENT", comments=[*good, good[0] | bad]) == 422
    assert refusal(pull.create_review, event="COMMENT", comments=good) == 422 and not pr.reviews
    pull.create_review(body="Hello", event="COMMENT", comments=good)
    pr.push({"a.md": "Zero\nChanged\nTwo\nThree\n"})
    one, three = pull.get_review_comments()
    assert [(one.line, one.original_line), (three.line, three.original_line)] == [(None, 1), (4, 3)]

    one.edit("Why not?")
    answer = pull.create_review_comment_reply(one.id, "Because.")
    assert refusal(pull.create_review_comment_reply, answer.id, "Only the first comment takes replies.") == 404
    assert [comment.body for comment in pr.threads[0].comments] == ["Why not?", "Because."]
    assert answer.in_reply_to_id == one.id and len(list(pull.get_reviews())) == 2
    assert pull.create_review_comment("On the file", first_commit, "a.md", subject_type="file").line is None

    hub.commit({}, "elsewhere")
    elsewhere = repository.get_commit("elsewhere")
    assert refusal(pull.create_review, elsewhere, body="Hello", event="COMMENT") == 422


def test_a_review_without_an_event_is_hidden_and_blocks_its_writer(hub):
    pr = hub.open_pull({"a.md": "One\n"})
    pull = connect(hub).get_pull(pr.number)
    fields = {"comments": [{"path": "a.md", "line": 1, "body": "Why?"}]}
    assert pull.requester.requestJsonAndCheck("POST", f"{pull.url}/reviews", input=fields)[1]["state"] == "PENDING"

    assert refusal(pull.create_review, body="Hello", event="COMMENT") == 422
    assert refusal(pull.create_review_comment_reply, pr.threads[0].comments[0].id, "Because.") == 422
    as_others_see_it = connect(hub, hub.record_token).get_pull(pr.number)
    assert not list(as_others_see_it.get_reviews()) and not list(as_others_see_it.get_review_comments())


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_person_applies_suggestions(hub, end):
    pr = hub.open_pull({"a.md": end.join(["One", "Two", "Three", "Four", "Five"])})
    nested, deletion = "Try:\n\n````suggestion\n```\n1\n```\n````\n", "```suggestion\n```"
    comments = [(1, 2, nested), (3, 3, deletion), (5, 5, "```suggestion\n5\n```"), (2, 3, deletion), (4, 4, "Why?")]
    pr.review("maintainer", [("a.md", *comment) for comment in comments])
    for refused in ([pr.threads[0], pr.threads[3]], [pr.threads[4]]):
        with pytest.raises(AssertionError):
            pr.apply_suggestions(*refused)
    pr.apply_suggestions(*pr.threads[:2])
    pr.apply_suggestions(pr.threads[2])

    assert hub.file("a.md", pr.head) == end.join(["```", "1", "```", "Four", "5"])
    assert [pr.is_outdated(thread) for thread in pr.threads] == [True, True, True, True, False]


def test_issues_share_their_numbers_and_their_list_with_pull_requests(hub):
    repository = connect(hub)
    hub.open_pull({"a.md": "A\n"})
    hub.may_write_contents = False
    assert repository.create_issue("Ours", labels=["later"]).labels == []
    hub.open_issue("author", "Theirs").state = "closed"

    assert [issue.number for issue in repository.get_issues()] == [2, 1]
    assert [issue.number for issue in repository.get_issues(state="all", creator="author")] == [3, 1]
    hub.has_issues = False
    assert refusal(repository.create_issue, "Ours") == 410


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
