"""`kind = "endpoint"`: any server that speaks OpenAI's chat completions, such as Ollama, vLLM or Azure OpenAI."""

import re
import time
from dataclasses import replace
from itertools import cycle
from typing import Any

from reviewbot.channels.base import WORKSPACE_HEADER, BaseChannel, Conversation
from reviewbot.channels.chat_completion import failure_in, read_completion, read_count
from reviewbot.channels.faults import UnknownFailureError
from reviewbot.channels.vendors import host_of, is_azure
from reviewbot.channels.web import Response, post
from reviewbot.config import EFFORTS
from reviewbot.debate.session import Call, Completion
from reviewbot.model.outcome import Usage

_OPENAI_OR_ANTHROPIC = re.compile(r"([\w-]+\.)?api\.openai\.com|api\.anthropic\.com")  # OpenAI has regional hosts
SHORTEST_REPLY = 16  # in tokens; some servers refuse a lower limit
_ENTRA_TOKEN = re.compile(r"eyJ[\w-]*\.[\w-]+\.[\w-]*")


class Endpoint(BaseChannel):
    _refused_a_schema = False
    _limit_field = "max_tokens"

    @property
    def address(self) -> str:
        return self.settings.base_url or ""

    @property
    def url(self) -> str:
        given, mark, query = self.address.partition("#")[0].partition("?")
        base = given.rstrip("/").removesuffix("/chat/completions")
        azure, bare = is_azure(self.address), base.count("/") == 2
        if azure and (bare or base.endswith("/openai")):
            base = f"{base.removesuffix('/openai')}/openai/v1"
        elif not azure and not re.search(r"[^/]/v\d\w*(/|$)", base):
            base += "/v1"
        return f"{base}/chat/completions{mark}{query}"

    @property
    def efforts(self) -> tuple[str, ...]:
        return () if host_of(self.address) == "api.anthropic.com" else EFFORTS  # it documents the field as ignored

    @property
    def takes_max_tokens(self) -> bool:
        return True

    @property
    def takes_workspace_id(self) -> bool:
        return True

    @property
    def _takes_schemas(self) -> bool:
        """Anthropic refuses ours. OpenAI puts a schema before the prompt, so each step's own would miss its cache."""
        on_azure = is_azure(self.address) and self.vendor == "openai"
        return not (self._refused_a_schema or on_azure or _OPENAI_OR_ANTHROPIC.fullmatch(host_of(self.address)))

    @property
    def _headers(self) -> dict[str, str]:
        headers = {WORKSPACE_HEADER: self.settings.workspace_id} if self.settings.workspace_id else {}
        if not self.key:
            return headers
        if is_azure(self.address) and not _ENTRA_TOKEN.fullmatch(self.key):
            return {**headers, "api-key": self.key}
        return {**headers, "Authorization": f"Bearer {self.key}"}

    def ask(self, call: Call, conversation: Conversation, seconds: float) -> Completion:
        deadline, messages = time.monotonic() + seconds, conversation.messages(call.prompt)
        completion, counted = read_completion(self._negotiate(call, messages, deadline), call)
        counted_before = int(conversation.totals.get("prompt", 0))
        usage = self.require_whole_prompt(messages, counted, completion.usage, deadline, counted_before)
        conversation.totals["prompt"] = counted
        return replace(completion, usage=usage)

    def count_prompt(self, prompt: str, seconds: float) -> tuple[int, Usage]:
        body = {
            "model": self.model,
            "messages": [{"role": "user", "content": prompt}],
            self._limit_field: SHORTEST_REPLY,
        }
        return read_count(post(self.host, self.url, body, self._headers, seconds))

    def _negotiate(self, call: Call, messages: list[str], deadline: float) -> Response:
        """Ask again without what the server refuses, and remember that for the next call."""
        while True:
            body = self._body(call, messages)
            response = post(self.host, self.url, body, self._headers, deadline - time.monotonic())
            if "max_tokens" in body and response.status == 400 and "max_completion_tokens" in response.text:
                self._limit_field = "max_completion_tokens"  # OpenAI's newer name, which many servers ignore
            elif "response_format" in body and _refuses_the_schema(response):
                self._refused_a_schema = True  # the prompt describes the shape too
            else:
                return response

    def _body(self, call: Call, messages: list[str]) -> dict[str, Any]:
        shape = {"type": "json_schema", "json_schema": {"name": call.step, "schema": call.schema}}
        turns = zip(cycle(("user", "assistant")), messages)
        fields = {
            "model": self.model,
            "messages": [{"role": role, "content": content} for role, content in turns],
            "response_format": shape if call.schema and self._takes_schemas else None,
            "reasoning_effort": self.settings.effort,
            self._limit_field: self.settings.max_tokens,
        }
        return {name: value for name, value in fields.items() if value}


def _refuses_the_schema(response: Response) -> bool:
    if not (failure := failure_in(response)) or failure.fault not in ("crashed", "model", "server"):
        return False
    if re.search("schema|grammar|response_format|structured output", response.text, re.IGNORECASE):
        return True
    return response.status in (400, 422) and isinstance(failure, UnknownFailureError)
