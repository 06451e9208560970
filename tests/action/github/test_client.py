"""Retries, rate limits and paging."""

import time
from types import SimpleNamespace

import pytest

from reviewbot.action.github.client import Api, GitHubError
from tests.support.github.server import FAULTS


@pytest.fixture
def slept(monkeypatch):
    slept = []
    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=slept.append, time=time.time))
    return slept


@pytest.mark.parametrize("kind", FAULTS)
def test_a_failed_call_is_tried_four_times(hub, slept, kind):
    hub.fail(kind, times=100)
    with pytest.raises(GitHubError) as raised:
        Api(hub.api_url, hub.name, hub.token).call("GET", "/labels")

    assert raised.value.transient and raised.value.retried
    assert len(hub.api_calls) == 4 and slept == [0.2, 1, 4]


def test_a_refusal_is_not_tried_again(hub, api):
    hub.fail("422")
    with pytest.raises(GitHubError) as raised:
        api.call("POST", "/labels", name="a")

    assert not raised.value.transient and len(hub.api_calls) == 1


@pytest.mark.parametrize("status", [403, 429])
@pytest.mark.parametrize(
    ("headers", "reset_in", "wait"),
    [
        ({"Retry-After": "7"}, 3_000, 7),
        ({"Retry-After": "90"}, 0, 90),
        ({"Retry-After": "91"}, 0, None),
        ({}, 3_000, 60),
        ({"X-RateLimit-Remaining": "0"}, 30, pytest.approx(28, abs=4)),
        ({"X-RateLimit-Remaining": "0"}, 600, None),
    ],
)
def test_a_rate_limit_is_waited_out_for_up_to_90_seconds(hub, api, slept, status, headers, reset_in, wait):
    hub.rate_limit_status = status
    hub.rate_limit_headers = headers | {"X-RateLimit-Reset": int(time.time()) + reset_in}
    hub.fail("rate-limit")
    if wait is None:
        with pytest.raises(GitHubError, match="rate limit") as raised:
            api.call("GET", "/labels")
        assert raised.value.transient and not slept
    else:
        assert api.call("GET", "/labels") == [] and slept == [wait]


@pytest.mark.parametrize("hub", [{}, {"enterprise": True}], indirect=True)
@pytest.mark.parametrize("kind", FAULTS)
def test_each_page_has_its_own_tries(hub, api, kind):
    hub.checked = False
    hub.labels = {f"label-{number}": {} for number in range(250)}
    for first_try in (1, 5, 9):
        hub.fail(kind, at=first_try, times=3)

    assert [label["name"] for label in api.pages("/labels")] == list(hub.labels)
    assert len(hub.api_calls) == 12
