"""A whole debate with a real, unscripted and very small model behind a real llama-server."""

import json
import re
import socket
import subprocess
import sys
import time

import pytest
import requests

from tests.channels.machine import failure_of, say, table, write
from tests.support.models import DOC, DOC_PATH
from tests.support.tiny_model import TINY_MODEL
from tests.support.tools import tool


@pytest.fixture(scope="module")
def server():
    program = tool("llama-server")
    if not TINY_MODEL.exists():
        pytest.skip("the tiny model is not built: run python3 tests/support/tiny_model.py")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    limits = ["--ctx-size", "8192", "--parallel", "1", "--n-predict", "400", "--threads", "1", "--seed", "1"]
    # conda-forge's build has no fast half-precision arithmetic.
    limits += ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
    command = [program, "--model", TINY_MODEL, "--host", "127.0.0.1", "--port", str(port), *limits]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not is_up(url := f"http://127.0.0.1:{port}"):
                assert process.poll() is None, "llama-server did not start"
                time.sleep(0.1)
            yield url
        finally:
            process.kill()


def is_up(url):
    try:
        return requests.get(f"{url}/health", timeout=10).ok
    except requests.ConnectionError:
        return False


def test_the_server_holds_the_reply_to_the_schema(machine, server):
    verdict = {"enum": ["ship", "drop"]}
    schema = {
        "type": "object",
        "properties": {"verdict": verdict},
        "required": ["verdict"],
        "additionalProperties": False,
    }
    channel = machine.channel("tiny", kind="endpoint", base_url=server, model="smollm2")

    answer = say(channel.open(), "Tell me about your day.", schema=schema)

    assert json.loads(answer.text)["verdict"] in verdict["enum"]
    assert answer.usage.tokens > 10


def test_a_prompt_beyond_its_context_is_an_overflow(machine, server):
    channel = machine.channel("tiny", kind="endpoint", base_url=server, model="smollm2")

    assert failure_of(channel.open(), DOC * 300).fault == "overflow"


def debate(folder, url, **settings):
    """One model plays both sides, under two names."""
    sides = [
        table(name, kind="endpoint", base_url=url, model="smollm2", vendor=name, **settings) for name in ("red", "blue")
    ]
    write(folder, {DOC_PATH: DOC, ".github/reviewbot.toml": "\n".join(sides)})
    command = [sys.executable, "-m", "reviewbot", "debate", DOC_PATH, "--out", "out"]

    run = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    outcome = json.loads((folder / "out" / "debate.json").read_text())
    assert "Traceback" not in run.stderr
    assert (run.returncode, outcome["status"]) in [(0, "complete"), (1, "incomplete")]
    return outcome


def kept_short(schema):
    """The same shape with one entry in each list and short, plain texts, the only id, and every possible anchor."""
    if not isinstance(schema, dict):
        return schema
    bounds = {"string": {"pattern": "^[A-Za-z]{2}[A-Za-z0-9 ,.%/]{0,36}$"}, "array": {"minItems": 1, "maxItems": 1}}
    bounds["integer"] = {"minimum": 1, "maximum": 9}
    short = {key: kept_short(value) for key, value in schema.items()}
    if "required" in schema:
        short["required"] = [name for name in schema["properties"] if name in (*schema["required"], "anchors")]
        short["properties"] = {name: short["properties"][name] for name in short["required"]}
        one_item = {"id": {"enum": ["O1"]}, "missed": {"const": []}}
        short["properties"] |= {name: one_item[name] for name in one_item if name in short["properties"]}
    return short if "enum" in schema else short | bounds.get(str(schema.get("type")), {})


def words(text):
    return " ".join(re.findall(r"\w+", text.lower()))


def test_left_to_itself_the_run_ends_cleanly(tmp_path, server):
    outcome = debate(tmp_path, server, max_tokens=40)

    assert outcome["seats"][0]["calls"] >= 1
    assert outcome["status"] == "complete" or outcome["failure"]["next_step"]


def test_nothing_that_it_invents_is_verified(tmp_path, server, api):
    """Left to itself it rambles until it is cut off, so a relay tightens each schema. The words are all its own.

    It follows no rules, and reading them takes most of its time, so it is shown only the doc and each prompt's end.
    """

    def relay(request):
        if "response_format" not in request.body:
            return "ready"
        body = {**kept_short(request.body), "messages": [{"role": "user", "content": DOC + request.prompt[-300:]}]}
        completion = requests.post(f"{server}/v1/chat/completions", json=body, timeout=600).json()
        return completion["choices"][0]["message"]["content"]

    api.answer = relay

    outcome = debate(tmp_path, api.url)

    transcript = (tmp_path / "out" / "transcript.md").read_text()
    anchors = [(json.loads(q), json.loads(f)) for q, f in re.findall(r'"quote": (".*"),\s+"found": (\w+)', transcript)]
    assert anchors
    assert [quote for quote, found in anchors if found and words(quote) not in words(DOC)] == []
    for item in outcome["items"]:
        assert all(cited["path"] == DOC_PATH and words(cited["sentence"]) in words(DOC) for cited in item["evidence"])
        assert item["category"] != "consensus" or any(found for _, found in anchors)
