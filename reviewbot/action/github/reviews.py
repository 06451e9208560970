"""Comments on the lines of a pull request: posting them as one review, and reading, editing and resolving threads."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from reviewbot.action.github.calls import list_never_edited
from reviewbot.action.github.client import Api, GitHubError, with_retries
from reviewbot.action.github.conversation import account
from reviewbot.action.github.markers import key_of, with_marker, without_marker
from reviewbot.errors import ReviewbotError

MUTATIONS_PER_CALL = 20  # GitHub stops a request that takes ten seconds, and runs its mutations one after another
_THREADS_QUERY = """
query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { id isResolved comments(first: 1) { nodes { id } } }
  } } }
}"""


class LineComment(NamedTuple):
    """A comment to post. Its lines must be ones that `CommentableLines` allows, or GitHub refuses the whole review."""

    key: str  # hidden in the comment, and given back as `ReviewThread.key`
    path: str
    first: int
    last: int
    body: str


class Reply(NamedTuple):
    id: int
    node_id: str
    author: str
    by_person: bool
    body: str
    created: datetime
    updated: datetime
    url: str


class ReviewThread(NamedTuple):
    """A thread that the bot started. All but `replies` describes its first comment."""

    key: str
    node_id: str
    url: str
    body: str  # without the marker
    outdated: bool  # a push has changed its lines
    place: tuple[str, str, int, int]  # its commit, path, and first and last line; the lines are 0 if it is outdated
    replies: tuple[Reply, ...]  # oldest first, by anyone


def post_review(api: Api, number: int, commit: str, body: str, comments: Sequence[LineComment]) -> None:
    """Post one review that neither approves nor requests changes. With no comments, post nothing."""
    if not comments:
        return
    path = f"/pulls/{number}/reviews"
    key = hashlib.sha256(repr((commit, body, list(comments))).encode()).hexdigest()[:16]
    review = {"commit_id": commit, "event": "COMMENT", "body": with_marker(key, body)}
    with_retries(
        lambda: api.call_once("POST", path, **review, comments=[_as_json(comment) for comment in comments]),
        lambda: next((raw for raw in api.pages(path) if key_of(raw) == key), None),
    )


def list_threads(api: Api, number: int) -> list[ReviewThread]:
    """The threads that the bot started, oldest first."""
    listed = {raw["id"]: raw for raw in api.pages(f"/pulls/{number}/comments")}
    comments = [listed[id] for id in sorted(listed)]
    replies: dict[int | None, list[Reply]] = {}
    for raw in comments:
        replies.setdefault(raw.get("in_reply_to_id"), []).append(_reply(raw))
    return [
        ReviewThread(
            key=key,
            node_id=raw["node_id"],
            url=raw["html_url"],
            body=without_marker(raw["body"]),
            outdated=raw.get("line") is None,
            place=(raw["commit_id"], raw["path"], raw.get("start_line") or raw.get("line") or 0, raw.get("line") or 0),
            replies=tuple(replies.get(raw["id"], ())),
        )
        for raw in comments
        if not raw.get("in_reply_to_id") and (key := key_of(raw))
    ]


def edited_replies(api: Api, replies: Sequence[Reply]) -> set[int]:
    """Their ids. `updated` also moves when a pending review is submitted, so GraphQL is asked about those."""
    doubted = {reply.node_id: reply.id for reply in replies if reply.updated != reply.created}
    nodes = list(doubted)
    for start in range(0, len(nodes), 100):
        for node in list_never_edited(api, nodes[start : start + 100]):
            del doubted[node]
    return set(doubted.values())


def edit_threads(api: Api, bodies: Mapping[ReviewThread, str]) -> None:
    """Replace each thread's first comment, unless it already says that or has been deleted."""
    inputs = [
        {"pullRequestReviewCommentId": thread.node_id, "body": with_marker(thread.key, body)}
        for thread, body in bodies.items()
        if body.strip() != thread.body.strip()
    ]
    _mutate(api, "updatePullRequestReviewComment", inputs)


def resolve_threads(api: Api, number: int, threads: Collection[ReviewThread]) -> None:
    """Resolve those that are still open. GitHub allows this only with `contents: write`."""
    first_comments = {thread.node_id for thread in threads}
    inputs = [
        {"threadId": node["id"]}
        for node in (_thread_nodes(api, number) if threads else ())
        if not node["isResolved"] and any(comment["id"] in first_comments for comment in node["comments"]["nodes"])
    ]
    try:
        _mutate(api, "resolveReviewThread", inputs)
    except GitHubError as error:
        if error.status != 403 or error.transient:
            raise
        next_step = "Check that this job has `contents: write` and `pull-requests: write`, or resolve them by hand."
        raise ReviewbotError("GitHub did not let the bot resolve its review comments.", next_step) from None


def _as_json(comment: LineComment) -> dict[str, Any]:
    start = {"start_line": comment.first, "start_side": "RIGHT"} if comment.first < comment.last else {}
    body = with_marker(comment.key, comment.body)
    return {"path": comment.path, "body": body, "line": comment.last, "side": "RIGHT", **start}


def _reply(raw: Any) -> Reply:
    created, updated = datetime.fromisoformat(raw["created_at"]), datetime.fromisoformat(raw["updated_at"])
    return Reply(raw["id"], raw["node_id"], *account(raw["user"]), raw["body"], created, updated, raw["html_url"])


def _thread_nodes(api: Api, number: int) -> Iterator[Any]:
    """Only GraphQL knows a thread's id, and whether it is resolved."""
    page: Any = {"hasNextPage": True, "endCursor": None}
    while page["hasNextPage"]:
        data = api.graphql(_THREADS_QUERY, owner=api.owner, name=api.name, number=number, after=page["endCursor"])
        threads = data["repository"]["pullRequest"]["reviewThreads"]
        yield from filter(None, threads["nodes"])
        page = threads["pageInfo"]


def _mutate(api: Api, mutation: str, inputs: Sequence[Mapping[str, str]]) -> None:
    """Run a mutation once for each input, several to a call. REST would take a call for each."""
    input_type = f"{mutation[0].upper()}{mutation[1:]}Input!"
    for start in range(0, len(inputs), MUTATIONS_PER_CALL):
        variables = {f"input{n}": input for n, input in enumerate(inputs[start : start + MUTATIONS_PER_CALL])}
        declared = ", ".join(f"${name}: {input_type}" for name in variables)
        fields = " ".join(f"{name}: {mutation}(input: ${name}) {{ clientMutationId }}" for name in variables)
        api.graphql(f"mutation({declared}) {{ {fields} }}", **variables)
