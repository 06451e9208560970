import pytest

from tests.material.projects import Checkout, PullRequest
from tests.support.github.fixtures import hub  # noqa: F401


@pytest.fixture
def pull(hub, tmp_path):  # noqa: F811
    return PullRequest(hub, tmp_path / "fetched")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    return Checkout(tmp_path / "project")


@pytest.fixture(params=["pull", "checkout"])
def project(request):
    """The same change, once on a pull request and once in a working tree."""
    return request.getfixturevalue(request.param)
