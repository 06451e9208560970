"""Rendering `prompts/<mode>/<step>`, or `prompts/shared/<step>` where a mode has none of its own."""

import hashlib
import json
import sys
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment
from pydantic import BaseModel

from reviewbot.debate.asking.lookups import MAX_PER_TURN, MAX_TURNS
from reviewbot.debate.replies import MAX_PREMISES, Anchor
from reviewbot.material.stage import numbered
from reviewbot.model.quote import Quote
from reviewbot.templating import load_templates

_PACKAGE = Path(__file__).parents[2]


def render_prompt(mode: str, step: str, /, **facts: Any) -> str:
    """A prompt states a limit by the name that code has for it: `mode.MAX_ROUNDS`."""
    template = _environment().select_template([f"{mode}/{step}.md.j2", f"shared/{step}.md.j2"])
    return template.render({"mode": sys.modules.get(f"reviewbot.debate.modes.{mode}"), **facts}).strip()


def as_data(value: Any) -> Any:
    """A reply as plain data, with each anchor saying whether code found it. Empty fields are left out."""
    if isinstance(value, Anchor):
        line = value.found.line if value.found else value.line
        return {"path": value.path, "line": line, "quote": value.quote, "found": value.found is not None}
    if isinstance(value, Quote):
        return {"path": value.path, "line": value.line, "sentence": value.sentence}
    if isinstance(value, BaseModel):
        given = value.model_fields_set
        value = {name.removesuffix("_"): part for name, part in value if part or name in given}
    if isinstance(value, dict):
        return {name: as_data(part) for name, part in value.items() if part not in ("", [], None)}
    return [as_data(part) for part in value] if isinstance(value, list | tuple) else value


def _json(value: Any, without: Collection[str] = ()) -> str:
    data = as_data(value)
    return json.dumps({key: data[key] for key in data if key not in without} if without else data, ensure_ascii=False)


def _enclosed(text: str) -> str:
    """Between two lines that the text cannot hold, since they carry its hash."""
    mark = hashlib.sha256(text.encode()).hexdigest()[:8]
    return f"<text-{mark}>\n{text.rstrip()}\n</text-{mark}>"


@cache
def _environment() -> Environment:
    # Inside the wheel, else beside the package in a checkout. Never the working directory: it holds what is reviewed.
    folder = _PACKAGE / "prompts" if (_PACKAGE / "prompts").is_dir() else _PACKAGE.parent / "prompts"
    environment = load_templates(folder)
    environment.filters |= {
        "json": _json,
        "numbered": numbered,
        "enclosed": _enclosed,
    }
    environment.globals |= {"MAX_PREMISES": MAX_PREMISES, "MAX_TURNS": MAX_TURNS, "MAX_PER_TURN": MAX_PER_TURN}
    return environment
