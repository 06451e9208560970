"""Routes that build a commit and then move a branch to it."""

from tests.support.github import shapes
from tests.support.github.code_api import _require_contents_write
from tests.support.github.pull import BOT
from tests.support.github.routing import Refusal, found, route


def _commit(hub, sha):
    message, tree, *parents = hub.storage.git("show", "-s", "--format=%s%n%T%n%P", sha).decode().splitlines()
    person = {"name": BOT, "email": "git@example.com", "date": shapes.time(hub.now)}
    links = {"url": "", "html_url": ""}
    unsigned = {"verified": False, "reason": "unsigned", "signature": None, "payload": None, "verified_at": None}
    return links | {
        "sha": sha,
        "node_id": "",
        "author": person,
        "committer": person,
        "message": message,
        "tree": {"sha": tree, "url": ""},
        "parents": [links | {"sha": parent} for parent in " ".join(parents).split()],
        "verification": unsigned,
    }


@route("GET", "/git/commits/{commit_sha}")
def get_commit(hub, call, sha):
    return _commit(hub, found(hub.storage.resolve(f"{sha}^{{commit}}")))


@route("POST", "/git/trees")
def create_tree(hub, call):
    _require_contents_write(hub, call)
    base = hub.storage.git("commit-tree", call.body["base_tree"], **_identity(call)).decode().strip()
    files = {entry["path"]: entry["content"] if "content" in entry else entry["sha"] for entry in call.body["tree"]}
    commit = hub.storage.commit(f"refs/scratch/{hub.new_id()}", base, files, "", call.user, hub.now)
    return 201, {"sha": hub.storage.resolve(f"{commit}^{{tree}}"), "truncated": False, "tree": []}


@route("POST", "/git/commits")
def create_commit(hub, call):
    _require_contents_write(hub, call)
    parents = [word for parent in call.body["parents"] for word in ("-p", parent)]
    made = hub.storage.git("commit-tree", call.body["tree"], *parents, "-m", call.body["message"], **_identity(call))
    return 201, _commit(hub, made.decode().strip())


@route("PATCH", "/git/refs/{ref}")
def update_ref(hub, call, name):
    _require_contents_write(hub, call)
    branch, sha = name.removeprefix("heads/"), call.body["sha"]
    if branch in hub.protected and call.user == BOT:
        raise Refusal(422, "Repository rule violations found\n\nChanges must be made through a pull request.\n\n")
    if hub.lost_races:
        hub.lost_races -= 1
        hub.commit({}, branch)
    head = found(hub.storage.branch(branch))
    if not call.body.get("force") and hub.storage.merge_base(head, sha) != head:
        raise Refusal(422, "Update is not a fast forward")
    hub.storage.point(f"refs/{name}", sha)
    for pr in hub.pulls.values():
        if pr.branch == branch and pr.state == "open":
            pr.head = sha
    return shapes.reference(hub, f"refs/{name}", sha)


def _identity(call):
    who = {"NAME": call.user, "EMAIL": "git@example.com"}
    return {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}
