"""Simple calls to GitHub's API, by name. Each returns GitHub's JSON, unless its type says otherwise."""

import base64
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from reviewbot.action.github.client import Api, GitHubError
from reviewbot.errors import InputError

_MAX_LISTED_CONTENTS = 1_000  # GitHub cuts a folder's listing there, and does not say so

# Pull requests and people


def get_pull(api: Api, number: int) -> Any:
    return api.call("GET", f"/pulls/{number}")


def list_open_pulls(api: Api, branch: str, base: str) -> Any:
    return api.call("GET", "/pulls", head=f"{api.owner}:{branch}", base=base, state="open")


def create_pull(api: Api, branch: str, base: str, title: str, body: str) -> Any:
    return api.call("POST", "/pulls", title=title, body=body, head=branch, base=base)


def get_permission(api: Api, login: str) -> str:
    """One of admin, write, read and none. A deleted account has none."""
    found = api.find(f"/collaborators/{quote(login)}/permission")
    return str(found["permission"]) if found else "none"


# Comments and reactions


def list_comments(api: Api, number: int) -> Iterator[Any]:
    return api.pages(f"/issues/{number}/comments")


def create_comment_once(api: Api, number: int, body: str) -> Any:
    return api.call_once("POST", f"/issues/{number}/comments", body=body)


def edit_comment(api: Api, id: int, body: str, *, retry: bool = True) -> Any:
    return (api.call if retry else api.call_once)("PATCH", f"/issues/comments/{id}", body=body)


def list_never_edited(api: Api, node_ids: list[str]) -> list[str]:
    """Which of up to 100 comments nobody has edited. The REST API does not say."""
    query = "query($ids: [ID!]!) { nodes(ids: $ids) { ... on Comment { id lastEditedAt } } }"
    return [node["id"] for node in api.graphql(query, ids=node_ids)["nodes"] if node and node["lastEditedAt"] is None]


def list_reactions(api: Api, comment_id: int, content: str) -> Iterator[Any]:
    return api.pages(f"/issues/comments/{comment_id}/reactions", content=content)


def create_reaction(api: Api, comment_id: int, content: str) -> None:
    api.call("POST", f"/issues/comments/{comment_id}/reactions", content=content)


# Labels and their history


def list_labels(api: Api) -> Iterator[Any]:
    return api.pages("/labels")


def create_label(api: Api, name: str, color: str, description: str) -> None:
    api.call("POST", "/labels", name=name, color=color, description=description)


def add_label(api: Api, number: int, name: str) -> None:
    api.call("POST", f"/issues/{number}/labels", labels=[name])


def remove_label(api: Api, number: int, name: str) -> None:
    api.call("DELETE", f"/issues/{number}/labels/{quote(name)}")


def list_events(api: Api, number: int) -> Iterator[Any]:
    return api.pages(f"/issues/{number}/events")


# Commits, branches and files


def get_merge_base(api: Api, base: str, head: str) -> str:
    try:
        return str(api.call("GET", f"/compare/{base}...{head}", per_page=1)["merge_base_commit"]["sha"])
    except GitHubError as error:
        if "no common ancestor" not in error.said.lower():
            raise
    cause = "This pull request and its base branch have no common ancestor, so reviewbot cannot tell what it changes."
    raise InputError(cause, "Rebase it onto the base branch.")


def create_status(api: Api, commit: str, state: str, description: str, url: str) -> None:
    api.call("POST", f"/statuses/{commit}", state=state, description=description, context="reviewbot", target_url=url)


def get_branch_head(api: Api, branch: str) -> str:
    return str(api.call("GET", f"/git/ref/heads/{quote(branch)}")["object"]["sha"])


def has_branch(api: Api, branch: str) -> bool:
    return api.find(f"/git/ref/heads/{quote(branch)}") is not None


def list_branches(api: Api, prefix: str) -> list[str]:
    """The names that start with `prefix`."""
    return [ref["ref"].removeprefix("refs/heads/") for ref in api.pages(f"/git/matching-refs/heads/{quote(prefix)}")]


def create_branch(api: Api, branch: str, commit: str) -> None:
    api.call("POST", "/git/refs", ref=f"refs/heads/{branch}", sha=commit)


def find_contents(api: Api, path: str, branch: str) -> Any:
    return api.find(f"/contents/{quote(path)}", ref=branch)


def list_folder(api: Api, folder: str, branch: str) -> list[str]:
    """The names of its files and folders. Where there is no such folder, there are none."""
    found = find_contents(api, folder, branch)
    if not isinstance(found, list):
        return []
    if len(found) < _MAX_LISTED_CONTENTS:
        return [entry["name"] for entry in found]
    return [entry["path"] for entry in api.call("GET", f"/git/trees/{quote(f'{branch}:{folder}', safe='')}")["tree"]]


def put_file(api: Api, path: str, branch: str, text: str, message: str, replaces: str | None) -> None:
    """`replaces` is the id of the blob that the file holds now, or None for a new file."""
    fields = {
        "message": message,
        "content": base64.b64encode(text.encode(errors="surrogateescape")).decode(),
        "branch": branch,
    }
    api.call("PUT", f"/contents/{quote(path)}", **fields, **({"sha": replaces} if replaces else {}))
