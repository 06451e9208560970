"""A later label on a record that people have edited."""

import pytest

from tests.support.edits import NEVER
from tests.support.models import DOC, DOC_PATH, anchor, attack

ON_WRITE = "Entries are dropped on each write."


def reverse_o1_after(story, change):
    """The record's decisions, and its reversed ones."""
    story.comment("/debate")
    story.label("debate:record")
    ((path, text),) = story.records().items()
    story.hub.commit({path: change(text)})
    story.pr.push({DOC_PATH: DOC.replace(NEVER, ON_WRITE)})
    story.models.script(attack=[attack(earlier=[{"id": "O1", "status": "replaced", "anchors": [anchor(ON_WRITE)]}])])
    story.comment("/debate")
    story.comment("/debate decide O2 Warm it.")
    assert story.label("debate:record").result == (0, "recorded")
    decisions, _, reversed_ones = story.record.partition("## Reversed, and")
    return decisions, reversed_ones


def test_a_reversed_decision_is_found_without_its_id(story):
    decisions, reversed_ones = reverse_o1_after(story, lambda text: text.replace("### O1. ", "### "))
    assert "The decision on O1." not in decisions and "### Reversed: O1. The decision on O1." in reversed_ones


def test_a_reversed_decision_that_cannot_be_found_is_still_listed_as_reversed(story):
    decisions, reversed_ones = reverse_o1_after(story, lambda text: text.replace("O1. The decision on O1.", "Expiry"))
    assert "### Expiry" in decisions and "### Reversed: O1. The decision on O1." in reversed_ones


@pytest.mark.parametrize("fence", ["```", "~~~~"])
def test_peoples_code_blocks_and_sections_stay_whole(story, fence):
    block, section = f"{fence}sh\n# set it\n## O3 too\nTTL=60\n{fence}", "## Consequences\n\nMore load."
    decisions, reversed_ones = reverse_o1_after(
        story, lambda text: text.replace("### O3.", f"{block}\n\n### O3.") + f"\n{section}\n"
    )
    assert block in reversed_ones and "Warm it." in decisions and decisions.rstrip().endswith(section)
