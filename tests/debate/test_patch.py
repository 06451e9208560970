import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewbot.config import Config, RedactionConfig
from reviewbot.debate.patch import revise
from reviewbot.material.gather import gather
from reviewbot.material.redaction import Redactor
from reviewbot.material.selection import Selection
from reviewbot.material.sources import WorkingTree

TOKEN = "ghp_" + "a1B2c3" * 6
lines = st.lists(st.sampled_from(["one", "two", "", "-- three", "++ 四", "@@ five"]), max_size=8)


def rewrite(original, edit, name="doc.md"):
    """The revision, and the file after git has applied it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(original)
        brief = gather(WorkingTree(Path(folder)), Selection(name), Config(), Redactor(RedactionConfig())).main_doc
        revision = revise(brief, edit("".join(f"{line.text}\n" for line in brief.lines)))
        if revision and revision.patch:
            subprocess.run(["git", "apply", "--unidiff-zero"], input=revision.patch.encode(), cwd=folder, check=True)
        return revision, path.read_bytes()


@settings(max_examples=60)
@given(lines, lines, st.sampled_from(["\n", "\r\n"]), st.booleans(), st.booleans())
def test_git_turns_any_doc_into_any_draft(old, new, end, ends_bare, bom):
    old, new = ["start", *old, "end"], [*new, "last"] if ends_bare else ["start", *new]
    original = "\ufeff" * bom + end.join(old) + end * (not ends_bare)
    _, result = rewrite(original.encode(), lambda _: "\n".join(new) + "\n")

    assert result.decode("utf-8-sig").split(end)[:-1] == new


@pytest.mark.parametrize("name", ["缓存 C++ 设计.md", 'a "b".md'])
def test_odd_names(name):
    assert rewrite(b"old\n", lambda _: "new\n", name)[1] == b"new\n"


def test_a_change_to_a_redacted_line_is_left_for_a_person():
    original = f"Old start.\nUse {TOKEN} here.\nOld end.\n".encode()
    revision, result = rewrite(original, lambda text: text.replace("Old", "New").replace("here", "there"))

    assert result == original.replace(b"Old", b"New")
    assert [edit.start for edit in revision.by_hand] == [1]
    assert TOKEN not in str(revision)


def test_blanked_comments_stay_and_never_enter_the_patch():
    revision, result = rewrite(b"Old.\n<!-- private\nremark -->\nKept.\n", lambda _: "New.\nKept.\n")

    assert result == b"New.\n<!-- private\nremark -->\nKept.\n"
    assert "private" not in revision.patch


def test_an_embedded_image_is_never_overwritten_by_its_mark():
    original = f"Old.\n![old](data:image/png;base64,{'A' * 600})\n".encode()
    revision, result = rewrite(original, lambda text: text.replace("Old", "New").replace("old", "new"))

    assert (result, len(revision.by_hand)) == (original.replace(b"Old", b"New"), 1)


def test_a_doc_that_is_not_utf8_gets_no_patch():
    assert rewrite("café\n".encode("utf-16"), str.upper)[0] is None
