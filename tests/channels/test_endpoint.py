"""`kind = "endpoint"`, against a loopback server."""

import json
import socket
import threading
import time
from email.utils import formatdate

import pytest

from reviewbot.channels.web import post
from reviewbot.debate.modes.refine import Draft
from reviewbot.errors import StoppedError
from tests.channels.machine import failure_of, say, write
from tests.support.model_dialects import IN, OUT

PATH = "/v1/chat/completions"
SCHEMA = {"type": "object", "properties": {"objections": {"type": "array"}}}
UPSTREAM = {"code": 502, "message": "Provider disconnected"}
DEPLOYMENT = "/openai/deployments/reviews/chat/completions?api-version=2024-10-21"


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
        ("/v1?team=a/b", f"{PATH}?team=a/b"),
        (DEPLOYMENT, DEPLOYMENT),
        (DEPLOYMENT.replace("/chat/completions", ""), DEPLOYMENT),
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


@pytest.mark.parametrize(
    ("base_url", "model", "sent"),
    [
        ("https://api.openai.com/v1", "gpt-6.2-sol", False),
        ("https://EU.api.openai.com:443", "gpt-6.2-sol", False),
        ("https://api.anthropic.com/v1/", "claude-opus-5-6", False),
        ("https://acme.openai.azure.com", "gpt-6.2-sol", False),
        ("https://acme.services.ai.azure.com", "llama-4", True),
        ("https://api.openai.com.llm.example", "gpt-6.2-sol", True),
        ("http://localhost:11434", "gpt-oss:20b", True),
    ],
)
def test_openai_and_anthropic_are_sent_no_schema(endpoint, api, monkeypatch, base_url, model, sent):
    monkeypatch.setattr("reviewbot.channels.endpoint.post", lambda host, _, *rest: post(host, api.url + PATH, *rest))

    say(endpoint(base_url=base_url, model=model).open(), schema=SCHEMA)

    assert ["response_format" in request.body for request in api.requests] == [sent]


def test_a_schemas_properties_arrive_in_the_order_given(endpoint, api):
    inner = {"properties": {"quote": {"maxLength": 500}, "path": {}}}

    say(endpoint().open(), schema={"properties": {"objections": inner, "cost": {}, "premises": {}, "conflicts": {}}})

    properties = api.requests[0].body["response_format"]["json_schema"]["schema"]["properties"]
    assert list(properties) == ["objections", "cost", "premises", "conflicts"]
    assert list(properties["objections"]["properties"]) == ["quote", "path"]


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
        (404, {"error": {"message": "model not found"}}, "model"),
        (404, "Not Found", "crashed"),
        (200, {"choices": [{"message": {"content": "{"}, "finish_reason": "error", "error": UPSTREAM}]}, "server"),
        (200, completion("", "error"), "server"),
        (200, {"choices": [{"message": {"content": None, "refusal": "I cannot help with that."}}]}, "policy"),
        (200, completion(None, "content_filter"), "policy"),
        (400, {"error": {"code": "content_filter", "message": "The response was filtered."}}, "policy"),
        (404, {"error": {"code": "DeploymentNotFound", "message": "No such deployment."}}, "model"),
        (429, {"error": {"type": "insufficient_quota", "message": "Slow down."}}, "quota"),
        (400, [{"error": {"code": 400, "message": "API key not valid."}}], "auth"),
        (200, completion("ready", usage={"prompt_tokens": "many"}), "crashed"),
    ],
)
def test_whatever_else_comes_back_is_a_failure_with_no_traceback(endpoint, api, status, body, fault):
    api.pages[PATH] = status, body

    assert failure_of(endpoint().open()).fault == fault


@pytest.mark.parametrize("path", ["", "/", "/openai", "/openai/v1/"])
def test_an_azure_resources_address_leads_to_its_v1_api(endpoint, path):
    resource = "https://acme.openai.azure.com"

    assert endpoint(base_url=resource + path).url == f"{resource}/openai/v1/chat/completions"


def test_azure_gets_a_key_in_its_own_header_and_an_entra_token_as_a_bearer(endpoint, api, machine):
    token = ".".join(["eyJ" + "0" * 8, "claims", "signature"])
    for secret in ("made-up-azure-key", token):
        machine.environment["AZURE"] = secret
        say(endpoint(base_url=api.url + DEPLOYMENT, key_env="AZURE").open())

    sent = [(request.headers.get("api-key"), request.headers.get("Authorization")) for request in api.requests]
    assert sent == [("made-up-azure-key", None), (None, f"Bearer {token}")]


@pytest.mark.parametrize("header", ["0", "1.5", "date"])
def test_a_429_that_says_when_to_come_back_passes_whatever_its_words(endpoint, api, monkeypatch, header):
    channel, pauses = endpoint(), []
    monkeypatch.setattr(channel.host, "sleep", pauses.append)
    api.fail("quota", times=1, retry_after=formatdate(time.time() + 90, usegmt=True) if header == "date" else header)

    assert say(channel.open()).text == "ready"
    assert 30 < pauses[0] <= 90 if header == "date" else pauses[0] == pytest.approx(float(header), abs=0.1)


def test_an_unknown_failure_is_retried_once_and_only_after_a_good_answer(endpoint, api, monkeypatch):
    monkeypatch.setattr("reviewbot.channels.base.RETRY_PAUSES", (0, 0, 0))
    channel, odd = endpoint(), (418, "Out of cheese")

    api.fail(odd)
    assert failure_of(channel.open()).fault == "crashed" and len(api.requests) == 1
    api.reset()
    channel.probe("attacker")
    api.fail(odd, times=1)
    assert say(channel.open()).text == "ready" and len(api.requests) == 3
    api.fail(odd)
    assert "Out of cheese" in failure_of(channel.open()).cause and len(api.requests) == 5


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
def test_json_that_was_filed_as_thinking_is_the_reply_and_other_thinking_is_not(endpoint, api, field):
    def thinking(text):
        api.pages[PATH] = 200, {"choices": [{"message": {"content": "", field: text}, "finish_reason": "stop"}]}
        return endpoint().open()

    assert say(thinking('{"objections": []}'), schema=SCHEMA).text == '{"objections": []}'
    assert failure_of(thinking('I might send {"objections": []}'), schema=SCHEMA).fault == "empty"


def test_no_bound_that_a_grammar_cannot_hold_is_sent(endpoint, api):
    listed = {"type": "array", "minItems": 1, "maxItems": 1_998, "items": {"anyOf": [{"maxLength": 2_000}]}}
    session = endpoint().open()

    say(session, schema=Draft.model_json_schema())
    say(session, schema={"properties": {"maxLength": listed}})

    draft, other = (request.body["response_format"]["json_schema"]["schema"] for request in api.requests)
    assert "text" in draft["properties"] and "maxLength" not in json.dumps(draft)
    assert other == {"properties": {"maxLength": {"type": "array", "minItems": 1, "items": {"anyOf": [{}]}}}}


def test_max_tokens_and_effort_are_sent_under_the_names_that_the_server_takes(endpoint, api):
    refusal = (
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    )
    api.fail((400, {"error": {"code": "unsupported_parameter", "message": refusal}}), times=1)
    session = endpoint(max_tokens=8_000, effort="high").open()

    say(session, schema=SCHEMA)
    say(session, schema=SCHEMA)

    limits = [(request.body.get("max_tokens"), request.body.get("max_completion_tokens")) for request in api.requests]
    assert limits == [(8_000, None), (None, 8_000), (None, 8_000)]
    assert api.requests[-1].body["reasoning_effort"] == "high" and "response_format" in api.requests[-1].body


def test_a_router_that_wants_a_limit_and_a_reply_that_meets_it_both_name_the_setting(endpoint, api):
    api.fail((402, {"error": {"code": 402, "message": "This request requires more credits, or fewer max_tokens."}}))
    assert "set a lower `channels.local.max_tokens`" in failure_of(endpoint().open()).next_step
    api.fail("cut")
    assert "Raise `channels.local.max_tokens`" in failure_of(endpoint(max_tokens=5).open()).next_step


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
