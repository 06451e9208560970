"""Routes for commits, branches, files and statuses."""

import base64

from tests.support.github import shapes
from tests.support.github.description import blank
from tests.support.github.pull import BOT
from tests.support.github.routing import Refusal, found, invalid, route

MAX_INLINE_BYTES = 1_000_000
MAX_LISTED = 1_000
MAX_COMPARED_FILES = 300


def _commit(hub, name):
    return found(hub.storage.resolve(f"{name}^{{commit}}"), f"No commit found for the ref {name}")


def _require_contents_write(hub, call):
    if call.user == BOT and not hub.may_write_contents:
        raise Refusal(403, "Resource not accessible by integration")


@route("GET", "/compare/{basehead}")
def compare(hub, call, basehead):
    base, head = (_commit(hub, name) for name in basehead.split("..."))
    merge_base = found(hub.storage.merge_base(base, head) or None, f"No common ancestor between {base} and {head}.")
    behind, ahead = hub.storage.distance(base, head)
    changes = hub.storage.changes(merge_base, head)[:MAX_COMPARED_FILES]
    return blank("commit-comparison") | {
        "url": f"{hub.repository_api_url}/compare/{basehead}",
        "html_url": f"{hub.repository_url}/compare/{basehead}",
        "base_commit": shapes.commit(hub, base),
        "merge_base_commit": shapes.commit(hub, merge_base),
        "status": ("identical", "ahead", "behind", "diverged")[bool(ahead) + 2 * bool(behind)],
        "ahead_by": ahead,
        "behind_by": behind,
        "total_commits": ahead,
        "files": [shapes.changed_file(hub, change, base, head) for change in changes],
    }


@route("GET", "/branches/{branch}")
def get_branch(hub, call, name):
    commit = shapes.commit(hub, found(hub.storage.branch(name), "Branch not found"))
    return blank("branch-with-protection") | {"name": name, "commit": commit, "protected": name in hub.protected}


@route("GET", "/git/ref/{ref}")
def get_ref(hub, call, name):
    return shapes.reference(hub, f"refs/{name}", found(hub.storage.resolve(f"refs/{name}")))


@route("GET", "/git/matching-refs/{ref}")
def list_matching_refs(hub, call, prefix):
    names = [name for name in hub.branches if f"heads/{name}".startswith(prefix)]
    return [shapes.reference(hub, f"refs/heads/{name}", hub.storage.branch(name)) for name in names]


@route("GET", "/git/trees/{tree_sha}")
def get_tree(hub, call, name):
    sha = found(hub.storage.resolve(name))
    entries = [
        {"path": path, "mode": "040000" if kind == "tree" else "100644", "type": kind, "sha": id}
        for kind, id, path in hub.storage.entries(*name.split(":", 1))
    ]
    return {"sha": sha, "truncated": False, "tree": entries}


@route("POST", "/git/refs")
def create_ref(hub, call):
    _require_contents_write(hub, call)
    name, sha = call.body["ref"], call.body["sha"]
    if hub.storage.resolve(name):
        raise Refusal(422, "Reference already exists")
    if call.user == BOT and not hub.may_create_branches:
        raise Refusal(422, "Reference update failed")
    if hub.storage.git("update-ref", name, sha, check=False) is None:
        raise Refusal(422, "Reference update failed")
    return 201, shapes.reference(hub, name, sha)


@route("GET", "/contents/{path}")
def get_contents(hub, call, path):
    ref = call.query.get("ref", hub.default_branch)
    commit = _commit(hub, ref)
    sha, data = found(hub.storage.resolve(f"{commit}:{path}")), hub.storage.read(commit, path)
    if data is None:
        return [
            shapes.entry(hub, ref, f"{path}/{name}".lstrip("/"), id, "dir" if kind == "tree" else "file")
            for kind, id, name in hub.storage.entries(commit, path)[:MAX_LISTED]
        ]
    inline = {"encoding": "base64", "content": base64.encodebytes(data).decode()}
    content = inline if len(data) <= MAX_INLINE_BYTES else {"encoding": "none", "content": ""}
    return shapes.entry(hub, ref, path, sha, size=len(data)) | content


@route("PUT", "/contents/{path}")
def put_contents(hub, call, path):
    _require_contents_write(hub, call)
    branch = call.body.get("branch", hub.default_branch)
    parent = found(hub.storage.branch(branch), f"Branch {branch} not found")
    if branch in hub.protected and call.user == BOT:
        raise Refusal(409, "Repository rule violations found\n\nChanges must be made through a pull request.\n\n")
    if hub.lost_races:
        hub.lost_races -= 1
        raise Refusal(409, f"is at {hub.commit({}, branch)} but expected {parent}")
    existing, expected = hub.storage.resolve(f"{parent}:{path}"), call.body.get("sha")
    if existing and not expected:
        raise Refusal(422, 'Invalid request.\n\n"sha" wasn\'t supplied.')
    if existing and existing != expected:
        raise Refusal(409, f"{path} does not match {expected}")
    data = base64.b64decode(call.body["content"])
    commit = hub.commit({path: data}, branch, call.body["message"], call.user)
    content = shapes.entry(hub, branch, path, hub.storage.resolve(f"{commit}:{path}"), size=len(data))
    content |= {"git_url": "", "download_url": "", "_links": {}}
    return 200 if existing else 201, {
        "content": content,
        "commit": {key: shapes.commit(hub, commit)[key] for key in ("sha", "url", "html_url")},
    }


@route("GET", "/commits/{ref}")
def get_commit(hub, call, name):
    return shapes.commit(hub, _commit(hub, name))


@route("POST", "/statuses/{sha}")
def create_status(hub, call, sha):
    if not hub.may_write_statuses:
        raise Refusal(403, "Resource not accessible by integration")
    if call.body["state"] not in ("error", "failure", "pending", "success"):
        raise invalid("Status", field="state")
    if len(call.body.get("description", "")) > 140:
        raise invalid("Status", field="description", message="description is too long (maximum is 140 characters)")
    hub.statuses.append({"sha": _commit(hub, sha), **call.body})
    now = shapes.time(hub.tick())
    return 201, blank("status") | call.body | {"id": hub.new_id(), "created_at": now, "updated_at": now}
