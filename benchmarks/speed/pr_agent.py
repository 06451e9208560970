"""PR-Agent's GitHub Action answering `/review`, against the same loopback GitHub and model API."""

import re
from functools import cache

from benchmarks.speed.measure import ROOT, measure
from benchmarks.speed.workload import pull_request
from tests.support.github import shapes
from tests.support.github.routing import Refusal, route
from tests.support.model_api import ModelApi
from tests.support.models import DOC_PATH

HOME = ROOT / ".tools" / "pr-agent"
REVIEW = f"""\
review:
  estimated_effort_to_review_[1-5]: 2
  relevant_tests: "No"
  security_concerns: "No"
  key_issues_to_review:
    - relevant_file: {DOC_PATH}
      issue_header: Entries go stale
      issue_content: A renamed user keeps the old name.
      start_line: 5
      end_line: 5
"""
ROUTES = []  # what PR-Agent asks of GitHub and reviewbot does not


def review(size):
    with pull_request(size) as pr, ModelApi() as api:
        pr.hub.routes = [*ROUTES, *pr.hub.routes]
        _changes(pr)  # worked out before the clock starts
        api.answer = lambda request: REVIEW
        pr.comment("maintainer", "/review")
        settings = {
            "GITHUB__BASE_URL": pr.hub.api_url,
            "OPENAI__API_BASE": f"{api.url}/v1",
            "OPENAI_KEY": "dummy",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
            "TIKTOKEN_CACHE_DIR": str(next(HOME.glob("lib/*/site-packages/litellm/litellm_core_utils/tokenizers"))),
        }
        command = [HOME / "bin/python", "-P", "-m", "pr_agent.servers.github_action_runner"]
        cost = measure(command, pr.environment() | settings, pr.hub)
        assert len(api.requests) == 1, "PR-Agent was to make one model call"
        assert "Entries go stale" in pr.bot_comments[-1].body, "PR-Agent did not publish its review"
    return cost


@cache
def _changes(pr):
    changes = []
    for text in re.split(r"(?m)^diff --git ", pr.hub.storage.git("diff", pr.base_sha, pr.head).decode())[1:]:
        patch = text[text.index("@@") :]
        added = patch.count("\n+")
        status = "added" if "\nnew file mode" in text else "modified"
        name = re.search(r"\n\+\+\+ b/(.*)", text)[1]
        changes.append({"filename": name, "status": status, "patch": patch, "additions": added, "deletions": 0})
    return changes


@route("GET", "/pulls/{pull_number}", ROUTES)
def get_pull(hub, call, number):
    pr = hub.pull(number)
    return shapes.pull(pr) | {"changed_files": len(_changes(pr)), "commits": 1}


@route("GET", "/pulls/{pull_number}/files", ROUTES)
def list_files(hub, call, number):
    return call.page(_changes(hub.pull(number)))


@route("GET", "/pulls/{pull_number}/commits", ROUTES)
def list_commits(hub, call, number):
    commit = shapes.commit(hub, hub.pull(number).head)
    return [commit | {"commit": commit["commit"] | {"message": "Propose a change"}}]


@route("GET", "/languages", ROUTES)
def list_languages(hub, call):
    return {"Python": 1000}


@route("DELETE", "/issues/comments/{comment_id}", ROUTES)
def delete_comment(hub, call, id):
    [pr] = hub.pulls.values()
    pr.delete(next(comment for comment in pr.comments if comment.id == int(id)))
    return {}


@route("PUT", "/issues/{issue_number}/labels", ROUTES)
def set_labels(hub, call, number):
    return []


@route("GET", "/api/v3/user", ROUTES)
def get_user(hub, call):
    raise Refusal(403, "Resource not accessible by integration")  # as for any GITHUB_TOKEN


@route("POST", "/graphql", ROUTES)
def list_linked_issues(hub, call):
    return {"data": {"repository": {"pullRequest": {"closingIssuesReferences": {"nodes": []}}}}}
