import subprocess
import sys

import pytest

from reviewbot.errors import InputError
from reviewbot.material import excerpts
from tests.material.projects import DESIGN, DOC, lines

UNDER_A_MEMORY_CAP = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))
from reviewbot.errors import InputError
from tests.material.projects import Checkout, WorkingTree
try:
    Checkout.gather(None, sys.argv[2], diff=(), source=WorkingTree(pathlib.Path(sys.argv[1])))
except InputError as error:
    print(error)
"""


def refusal(checkout):
    command = [sys.executable, "-c", UNDER_A_MEMORY_CAP, checkout.folder, DOC]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_a_huge_doc_is_refused_unread(checkout):
    checkout.write({DOC: DESIGN})
    with (checkout.folder / DOC).open("r+b") as doc:
        doc.truncate(4_000_000_000)
    assert "is 4000 MB, over the limit of 3 MB" in refusal(checkout)


def test_a_doc_of_too_many_lines_is_refused(checkout):
    checkout.write({DOC: "a\n" * 1_000_000})
    assert "has more than 100,000 lines" in refusal(checkout)


def test_many_large_files_are_refused_before_all_are_read(checkout):
    checkout.write({DOC: DESIGN, **{f"{number}.sql": f"{number}😀\n" + "a\n" * 2_000_000 for number in range(30)}})
    assert "over the limit" in refusal(checkout)


def test_millions_of_short_changed_lines_are_refused(checkout):
    checkout.write({DOC: DESIGN, **{f"{number}.sql": f"{number}😀\n" + "a\n" * 2_000_000 for number in range(9)}})
    assert "over the limit" in refusal(checkout)


def test_rewritten_files_are_refused_before_their_hunks_are_parsed(checkout):
    checkout.change({"a.csv": lines(10_000, "a" * 400)}, {DOC: DESIGN, "a.csv": lines(10_000, "b" * 400)})
    assert "Largest: `a.csv` (8.1 MB)" in refusal(checkout)


def test_a_million_empty_lines_are_refused(checkout):
    checkout.write({DOC: DESIGN, "blank.py": "\n" * 700_000})
    assert "lines, over the limit" in refusal(checkout)


def test_two_megabytes_of_excerpts_are_refused_naming_the_largest(project):
    project.change({}, {DOC: DESIGN, "big.py": lines(12_000, "x" * 94), "less.py": lines(8_000, "y" * 94)})
    with pytest.raises(
        InputError, match=r"over the limit of 1\.5 MB. Largest: `big.py` \(1\.2 MB\), `less.py`.*--diff"
    ):
        project.gather(diff=())


def test_a_small_change_to_a_large_file_is_a_small_excerpt(checkout):
    text = lines(20_000, "some ordinary words " * 4)
    checkout.change({"big.py": text}, {DOC: DESIGN, "big.py": text + "more\n"})
    assert checkout.gather(diff=()).files[1].ranges == [(19_998, 20_001)]


def test_a_named_file_past_the_limit_is_refused_not_dropped(checkout):
    checkout.write({DOC: DESIGN, "dump.sql": "x" * 6_000_000})
    with pytest.raises(InputError, match=r"`dump.sql` is 6 MB, over the limit of 5 MB"):
        checkout.gather(DOC, files=[("dump.sql", (1, 2))])


def test_too_many_offered_files_are_refused_before_any_is_fetched(pull):
    pull.change({}, {DOC: DESIGN, **{f"src/{number}.py": "x\n" for number in range(excerpts.MAX_OFFERED_FILES)}})
    with pytest.raises(InputError, match="10,001 files were offered, over the limit of 10,000"):
        pull.gather(diff=())
