"""The GraphQL requests that we make. They are recognised by their text, since this is no GraphQL server."""

import re

from tests.support.github import shapes
from tests.support.github.pull import BOT
from tests.support.github.routing import route


class Failure(Exception):
    """GraphQL answers 200, with None for the field and an entry in `errors`."""

    def __init__(self, type, message):
        self.error = {"type": type, "message": message}


@route("POST", "/graphql")
def answer(hub, call):
    query, variables = call.body["query"], call.body["variables"]
    if "nodes(ids: $ids) { ... on Comment { id lastEditedAt } }" in query:
        return _last_edits(hub, variables["ids"])
    if "reviewThreads(first: 100, after: $after)" in query:
        return _review_threads(hub, **variables)
    fields = re.findall(r"(?:(\w+): )?(\w+)\(input: \$(\w+)\)", query)
    assert query.startswith("mutation") and fields, f"The loopback GitHub does not know this query: {query}"
    data, errors = {}, []
    for alias, mutation, variable in fields:
        try:
            _require(not hub.archived and not (call.user == BOT and hub.read_only))
            MUTATIONS[mutation](hub, call.user, **variables[variable])
            data[alias or mutation] = {"clientMutationId": None}
        except Failure as failure:
            data[alias or mutation] = None
            errors.append(failure.error | {"path": [alias or mutation]})
    return {"data": data} | ({"errors": errors} if errors else {})


def _require(allowed):
    if not allowed:
        raise Failure("FORBIDDEN", "Resource not accessible by integration")


def _node(nodes, id):
    if id not in nodes:
        raise Failure("NOT_FOUND", f"Could not resolve to a node with the global id of '{id}'")
    return nodes[id]


def _last_edits(hub, ids):
    comments = {f"IC_{comment.id}": comment for pr in hub.pulls.values() for comment in pr.comments}
    comments |= {f"PRRC_{c.id}": c for pr in hub.pulls.values() for thread in pr.threads for c in thread.comments}
    edits = {id: shapes.time(comment.updated_at) if comment.revisions else None for id, comment in comments.items()}
    return {"data": {"nodes": [{"id": id, "lastEditedAt": edits[id]} if id in edits else None for id in ids]}}


def _review_threads(hub, owner, name, number, after=None):
    assert f"{owner}/{name}" == hub.name
    pr, start = hub.pull(number), int(after or 0)
    nodes = [
        {
            "id": f"PRRT_{thread.id}",
            "isResolved": bool(thread.resolved_by),
            "isOutdated": pr.is_outdated(thread),
            "resolvedBy": thread.resolved_by and {"login": thread.resolved_by},
            "comments": {"nodes": [{"id": f"PRRC_{thread.comments[0].id}"}]},
        }
        for thread in pr.threads[start : start + 100]
    ]
    page = {"hasNextPage": len(pr.threads) > start + 100, "endCursor": str(start + len(nodes))}
    return {"data": {"repository": {"pullRequest": {"reviewThreads": {"pageInfo": page, "nodes": nodes}}}}}


def _thread(hub, user, id):
    thread = _node({f"PRRT_{thread.id}": thread for pr in hub.pulls.values() for thread in pr.threads}, id)
    _require(user != BOT or hub.may_write_contents)
    return thread


def _resolve(hub, user, threadId):
    thread = _thread(hub, user, threadId)
    thread.resolved_by = thread.resolved_by or user


def _unresolve(hub, user, threadId):
    _thread(hub, user, threadId).resolved_by = None


def _edit(hub, user, pullRequestReviewCommentId, body):
    comments = {f"PRRC_{c.id}": (pr, c) for pr in hub.pulls.values() for thread in pr.threads for c in thread.comments}
    pr, comment = _node(comments, pullRequestReviewCommentId)
    pr.edit(comment, body)


MUTATIONS = {
    "resolveReviewThread": _resolve,
    "unresolveReviewThread": _unresolve,
    "updatePullRequestReviewComment": _edit,
}
