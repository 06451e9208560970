import gc

import pytest
from hypothesis import HealthCheck, settings

from reviewbot.channels import base
from tests.support.models import Models
from tests.support.terminal import desk  # noqa: F401

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Most of what a run allocates is imported code and collected tests, which never become garbage.
gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(base, "RETRY_PAUSES", (0.01,) * 3)


@pytest.fixture
def models(tmp_path):
    return Models(tmp_path / "models")


def pytest_addoption(parser):
    parser.addoption("--histories", type=int, default=100, help="how many random pull request histories to play")


def pytest_collection_finish():
    gc.freeze()
