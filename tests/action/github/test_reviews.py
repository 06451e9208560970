"""Posting a review, and reading, editing and resolving its threads."""

import random

import pytest

from reviewbot.action.github.client import GitHubError
from reviewbot.action.github.markers import key_of, with_marker, without_marker
from reviewbot.action.github.pulls import read_commentable_lines
from reviewbot.action.github.reviews import LineComment, edit_threads, list_threads, post_review, resolve_threads
from reviewbot.errors import ReviewbotError
from tests.support.github.pull import BOT
from tests.support.github.server import FAULTS

TEXT = "".join(f"Line {number}\n" for number in range(1, 131))


@pytest.fixture
def pr(hub):
    return hub.open_pull({"a.md": TEXT})


def post(api, pr, count=2, commit=None):
    comments = [LineComment(f"O{n}", "a.md", n, n, f"Finding {n}") for n in range(1, count + 1)]
    post_review(api, pr.number, commit or pr.head, "See the report.", comments)


@pytest.mark.parametrize("hub", [{}, {"enterprise": True}], indirect=True)
def test_sixteen_threads_take_six_calls_from_posting_to_resolving(hub, api, pr):
    read_commentable_lines(api, pr.number, pr.base_sha, pr.head, ["a.md"])
    post(api, pr, 16)
    threads = list_threads(api, pr.number)
    edit_threads(api, {thread: f"Fixed. {thread.body}" for thread in threads})
    resolve_threads(api, pr.number, threads)

    assert len(hub.api_calls) == 6
    assert [review.state for review in pr.reviews] == ["COMMENTED"]
    assert [thread.resolved_by for thread in pr.threads] == [BOT] * 16
    expected = [(f"O{n}", f"Fixed. Finding {n}") for n in range(1, 17)]
    assert [(thread.key, thread.body) for thread in list_threads(api, pr.number)] == expected


def test_nothing_to_do_costs_no_write(hub, api, pr):
    post(api, pr, 0)
    resolve_threads(api, pr.number, [])
    assert not hub.api_calls

    post(api, pr, 1)
    pr.resolve("author", pr.threads[0])
    (thread,) = list_threads(api, pr.number)
    edit_threads(api, {thread: thread.body})
    resolve_threads(api, pr.number, [thread])
    assert len(hub.writes) == 1 and pr.threads[0].resolved_by == "author"


@pytest.mark.parametrize("landed", [False, True])
@pytest.mark.parametrize("kind", FAULTS)
def test_a_review_is_posted_once_whether_or_not_the_failed_try_took_effect(hub, api, pr, kind, landed):
    post(api, pr, 1)
    hub.fail(kind, only="POST .*/reviews", landed=landed)
    post(api, pr, 2)
    assert len(pr.reviews) == 2 and len(pr.threads) == 3


def test_a_review_is_not_sent_again_if_we_cannot_look_for_it(hub, api, pr):
    hub.fail("502", landed=True, times=100)
    with pytest.raises(GitHubError):
        post(api, pr)
    assert len(pr.reviews) == 1


def test_one_bad_line_refuses_the_whole_review(hub, api, pr):
    with pytest.raises(GitHubError, match="Line could not be resolved") as raised:
        post(api, pr, 131)
    assert raised.value.status == 422 and not pr.threads and len(hub.api_calls) == 1


def test_a_review_of_an_earlier_commit_is_outdated_only_where_lines_changed(api, pr):
    earlier = pr.head
    pr.push({"a.md": TEXT.replace("Line 1\n", "Changed\nAdded\n")})
    post(api, pr, commit=earlier)
    assert [thread.outdated for thread in list_threads(api, pr.number)] == [True, False]


def test_replies_belong_to_their_threads_and_a_copied_marker_counts_for_nothing(api, pr):
    post(api, pr)
    first, second = pr.threads
    pr.review("stranger", [("a.md", 1, 1, first.body)])
    pr.review(BOT, [("a.md", 1, 1, "Another workflow's comment")])
    pr.reply("author", second, "It is cached.")
    pr.reply("helper[bot]", first, second.body)
    pr.reply("maintainer", second, "Agreed.")
    one, two = list_threads(api, pr.number)

    assert [(reply.author, reply.by_person) for reply in one.replies] == [("helper[bot]", False)]
    assert [(r.author, r.body) for r in two.replies] == [("author", "It is cached."), ("maintainer", "Agreed.")]


def test_more_threads_than_fit_a_page_or_a_call(hub, api, pr):
    hub.checked = False
    post(api, pr, 130)
    chosen = list_threads(api, pr.number)[80:]
    edit_threads(api, dict.fromkeys(chosen, "Fixed."))
    resolve_threads(api, pr.number, chosen)

    done = [(bool(thread.resolved_by), thread.body.endswith("Fixed.")) for thread in pr.threads]
    assert done == [(False, False)] * 80 + [(True, True)] * 50


@pytest.mark.parametrize("landed", [False, True])
def test_a_deleted_thread_and_a_failed_try_cost_the_others_nothing(hub, api, pr, landed):
    post(api, pr)
    threads = list_threads(api, pr.number)
    del pr.threads[0]
    hub.fail("502", landed=landed)
    edit_threads(api, dict.fromkeys(threads, "Fixed."))
    hub.fail("502", at=2, landed=landed)
    resolve_threads(api, pr.number, threads)

    assert pr.threads[0].body.endswith("Fixed.") and pr.threads[0].resolved_by == BOT


def test_a_missing_permission_is_named(hub, api, pr):
    post(api, pr)
    threads = list_threads(api, pr.number)
    hub.may_write_contents = False
    with pytest.raises(ReviewbotError, match="`contents: write`"):
        resolve_threads(api, pr.number, threads)
    hub.read_only = True
    with pytest.raises(GitHubError, match="`pull-requests: write`"):
        edit_threads(api, dict.fromkeys(threads, "Fixed."))


def test_any_key_comes_back_whatever_the_body_holds():
    pick, pieces = random.Random(1), ["-->", "<!--", " ", "\n", "%41", "é", "O1", "/", with_marker("other", "")]
    for _ in range(300):
        key, body = ("".join(pick.choices(pieces, k=pick.randint(1, 5))) for _ in range(2))
        marked = with_marker(key, body)
        assert key_of({"user": {"login": BOT, "type": "Bot"}, "body": marked}) == key
        assert without_marker(marked) == body.lstrip("\n") and marked.partition("\n")[0].count(">") == 1
