"""GitHub's OpenAPI description of our routes (openapi.json, from @octokit/openapi, MIT; see cut_description.py)."""

import json
from functools import cache
from pathlib import Path

from openapi_schema_validator import OAS30Validator

DESCRIPTION = Path(__file__).with_name("openapi.json")


@cache
def _description():
    return json.loads(DESCRIPTION.read_text(encoding="utf-8"))


def check_reply(route, status, reply):
    described = _description()
    schema = described["replies"][route][str(status)] if status < 300 else {"$ref": "#/components/schemas/basic-error"}
    OAS30Validator({**schema, "components": described["components"]}).validate(reply)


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
