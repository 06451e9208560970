"""Finding the JSON object in whatever a model printed."""

import json
import re
from collections.abc import Callable
from itertools import islice
from typing import Any

MAX_ATTEMPTS = 200
MAX_DEPTH, MAX_ENTRIES = 8, 300
_FIELD = re.compile(r"[A-Za-z_]{1,16}[0-9]{0,2}")
_REASONING = "(?:think|thinking|thought|reasoning|analysis|scratchpad)"
_LANDMARK = re.compile(rf'(?im)\{{\s*"|^[ \t]*<(?P<opens>{_REASONING})>|(?P<closes></{_REASONING}>)')
_ESCAPE = re.compile(r'\\(?:["\\/nrt]|u[0-9a-fA-F]{4}|(?P<control>[bf])|(?P<stray>))')


def extract(text: str, key: str) -> dict[str, Any]:
    """The one object that has `key`, outside any reasoning block. Raises ValueError if that is in doubt."""
    text = _with_literal_backslashes(text)
    found: list[dict[str, Any]] = []
    rest: list[str] = []  # what is neither reasoning nor a candidate
    kept_from, position, problem = 0, 0, f'no JSON object with "{key}" was found'
    for _ in range(MAX_ATTEMPTS):
        if not (mark := _LANDMARK.search(text, position)):
            break
        position = mark.end()
        if mark["opens"]:
            closed = text.find(f"</{mark['opens']}>", position)
            rest.append(text[kept_from : mark.start()])
            kept_from = position = len(text) if closed < 0 else closed + len(mark["opens"]) + 3
        elif mark["closes"]:
            if not found or text.find("{", position) >= 0:  # the server's template opened the block
                found, rest, kept_from = [], [], position
        else:
            try:
                value, position = _DECODER.raw_decode(text, mark.start())
            except (ValueError, RecursionError) as error:
                problem = f"the JSON is not valid ({getattr(error, 'msg', 'too large')})"
                continue
            if key in value:
                found.append(value)
                rest.append(text[kept_from : mark.start()])
                kept_from = position
    if not found:
        raise ValueError(problem)
    # An example must not stand in for the real reply, even where that is broken, wrapped or cut off.
    another = re.search(rf"""["']{key}\\?["']\s*:|[{{,]\s*{key}\s*:""", "\0".join([*rest, text[kept_from:]]))
    if another or any(value != found[0] for value in found):
        raise ValueError(f'"{key}" stands in more than one JSON object, so send only the one that you mean')
    return found[0]


def _with_literal_backslashes(text: str) -> str:
    """A model that left `\\d` unescaped in a quote meant its `\\b` as two characters too."""
    if all(escape["stray"] is None for escape in _ESCAPE.finditer(text)):
        return text
    return _ESCAPE.sub(lambda escape: escape[0] if escape.lastgroup is None else f"\\{escape[0]}", text)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs) and (key := next((k for k, v in pairs if v is not value[k] and v != value[k]), None)):
        raise json.JSONDecodeError(f"the key {key[:40]!r} is given twice", "", 0)
    return value


# Models put raw line breaks in strings. NaN and Infinity count as null.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeats, parse_constant=lambda _: None)


def map_strings(value: Any, change: Callable[[str], str], depth: int = MAX_DEPTH, keys: bool = False) -> Any:
    """`value` with every string changed. What is deeper or longer than any reply shape is dropped."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        # A field's name is short and plain. Any other key could hold a secret, and is of no use.
        fields = islice(((k, v) for k, v in value.items() if not keys or _FIELD.fullmatch(k)), MAX_ENTRIES)
        return {key: map_strings(part, change, depth - 1, keys) for key, part in fields} if depth else None
    if isinstance(value, list):
        return [map_strings(part, change, depth - 1, keys) for part in value[:MAX_ENTRIES]] if depth else None
    return value
