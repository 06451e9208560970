"""Import these into a conftest.py."""

import pytest

from tests.support.github.hub import Hub


@pytest.fixture
def hub(request, tmp_path):
    """Pass options with @pytest.mark.parametrize("hub", [{"enterprise": True}], indirect=True)."""
    with Hub(tmp_path / "github", **getattr(request, "param", {})) as hub:
        yield hub
