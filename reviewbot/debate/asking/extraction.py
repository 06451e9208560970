"""Finding the JSON object in whatever a model printed."""

import json
import re
from collections.abc import Callable
from typing import Any

MAX_ATTEMPTS = 200
MAX_DEPTH, MAX_ENTRIES = 8, 200
_OBJECT_START = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder(strict=False)  # models put raw line breaks in strings


def extract(text: str, key: str) -> dict[str, Any]:
    """The last object that has `key`: models think aloud first. Raises ValueError if there is none, or it is broken."""
    found: dict[str, Any] | None = None
    found_end, position, problem = 0, 0, f'no JSON object with "{key}" was found'
    for _ in range(MAX_ATTEMPTS):
        if not (start := _OBJECT_START.search(text, position)):
            break
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            position, problem = start.end(), f"the JSON is not valid ({getattr(error, 'msg', 'too large')})"
        else:
            if key in value:
                found, found_end = value, position
    # An example in the preamble must not stand in for a real reply that was cut off.
    if found is None or re.search(rf'"{key}"\s*:', text[found_end:]):
        raise ValueError(problem)
    return found


def map_strings(value: Any, change: Callable[[str], str], depth: int = MAX_DEPTH) -> Any:
    """`value` with every string changed. What is deeper or longer than any reply shape is dropped."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: map_strings(part, change, depth - 1) for key, part in value.items()} if depth else None
    if isinstance(value, list):
        return [map_strings(part, change, depth - 1) for part in value[:MAX_ENTRIES]] if depth else None
    return value
