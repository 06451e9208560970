import subprocess
import sys

import pytest

from reviewbot.errors import InputError
from reviewbot.material import excerpts
from tests.material.projects import DESIGN, DOC, InMemory, lines

UNDER_A_MEMORY_CAP = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))
from reviewbot.errors import InputError
from tests.material.projects import DOC, Checkout, WorkingTree
for folder in sys.stdin:
    try:
        Checkout.gather(None, DOC, diff=(), source=WorkingTree(pathlib.Path(folder.strip())))
        print("accepted", flush=True)
    except InputError as error:
        print(error, flush=True)
"""


@pytest.fixture(scope="module")
def refusal():
    """One capped process serves every test, as starting it costs more than most refusals."""
    command = [sys.executable, "-c", UNDER_A_MEMORY_CAP]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(checkout):
            print(checkout.folder, file=process.stdin, flush=True)
            return process.stdout.readline()

        yield ask


def write_dumps(checkout, count):
    checkout.write({DOC: DESIGN, "0.sql": "😀\n" + "a\n" * 2_000_000})
    for number in range(1, count):
        (checkout.folder / f"{number}.sql").hardlink_to(checkout.folder / "0.sql")


def test_a_huge_doc_is_refused_unread(checkout, refusal):
    checkout.write({DOC: DESIGN})
    with (checkout.folder / DOC).open("r+b") as doc:
        doc.truncate(4_000_000_000)
    assert "is 4000 MB, over the limit of 3 MB" in refusal(checkout)


def test_a_doc_of_too_many_lines_is_refused(checkout, refusal):
    checkout.write({DOC: "a\n" * 1_000_000})
    assert "has more than 100,000 lines" in refusal(checkout)


def test_many_large_files_are_refused_before_all_are_read(checkout, refusal):
    write_dumps(checkout, 30)
    assert "over the limit" in refusal(checkout)


def test_millions_of_short_changed_lines_are_refused(checkout, refusal):
    write_dumps(checkout, 9)
    assert "over the limit" in refusal(checkout)


def test_rewritten_files_are_refused_before_their_hunks_are_parsed(checkout, refusal):
    checkout.change({"a.csv": lines(10_000, "a" * 400)}, {DOC: DESIGN, "a.csv": lines(10_000, "b" * 400)})
    assert "Largest: `a.csv` (8.1 MB)" in refusal(checkout)


def test_a_million_empty_lines_are_refused(checkout, refusal):
    checkout.write({DOC: DESIGN, "blank.py": "\n" * 700_000})
    assert "lines, over the limit" in refusal(checkout)


def test_two_megabytes_of_excerpts_are_refused_naming_the_largest(project):
    project.change({}, {DOC: DESIGN, "big.py": lines(12_000, "x" * 94), "less.py": lines(8_000, "y" * 94)})
    with pytest.raises(
        InputError, match=r"over the limit of 1\.5 MB. Largest: `big.py` \(1\.2 MB\), `less.py`.*--diff"
    ):
        project.gather(diff=())


def test_a_small_change_to_a_large_file_is_a_small_excerpt(checkout):
    text = lines(2_000, "some ordinary words " * 40)
    checkout.change({"big.py": text}, {DOC: DESIGN, "big.py": text + "more\n"})
    assert checkout.gather(diff=()).files[1].ranges == [(1_998, 2_001)]


def test_a_named_file_past_the_limit_is_refused_not_dropped(checkout):
    checkout.write({DOC: DESIGN, "dump.sql": "x" * 6_000_000})
    with pytest.raises(InputError, match=r"`dump.sql` is 6 MB, over the limit of 5 MB"):
        checkout.gather(DOC, files=[("dump.sql", (1, 2))])


def test_too_many_offered_files_are_refused_before_any_is_fetched():
    pull = InMemory({}, {DOC: DESIGN, **{f"src/{number}.py": "x\n" for number in range(excerpts.MAX_OFFERED_FILES)}})
    pull.sizes = lambda entries: pytest.fail("Files were fetched.")
    with pytest.raises(InputError, match="10,001 files were asked for, over the limit of 10,000"):
        pull.gather(diff=())
