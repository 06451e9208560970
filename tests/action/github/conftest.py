import pytest

from reviewbot.action.github import client


@pytest.fixture
def api(hub, monkeypatch):
    monkeypatch.setattr(client, "PAUSES", (0, 0, 0))
    return client.Api(hub.api_url, hub.name, hub.token)
