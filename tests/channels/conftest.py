import pytest

from reviewbot.channels import base
from tests.channels.machine import Machine
from tests.support.model_api import ModelApi
from tests.support.tools import cli_path


@pytest.fixture
def api():
    with ModelApi() as api:
        yield api


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.fixture(scope="session")
def cli_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cli-cache")


@pytest.fixture(autouse=True)
def one_quick_retry(monkeypatch, _quick_retries):
    monkeypatch.setattr(base, "RETRY_PAUSES", (0.01,))


@pytest.fixture
def endpoint(machine, api):
    return lambda **settings: machine.channel(
        "local", **{"kind": "endpoint", "base_url": api.url, "model": "qwen3:8b", **settings}
    )


@pytest.fixture
def real_cli(machine, api, cli_cache):
    """Makes a channel that runs a pinned CLI with a dummy key, aimed at `api`."""
    machine.environment |= {
        f"{name}_API_KEY": "dummy" for name in ("OPENAI", "ANTHROPIC", "GEMINI", "XAI", "COPILOT_PROVIDER")
    }
    machine.reach_only(api)

    def channel(name, **settings):
        machine.watched_program(name, f"{cli_path()}/{name}", cli_cache)
        return machine.channel(name, **{"base_url": api.url, **settings})

    return channel
