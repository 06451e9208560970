import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.errors import ConfigError, InputError
from reviewbot.material.paths import deny_list, matcher, matching
from reviewbot.material.scope.globs import inside
from tests.material.projects import InMemory

PATHS = ["app/{a,b}.txt", "src/A.py", "src/deep/b.ts", "web/c.js", "web/src/d.py"]
SOURCE = InMemory({}, dict.fromkeys(PATHS, "x\n"))


def typed(*globs):
    return [change.path for change in matching(SOURCE, SOURCE.changes(required=True), globs)]


@pytest.mark.parametrize(
    ("glob", "expected"),
    [
        ("SRC/*.py", ["src/A.py"]),
        ("*.{js,TS}", ["src/deep/b.ts", "web/c.js"]),
        ("{src/deep,web/src}/", ["src/deep/b.ts", "web/src/d.py"]),
        ("src/", ["src/A.py", "src/deep/b.ts", "web/src/d.py"]),
        ("{a,b}.txt", ["app/{a,b}.txt"]),
    ],
)
def test_a_glob_has_one_meaning(glob, expected):
    assert typed(glob) == inside(PATHS, glob) == expected
    assert list(filter(matcher([glob], "docs"), PATHS)) == list(filter(deny_list([glob]), PATHS)) == expected
    assert typed(f"!{glob}") == [path for path in PATHS if path not in expected]


def test_an_exclusion_by_name_holds_at_any_depth():
    source = InMemory({}, dict.fromkeys(["a.py", "keys.py", "src/keys.py"], "x\n"))
    assert [change.path for change in matching(source, source.changes(required=True), ["!keys.py"])] == ["a.py"]


@given(st.lists(st.sampled_from(["*", "*.py", "!*.{py,js}", "web", "!{web,src}/**", "{a,b}.txt", "!*.ts"]), max_size=4))
def test_braces_never_make_deny_match_less(globs):
    assert set(filter(deny_list(globs), PATHS)) >= set(filter(matcher(globs, "deny", braces=False), PATHS))


def test_too_many_choices_are_refused():
    with pytest.raises(InputError, match="64"):
        typed("{a,b}" * 40)
    with pytest.raises(ConfigError, match="deny"):
        deny_list(["{a,b}" * 40])
