"""HTTP for the hub: tokens, faults, the REST routes, and git's smart protocol through `git upload-pack`."""

import base64
import gzip
import json
from contextlib import suppress
from dataclasses import dataclass
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler
from re import findall, search
from time import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.github.description import check_reply
from tests.support.github.pull import BOT
from tests.support.github.routing import Call, Refusal, match

FAULTS = ("502", "rate-limit", "dropped", "html")  # those that are worth another try
_CAPABILITIES = bytearray()


@dataclass
class Fault:
    kind: str
    at: int
    landed: bool
    times: int
    only: str
    seen: int = 0

    @property
    def struck(self):
        return self.seen >= self.at

    def strikes(self, call):
        if not (search(self.only, str(call)) if self.only else not call.is_git):
            return False
        self.seen += 1
        return self.at <= self.seen < self.at + self.times


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle_call(self):
        hub, data = self.server.hub, self._read_body()
        call = self._call(hub, data)
        with hub.lock:
            hub.requests.append(call)
            hub.on_request(call)
            fault = next(iter([fault for fault in hub.faults if fault.strikes(call)]), None)
            try:
                if not fault or fault.landed:
                    response = self._git(hub, call, data) if call.is_git else self._rest(hub, call)
            except Exception as error:  # noqa: BLE001  (a bug in the fake: the hub raises it when it closes)
                hub.errors.append(error)
                response = _json(500, {"message": repr(error)})
        if fault and fault.kind == "dropped":
            self.close_connection = True
        else:
            call.status, headers, body = _failure(hub, fault.kind) if fault else response
            self._send(call.status, {"Date": format_datetime(hub.now, usegmt=True), **headers}, body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = handle_call

    def _call(self, hub, data):
        url = urlsplit(self.path)
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "basic":
            token = base64.b64decode(token).decode().partition(":")[2]
        is_git = url.path.startswith(f"/{hub.name}.git/")
        path = url.path.removeprefix(f"/{hub.name}.git" if is_git else urlsplit(hub.repository_api_url).path)
        if url.path == ("/api/graphql" if hub.api_url != hub.url else "/graphql"):
            path = "/graphql"
        body = json.loads(data) if data and not is_git else None
        return Call(self.command, path, dict(parse_qsl(url.query)), body, hub.tokens.get(token), is_git)

    def _rest(self, hub, call):
        route, parts = match(hub.routes, call)
        try:
            if call.user is None:
                raise Refusal(401, "Bad credentials")
            is_rest_write = call.is_write and call.path != "/graphql"  # GraphQL has its own way to refuse
            if hub.read_only and call.user == BOT and is_rest_write:
                raise Refusal(403, "Resource not accessible by integration")
            if hub.archived and is_rest_write:
                raise Refusal(403, "Repository was archived so is read-only.")
            answer = route.answer(hub, call, *parts)
            status, reply = answer if isinstance(answer, tuple) else (200, answer)
        except Refusal as refusal:
            status, reply = refusal.status, refusal.reply
        if hub.checked and call.path != "/graphql":
            check_reply(route.name, status, reply)
        following = f"{hub.repository_api_url}{call.path}?{urlencode({**call.query, 'page': call.next_page})}"
        return _json(status, reply, {"Link": f'<{following}>; rel="next"'} if call.next_page else {})

    def _git(self, hub, call, data):
        if call.user is None:
            return 401, {"WWW-Authenticate": 'Basic realm="GitHub"'}, b""
        protocol = self.headers.get("Git-Protocol", "")
        if call.method == "GET":
            kind, body = "advertisement", _advertisement(hub.storage, protocol)
        else:
            asked = gzip.decompress(data) if self.headers.get("Content-Encoding") == "gzip" else data
            call.wants = findall(r"want (\w+)", asked.decode())
            kind, body = "result", hub.storage.upload_pack(protocol, input=asked)
        return 400 if body is None else 200, {"Content-Type": f"application/x-git-upload-pack-{kind}"}, body or b""

    def _read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            chunks.append(chunk)
        return b"".join(chunks)

    def _send(self, status, headers, body):
        self.send_response_only(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        with suppress(ConnectionError):  # tests kill their clients
            super().handle()


def _advertisement(storage, protocol):
    """Version 2 lists only what git can do, which is the same for every repository."""
    if protocol != "version=2":
        return b"001e# service=git-upload-pack\n0000" + storage.upload_pack(protocol, "--advertise-refs")
    if not _CAPABILITIES:
        _CAPABILITIES.extend(storage.upload_pack(protocol, "--advertise-refs"))
    return bytes(_CAPABILITIES)


def _json(status, reply, headers=None):
    return status, {"Content-Type": "application/json; charset=utf-8", **(headers or {})}, json.dumps(reply).encode()


def _failure(hub, kind):
    if kind == "html":
        return 200, {"Content-Type": "text/html"}, b"<!DOCTYPE html><html><title>Unicorn!</title></html>"
    if kind == "422":
        return _json(422, {"message": "Unprocessable Entity"})
    if kind == "502":
        return 502, {"Content-Type": "text/html"}, b"<html><body><h1>502 Bad Gateway</h1></body></html>"
    headers = {"X-RateLimit-Reset": int(time()), **hub.rate_limit_headers}
    is_primary = headers.get("X-RateLimit-Remaining") == "0"
    message = "API rate limit exceeded for installation." if is_primary else "You have exceeded a secondary rate limit."
    return _json(hub.rate_limit_status, {"message": message}, headers)
