"""Routes for a pull request's files, its reviews, and the comments on its lines."""

from tests.support.github import shapes
from tests.support.github.conversation_api import MAX_COMMENT
from tests.support.github.reviews import hunk_lines
from tests.support.github.routing import Refusal, found, route

MAX_FILES = 3_000
STATES = {None: "PENDING", "COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}


def _unprocessable(reason):
    return Refusal(422, "Unprocessable Entity", errors=[reason])


def _body(fields):
    if not fields.get("body", "").strip():
        raise _unprocessable("Body can't be blank")
    if len(fields["body"]) > MAX_COMMENT:
        raise _unprocessable(f"Body is too long (maximum is {MAX_COMMENT} characters)")
    return fields["body"]


def _writable_pull(hub, call, number):
    pr = hub.pull(number)
    if pr.locked:
        raise _unprocessable("Issue is locked")
    if any(review.user == call.user and review.state == "PENDING" for review in pr.reviews):
        raise _unprocessable("User can only have one pending review per pull request")
    return pr


def _commit(pr, call):
    commit = call.body.get("commit_id", pr.head)
    if commit != pr.head and pr.hub.storage.merge_base(commit, pr.head) != commit:
        raise _unprocessable("The commitOID is not part of the pull request")
    return commit


def _anchor(pr, commit, fields):
    """The path, first line and last line. As on GitHub, a refusal does not say which comment is at fault."""
    assert "position" not in fields, "`position` is deprecated, and not modelled"
    assert "LEFT" not in (fields.get("side"), fields.get("start_side")), "deleted lines are not modelled"
    change = next((change for change in pr.changes(commit) if change.path == fields["path"]), None)
    if change is None:
        raise _unprocessable("Path could not be resolved")
    if fields.get("subject_type") == "file":
        return change.path, None, None
    last = fields.get("line")
    first = fields.get("start_line", last)
    if not any(first in hunk and last in hunk for hunk in hunk_lines(change.patch)):
        raise _unprocessable("Line could not be resolved")
    if "start_line" in fields and first >= last:
        raise _unprocessable("Start line must precede the end line")
    return change.path, first, last


def _is_visible(review, call):
    return review.state != "PENDING" or review.user == call.user


@route("GET", "/pulls/{pull_number}/files")
def list_files(hub, call, number):
    pr = hub.pull(number)
    return [shapes.changed_file(hub, change, pr.base_sha, pr.head) for change in call.page(pr.changes()[:MAX_FILES])]


@route("GET", "/pulls/{pull_number}/reviews")
def list_reviews(hub, call, number):
    pr = hub.pull(number)
    return [shapes.review(pr, review) for review in call.page([r for r in pr.reviews if _is_visible(r, call)])]


@route("POST", "/pulls/{pull_number}/reviews")
def create_review(hub, call, number):
    pr, event = _writable_pull(hub, call, number), call.body.get("event")
    if event not in STATES:
        raise _unprocessable("Event is not valid")
    body = _body(call.body) if event in ("COMMENT", "REQUEST_CHANGES") else call.body.get("body", "")
    commit, comments = _commit(pr, call), call.body.get("comments", [])
    if any("subject_type" in fields for fields in comments):
        raise _unprocessable("Field is not defined on DraftPullRequestReviewThread")
    anchored = [(*_anchor(pr, commit, fields), _body(fields)) for fields in comments]
    return shapes.review(pr, pr.review(call.user, anchored, body, state=STATES[event], commit=commit))


@route("GET", "/pulls/{pull_number}/comments")
def list_review_comments(hub, call, number):
    pr = hub.pull(number)
    visible = [(thread, c) for thread in pr.threads for c in thread.comments if _is_visible(c.review, call)]
    return [shapes.review_comment(pr, *pair) for pair in call.page(sorted(visible, key=lambda pair: pair[1].id))]


@route("POST", "/pulls/{pull_number}/comments")
def create_review_comment(hub, call, number):
    if "in_reply_to" in call.body:
        return reply(hub, call, number, call.body["in_reply_to"])
    pr = _writable_pull(hub, call, number)
    commit = _commit(pr, call)
    pr.review(call.user, [(*_anchor(pr, commit, call.body), _body(call.body))], commit=commit)
    return 201, shapes.review_comment(pr, pr.threads[-1], pr.threads[-1].comments[0])


@route("POST", "/pulls/{pull_number}/comments/{comment_id}/replies")
def reply(hub, call, number, id):
    pr = _writable_pull(hub, call, number)
    thread = found(next((thread for thread in pr.threads if thread.comments[0].id == int(id)), None))
    return 201, shapes.review_comment(pr, thread, pr.reply(call.user, thread, _body(call.body)))


@route("PATCH", "/pulls/comments/{comment_id}")
def edit_review_comment(hub, call, id):
    everywhere = ((pr, thread, c) for pr in hub.pulls.values() for thread in pr.threads for c in thread.comments)
    pr, thread, comment = found(next((place for place in everywhere if place[2].id == int(id)), None))
    pr.edit(comment, _body(call.body))
    return shapes.review_comment(pr, thread, comment)
