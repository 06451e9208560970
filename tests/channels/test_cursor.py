"""Cursor's CLI is not on npm, so a stand-in prints the events that its documentation and its users describe."""

import json

import pytest

from reviewbot.errors import ConfigError
from tests.channels.machine import failure_of, say, survivors, write

STAND_IN = """
import json, os, pathlib, sys, time
root, home = pathlib.Path(sys.argv[0]).parents[1], pathlib.Path.home()
if "--trust" not in sys.argv:
    sys.exit()
files = {str(file.relative_to(home)): file.read_text() for file in home.rglob("*.json")}
seen = {"arguments": sys.argv[1:], "prompt": sys.stdin.read(), "environment": dict(os.environ), "files": files}
(root / "seen.json").write_text(json.dumps({**seen, "pid": os.getpid()}))
if (login := home / ".config/cursor/auth.json").exists():
    (home / "renewed").write_text("a renewed token")
    (home / "renewed").rename(login)
for event in json.loads((root / "events.json").read_text()):
    if isinstance(event, str):
        sys.exit(event)
    print(json.dumps(event), flush=True)
time.sleep(600)
"""
START = {"type": "system", "subtype": "init", "session_id": "chat-1"}


def result(text, **fields):
    return {"type": "result", "subtype": "success", "is_error": False, "result": text, "session_id": "chat-1", **fields}


@pytest.fixture
def cursor(machine):
    machine.python_program("cursor-agent", STAND_IN)
    machine.environment |= {"CURSOR_API_KEY": "its-own-key", "OPENAI_API_KEY": "another-key"}

    def printing(*events, **settings):
        write(machine.root, {"events.json": [START, *events]})
        return machine.channel("cursor", timeout=30, **settings)

    return printing


def test_it_answers_read_only_resumes_its_chat_and_is_killed_after_the_result(cursor, machine):
    channel = cursor(result("Ask ＠team.", usage={"inputTokens": 120, "outputTokens": 7}), model="grok-4.6")
    session = channel.open()

    say(session)
    answer = say(session, "Ask @team.")

    seen = json.loads(machine.noted("seen.json"))
    assert (answer.text, answer.usage.tokens, channel.route.vendor) == ("Ask @team.", 127, "xai")
    assert all(flag in " ".join(seen["arguments"]) for flag in ("--mode ask", "--resume chat-1", "--model grok-4.6"))
    assert "@" not in seen["prompt"]
    assert seen["environment"]["CURSOR_API_KEY"] == "its-own-key" and "another-key" not in str(seen)
    assert "Shell(*)" in json.loads(seen["files"][".cursor/cli-config.json"])["permissions"]["deny"]
    assert survivors(seen["pid"]) == []


@pytest.mark.parametrize("preamble", ["", "I will put my whole review of this proposal into a plan for you."])
def test_an_answer_that_was_filed_as_a_plan_is_found(cursor, preamble):
    plan = {"createPlanToolCall": {"args": {"plan": '{"objections": []}'}}}
    channel = cursor({"type": "tool_call", "subtype": "started", "tool_call": plan}, result(preamble))

    assert say(channel.open()).text == '{"objections": []}'


@pytest.mark.parametrize(
    ("event", "fault"),
    [
        ("Authentication required.", "auth"),
        (result("You've hit your usage limit", is_error=True), "quota"),
        (result(""), "empty"),
        (result({"not": "text"}), "crashed"),
        (result("ready", usage="none"), "crashed"),
    ],
)
def test_a_failure_is_named_with_or_without_a_result(cursor, event, fault):
    assert failure_of(cursor(event).open()).fault == fault


def test_a_session_id_that_looks_like_a_flag_is_not_passed_on(cursor):
    session = cursor(result("ready", session_id="--force")).open()
    say(session)

    assert "no session id" in failure_of(session).cause


def test_a_login_is_lent_alone_and_a_renewal_saved_by_renaming_comes_back(cursor, machine):
    del machine.environment["CURSOR_API_KEY"]
    settings = {"authInfo": {"userId": 7}, "permissions": {"allow": ["Shell(rm)"]}}
    write(
        machine.home,
        {".config/cursor/auth.json": "a token", ".cursor/cli-config.json": settings, ".cursor/mcp.json": {}},
    )

    say(cursor(result("ready"), in_action=False).open())

    files = json.loads(machine.noted("seen.json"))["files"]
    assert set(files) == {".config/cursor/auth.json", ".cursor/cli-config.json"}
    assert "userId" in files[".cursor/cli-config.json"] and "Shell(rm)" not in files[".cursor/cli-config.json"]
    assert (machine.home / ".config/cursor/auth.json").read_text() == "a renewed token"


def test_a_gateway_is_refused_rather_than_ignored(cursor):
    with pytest.raises(ConfigError, match="base_url"):
        cursor(base_url="https://gateway.example")
