"""The hub's state as GitHub's JSON."""

from urllib.parse import quote

from tests.support.github.description import blank

REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes")


def time(moment):
    return moment and moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def user(hub, login):
    return blank("simple-user") | {
        "login": login,
        "type": "Bot" if login.endswith("[bot]") else "User",
        "url": f"{hub.api_url}/users/{quote(login)}",
        "html_url": f"{hub.url}/{quote(login)}",
    }


def repository(hub, fork_of=None):
    owner, name = hub.name.split("/")
    full_name = f"{fork_of or owner}/{name}"
    return {
        **blank("repository"),
        **blank("full-repository"),
        **dict.fromkeys(("created_at", "updated_at", "pushed_at"), time(hub.now)),
        "id": 2 if fork_of else 1,
        "name": name,
        "full_name": full_name,
        "owner": user(hub, fork_of or owner),
        "fork": bool(fork_of),
        "default_branch": hub.default_branch,
        "has_issues": hub.has_issues,
        "url": f"{hub.api_url}/repos/{full_name}",
        "html_url": f"{hub.url}/{full_name}",
        "clone_url": f"{hub.url}/{full_name}.git",
    }


def label(hub, name):
    url = f"{hub.repository_api_url}/labels/{quote(name)}"
    return blank("label") | hub.labels[name] | {"name": name, "url": url}


def _conversation(pr):
    return {
        "id": pr.number,
        "number": pr.number,
        "title": pr.title,
        "body": pr.body or None,
        "state": pr.state,
        "locked": pr.locked,
        "user": user(pr.hub, pr.user),
        "labels": [label(pr.hub, name) for name in pr.labels],
        "comments": len(pr.comments),
        "created_at": time(pr.created_at),
        "updated_at": time(pr.hub.now),
        "html_url": f"{pr.hub.repository_url}/pull/{pr.number}",
    }


def issue(pr):
    """A pull request as the list of issues and an `issue_comment` payload show it. It names no commit."""
    links = dict.fromkeys(("diff_url", "html_url", "patch_url"))
    links |= {"url": f"{pr.hub.repository_api_url}/pulls/{pr.number}", "merged_at": time(pr.merged_at)}
    url = f"{pr.hub.repository_api_url}/issues/{pr.number}"
    return blank("issue") | _conversation(pr) | {"url": url, "pull_request": links}


def plain_issue(hub, issue):
    return blank("issue") | {
        "id": issue.number,
        "number": issue.number,
        "title": issue.title,
        "body": issue.body or None,
        "state": issue.state,
        "user": user(hub, issue.user),
        "labels": [label(hub, name) for name in issue.labels],
        "created_at": time(issue.created_at),
        "updated_at": time(issue.created_at),
        "url": f"{hub.repository_api_url}/issues/{issue.number}",
        "html_url": f"{hub.repository_url}/issues/{issue.number}",
    }


def pull(pr):
    def end(ref, sha, fork_of=None):
        home = repository(pr.hub, fork_of)
        return {"label": f"{home['owner']['login']}:{ref}", "ref": ref, "sha": sha, "repo": home, "user": home["owner"]}

    return {
        **blank("pull-request"),
        **_conversation(pr),
        "url": f"{pr.hub.repository_api_url}/pulls/{pr.number}",
        "issue_url": f"{pr.hub.repository_api_url}/issues/{pr.number}",
        "base": end(pr.base, pr.base_sha),
        "head": end(pr.branch, pr.head, pr.user if pr.fork else None) | ({"repo": None} if pr.fork_is_deleted else {}),
        "draft": pr.draft,
        "mergeable": pr.mergeable,
        "merged": bool(pr.merged_at),
        "merged_at": time(pr.merged_at),
    }


def comment(pr, comment):
    url = f"{pr.hub.repository_api_url}/issues/comments/{comment.id}"
    given = [content for _, content in comment.reactions]
    rollup = {"url": f"{url}/reactions", "total_count": len(given), **{name: given.count(name) for name in REACTIONS}}
    return blank("issue-comment") | {
        "id": comment.id,
        "node_id": f"IC_{comment.id}",
        "url": url,
        "html_url": f"{pr.hub.repository_url}/pull/{pr.number}#issuecomment-{comment.id}",
        "issue_url": f"{pr.hub.repository_api_url}/issues/{pr.number}",
        "user": user(pr.hub, comment.user),
        "author_association": pr.hub.associations.get(comment.user, "NONE"),
        "body": comment.body,
        "created_at": time(comment.created_at),
        "updated_at": time(comment.updated_at),
        "reactions": rollup,
    }


def reaction(hub, comment, given):
    return blank("reaction") | {
        "id": comment.reactions.index(given) + 1,
        "user": user(hub, given[0]),
        "content": given[1],
        "created_at": time(comment.created_at),
    }


def event(hub, event):
    shape = blank("labeled-issue-event") | {
        "id": event.id,
        "url": f"{hub.repository_api_url}/issues/events/{event.id}",
        "event": event.event,
        "actor": user(hub, event.actor),
        "created_at": time(event.created_at),
        "label": {"name": event.label, "color": "ededed"},
    }
    if event.label is None:
        del shape["label"]
        shape["lock_reason"] = None  # the description has no shape for `closed` or `merged`; `locked` is the nearest
    return shape


def commit(hub, sha):
    links = {"url": f"{hub.repository_api_url}/commits/{sha}", "html_url": f"{hub.repository_url}/commit/{sha}"}
    return blank("commit") | links | {"sha": sha}


def reference(hub, name, sha):
    target = {"type": "commit", "sha": sha, "url": f"{hub.repository_api_url}/git/commits/{sha}"}
    return blank("git-ref") | {"ref": name, "url": f"{hub.repository_api_url}/git/{quote(name)}", "object": target}


def entry(hub, ref, path, sha, kind="file", size=0):
    url = f"{hub.repository_api_url}/contents/{quote(path)}?ref={quote(ref)}"
    html_url = f"{hub.repository_url}/blob/{quote(ref)}/{quote(path)}"
    return {
        "type": kind,
        "name": path.rpartition("/")[2],
        "path": path,
        "sha": sha,
        "size": size,
        "url": url,
        "html_url": html_url,
        "git_url": None,
        "download_url": None,
        "_links": {"self": url, "html": html_url, "git": None},
    }


def changed_file(hub, change, base, head):
    ref, path = base if change.status == "removed" else head, quote(change.path, safe="")
    signs = [line[:1] for line in (change.patch or "").split("\n")]
    optional = {"patch": change.patch, "previous_filename": change.previous_path}
    return {
        "sha": change.blob,
        "filename": change.path,
        "status": change.status,
        "additions": signs.count("+"),
        "deletions": signs.count("-"),
        "changes": signs.count("+") + signs.count("-"),
        "blob_url": f"{hub.repository_url}/blob/{ref}/{path}",
        "raw_url": f"{hub.repository_url}/raw/{ref}/{path}",
        "contents_url": f"{hub.repository_api_url}/contents/{path}?ref={ref}",
        **{key: value for key, value in optional.items() if value},
    }


def review(pr, review):
    return blank("pull-request-review") | {
        "id": review.id,
        "node_id": f"PRR_{review.id}",
        "user": user(pr.hub, review.user),
        "body": review.body,
        "state": review.state,
        "commit_id": review.commit,
        "html_url": f"{pr.hub.repository_url}/pull/{pr.number}#pullrequestreview-{review.id}",
        "pull_request_url": f"{pr.hub.repository_api_url}/pulls/{pr.number}",
        **({} if review.state == "PENDING" else {"submitted_at": time(review.created_at)}),
    }


def review_comment(pr, thread, comment):
    lines = thread.lines_at(pr.hub.storage, pr.head)
    first, last = lines or (None, None)
    is_range = thread.first != thread.last
    return blank("pull-request-review-comment") | {
        "id": comment.id,
        "node_id": f"PRRC_{comment.id}",
        "pull_request_review_id": comment.review.id,
        "url": f"{pr.hub.repository_api_url}/pulls/comments/{comment.id}",
        "html_url": f"{pr.hub.repository_url}/pull/{pr.number}#discussion_r{comment.id}",
        "pull_request_url": f"{pr.hub.repository_api_url}/pulls/{pr.number}",
        "user": user(pr.hub, comment.user),
        "author_association": pr.hub.associations.get(comment.user, "NONE"),
        "body": comment.body,
        "path": thread.path,
        "subject_type": "line" if thread.last else "file",
        "commit_id": pr.head if lines else thread.commit,
        "original_commit_id": thread.commit,
        "side": "RIGHT",
        "line": last,
        "original_line": thread.last,
        "start_side": "RIGHT" if is_range else None,
        "start_line": first if is_range else None,
        "original_start_line": thread.first if is_range else None,
        "created_at": time(comment.created_at),
        "updated_at": time(comment.updated_at),
        **({} if comment is thread.comments[0] else {"in_reply_to_id": thread.comments[0].id}),
    }
