"""Routes for issues. They share their numbers, and their list, with pull requests."""

from tests.support.github import shapes
from tests.support.github.conversation_api import MAX_COMMENT
from tests.support.github.pull import BOT
from tests.support.github.routing import Refusal, invalid, route

MAX_TITLE = 256


@route("GET", "/issues")
def list_issues(hub, call):
    state, creator, since = call.query.get("state", "open"), call.query.get("creator"), call.query.get("since", "")
    listed = [shapes.issue(pr) for pr in hub.pulls.values()]
    if hub.has_issues:
        listed += [shapes.plain_issue(hub, issue) for issue in hub.issues.values()]
    listed = [raw for raw in listed if state in ("all", raw["state"]) and creator in (None, raw["user"]["login"])]
    return call.page(sorted((raw for raw in listed if raw["updated_at"] >= since), key=lambda raw: -raw["number"]))


@route("POST", "/issues")
def create_issue(hub, call):
    title, body = call.body.get("title", ""), call.body.get("body", "")
    if not hub.has_issues:
        raise Refusal(410, "Issues has been disabled in this repository.")
    if call.user == BOT and not hub.may_write_issues:
        raise Refusal(403, "Resource not accessible by integration")
    if not title.strip() or len(title) > MAX_TITLE:
        raise invalid("Issue", field="title", code="invalid")
    if len(body) > MAX_COMMENT:
        raise invalid("Issue", field="body", message=f"body is too long (maximum is {MAX_COMMENT} characters)")
    # Labels are dropped without an error, as they are for anyone who cannot push.
    labels = call.body.get("labels", []) if call.user != BOT or hub.may_write_contents else []
    return 201, shapes.plain_issue(hub, hub.open_issue(call.user, title, body, labels))
