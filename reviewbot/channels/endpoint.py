"""`kind = "endpoint"`: any server that speaks OpenAI's chat completions, such as Ollama, llama.cpp or vLLM."""

import re
import time
from typing import Any

from reviewbot.channels.base import BaseChannel, Conversation
from reviewbot.channels.clis.events import parse_event
from reviewbot.channels.faults import FailureError, diagnose
from reviewbot.channels.web import Response, post
from reviewbot.debate.session import Call, Completion, Usage

_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


class Endpoint(BaseChannel):
    _takes_schemas = True

    @property
    def url(self) -> str:
        base = (self.settings.base_url or "").rstrip("/").removesuffix("/chat/completions")
        versioned = re.search(r"[^/]/v\d\w*(/|$)", base)
        return f"{base}{'' if versioned else '/v1'}/chat/completions"

    def ask(self, call: Call, conversation: Conversation, seconds: float) -> Completion:
        deadline = time.monotonic() + seconds
        messages = []
        for prompt, reply in conversation.turns:
            messages += [{"role": "user", "content": prompt}, {"role": "assistant", "content": reply}]
        body = {"model": self.model, "messages": [*messages, {"role": "user", "content": call.prompt}]}
        if call.schema and self._takes_schemas:
            shape = {"type": "json_schema", "json_schema": {"name": call.step, "schema": call.schema}}
            response = post(self.host, self.url, {**body, "response_format": shape}, self.key, seconds)
            if not _refuses_the_schema(response):
                return _read(response, call)
            self._takes_schemas = False  # the prompt describes the shape too
        return _read(post(self.host, self.url, body, self.key, deadline - time.monotonic()), call)


def _refuses_the_schema(response: Response) -> bool:
    if response.status in (400, 422):
        return diagnose(response.text, response.status).fault == "crashed"
    return response.status >= 500 and bool(re.search("schema|grammar|response_format", response.text, re.IGNORECASE))


def _read(response: Response, call: Call) -> Completion:
    body = parse_event(response.text)
    if response.status != 200 or body.get("error"):
        raise _failure(response, body.get("error"))
    try:
        choice, usage = body["choices"][0], body.get("usage") or {}
        content = choice["message"].get("content") or ""
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        spent = Usage(tokens=usage.get("total_tokens") or None, dollars=usage.get("cost"))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise FailureError("crashed", f"Its reply is not a chat completion: {response.text}") from None
    if choice.get("finish_reason") == "length" and call.step != "probe":
        raise FailureError("overflow", "The reply was cut off at the server's limit on tokens.")
    return Completion(_THINKING.sub("", text).strip(), spent)


def _failure(response: Response, error: Any) -> FailureError:
    """Routers report an upstream failure inside a 200, with its status as the code."""
    fields = error if isinstance(error, dict) else {"message": error}
    code = fields.get("code")
    status = code if response.status == 200 and isinstance(code, int) else response.status
    failure = diagnose(f"HTTP {status}: {fields.get('message') or response.text}", status)
    failure.retry_after = response.retry_after
    return failure
