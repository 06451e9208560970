import pytest
from hypothesis import HealthCheck, settings

from tests.support.models import Models
from tests.support.terminal import desk  # noqa: F401

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def models(tmp_path):
    return Models(tmp_path / "models")


def pytest_addoption(parser):
    parser.addoption("--histories", type=int, default=100, help="how many random pull request histories to play")
