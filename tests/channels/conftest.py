import pytest

from reviewbot.channels import base
from tests.channels.machine import Machine
from tests.support.model_api import ModelApi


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
