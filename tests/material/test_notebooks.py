import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.debate.quotes.finder import QuoteFinder
from reviewbot.material.notebooks import as_source
from tests.material.projects import DESIGN, DOC
from tests.material.scope.asking import ask, loaded, served, token

LINE = 'rows = load(region="north")'
CELLS = [
    {"cell_type": "markdown", "source": "# Größe"},
    {"cell_type": "code", "source": [f"{LINE}\n", "def total():\n", "    return 1"], "outputs": [{"text": "Ann owes"}]},
    {"cell_type": "code", "source": [f'KEY = "{token(1)}"\n']},
]


def test_a_notebook_is_searched_read_and_quoted_as_its_cells(project):
    project.change({"a.ipynb": json.dumps({"cells": CELLS}, indent=1)}, {DOC: DESIGN})
    files = loaded(project)
    (hit,) = ask(files, "search", 'region="north"').files
    whole = served(ask(files, "read", "a.ipynb"))["a.ipynb"]

    assert QuoteFinder(hit).find(LINE, None).line == 5
    assert whole.startswith("1 | # %% [markdown]\n2 | # Größe\n3 |\n4 | # %% [code]\n")
    assert "Ann" not in whole and token(1) not in whole
    assert served(ask(files, "define", "total")) == {"a.ipynb": "6 | def total():\n7 |     return 1"}
    assert "outputs" in ask(files, "search", "Ann owes").note


@pytest.mark.parametrize(
    "text", ["", "<<<<<<< HEAD", "[]", '{"cells": [3]}', '{"cells": [{"source": 3}]}', "[" * 10**5], ids=range(6)
)
def test_a_damaged_notebook_stays_as_it_is(text):
    assert as_source("a.ipynb", text) == text


@given(st.text(st.characters()))
def test_any_source_gives_text_that_can_be_sent(source):
    text = as_source("A.IPYNB", json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": source}]}]}))
    assert text.encode().startswith(b"# %% [code]\n") and "\0" not in text
