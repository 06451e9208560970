"""The example in docs/python-api.md, and the stored formats that no other test holds a frozen copy of."""

import re
import tomllib
from pathlib import Path

import reviewbot
from tests.support.models import DOC_PATH, attack, objection

FROZEN = Path(__file__).parent / "model/frozen"
PAGE = (Path(__file__).parents[1] / "docs/python-api.md").read_text()


def test_the_example_runs_and_the_page_names_the_whole_api(desk, models):
    models.script(attack=[attack(objection())])
    example = {}
    exec(re.search(r"(?s)```python\n(.*?)```", PAGE)[1], example)
    outcome = example["debate"](DOC_PATH)

    assert [(item.id, item.category) for item in outcome.items] == [("O1", "consensus")]
    assert "nobody" in reviewbot.render_report(outcome, reviewbot.Links())
    assert [name for name in reviewbot.__all__ if f"`{name}`" not in PAGE] == []


def test_a_version_one_configuration_opens_whole():
    """Never regenerate the file: it stands for what is in people's repositories."""
    data = (FROZEN / "c8dc923/config.toml").read_bytes()
    expected = tomllib.loads(data.decode()) | {"decisions": ["docs/decisions"]}

    assert reviewbot.parse_config(data).model_dump(exclude_unset=True) == expected
