"""Facts about any pull request: whether it was merged, and which of its lines can take a comment."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import Any, Literal, NamedTuple

from reviewbot.action.github.client import Api

MAX_FILES = 500  # each hundred costs a call
_HUNK_HEADER = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


class PullState(NamedTuple):
    state: Literal["open", "closed", "merged"]  # "closed" means closed without a merge
    base_branch: str
    default_branch: str

    @property
    def merged_into_default(self) -> bool:
        return self.state == "merged" and self.base_branch == self.default_branch


def read_pull_state(api: Api, number: int) -> PullState | None:
    """None if no pull request has that number."""
    if (raw := api.find(f"/pulls/{number}")) is None:
        return None
    base = raw["base"]
    return PullState("merged" if raw["merged"] else raw["state"], base["ref"], base["repo"]["default_branch"])


class CommentableLines(NamedTuple):
    """The first and last line of each hunk of a diff, by path. Lines count from 1, in the file's new version."""

    hunks: Mapping[str, list[tuple[int, int]]]
    pushed: bool = False  # the pull request has a newer commit by now

    def allows(self, path: str, first: int, last: int) -> bool:
        """Whether one comment can cover all of these lines, as a suggestion must."""
        return self.clip(path, first, last) == (first, last)

    def clip(self, path: str, first: int, last: int) -> tuple[int, int] | None:
        """The longest part of these lines that one comment can cover, or None if they are all outside the diff."""
        parts = [(max(first, start), min(last, end)) for start, end in self.hunks.get(path, ())]
        return max((part for part in parts if part[0] <= part[1]), key=lambda part: part[1] - part[0], default=None)


def read_commentable_lines(api: Api, number: int, base: str, commit: str, paths: Collection[str]) -> CommentableLines:
    """For those paths, with the pull request at `commit`. GitHub gives no hunks for a binary or very large file."""
    wanted, hunks, pushed = set(paths), {}, False
    for file, is_from_comparison in _changed_files(api, number, base, commit) if wanted else ():
        pushed = is_from_comparison
        if file["filename"] in wanted:
            spans = [(int(start), int(count or 1)) for start, count in _HUNK_HEADER.findall(file.get("patch") or "")]
            hunks[file["filename"]] = [(start, start + count - 1) for start, count in spans if count]
            if len(hunks) == len(wanted):
                break
    return CommentableLines(hunks, pushed)


def _changed_files(api: Api, number: int, base: str, commit: str) -> Iterator[tuple[Any, bool]]:
    """A pull request lists the files of its newest commit. After a push, a comparison gives up to 300 of ours."""
    for file in islice(api.pages(f"/pulls/{number}/files"), MAX_FILES):
        if file["status"] == "removed":
            continue
        if not file["contents_url"].endswith(commit):
            compared = api.call("GET", f"/compare/{base}...{commit}", per_page=1)
            yield from ((ours, True) for ours in compared.get("files", ()))
            return
        yield file, False
