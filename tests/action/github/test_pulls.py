"""A pull request's state, and the lines that can take a comment."""

import random

import pytest

from reviewbot.action.github.client import GitHubError
from reviewbot.action.github.pulls import MAX_FILES, PullState, read_commentable_lines, read_pull_state
from reviewbot.action.github.reviews import LineComment, post_review

TEXT = "".join(f"Line {number}\n" for number in range(1, 41))


def lines_of(api, pr, *paths, commit=None):
    return read_commentable_lines(api, pr.number, pr.base_sha, commit or pr.head, paths)


def test_a_range_must_stay_within_one_hunk(hub, api):
    hub.commit({"a.md": TEXT})
    pr = hub.open_pull({"a.md": TEXT.replace("Line 5\n", "Five\n").replace("Line 30\n", "Thirty\nMore\n")})
    lines = lines_of(api, pr, "a.md")

    assert lines.hunks == {"a.md": [(2, 8), (27, 34)]} and len(hub.api_calls) == 1
    assert lines.allows("a.md", 2, 8) and not lines.allows("a.md", 8, 27) and not lines.allows("b.md", 2, 2)
    assert [lines.clip("a.md", *span) for span in [(1, 3), (7, 30), (9, 26)]] == [(2, 3), (27, 30), None]


def test_unusual_files(hub, api):
    hub.commit({"gone.md": "Gone\n", "old.md": TEXT, "moved.md": TEXT.lower(), "emptied.md": "Text\n"})
    files = {
        "gone.md": None,
        "old.md": None,
        "new.md": TEXT.replace("Line 40", "Last"),
        "moved.md": None,
        "only moved.md": TEXT.lower(),
        "emptied.md": "",
        "image.png": b"\0\1",
        "设计 one.md": "No line end",
        "patch.md": "@@ -1,90 +1,90 @@\r@@ -1,90 +1,90 @@\r\n\f@@ -1,90 +1,90 @@\n",
    }
    hunks = lines_of(api, hub.open_pull(files), *files, "README.md").hunks

    commentable = {path: spans for path, spans in hunks.items() if spans}
    assert commentable == {"new.md": [(37, 40)], "设计 one.md": [(1, 1)], "patch.md": [(1, 2)]}


def test_after_a_push_the_lines_are_those_of_the_commit_that_was_asked_for(hub, api):
    pr = hub.open_pull({"a.md": "One\nTwo\n"}, fork=True)
    earlier = pr.head
    pr.push({"a.md": TEXT})

    assert lines_of(api, pr, "a.md", commit=earlier).hunks == {"a.md": [(1, 2)]}
    assert lines_of(api, pr, "a.md").hunks == {"a.md": [(1, 40)]}


@pytest.mark.parametrize(("paths", "calls"), [([], 0), (["0099.md"], 1), (["0100.md"], 2), (["README.md"], 5)])
def test_no_more_pages_are_read_than_needed(hub, api, paths, calls):
    hub.checked = False
    lines_of(api, hub.open_pull({f"{number:04}.md": "#\n" for number in range(MAX_FILES + 50)}), *paths)
    assert len(hub.api_calls) == calls


@pytest.mark.parametrize("seed", range(5))
def test_github_takes_exactly_the_ranges_that_are_allowed(hub, api, seed):
    pick, old = random.Random(seed), TEXT.splitlines(keepends=True)
    new = "".join(pick.choices([line, "", f"{line}Added\n", "Changed\n"], [30, 1, 1, 1])[0] for line in old)
    hub.commit({"a.md": TEXT})
    pr = hub.open_pull({"a.md": new + "End"})
    lines = lines_of(api, pr, "a.md")

    for first in range(1, 45):
        last = first + pick.choice([0, 0, 1, 9])
        try:
            post_review(api, pr.number, pr.head, "Review", [LineComment("key", "a.md", first, last, "Text")])
        except GitHubError as error:
            assert error.status == 422 and not lines.allows("a.md", first, last)
        else:
            assert lines.allows("a.md", first, last)


def test_the_state_of_a_pull_request(hub, api):
    hub.commit({}, "release")
    pulls = [hub.open_pull({f"{n}.md": "#\n"}, base=base) for n, base in enumerate(["main"] * 3 + ["release"])]
    pulls[1].close()
    pulls[2].merge()
    pulls[3].merge()
    states = [read_pull_state(api, pr.number) for pr in pulls]

    assert [state.state for state in states] == ["open", "closed", "merged", "merged"]
    assert [state.merged_into_default for state in states] == [False, False, True, False]
    assert states[3] == PullState("merged", "release", "main") and hub.file("3.md") is None
    assert read_pull_state(api, hub.open_issue("author", "Not a pull request").number) is None
