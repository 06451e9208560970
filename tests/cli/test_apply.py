"""`reviewbot apply`."""

import codecs

import pytest

from tests.debate.modes.scripts import REFINE, REVISED, challenge
from tests.support.edits import HOURLY, NEVER, OWN_COPY, edit, with_edits
from tests.support.models import DOC, DOC_PATH

SHARED = "The processes share one copy.\nIt lives in Redis."
EDITED = DOC.replace(NEVER, HOURLY).replace(OWN_COPY, SHARED)


@pytest.fixture
def doc(desk):
    desk.models.script(with_edits(edit(), edit(OWN_COPY, SHARED)))
    return desk.root / DOC_PATH


def test_the_report_names_it_and_it_shows_the_diff_and_needs_a_yes(desk, doc):
    run = desk.debate()
    assert f"reviewbot apply {desk.out}" in run.out and f"reviewbot apply {desk.out}" in run.report

    run = desk.run("apply", desk.out)
    assert run.code == 2 and "--yes" in run.err and f"-{NEVER}\n+{HOURLY}" in run.out and doc.read_text() == DOC
    assert desk.run("apply", desk.out, "o2", "--yes").code == 0 and doc.read_text() == DOC.replace(OWN_COPY, SHARED)
    assert "Skipped O2" in desk.run("apply", desk.out, "--yes").out and doc.read_text() == EDITED


@pytest.mark.parametrize(("answer", "text"), [("y", EDITED), ("", DOC)], ids=["yes", "no"])
def test_it_asks_at_a_terminal(desk, doc, answer, text):
    desk.debate()
    screen = desk.sit_down("apply", desk.out)
    screen.answer("Make these edits?", answer)
    assert screen.finish() == 0 and doc.read_text() == text


def test_a_change_while_it_asks_is_not_overwritten(desk, doc):
    desk.debate()
    screen = desk.sit_down("apply", desk.out)
    screen.wait_for("Make these")
    doc.write_text(f"{DOC}More.\n")
    screen.answer("edits?", "y")
    assert screen.finish() == 2 and doc.read_text() == f"{DOC}More.\n"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n", 2).encode(),
        lambda text: text.rpartition("\nStale")[0].replace("\n", "\r\n").encode(),
    ],
    ids=["Windows", "UTF-16", "mixed line ends", "no final line end"],
)
def test_it_keeps_the_encoding_the_line_ends_and_the_mode(desk, doc, saved):
    doc.write_bytes(saved(DOC))
    doc.chmod(0o640)
    desk.debate()
    desk.run("apply", desk.out, "--yes")
    assert doc.read_bytes() == saved(EDITED) and doc.stat().st_mode & 0o777 == 0o640
    assert list(doc.parent.iterdir()) == [doc]


@pytest.mark.parametrize("instead", ["Entries rarely expire.", f"Note: {NEVER}", f"{NEVER}\n{NEVER}"])
def test_it_follows_text_that_moved_and_skips_text_that_changed(desk, doc, instead):
    desk.debate()
    doc.write_text(changed := "A new first line.\n" + DOC.replace(NEVER, instead))
    run = desk.run("apply", desk.out, "--yes")
    assert run.code == 0 and "Skipped O1" in run.out and doc.read_text() == changed.replace(OWN_COPY, SHARED)


def test_an_edit_that_only_adds_is_made_once(desk, doc):
    desk.models.script(with_edits(edit(new=f"{NEVER}\nA restart clears them.")))
    desk.debate()
    for _ in range(2):
        desk.run("apply", desk.out, "--yes")
    assert doc.read_text().count("A restart clears them.") == 1


@pytest.mark.parametrize("way", ["link", "../elsewhere.md", ".git/elsewhere.md"])
def test_it_never_writes_outside_the_project(desk, doc, way):
    desk.commit()
    desk.debate()
    outside = desk.root / ("../elsewhere.md" if way == "link" else way)
    outside.write_text(DOC)
    if way == "link":
        doc.unlink()
        doc.symlink_to(outside)
    else:
        stored = desk.out / "debate.json"
        stored.write_text(stored.read_text().replace(DOC_PATH, way))
    assert "outside the project" in desk.run("apply", desk.out, "--yes").out and outside.read_text() == DOC


def test_a_dismissed_or_dropped_edit_is_not_made(desk, doc):
    desk.models.script(with_edits(edit(), edit("No such text.")))
    desk.debate()
    desk.run("dismiss", desk.out, "O1")
    assert "no agreed edits" in desk.run("apply", desk.out, "--yes").out and doc.read_text() == DOC
    run = desk.run("apply", desk.out, "O2", "--yes")
    assert run.code == 2 and "O2" in run.err and "not found" in run.err


@pytest.mark.parametrize("passed", [True, False])
def test_it_makes_the_changes_of_a_rewrite_that_passed(desk, doc, passed):
    desk.models.script(REFINE, challenge=[REFINE["challenge"][0], challenge(O1="agree" if passed else "dispute")])
    desk.debate("--mode", "refine")
    desk.run("apply", desk.out, "--yes")
    assert doc.read_text() == (REVISED if passed else DOC)
