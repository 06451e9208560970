"""What a server answered to a request for a chat completion."""

import re
from typing import Any

from reviewbot.channels.clis.events import parse_event
from reviewbot.channels.faults import CutOffError, FailureError, UnknownFailureError, diagnose
from reviewbot.channels.web import Response
from reviewbot.debate.session import Call, Completion
from reviewbot.model.outcome import Usage

_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FILTERED = ("content_filter", "refusal", "safety")
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError, OverflowError)


def read_completion(response: Response, call: Call) -> tuple[Completion, int]:
    """The reply, and how many tokens of the prompt the server counted. Raises FailureError."""
    counted, spent = read_count(response)
    try:
        return Completion(_text(parse_event(response.text)["choices"][0], call), spent), counted
    except _MALFORMED:
        raise _not_a_completion(response) from None


def read_count(response: Response) -> tuple[int, Usage]:
    """How many tokens of the prompt the server counted, and what the call cost, whatever the reply is."""
    if failure := failure_in(response):
        raise failure
    body = parse_event(response.text)
    try:
        usage = body.get("usage") or {}
        spent = Usage(tokens=usage.get("total_tokens") or None, dollars=usage.get("cost"))
        return _prompt_tokens(usage, body.get("timings") or {}), spent
    except _MALFORMED:
        raise _not_a_completion(response) from None


def _not_a_completion(response: Response) -> FailureError:
    return UnknownFailureError(f"Its reply is not a chat completion: {response.text}")


def failure_in(response: Response) -> FailureError | None:
    """Routers report an upstream failure inside a 200, on the body or on the choice, with its status as the code."""
    body = parse_event(response.text.strip().removeprefix("[").removesuffix("]"))  # Google wraps an error in a list
    choices = body.get("choices")
    choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
    error = body.get("error") or choice.get("error")
    if response.status == 200 and not error:
        broke_off = choice.get("finish_reason") == "error"
        return FailureError("server", "The reply broke off with an error.") if broke_off else None
    fields = error if isinstance(error, dict) else {"message": error}
    codes = [str(fields.get(name)) for name in ("code", "type", "status")]
    status = int(codes[0]) if response.status == 200 and re.fullmatch("[45][0-9][0-9]", codes[0]) else response.status
    return diagnose(f"HTTP {status}: {fields.get('message') or response.text}", status, codes, response.retry_after)


def _text(choice: dict[str, Any], call: Call) -> str:
    message, ending = choice.get("message") or {}, choice.get("finish_reason")
    if message.get("refusal") or ending in _FILTERED:
        raise FailureError("policy", str(message.get("refusal") or ""))
    content = choice["message"].get("content") or ""
    text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    text = _THINKING.sub("", text).strip()
    if ending == "length" and (call.step != "probe" or call.schema or not text):
        raise CutOffError
    if call.schema and not text:
        # Some servers hold the model's thinking to the schema. So thinking that is one JSON object is the reply.
        thought = message.get("reasoning_content") or message.get("reasoning") or ""
        return str(thought).strip() if parse_event(thought) else ""
    return text


def _prompt_tokens(usage: dict[str, Any], timings: dict[str, Any]) -> int:
    """Most servers count cached tokens within `prompt_tokens`. If there are more of them, it left them out."""
    counted, details = int(usage.get("prompt_tokens") or 0), usage.get("prompt_tokens_details") or {}
    cached = max(
        details.get("cached_tokens") or 0,
        usage.get("cached_tokens") or 0,
        usage.get("prompt_cache_hit_tokens") or 0,
        (usage.get("cache_read_input_tokens") or 0) + (usage.get("cache_creation_input_tokens") or 0),
        timings.get("cache_n") or 0,
    )
    return counted + int(cached) if cached > counted else counted
