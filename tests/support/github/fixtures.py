"""Import these into a conftest.py."""

import pytest

from reviewbot.action.github import client
from tests.support.github.hub import Hub
from tests.support.github.story import Story


@pytest.fixture
def hub(request, tmp_path):
    """Pass options with @pytest.mark.parametrize("hub", [{"enterprise": True}], indirect=True)."""
    with Hub(tmp_path / "github", **getattr(request, "param", {})) as hub:
        yield hub


@pytest.fixture
def story(request, hub, models, monkeypatch):
    """A pull request with a design doc and a source file. It takes options as `hub` does, such as {"fork": True}."""
    monkeypatch.setattr(client, "PAUSES", (0, 0, 0))
    return Story(hub, models, **getattr(request, "param", {}))
