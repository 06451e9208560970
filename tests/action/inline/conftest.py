import pytest

from tests.support.edits import FOUR_FINDINGS


@pytest.fixture
def reviewed(story):
    """Its threads are those of O1, which has a suggestion, O2 and O3."""
    story.models.script(FOUR_FINDINGS)
    assert story.comment("/debate").result == (0, "complete")
    return story
