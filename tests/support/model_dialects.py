"""One reply or tool call in each of four APIs, as (stream events, whole body). Error bodies imitate the vendors'."""

import base64
import json
import struct
import uuid
import zlib

IN, OUT = 120, 7  # the token counts of every reply

_OPENAI_ERRORS = {
    401: ("invalid_request_error", "invalid_api_key", "Incorrect API key provided."),
    429: ("requests", "rate_limit_exceeded", "Rate limit reached."),
    500: ("server_error", None, "The server had an error."),
    "quota": ("insufficient_quota", "insufficient_quota", "You exceeded your current quota."),
    "overflow": ("invalid_request_error", "context_length_exceeded", "Your input exceeds the context window."),
}
_ANTHROPIC_ERRORS = {
    401: ("authentication_error", "invalid x-api-key"),
    429: ("rate_limit_error", "This request would exceed your rate limit."),
    500: ("api_error", "Internal server error"),
    "quota": ("invalid_request_error", "Your credit balance is too low to access the API."),
    "overflow": ("invalid_request_error", "prompt is too long: 1250000 tokens > 1000000 maximum"),
}
_GEMINI_ERRORS = {
    401: ("UNAUTHENTICATED", "Request had invalid credentials."),
    429: ("RESOURCE_EXHAUSTED", "Resource has been exhausted (e.g. check quota)."),
    500: ("INTERNAL", "An internal error has occurred."),
    "quota": ("RESOURCE_EXHAUSTED", "You exceeded your current quota."),
    "overflow": ("INVALID_ARGUMENT", "The input token count exceeds the maximum number of tokens allowed (1048576)."),
}


def error(dialect, failure):
    status = {"overflow": 400, "quota": 400 if dialect is anthropic else 429}.get(failure, failure)
    if dialect is anthropic:
        kind, message = _ANTHROPIC_ERRORS[failure]
        return status, {"type": "error", "error": {"type": kind, "message": message}}
    if dialect is gemini:
        kind, message = _GEMINI_ERRORS[failure]
        return status, {"error": {"code": status, "status": kind, "message": message}}
    kind, code, message = _OPENAI_ERRORS[failure]
    return status, {"error": {"type": kind, "code": code, "message": message, "param": None}}


def _id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:8]}"


def _response(model):
    return {
        "id": _id("resp"),
        "object": "response",
        "created_at": 1,
        "model": model,
        "status": "in_progress",
        "output": [],
    }


def _numbered(events):
    return [{**event, "sequence_number": number} for number, event in enumerate(events)]


def failure_inside_a_stream(body):
    response = _response("any")
    failed = {**response, "status": "failed", **body}
    return _numbered(
        [{"type": "response.created", "response": response}, {"type": "response.failed", "response": failed}]
    )


def responses(model, call, text, ending, tokens_in):
    response = _response(model)
    item = {"id": _id("item"), "status": "completed"}
    at = {"output_index": 0, "item_id": item["id"]}
    if not call:
        content = [{"type": "output_text", "text": text, "annotations": []}]
        item |= {"type": "message", "role": "assistant", "content": content}
        blank = {"content": []}
        deltas = [{"type": "response.output_text.delta", **at, "content_index": 0, "delta": text, "logprobs": []}]
    elif isinstance(call["args"], str):
        item |= {"type": "custom_tool_call", "call_id": _id("call"), "name": call["name"], "input": call["args"]}
        blank, deltas = {"input": ""}, []
    else:
        arguments = json.dumps(call["args"])
        item |= {"type": "function_call", "call_id": _id("call"), "name": call["name"], "arguments": arguments}
        blank = {"arguments": ""}
        deltas = [{"type": "response.function_call_arguments.delta", **at, "delta": arguments}]
    output = [
        {"type": "response.output_item.added", "output_index": 0, "item": item | blank},
        *deltas,
        {"type": "response.output_item.done", "output_index": 0, "item": item},
    ]
    usage = {
        "input_tokens": tokens_in,
        "output_tokens": OUT,
        "total_tokens": tokens_in + OUT,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    whole = {**response, "status": "completed", "output": [item] if call or text else [], "usage": usage}
    first, last = {"type": "response.created", "response": response}, {"type": "response.completed", "response": whole}
    if ending:
        reason = {"cut": "max_output_tokens", "refusal": "content_filter"}[ending]
        whole |= {"status": "incomplete", "incomplete_details": {"reason": reason}}
        last["type"] = "response.incomplete"
    return _numbered([first, *(output if call or text else []), last]), whole


def anthropic(model, call, text, ending, tokens_in):
    message = {
        "id": _id("msg"),
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [],
        "stop_reason": None,
        "stop_sequence": None,
        "usage": {"input_tokens": tokens_in, "output_tokens": OUT},
    }
    if call:
        block = {"type": "tool_use", "id": _id("call"), "name": call["name"], "input": call["args"]}
        blank, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(call["args"])}
    else:
        block = {"type": "text", "text": text}
        blank, delta = {"text": ""}, {"type": "text_delta", "text": text}
    content = [
        {"type": "content_block_start", "index": 0, "content_block": block | blank},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
    ]
    reason = {"cut": "max_tokens", "refusal": "refusal"}.get(ending, "tool_use" if call else "end_turn")
    stop = {"stop_reason": reason, "stop_sequence": None}
    events = [
        {"type": "message_start", "message": message},
        *(content if call or text else []),
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": OUT}},
        {"type": "message_stop"},
    ]
    return events, {**message, **stop, "content": [block] if call or text else []}


def bedrock_frame(event):
    """One of Anthropic's events in AWS's binary event stream."""
    fields = {b":message-type": b"event", b":event-type": b"chunk", b":content-type": b"application/json"}
    headers = b"".join(bytes([len(k)]) + k + struct.pack(">BH", 7, len(v)) + v for k, v in fields.items())
    payload = json.dumps({"bytes": base64.b64encode(json.dumps(event).encode()).decode()}).encode()
    frame = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame += struct.pack(">I", zlib.crc32(frame)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))


def gemini(model, call, text, ending, tokens_in):
    reason = {"cut": "MAX_TOKENS", "refusal": "SAFETY"}.get(ending, "STOP")
    part = {"functionCall": {"id": _id("call"), **call}} if call else {"text": text}
    whole = {
        "candidates": [{"index": 0, "finishReason": reason, "content": {"role": "model", "parts": [part]}}],
        "usageMetadata": {
            "promptTokenCount": tokens_in,
            "candidatesTokenCount": OUT,
            "totalTokenCount": tokens_in + OUT,
        },
    }
    return [whole], whole


def chat(model, call, text, ending, tokens_in):
    message = {"role": "assistant", "content": None if call else text}
    if call:
        function = {"name": call["name"], "arguments": json.dumps(call["args"])}
        message["tool_calls"] = [{"index": 0, "id": _id("call"), "type": "function", "function": function}]
    reason = {"cut": "length", "refusal": "content_filter"}.get(ending, "tool_calls" if call else "stop")
    stop = {"index": 0, "finish_reason": reason}
    usage = {"prompt_tokens": tokens_in, "completion_tokens": OUT, "total_tokens": tokens_in + OUT}
    chunk = {"id": _id("chat"), "object": "chat.completion.chunk", "created": 1, "model": model}
    events = [
        {**chunk, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**chunk, "choices": [{**stop, "delta": {}}], "usage": usage},
        "[DONE]",
    ]
    return events, {**chunk, "object": "chat.completion", "choices": [{**stop, "message": message}], "usage": usage}
