"""GitHub's OpenAPI description of our routes (openapi.json, from @octokit/openapi, MIT; see cut_description.py)."""

import json
import re
from functools import cache
from pathlib import Path

from openapi_schema_validator import OAS30Validator

DESCRIPTION = Path(__file__).with_name("openapi.json")
_VARYING = re.compile(r'(?<="body": ")[^"\\]*(?:\\.[^"\\]*)*|[\da-f]{40}|\d+')
_VALID = set()


@cache
def _description():
    return json.loads(DESCRIPTION.read_text(encoding="utf-8"))


def check_reply(route, status, reply):
    described = _description()
    schema = described["replies"][route][str(status)] if status < 300 else {"$ref": "#/components/schemas/basic-error"}
    is_list = "items" in schema and isinstance(reply, list)
    for value in reply if is_list else [reply]:
        # Most differ from an earlier one only in their ids, times and text, to which the description cannot object.
        if (seen := (route, status, is_list, _VARYING.sub("0", json.dumps(value)))) not in _VALID:
            OAS30Validator(
                {**(schema["items"] if is_list else schema), "components": described["components"]}
            ).validate(value)
            _VALID.add(seen)


@cache
def blank(name):
    """The required fields of a schema, all empty, for the many that the fake does not model."""
    return _blank({**_description()["components"]["schemas"][name], "nullable": False})


def _blank(schema):
    if "$ref" in schema:
        return _blank(_description()["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    if schema.get("nullable"):
        return None
    if choices := schema.get("oneOf"):
        return _blank(choices[0])
    if "enum" in schema:
        return schema["enum"][0]
    if "properties" in schema:
        return {key: _blank(schema["properties"].get(key, {})) for key in schema.get("required", ())}
    return {"string": "", "integer": 0, "boolean": False, "array": [], "object": {}}.get(schema.get("type"))
