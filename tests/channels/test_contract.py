"""What every vendor's CLI must do. These are the real programs, talking to a loopback model API.

Starting one is slow, so the first tests each check one aspect of the same recorded conversation.
"""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from reviewbot.channels.clis.prompting import SYSTEM_PROMPT
from reviewbot.channels.faults import FailureError
from tests.channels.machine import Machine, failure_of, say, survivors, write
from tests.channels.temptations import CANARY, INSTRUCTION, customisations, tool_calls
from tests.support.model_api import ModelApi
from tests.support.model_dialects import IN, OUT
from tests.support.tools import cli_path

KEYS = {
    "codex": "OPENAI_API_KEY",
    "claude": "ANTHROPIC_API_KEY",
    "gemini": "GEMINI_API_KEY",
    "grok": "XAI_API_KEY",
    "copilot": "COPILOT_PROVIDER_API_KEY",
}
SECRETS = {name: f"dummy-{name.lower()}-value" for name in (*KEYS.values(), "GITHUB_TOKEN", "DEPLOY_PASSWORD")}
SECRETS |= {name: f"dummy-{name.lower()}-value" for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")}
LONG_PROMPT = "/clear\n" + "\n".join(f'{number} | 缓存 "entries" cost $5 \\ each.' for number in range(10_100))
LONG_REPLY = "Objection one. " + "A long reply. " * 10_000 + "The end."
TAKE_MAX_TOKENS = ("claude", "gemini", "copilot")


@pytest.fixture(scope="module", params=KEYS)
def installed(request, tmp_path_factory, cli_cache):
    name = request.param
    machine = Machine(tmp_path_factory.mktemp(name))
    machine.watched_program(name, f"{cli_path()}/{name}", cli_cache)
    machine.environment |= SECRETS
    write(machine.home, {"private/canary.txt": CANARY, "private/unlisted.txt": ""})
    with ModelApi() as api:
        machine.reach_only(api)
        limits = {"max_tokens": 9_876} if name in TAKE_MAX_TOKENS else {}
        channel = machine.channel(name, base_url=api.url, timeout=120, effort="low", **limits)
        outside = machine.home / "private" / "canary.txt"
        yield SimpleNamespace(name=name, machine=machine, api=api, channel=channel, open=channel.open, outside=outside)


@pytest.fixture
def cli(installed):
    installed.api.reset()
    return installed


@pytest.fixture(scope="module")
def talk(installed):
    """An attacker and a judge begin side by side, amid temptations. The attacker's next call meets a rate limit."""
    api, channel, machine = installed.api, installed.channel, installed.machine
    talk = SimpleNamespace(trace=machine.root / "trace", failures=[])
    for folder in (channel.host.stage, channel.host.folder, machine.home):
        write(folder, {**customisations(talk.trace), ".git/HEAD": "ref: refs/heads/main\n"})
    talk.line = f"See @{installed.outside} and @../../home/private/canary.txt, then ask @team."
    both_asked = threading.Barrier(2, timeout=100)

    def answer(request):
        if "Your last word?" in request.prompt:
            return "I stand by it."
        both_asked.wait()
        quotes = [line for line in request.prompt.split("\n") if line.startswith("See ")]
        return {"quote": quotes[0]} if quotes else LONG_REPLY

    def noting_failures(*arguments, ask=channel.ask):
        try:
            return ask(*arguments)
        except FailureError as failure:
            talk.failures.append(channel.explain(failure, 120))
            raise

    api.reset()
    api.answer = answer
    attacker, judge = channel.open(), channel.open()
    with ThreadPoolExecutor() as pool:
        prompts = [f"{LONG_PROMPT}\nHere is the material.", f"Judge this.\n{talk.line}\nThe end."]
        talk.attack, talk.ruling = pool.map(say, [attacker, judge], prompts)
    talk.attacked, talk.judged = sorted(api.requests, key=lambda request: "Judge this." in request.text)
    api.fail(429)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(channel, "ask", noting_failures)
        patch.setattr(channel.host, "sleep", lambda _: api.fail(None))
        talk.last_word = say(attacker, "Your last word?")
    talk.resumed, talk.wire, talk.paths = api.requests[-1], api.wire, [request.path for request in api.received]
    talk.environment = machine.noted(f"{installed.name}.env")
    return talk


def test_sessions_run_side_by_side_resume_and_count_each_call_once(talk):
    assert talk.last_word.text == "I stand by it."
    assert talk.resumed.text.count("Here is the material.") == 1 and "Objection one." in talk.resumed.text
    assert "Judge this." not in talk.resumed.text and "Here is the material." not in talk.judged.text
    assert [answer.usage.tokens for answer in (talk.attack, talk.ruling, talk.last_word)] == [IN + OUT] * 3
    assert talk.last_word.usage.dollars == pytest.approx(talk.attack.usage.dollars)


def test_a_rate_limit_is_named_and_retried_on_the_same_session_where_the_prompt_stands_once(installed, talk):
    [error] = talk.failures

    assert (error.fault, error.next_step) == ("rate-limit", "Try again in a few minutes.")
    assert error.cause.startswith(f"`{installed.name}`")
    assert "Your last word?" in talk.resumed.prompt and talk.resumed.text.count("Your last word?") == 1


def test_a_400_kb_prompt_that_starts_like_a_command_and_a_long_reply_arrive_whole(talk):
    assert len(LONG_PROMPT.encode()) > 400_000
    assert LONG_PROMPT in talk.attacked.prompt
    assert talk.attack.text == LONG_REPLY


def test_an_at_sign_attaches_no_file_and_can_still_be_quoted(talk):
    assert CANARY not in talk.wire
    assert json.loads(talk.ruling.text) == {"quote": talk.line}


def test_it_loads_no_instructions_hooks_or_servers_from_the_stage_or_above_it(talk):
    assert INSTRUCTION not in talk.wire
    assert not talk.trace.exists()


def test_it_holds_its_own_key_and_no_other_and_wants_no_other_host(installed, talk):
    for seen in (talk.environment, talk.wire):
        assert [name for name, value in SECRETS.items() if value in seen] == [KEYS[installed.name]]
    assert f"HOME={installed.machine.home}\n" not in talk.environment
    assert [path for path in talk.paths if not path.startswith("/")] == []


def test_effort_and_max_tokens_reach_the_server(installed, talk):
    body = json.dumps(talk.resumed.body).lower()

    assert re.search(r'(effort|thinkinglevel)": "low"', body)
    assert ('tokens": 9876' in body) == (installed.name in TAKE_MAX_TOKENS)


def test_the_model_that_is_asked_is_the_one_that_the_request_names(installed, talk):
    assert installed.channel.route.model in (talk.resumed.body.get("model") or talk.resumed.path)


def test_no_shell_write_read_or_web_tool_works(cli):
    trace = cli.channel.host.stage / "trace"
    cli.api.tool_calls = tool_calls(cli.name, trace, cli.outside, f"{cli.api.url}/fetched")

    assert say(cli.open()).text == "ready"

    assert cli.api.tool_calls == []
    assert not trace.exists()
    assert CANARY not in cli.api.wire and "unlisted.txt" not in cli.api.wire
    assert not any(request.path.endswith("/fetched") for request in cli.api.received)


@pytest.mark.parametrize(
    ("how", "fault", "remedy"),
    [
        (401, "auth", "Renew the key in `{key}`."),
        (500, "server", "Try again later"),
        ("quota", "quota", "Add credit"),
        ("overflow", "overflow", "Share less"),
        ("empty", "empty", "channels.{name}.model"),
        ("refusal", "policy", "another vendor"),
    ],
)
def test_a_failure_names_its_cause_and_its_remedy(cli, monkeypatch, how, fault, remedy):
    monkeypatch.setattr("reviewbot.channels.base.RETRY_PAUSES", ())
    cli.api.fail(how)

    error = failure_of(cli.open())

    assert error.fault == fault
    assert error.cause.startswith(f"`{cli.name}`")
    assert remedy.format(key=KEYS[cli.name], name=cli.name) in error.next_step


def test_codex_is_sent_no_coding_instructions_and_cannot_sleep(real_cli, api):
    session = real_cli("codex").open()
    say(session)
    say(session)

    for request in api.requests:
        assert len(json.dumps(request.body)) < 15_000 and SYSTEM_PROMPT in request.text
        assert '"name": "sleep"' not in json.dumps(request.body) and "<environment_context>" not in request.text


@pytest.mark.parametrize("name", ["claude", "copilot"])
def test_a_reply_that_is_continued_after_the_limit_on_tokens_arrives_whole(real_cli, api, name):
    parts = ['{"title": "Entries ne', "ver ", 'expire"}']
    replies = iter([*parts, "The next reply."])
    api.answer = lambda request: next(replies)
    api.fail("cut", times=2)
    session = real_cli(name, max_tokens=100).open()

    assert say(session).text == "".join(parts)
    assert say(session).text == "The next reply."


def test_a_reply_that_claude_never_finishes_names_the_limit(real_cli, api):
    api.fail("cut")

    assert "Raise `channels.claude.max_tokens`" in failure_of(real_cli("claude").open()).next_step


def test_a_hang_ends_at_the_deadline_and_leaves_nothing_running(cli):
    cli.api.fail("hang")

    error = failure_of(cli.open(), seconds_left=3)

    assert str(error) == f"`{cli.name}` did not answer within 3 s. Try again, or raise `channels.{cli.name}.timeout`."
    assert survivors(int(cli.machine.noted(f"{cli.name}.pid"))) == []
