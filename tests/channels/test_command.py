"""`kind = "command"`, and through it the running of any program."""

import json
import sys
import threading
import time

import pytest

from reviewbot.channels.kinds import channel_named
from reviewbot.errors import ConfigError, StoppedError
from tests.channels.machine import config, failure_of, say, survivors, table, write

ECHO = "import sys; print(sys.stdin.read())"
LEAVES_A_CHILD = (
    "import os, subprocess, time; subprocess.Popen(['sleep', '600']); open('pid', 'w').write(str(os.getpid()))"
)


def program(machine, source, in_action=True, **settings):
    command = [sys.executable, "-ISc", source]
    return machine.channel("mine", in_action, kind="command", vendor="acme", command=command, **settings)


def mine(command, host):
    return channel_named("mine", config(table("mine", kind="command", vendor="acme", command=command)), host)


def test_it_reads_one_call_as_json_with_an_id_that_holds_within_a_session(machine):
    channel = program(machine, ECHO)
    session = channel.open()

    answer = say(session, "缓存", schema={"type": "object"})
    first, second, other = (json.loads(a.text) for a in (answer, say(session), say(channel.open())))

    assert first.pop("session") == second["session"] != other["session"]
    assert first == {"role": "attacker", "round": "attack", "prompt": "缓存", "schema": {"type": "object"}}
    assert (answer.usage.tokens, answer.usage.dollars) == (None, None)


@pytest.mark.parametrize("in_action", [True, False])
def test_it_starts_in_the_stage_with_only_the_variables_that_it_was_given(machine, in_action):
    machine.environment |= {"ACME_KEY": "its-own-key\n", "REGION": "eu", "OPENAI_API_KEY": "a", "GITHUB_TOKEN": "b"}
    machine.environment["PATH"] += ":.:bin"
    source = "import json, os; print(json.dumps([os.getcwd(), dict(os.environ)]))"
    channel = program(machine, source, in_action, key_env="ACME_KEY", env=["REGION"])

    folder, seen = json.loads(say(channel.open()).text)

    assert folder == str(channel.host.stage)
    assert (seen["ACME_KEY"], seen["REGION"]) == ("its-own-key", "eu")
    assert not {"OPENAI_API_KEY", "GITHUB_TOKEN"} & set(seen)
    assert all(entry.startswith("/") for entry in seen["PATH"].split(":"))
    assert (seen["HOME"] == str(machine.home)) != in_action


@pytest.mark.parametrize(
    "settings", [{"env": ["GITHUB_TOKEN"]}, {"key_env": "RENAMED"}, {"env": ["REVIEWBOT_RECORD_TOKEN"]}]
)
def test_it_cannot_be_given_the_workflows_tokens(machine, settings):
    machine.environment |= {"GITHUB_TOKEN": "workflow", "RENAMED": "workflow", "REVIEWBOT_RECORD_TOKEN": "app"}

    with pytest.raises(ConfigError, match="holds a GitHub token"):
        program(machine, ECHO, **settings)


@pytest.mark.parametrize("command", [["./tools/ask.sh"], ["tools/ask.sh"], ["sh", "tools/ask.sh", "org/model-1.5"]])
def test_a_relative_path_means_the_trusted_copy(machine, command):
    default_branch = {"tools/ask.sh": b"#!/bin/sh\necho trusted $1"}
    write(machine.root, {"project/tools/ask.sh": "#!/bin/sh\necho local $1"})
    (machine.root / "project/tools/ask.sh").chmod(0o755)
    action = machine.host(read_trusted=default_branch.get)
    laptop = machine.host(in_action=False, trusted_root=machine.root / "project")

    assert say(mine(command, action).open()).text.split() == ["trusted", *command[2:]]
    assert say(mine(command, laptop).open()).text.split() == ["local", *command[2:]]


@pytest.mark.parametrize("name", ["ask-acme", "tools/ask.sh", "../ask.sh", "/nowhere/ask", "/nul\0"])
def test_a_program_that_is_not_there_is_named(machine, name):
    error = failure_of(mine([name], machine.host(read_trusted={"../ask.sh": b"#!/bin/sh\necho no"}.get)).open())

    assert error.fault == "missing"
    assert name.strip("\0") in error.cause and "channels.mine.command" in error.next_step


@pytest.mark.parametrize(
    ("source", "fault", "said"),
    [
        ("print('  ')", "empty", "returned an empty reply"),
        ("import sys; print('half an answer'); sys.exit('out of cheese')", "crashed", "out of cheese (exit 1)"),
        ("import sys; sys.exit('HTTP 401 Unauthorized')", "auth", "was refused"),
        ("print('x' * 2_000_001)", "crashed", "longer than 2,000,000 characters"),
        ("while True: print('x' * 99_999)", "crashed", "more than 32,000,000 bytes"),
    ],
)
def test_no_answer_is_a_failure(machine, source, fault, said):
    error = failure_of(program(machine, source).open())

    assert error.fault == fault and said in error.cause


def test_error_text_is_short_and_holds_no_key_or_escape(machine):
    machine.environment["ACME_KEY"] = "open-sesame"
    source = "import os, sys; sys.exit('\\x1b[31m::error::\\n' + (os.environ['ACME_KEY'] + ' is bad. ') * 999)"

    error = failure_of(program(machine, source, key_env="ACME_KEY").open())

    assert "[REDACTED:key] is bad" in error.cause and len(error.cause) < 400
    assert not any(part in error.cause for part in ("open-", "sesame", "\x1b", "\n"))


def test_bytes_that_are_not_utf8_and_an_unread_prompt_do_no_harm(machine):
    channel = program(machine, r"import os; os.write(1, b'\xef\xbb\xbfcaf\xe9')")

    assert say(channel.open(), "\ud800" + "x" * 1_000_000).text == "caf�"


def test_a_passing_failure_is_retried_once_more_on_the_same_session(machine):
    source = "import json, sys; print(json.load(sys.stdin)['session'], file=open('ids', 'a')); sys.exit('status 503')"
    channel = program(machine, source)

    assert failure_of(channel.open()).fault == "server"

    first, second = (channel.host.stage / "ids").read_text().split()
    assert first == second


def test_a_child_that_it_leaves_behind_is_not_waited_for_and_is_killed(machine):
    channel = program(machine, f"{LEAVES_A_CHILD}; print('done')")

    assert say(channel.open()).text == "done"
    assert survivors((channel.host.stage / "pid").read_text()) == []


@pytest.mark.parametrize(("timeout", "seconds_left"), [(1, None), (1, 600), (600, 1)])
def test_the_nearer_of_its_timeout_and_the_budget_kills_the_whole_group(machine, timeout, seconds_left):
    channel = program(machine, f"{LEAVES_A_CHILD}; time.sleep(600)", timeout=timeout)

    assert "did not answer within 1 s" in failure_of(channel.open(), seconds_left=seconds_left).cause

    for started in channel.host.stage.glob("pid"):
        assert survivors(started.read_text()) == []


def test_stop_ends_a_running_call_and_refuses_the_next(machine):
    channel = program(machine, f"{LEAVES_A_CHILD}; time.sleep(600)")
    pid = channel.host.stage / "pid"

    def stop_once_it_runs():
        while not (pid.exists() and pid.read_text()):
            time.sleep(0.01)
        channel.host.stop()

    threading.Thread(target=stop_once_it_runs, daemon=True).start()
    for attempt in (lambda: say(channel.open()), lambda: say(channel.open()), lambda: channel.host.sleep(600)):
        with pytest.raises(StoppedError):
            attempt()
    assert survivors(pid.read_text()) == []


def test_the_runs_secrets_are_its_keys_and_tokens_under_any_name(machine):
    machine.environment |= {
        "GITHUB_TOKEN": "a",
        "XAI_API_KEY": "b",
        "ODD": "c",
        "GEMINI_API_KEY": "",
        "GITHUB_SHA": "d",
    }

    assert machine.host().secrets(config(table("codex", key_env="ODD"))) == ["a", "b", "c"]
