"""What a server cannot hold: a schema's large bounds, and a prompt that it cuts without saying so."""

import re
from collections.abc import Iterable
from typing import Any

from reviewbot.channels.faults import FailureError

# llama.cpp and Ollama spell out a rule for each repetition, and refuse a grammar once these add up to 2,000.
LARGEST_BOUND = 20
_BOUNDS = ("minLength", "maxLength", "minItems", "maxItems")
# No context is smaller, so a lower count is a placeholder, or leaves out what was cached.
SMALLEST_CONTEXT = 500
# Each takes a token or more in any tokenizer: a word, a number, or four letters of a script that has no spaces.
_PIECE = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,4}|[^\W_\u0e00-\u0eff\u3040-\u9fff]+")
_MARGIN = 0.9


def without_large_bounds(schema: Any) -> Any:
    """The reply is still held to them when it is read."""
    if isinstance(schema, list):
        return [without_large_bounds(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: without_large_bounds(value)
        for key, value in schema.items()
        if not (key in _BOUNDS and isinstance(value, int) and value > LARGEST_BOUND)
    }


def require_whole_prompt(counted: int, messages: Iterable[str], counted_before: int = 0) -> None:
    """Raises FailureError if a server counted fewer tokens than `messages` hold, or than it did a turn earlier."""
    if counted < SMALLEST_CONTEXT:
        return
    fewest = max(counted_before, sum(len(_PIECE.findall(message)) for message in messages))
    if counted < fewest * _MARGIN:
        raise FailureError(
            "overflow",
            f"Its server read only {counted:,} tokens of a prompt that has at least {fewest:,}.",
            next_step="Raise the server's context size (for Ollama, `OLLAMA_CONTEXT_LENGTH`), or share less.",
        )
