"""Which binding records name a changed file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.material.log.changes import amendments, decisions_for
from reviewbot.material.log.reading import read_entry

CHANGED = "src/auth/token_store.py"
REPOSITORY = ["src/auth/handler.py", "src/cart/handler.py", "lib/index.js", "web/auth/a.js"]


def covered(text, changed=CHANGED, record="docs/adr/1.md"):
    return [file for match in decisions_for([changed], {record: text}, REPOSITORY) for file in match.files]


@pytest.mark.parametrize(
    "text",
    [
        "Tokens live in src/auth/token_store.py.",
        "`./src/auth/token_store.py:12-30`",
        "**src/auth/token\\_store.py**, as before",
        "(see token_store.py)",
        "`auth/token_store.py::Store`",
        "`src\\auth\\token_store.py`",
        "[the store](../../src/auth/token_store.py#L3)",
        "[the store](https://github.example/a/b/blob/main/src/auth/token_store.py#L3)",
        "Everything in `src/auth/`",
        "Everything in src/auth, that is",
        "`src/**/*.py`",
        "`**/auth/**`",
        "`*_store.py`",
        "`src/{auth,cart}/*.{js,py}`",
        "---\napplies_to: ['src/auth/*']\n---\n",
    ],
)
def test_each_way_to_name_a_file(text):
    assert covered(text) == [CHANGED]


@pytest.mark.parametrize(
    "text",
    [
        "The auth code keeps a token store in src.",
        "`src/auth/token_store.pyi`, `old_token_store.py`, `tests/token_store.py`",
        "`src/authz/`, `src/au`, `auth/`",
        "`src/*.js`, `lib/**`",
        "* a list\n\n**bold** and *slanted*, `/* comment */`, `**/*`, `a/[*`",
        "https://example.com/src/auth/token_store.py",
        "Status: proposed\n\n`src/auth/token_store.py`",
    ],
)
def test_what_does_not_count(text):
    assert covered(text) == []


@pytest.mark.parametrize(
    ("named", "changed", "counts"),
    [
        ("handler.py", "src/auth/handler.py", False),  # two files have that name
        ("auth/handler.py", "src/auth/handler.py", True),
        ("index.js", "lib/index.js", False),  # any project has one
        ("package.json", "package.json", True),
        ("Dockerfile", "Dockerfile", True),
        ("app/[id]/(shop)/page.tsx", "app/[id]/(shop)/page.tsx", True),
        ("docs/My plan.md", "docs/My plan.md", True),
        ("café/menú.py", "cafe\u0301/menu\u0301.py", True),
    ],
)
def test_names(named, changed, counts):
    assert covered(f"See `{named}`.", changed) == [changed] * counts


@pytest.mark.parametrize("named", ["src/index.ts", "src/", "src/*.ts"])
def test_a_package_names_files_from_its_own_folder(named):
    record = "packages/login/docs/adr/1.md"
    assert covered(named, "packages/login/src/index.ts", record) and not covered(named, "cart/src/index.ts", record)


def test_amendments_follow_what_they_amend():
    records = {
        "adr/0.md": f"Amends [2](2.md)\n\n{CHANGED}",
        "adr/1.md": CHANGED,
        "adr/2.md": CHANGED,
        "adr/3.md": "Amends [1](1.md), [a design](../rfcs/a.md) and [4](4.md)",
        "adr/4.md": "Amends [3](3.md)",
        "adr/5.md": "Status: proposed\n\nAmends [1](1.md)",
    }
    assert [match.entry.path[4] for match in decisions_for([CHANGED], records, [])] == list("13420")
    assert [match.entry.path[4] for match in decisions_for(["rfcs/a.md"], records, [])] == list("34")
    assert [entry.path for entry in amendments(map(read_entry, records, records.values()))["adr/1.md"]] == ["adr/3.md"]


@given(st.lists(st.sampled_from([*"\n`*/.\\{},[]()!% ", "src", "auth", "../", "https://"])).map("".join))
def test_no_text_hides_a_named_file(text):
    assert covered(f"{text} {CHANGED}") == [CHANGED]
