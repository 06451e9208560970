"""Write openapi.json: the replies of our routes, cut from GitHub's OpenAPI description. Run it after adding a route.

npm pack @octokit/openapi@24.0.0 && tar xzf octokit-openapi-24.0.0.tgz
python -m tests.support.github.cut_description package
"""

import json
import re
import sys
from pathlib import Path

from tests.support.github.api import ROUTES
from tests.support.github.description import DESCRIPTION

# The validator cannot apply a discriminator to a list; `oneOf` alone does the same job.
PROSE = {"description", "example", "examples", "title", "format", "default", "deprecated", "discriminator"}
NULL = {"type": "object", "nullable": True, "enum": [None]}


def without_prose(node, keys_are_names=False):
    if isinstance(node, list):
        return [without_prose(item) for item in node]
    if not isinstance(node, dict):
        return node
    # GitHub means "or null" in these two cases, which is not how OpenAPI 3.0.3 reads it.
    if node.get("nullable") is True and node.keys() & {"allOf", "oneOf", "anyOf"}:
        return {"nullable": True, "anyOf": [NULL, without_prose({**node, "nullable": False})]}
    if node.get("nullable") is True and None not in node.get("enum", [None]):
        node = {**node, "enum": [*node["enum"], None]}
    return {
        key: without_prose(value, key == "properties" and not keys_are_names)
        for key, value in node.items()
        if keys_are_names or not (key in PROSE or key.startswith("x-"))
    }


def cut(package):
    whole = json.loads((package / "generated" / "api.github.com.json").read_text(encoding="utf-8"))
    replies, schemas = {}, {}
    for route in (route for route in ROUTES if not route.template.endswith("/graphql")):
        responses = whole["paths"][route.template][route.method.lower()]["responses"]
        replies[route.name] = {
            status: without_prose(response["content"]["application/json"]["schema"])
            for status, response in responses.items()
            if status.startswith("2") and "content" in response
        }
    wanted = {"basic-error"}
    while missing := wanted.union(re.findall(r'schemas/([\w-]+)"', json.dumps([replies, schemas]))) - set(schemas):
        schemas |= {name: without_prose(whole["components"]["schemas"][name]) for name in missing}
    # The description leaves out that `line` is null in an outdated comment, and both are in one on a whole file.
    for name in ("line", "original_line"):
        schemas["pull-request-review-comment"]["properties"][name]["nullable"] = True
    credit = {"from": "@octokit/openapi 24.0.0", "licence": (package / "LICENSE").read_text(encoding="utf-8")}
    return {"credit": credit, "replies": replies, "components": {"schemas": schemas}}


if __name__ == "__main__":
    DESCRIPTION.write_text(json.dumps(cut(Path(sys.argv[1])), sort_keys=True, separators=(",", ":")) + "\n")
