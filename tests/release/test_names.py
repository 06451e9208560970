"""Every public name of release 0.1.0 still imports, and takes the same arguments. Never regenerate the list."""

import json
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import reviewbot
from tests.release.names import attributes_of, describe, still_takes

RELEASED = json.loads(Path(__file__).with_name("names-0.1.0.json").read_text())
ATTRIBUTES = json.loads(Path(__file__).with_name("attributes-0.1.0.json").read_text())


@pytest.mark.parametrize("module", RELEASED)
def test_a_released_module_has_its_names(module):
    found = import_module(module)
    now = {}
    for name in (name for name in RELEASED[module] if "." not in name):
        now |= describe(name, getattr(found, name))

    assert not RELEASED[module].keys() - now.keys()
    assert not {name: now[name] for name, old in RELEASED[module].items() if old and not still_takes(old, now[name])}


def test_a_released_object_has_its_attributes():
    lost = {name: set(old) - attributes_of(pkgutil.resolve_name(name)) for name, old in ATTRIBUTES.items()}

    assert not {name: gone for name, gone in lost.items() if gone}


@pytest.mark.parametrize(
    ("now", "works"),
    [("a b= c=", True), ("a= b= :c=", True), ("a b", False), ("b= a=", False), ("a b= :c", False), ("a :b=", False)],
)
def test_the_check_tells_a_wider_signature_from_a_broken_one(now, works):
    assert still_takes("a b=", now) == works


def test_an_old_address_gives_the_same_object_and_takes_the_old_keywords():
    from reviewbot.action.runner import Runner

    from reviewbot.debate.session import Answer

    star = {}
    exec("from reviewbot.action.state import *", star)

    assert Answer is reviewbot.Completion
    assert {"Reply", "unseal"} <= star.keys()
    assert Runner(board=None, log_api=None, open_bench=None).run


def test_the_api_is_imported_only_when_it_is_used():
    code = "import reviewbot, sys; assert 'pydantic' not in sys.modules; from reviewbot import *; print(plan.__name__)"

    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "plan\n"
