import pytest

from tests.support.repository import EXISTING


@pytest.fixture
def project(desk):
    desk.write(EXISTING)
    desk.commit()
    return desk
