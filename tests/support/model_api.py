"""A loopback stand-in for four model APIs, which the real vendor CLIs accept.

with ModelApi() as api:                      # point a channel's `base_url` at api.url
    api.answer = lambda request: "ready" if "one word" in request.prompt else {"objections": []}
    ...
    assert "Entries never expire." in api.wire
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import model_dialects as dialects

_DIALECTS = {
    "/responses": dialects.responses,
    "/messages": dialects.anthropic,
    "awPredict": dialects.anthropic,  # on Vertex
    "/invoke-with-response-stream": dialects.anthropic,  # on Bedrock
    "enerateContent": dialects.gemini,
    "/chat/completions": dialects.chat,
}


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def text(self):
        """Every string in the body, with no JSON escapes."""
        return "\n".join(_strings(self.body))

    @property
    def prompt(self):
        """What the user said since the model last spoke."""
        said = []
        for message in self.body.get("input") or self.body.get("messages") or self.body.get("contents") or []:
            if message.get("role") in ("assistant", "model"):
                said = []
            elif message.get("role") == "user":
                said += _strings(message.get("content") or message.get("parts"))
        return "\n".join(said)

    @property
    def is_side_call(self):
        """Grok asks a model to name each new session."""
        return "session_title" in json.dumps(self.body.get("tools", []))


class ModelApi:
    def __init__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.closing = threading.Event()
        self.reset()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def reset(self):
        self.received = []
        self.answer = lambda request: "ready"  # text, or a value to send as JSON
        self.tool_calls = []  # {"name", "args"}; the model makes them one by one before it answers
        self.count_tokens = lambda request: dialects.IN  # what the server says that the prompt held
        self.pages = {}  # (status, body) by path, in place of the usual answer
        self.fail(None)

    def fail(self, how, times=None, retry_after=None):
        """Fail that many requests, or all.

        `how` is 401, 429, 500, "quota", "overflow", "empty", "cut", "refusal", "hang", or a status and a body.
        """
        self.failure, self.failures_left, self.retry_after = how, times, retry_after

    @property
    def requests(self):
        """The calls to a model that a prompt of ours asked for."""
        return [r for r in self.received if _dialect(r.path) and not r.is_side_call]

    @property
    def wire(self):
        """Everything that arrived, headers too."""
        return "\n".join(f"{r.path}\n{r.headers}\n{r.text}" for r in self.received)

    def next_failure(self):
        if self.failures_left == 0:
            return None
        if self.failures_left:
            self.failures_left -= 1
        return self.failure


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def parse_request(self):
        parsed = super().parse_request()
        self.path = getattr(self, "path", "").removeprefix(self.server.api.url)  # when it is its own proxy
        return parsed

    def handle(self):
        with suppress(ConnectionError):  # clients get killed
            super().handle()

    def do_GET(self):
        self.server.api.received.append(Request(self.path, dict(self.headers), {}))
        if self.path in self.server.api.pages:
            return self._send(*self.server.api.pages[self.path])
        return self._send(426 if self.headers.get("Upgrade") else 404, {})  # 426 sends a WebSocket client back to HTTP

    do_HEAD = do_CONNECT = do_GET  # as a proxy, it notes the other hosts that a client wants, and reaches none

    def do_POST(self):
        api = self.server.api
        request = Request(self.path, dict(self.headers), self._body())
        api.received.append(request)
        if self.path in api.pages:
            return self._send(*api.pages[self.path])
        if not (dialect := _dialect(self.path)):
            counting = "count" in self.path
            return self._send(200 if counting else 404, {"input_tokens": dialects.IN, "totalTokens": dialects.IN})
        if request.is_side_call:
            return self._send(404, {})
        failure = api.next_failure()
        if failure == "hang":
            self.close_connection = True
            return api.closing.wait()
        if failure not in (None, "empty", "cut", "refusal"):
            status, body = failure if isinstance(failure, tuple) else dialects.error(dialect, failure)
            if dialect is dialects.responses and (failure == "overflow" or status == 200):
                return self._stream(dialects.failure_inside_a_stream(body))
            return self._send(status, body, retry_after=api.retry_after)
        call = api.tool_calls.pop(0) if api.tool_calls else None
        text = "" if call or failure in ("empty", "refusal") else api.answer(request)
        text = text if isinstance(text, str) else json.dumps(text)
        ending = None if failure == "empty" else failure
        events, whole = dialect(request.body.get("model", "any"), call, text, ending, api.count_tokens(request))
        if self.path.endswith("-stream"):
            return self._send(200, b"".join(map(dialects.bedrock_frame, events)), "application/vnd.amazon.eventstream")
        streaming = request.body.get("stream") or "streamGenerate" in self.path
        return self._stream(events) if streaming else self._send(200, whole)

    def _body(self):
        if "chunked" in self.headers.get("Transfer-Encoding", ""):
            data = b""
            while size := int(self.rfile.readline(), 16):
                data += self.rfile.read(size + 2)[:-2]
            self.rfile.readline()
        else:
            data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            return json.loads(data)
        except ValueError:
            return {"undecoded": data.decode(errors="replace")}

    def _stream(self, events):
        frames = [
            f"data: {event}\n\n"
            if isinstance(event, str)
            else (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
            for event in events
        ]
        self._send(200, "".join(frames), "text/event-stream")

    def _send(self, status, body, content_type="application/json", retry_after=None):
        data = body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        if retry_after is not None:
            self.send_header("Retry-After", str(retry_after))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)


def _dialect(path):
    return next((dialect for end, dialect in _DIALECTS.items() if path.partition("?")[0].endswith(end)), None)


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
