"""The named calls to GitHub, where they do more than pass a reply on."""

import re
from pathlib import Path

import pytest

import reviewbot.action
from reviewbot.action.github import calls


@pytest.mark.parametrize("count", [0, 2, 1_001])
def test_a_folder_is_listed_whole(hub, api, count):
    hub.checked = count < 100
    names = [f"{number:04}-a choice.md" for number in range(count)]
    hub.commit({f"docs/why we did/{name}": "#" for name in names})

    assert calls.list_folder(api, "docs/why we did", "main") == names
    assert calls.list_folder(api, "README.md", "main") == []


def test_branches_are_listed_by_prefix(hub, api):
    for branch in ("reviewbot/decisions-1", "reviewbot/decisions-2", "review"):
        hub.commit({}, branch)

    assert calls.list_branches(api, "reviewbot/") == ["reviewbot/decisions-1", "reviewbot/decisions-2"]


def test_no_other_folder_knows_a_path_of_the_api():
    raw_call = re.compile(r"api\.(call|call_once|exchange|find|pages|graphql)\b")
    modules = Path(reviewbot.action.__file__).parent.rglob("*.py")

    assert {module.parent.name for module in modules if raw_call.search(module.read_text())} == {"github"}
