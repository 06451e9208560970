"""`kind = "endpoint"`, against a loopback server."""

import socket
import threading

import pytest

from reviewbot.errors import StoppedError
from tests.channels.machine import failure_of, say, write
from tests.support.model_dialects import IN, OUT

PATH = "/v1/chat/completions"
SCHEMA = {"type": "object", "properties": {"objections": {"type": "array"}}}


@pytest.fixture
def endpoint(machine, api):
    return lambda **settings: machine.channel(
        "local", **{"kind": "endpoint", "base_url": api.url, "model": "qwen3:8b", **settings}
    )


def completion(content, finish_reason="stop", **fields):
    return {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}], **fields}


def test_it_sends_the_conversation_and_the_schema_and_needs_no_key(endpoint, api, machine, monkeypatch):
    machine.environment["OPENAI_API_KEY"] = "not-for-this-server"
    write(machine.home, {"netrc": "machine 127.0.0.1 login me password mine"})
    monkeypatch.setenv("NETRC", str(machine.home / "netrc"))
    channel = endpoint()
    session = channel.open()

    say(session, "Material.")
    answer = say(session, "Last word?", schema=SCHEMA)

    request = api.requests[-1]
    assert [message["content"] for message in request.body["messages"]] == ["Material.", "ready", "Last word?"]
    assert request.body["response_format"]["json_schema"]["schema"] == SCHEMA
    assert "Authorization" not in request.headers and "tools" not in request.body
    assert (answer.usage.tokens, answer.usage.dollars, channel.route.vendor) == (IN + OUT, None, "alibaba")


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("/", PATH),
        ("/v1/", PATH),
        (PATH, PATH),
        ("/api", f"/api{PATH}"),
        ("/v1beta/openai", "/v1beta/openai/chat/completions"),
    ],
)
def test_the_address_works_with_or_without_its_version(endpoint, api, given, used):
    say(endpoint(base_url=api.url + given).open())

    assert api.requests[-1].path == used


def test_its_key_is_sent_and_never_shown(endpoint, api, machine):
    machine.environment["ROUTER"] = "open-sesame"
    api.pages[PATH] = 401, {"error": "open-sesame is not a key"}

    error = failure_of(endpoint(key_env="ROUTER").open())

    assert api.requests[-1].headers["Authorization"] == "Bearer open-sesame"
    assert str(error) == "`local` was refused: HTTP 401: [REDACTED:key] is not a key. Renew the key in `ROUTER`."


@pytest.mark.parametrize(
    ("how", "fault"),
    [(401, "auth"), (429, "rate-limit"), (500, "server"), *((how, how) for how in ("quota", "overflow", "empty"))],
)
def test_a_failure_is_named_and_only_a_passing_one_is_retried(endpoint, api, how, fault):
    api.fail(how)

    assert failure_of(endpoint().open(), schema=SCHEMA).fault == fault
    assert len(api.requests) == (2 if how in (429, 500) else 1)


def test_a_retry_waits_as_long_as_the_server_asks_unless_that_outlasts_the_call(endpoint, api, monkeypatch):
    channel, pauses = endpoint(), []
    monkeypatch.setattr(channel.host, "sleep", pauses.append)

    api.fail(429, times=1, retry_after=7)
    assert say(channel.open()).text == "ready"
    assert api.requests[0].body == api.requests[1].body
    api.fail(429, times=1, retry_after=3600)
    assert failure_of(channel.open()).fault == "rate-limit"
    assert pauses == [7]


def test_a_server_that_refuses_schemas_is_asked_without_one_from_then_on(endpoint, api):
    api.pages[PATH] = 400, {"error": {"message": "response_format is not supported"}}
    channel = endpoint()

    assert "not supported" in failure_of(channel.open(), schema=SCHEMA).cause
    api.pages.clear()
    assert say(channel.open(), schema=SCHEMA).text == "ready"

    assert ["response_format" in request.body for request in api.requests] == [True, False, False]


@pytest.mark.parametrize("content", ["<think>{}\n</think>\nready", [{"type": "text", "text": "ready"}]])
def test_thinking_is_dropped_and_a_routers_price_is_kept(endpoint, api, content):
    api.pages[PATH] = 200, completion(content, usage={"cost": 0.25})

    answer = say(endpoint().open())

    assert (answer.text, answer.usage.tokens, answer.usage.dollars) == ("ready", None, 0.25)


@pytest.mark.parametrize(
    ("status", "body", "fault"),
    [
        (200, "<html>Sign in to the wifi</html>", "crashed"),
        (200, {"choices": []}, "crashed"),
        (200, completion([7]), "crashed"),
        (200, completion("ready", usage={"total_tokens": "many"}), "crashed"),
        (200, completion(None), "empty"),
        (200, completion('{"objections": [', "length"), "overflow"),
        (200, {"error": {"code": 502, "message": "upstream"}}, "server"),
        (307, "", "crashed"),
        (404, {"error": {"message": "model not found"}}, "crashed"),
    ],
)
def test_whatever_else_comes_back_is_a_failure_with_no_traceback(endpoint, api, status, body, fault):
    api.pages[PATH] = status, body

    assert failure_of(endpoint().open()).fault == fault


def test_a_server_that_is_not_listening_is_named(endpoint):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"

        assert f"{url}{PATH} was refused" in failure_of(endpoint(base_url=url).open()).cause


def test_a_hang_ends_at_the_deadline_or_when_the_run_is_stopped(endpoint, api):
    api.fail("hang")
    channel = endpoint()

    assert failure_of(channel.open(), seconds_left=0.2).fault == "timeout"
    threading.Timer(0.2, channel.host.stop).start()
    with pytest.raises(StoppedError):
        say(channel.open())
