"""Routes for comments, reactions, labels and their history."""

from tests.support.github import shapes
from tests.support.github.routing import Refusal, found, invalid, route

MAX_COMMENT = 65_536


def _comment(hub, id):
    return found(next(((pr, c) for pr in hub.pulls.values() for c in pr.comments if str(c.id) == id), None))


def _body(call):
    if not call.body["body"].strip():
        raise invalid("IssueComment", field="body", message="Body cannot be blank")
    if len(call.body["body"]) > MAX_COMMENT:
        raise invalid("IssueComment", field="body", message=f"Body is too long (maximum is {MAX_COMMENT} characters)")
    return call.body["body"]


@route("GET", "/issues/comments/{comment_id}")
def get_comment(hub, call, id):
    return shapes.comment(*_comment(hub, id))


@route("PATCH", "/issues/comments/{comment_id}")
def edit_comment(hub, call, id):
    pr, comment = _comment(hub, id)
    pr.edit(comment, _body(call))
    return shapes.comment(pr, comment)


@route("GET", "/issues/{issue_number}/comments")
def list_comments(hub, call, number):
    pr = hub.pull(number)
    return [shapes.comment(pr, comment) for comment in call.page(pr.comments)]


@route("POST", "/issues/{issue_number}/comments")
def create_comment(hub, call, number):
    pr = hub.pull(number)
    if pr.locked:
        raise Refusal(403, "Unable to create comment because issue is locked.")
    return 201, shapes.comment(pr, pr.comment(call.user, _body(call)))


@route("GET", "/issues/comments/{comment_id}/reactions")
def list_reactions(hub, call, id):
    _, comment = _comment(hub, id)
    wanted = [given for given in comment.reactions if call.query.get("content") in (None, given[1])]
    return [shapes.reaction(hub, comment, given) for given in call.page(wanted)]


@route("POST", "/issues/comments/{comment_id}/reactions")
def create_reaction(hub, call, id):
    pr, comment = _comment(hub, id)
    if pr.locked:
        raise Refusal(403, "Resource not accessible by integration")
    given = call.user, call.body["content"]
    if given[1] not in shapes.REACTIONS:
        raise invalid("Reaction", field="content")
    is_new = given not in comment.reactions
    if is_new:
        comment.reactions.append(given)
    return 201 if is_new else 200, shapes.reaction(hub, comment, given)


@route("GET", "/issues/{issue_number}/events")
def list_events(hub, call, number):
    events = hub.pull(number).events
    if hub.history_lag:
        hub.history_lag -= 1
        events = events[:-1]
    return [shapes.event(hub, event) for event in call.page(events)]


@route("GET", "/issues/{issue_number}/labels")
def list_applied_labels(hub, call, number):
    return [shapes.label(hub, name) for name in call.page(hub.pull(number).labels)]


@route("POST", "/issues/{issue_number}/labels")
def add_labels(hub, call, number):
    pr = hub.pull(number)
    for name in call.body["labels"]:
        if name not in hub.labels and not hub.may_create_labels:
            raise Refusal(403, "You do not have permission to create labels on this repository.")
        pr.label(call.user, name)
    return [shapes.label(hub, name) for name in pr.labels]


@route("DELETE", "/issues/{issue_number}/labels/{name}")
def remove_label(hub, call, number, name):
    pr = hub.pull(number)
    pr.unlabel(call.user, found(name if name in pr.labels else None, "Label does not exist"))
    return [shapes.label(hub, name) for name in pr.labels]


@route("GET", "/labels")
def list_labels(hub, call):
    return [shapes.label(hub, name) for name in call.page(list(hub.labels))]


@route("GET", "/labels/{name}")
def get_label(hub, call, name):
    found(hub.labels.get(name))
    return shapes.label(hub, name)


@route("POST", "/labels")
def create_label(hub, call):
    name, description = call.body["name"], call.body.get("description", "")
    if not hub.may_create_labels:
        raise Refusal(403, "Resource not accessible by integration")
    if name in hub.labels:
        raise invalid("Label", field="name", code="already_exists")
    if len(name) > 50 or len(description) > 100:
        raise invalid("Label", message="name or description is too long")
    hub.labels[name] = {"color": call.body.get("color", "ededed"), "description": description}
    return 201, shapes.label(hub, name)
