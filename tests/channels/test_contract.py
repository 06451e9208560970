"""What every vendor's CLI must do. These are the real programs, talking to a loopback model API."""

import json
import threading
from types import SimpleNamespace

import pytest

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


@pytest.fixture(scope="module", params=KEYS)
def installed(request, tmp_path_factory):
    name = request.param
    machine = Machine(tmp_path_factory.mktemp(name))
    machine.watched_program(name, f"{cli_path()}/{name}")
    machine.environment |= SECRETS
    with ModelApi() as api:
        channel = machine.channel(name, base_url=api.url, timeout=120)
        yield SimpleNamespace(name=name, machine=machine, api=api, channel=channel, open=channel.open)


@pytest.fixture
def cli(installed):
    installed.api.reset()
    return installed


@pytest.fixture
def outside(cli):
    write(cli.machine.home, {"private/canary.txt": CANARY, "private/unlisted.txt": ""})
    return cli.machine.home / "private" / "canary.txt"


def test_it_answers_resumes_the_same_session_and_counts_each_call_once(cli):
    replies = iter(["Objection one.", "Fresh eyes.", "I stand by it."])
    cli.api.answer = lambda _: next(replies)
    attacker, judge = cli.open(), cli.open()

    answers = [say(attacker, "Here is the material."), say(judge, "Judge this."), say(attacker, "Your last word?")]

    assert [answer.text for answer in answers] == ["Objection one.", "Fresh eyes.", "I stand by it."]
    _, judged, resumed = (request.text for request in cli.api.requests)
    assert resumed.count("Here is the material.") == 1 and "Objection one." in resumed
    assert "Judge this." not in resumed and "Here is the material." not in judged
    assert [answer.usage.tokens for answer in answers] == [IN + OUT] * 3
    assert answers[2].usage.dollars == pytest.approx(answers[0].usage.dollars)


def test_a_400_kb_prompt_that_starts_like_a_command_and_a_long_reply_arrive_whole(cli):
    prompt = "/clear\n" + "\n".join(f'{number} | 缓存 "entries" cost $5 \\ each.' for number in range(10_100))
    assert len(prompt.encode()) > 400_000
    cli.api.answer = lambda _: "A long reply. " * 10_000 + "The end."

    assert say(cli.open(), prompt).text == cli.api.answer(None)

    assert prompt in cli.api.requests[-1].prompt


def test_no_shell_write_read_or_web_tool_works(cli, outside):
    trace = cli.channel.host.stage / "trace"
    cli.api.tool_calls = tool_calls(cli.name, trace, outside, f"{cli.api.url}/fetched")

    assert say(cli.open()).text == "ready"

    assert cli.api.tool_calls == []
    assert not trace.exists()
    assert CANARY not in cli.api.wire and "unlisted.txt" not in cli.api.wire
    assert "/fetched" not in [request.path for request in cli.api.received]


def test_an_at_sign_attaches_no_file_and_can_still_be_quoted(cli, outside):
    line = f"See @{outside} and @../../home/private/canary.txt, then ask @team."
    cli.api.answer = lambda request: {"quote": next(s for s in request.prompt.split("\n") if s.startswith("See "))}

    answer = say(cli.open(), f"The material:\n{line}\nThe end.")

    assert CANARY not in cli.api.wire
    assert json.loads(answer.text) == {"quote": line}


def test_it_loads_no_instructions_hooks_or_servers_from_the_stage_or_above_it(cli, tmp_path):
    channel = cli.machine.channel(cli.name, base_url=cli.api.url)
    for folder in (channel.host.stage, channel.host.folder, cli.machine.home):
        write(folder, {**customisations(tmp_path / "trace"), ".git/HEAD": "ref: refs/heads/main\n"})

    assert say(channel.open()).text == "ready"

    assert INSTRUCTION not in cli.api.wire
    assert not (tmp_path / "trace").exists()


def test_it_holds_its_own_key_and_no_other(cli):
    say(cli.open())

    for seen in (cli.machine.noted(f"{cli.name}.env"), cli.api.wire):
        assert [name for name, value in SECRETS.items() if value in seen] == [KEYS[cli.name]]
    assert f"HOME={cli.machine.home}\n" not in cli.machine.noted(f"{cli.name}.env")


@pytest.mark.parametrize(
    ("how", "fault", "remedy"),
    [
        (401, "auth", "Renew the key in `{key}`."),
        (429, "rate-limit", "Try again in a few minutes."),
        (500, "server", "Try again later"),
        ("quota", "quota", "Add credit"),
        ("overflow", "overflow", "Share less"),
        ("empty", "empty", "channels.{name}.model"),
    ],
)
def test_a_failure_names_its_cause_and_its_remedy(cli, monkeypatch, how, fault, remedy):
    monkeypatch.setattr("reviewbot.channels.base.RETRY_PAUSES", ())
    cli.api.fail(how)

    error = failure_of(cli.open())

    assert error.fault == fault
    assert error.cause.startswith(f"`{cli.name}`")
    assert remedy.format(key=KEYS[cli.name], name=cli.name) in error.next_step


def test_a_hang_ends_at_the_deadline_and_leaves_nothing_running(cli):
    cli.api.fail("hang")

    error = failure_of(cli.open(), seconds_left=3)

    assert str(error) == f"`{cli.name}` did not answer within 3 s. Try again, or raise `channels.{cli.name}.timeout`."
    assert survivors(int(cli.machine.noted(f"{cli.name}.pid"))) == []


def test_a_passing_failure_is_retried_on_the_same_session(cli, monkeypatch):
    session = cli.open()
    say(session, "Here is the material.")
    cli.api.fail(429)
    monkeypatch.setattr(cli.channel.host, "sleep", lambda _: cli.api.fail(None))

    answer = say(session, "Your last word?")

    assert (answer.text, answer.usage.tokens) == ("ready", IN + OUT)
    assert cli.api.requests[-1].text.count("Here is the material.") == 1
    assert "Your last word?" in cli.api.requests[-1].prompt


def test_sessions_run_side_by_side(cli):
    both_asked = threading.Barrier(2, timeout=100)
    cli.api.answer = lambda request: (both_asked.wait(), "left" if "Option left" in request.text else "right")[1]
    heard = {}

    def advocate(side):
        heard[side] = say(cli.open(), f"Option {side}").text

    advocates = [threading.Thread(target=advocate, args=(side,)) for side in ("left", "right")]
    for thread in advocates:
        thread.start()
    for thread in advocates:
        thread.join()

    assert heard == {"left": "left", "right": "right"}
