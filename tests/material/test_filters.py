import os
import shlex
import sys

import pytest

from reviewbot.material.filters import FILTERED
from reviewbot.material.git import GitError
from tests.material.projects import DESIGN, DOC, sent, withheld
from tests.material.scope.asking import ask, loaded

SECRET, LARGE = "private/plan é.txt", "data/table.txt"
POINTER = """import hashlib, sys
print("version https://git-lfs.github.com/spec/v1")
print("oid sha256:" + hashlib.sha256(sys.stdin.buffer.read()).hexdigest())"""


@pytest.fixture
def filtered(checkout):
    """Real clean filters: one scrambles the text, and one stores a pointer with the text's SHA-256."""
    checkout.git("config", "filter.git-crypt.clean", shlex.join([sys.executable, "-c", "print(input()[::-1])"]))
    checkout.git("config", "filter.lfs.clean", shlex.join([sys.executable, "-c", POINTER]))
    attributes = "private/** filter=git-crypt\ndata/** filter=lfs\n"
    checkout.write({".gitattributes": attributes, SECRET: "merger with initech\n", LARGE: "one row\n", "a.py": "x\n"})
    for path in (SECRET, LARGE):
        os.utime(checkout.folder / path, (1, 1))
    checkout.change({}, {DOC: DESIGN})
    return checkout


def changed(checkout):
    return [change.path for change in checkout.source().changes(required=True)]


def test_a_filtered_file_that_was_only_saved_again_is_not_changed(filtered):
    filtered.write({SECRET: "merger with initech\n", LARGE: "one row\n"})
    assert changed(filtered) == [DOC]


@pytest.mark.parametrize("is_committed", [False, True])
def test_an_edited_one_is_changed(filtered, is_committed):
    (filtered.commit if is_committed else filtered.write)({SECRET: "no merger\n", LARGE: "two row\n"})
    assert changed(filtered) == [LARGE, DOC, SECRET]


def test_a_filter_other_than_lfs_keeps_a_file_out_of_the_scope(filtered):
    library = loaded(filtered)
    assert library.scope.withheld == {FILTERED: 1}
    assert not ask(library, "search", "initech").files and ask(library, "search", "one row").files


def test_a_filter_counts_for_new_files_and_until_its_removal_is_staged(filtered):
    paths = [SECRET, "private/new\nline.txt", LARGE, "a.py", "/elsewhere/doc.md"]
    filtered.write({".gitattributes": ""})
    assert filtered.source().filtered(paths) == set(paths[:2])


def test_without_git_a_file_that_may_be_filtered_is_not_read(filtered, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GitError):
        filtered.source().filtered([SECRET])
    (filtered.folder / ".gitattributes").unlink()
    assert filtered.source().filtered([DOC]) == set()


def test_a_filtered_file_is_withheld_and_listed_when_it_is_offered(filtered):
    filtered.write({SECRET: "no merger\n"})
    for material in (filtered.gather(DOC, diff=()), filtered.gather(DOC, files=[SECRET])):
        assert (list(sent(material)), withheld(material)) == ([DOC], {SECRET: FILTERED})
