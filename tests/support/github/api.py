"""Every route: those for the repository, its people and its pull requests are here."""

from tests.support.github import (  # noqa: F401  (they add routes)
    code_api,
    conversation_api,
    git_data_api,
    graphql_api,
    issues_api,
    reviews_api,
    shapes,
)
from tests.support.github.pull import BOT, Pull
from tests.support.github.routing import ROUTES, Refusal, found, invalid, route

__all__ = ["ROUTES"]


@route("GET", "")
def get_repository(hub, call):
    return shapes.repository(hub)


@route("GET", "/collaborators/{username}/permission")
def get_permission(hub, call, login):
    role = found(hub.roles.get(login, "none" if login.endswith("[bot]") else "read"), f"{login} is not a user")
    permission = {"maintain": "write", "triage": "read"}.get(role, role)
    return {"permission": permission, "role_name": role, "user": shapes.user(hub, login) | {"role_name": role}}


@route("GET", "/pulls/{pull_number}")
def get_pull(hub, call, number):
    return shapes.pull(hub.pull(number))


@route("GET", "/pulls")
def list_pulls(hub, call):
    state, head, base = call.query.get("state", "open"), call.query.get("head", ""), call.query.get("base")
    pulls = [shapes.pull(pr) for pr in reversed(hub.pulls.values()) if state in ("all", pr.state)]
    # GitHub ignores a `head` that is not OWNER:BRANCH.
    pulls = [pull for pull in pulls if ":" not in head or pull["head"]["label"] == head]
    return call.page([pull for pull in pulls if base in (None, pull["base"]["ref"])])


@route("POST", "/pulls")
def create_pull(hub, call):
    branch, base = call.body["head"].rpartition(":")[2], call.body["base"]
    if call.user == BOT and not hub.may_open_pulls:
        raise Refusal(403, "GitHub Actions is not permitted to create or approve pull requests.")
    head = hub.storage.branch(branch)
    if not head or not hub.storage.branch(base):
        raise invalid("PullRequest", field="base" if head else "head", code="invalid")
    if any(pr.branch == branch and pr.state == "open" and not pr.fork for pr in hub.pulls.values()):
        raise invalid("PullRequest", message=f"A pull request already exists for {branch}.")
    if hub.storage.merge_base(base, head) == head:
        raise invalid("PullRequest", message=f"No commits between {base} and {branch}")
    title, body = call.body["title"], call.body.get("body", "")
    pr = Pull(hub, title=title, body=body, user=call.user, branch=branch, base=base, fork=False, head=head)
    return 201, shapes.pull(pr)
