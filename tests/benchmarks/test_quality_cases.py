"""The key fits the docs, and nothing in a doc gives away which copy it is."""

import re
from collections import Counter
from typing import get_args

import pytest

from benchmarks.quality.cases import DOC, Edit, Flaw, Kind, load_copies
from reviewbot.config import Config
from reviewbot.debate.quotes.finder import QuoteFinder
from reviewbot.material.redaction import Redactor
from reviewbot.model.disclosure import Line, StagedFile

COPIES = load_copies()
SOUND, TWINS = COPIES[::2], COPIES[1::2]
each_copy = pytest.mark.parametrize("copy", COPIES, ids=lambda copy: copy.name)
each_twin = pytest.mark.parametrize("twin", TWINS, ids=lambda twin: twin.case)


def test_six_twins_hold_each_kind_of_flaw_three_times():
    assert [len(copy.flaws) for copy in SOUND] == [0] * 6
    assert [len({flaw.kind for flaw in twin.flaws}) for twin in TWINS] == [3] * 6
    assert Counter(flaw.kind for twin in TWINS for flaw in twin.flaws) == dict.fromkeys(get_args(Kind), 3)


@each_twin
def test_a_twin_differs_from_its_sound_copy_only_on_the_lines_of_its_flaws(twin):
    sound = SOUND[TWINS.index(twin)]
    assert list(twin.files) == list(sound.files)
    changed = {
        (path, number)
        for path, text in twin.files.items()
        for number, (new, old) in enumerate(zip(text.split("\n"), sound.files[path].split("\n"), strict=True), 1)
        if new != old
    }
    places = [flaw.lines(twin.files) for flaw in twin.flaws]

    assert changed <= set.union(*places)
    assert all(changed & lines for lines in places)
    assert (DOC, 1) not in changed


@each_twin
def test_no_line_belongs_to_two_flaws(twin):
    assert max(Counter(line for flaw in twin.flaws for line in flaw.lines(twin.files)).values()) == 1


@each_twin
def test_source_comes_with_the_docs_whose_twin_disagrees_with_it(twin):
    edited = {edit.path for flaw in twin.flaws if flaw.kind == "diff" for edit in flaw.edits}

    assert set(twin.files) - {DOC} == edited
    for path in edited:
        assert path in twin.files[DOC]
        compile(twin.files[path], path, "exec")


@each_twin
def test_repeating_a_line_of_a_flaw_is_no_cue(twin):
    for flaw in twin.flaws:
        for path, number in flaw.lines(twin.files):
            line = twin.files[path].split("\n")[number - 1]
            assert not flaw.is_named_in(line), line


@each_copy
def test_a_copy_does_not_say_what_it_is(copy):
    assert not re.search(r"sound|flaw|twin|plant|benchmark", str(copy.files), re.IGNORECASE)
    assert 60 <= copy.files[DOC].count("\n") <= 110


@each_copy
def test_redaction_hides_nothing_that_a_reviewer_needs(copy):
    redactor = Redactor(Config().redaction, [])

    assert {path: redactor.redact(text).text for path, text in copy.files.items()} == copy.files


@pytest.mark.parametrize("doc", ["The doc was reworded.\n", "Never expire.\nNever expire.\n"])
def test_a_key_that_no_longer_fits_its_doc_is_refused(doc):
    flaw = Flaw(kind="retry", why="", cues=[], edits=[Edit(sound="Expire.", flawed="Never expire.")])

    with pytest.raises(ValueError, match="must stand in its file once"):
        flaw.lines({DOC: doc})


@each_twin
def test_every_line_of_a_flaw_can_be_quoted(twin):
    for flaw in twin.flaws:
        for path, number in flaw.lines(twin.files):
            lines = [Line(*pair) for pair in enumerate(twin.files[path].split("\n"), 1)]
            finder = QuoteFinder(StagedFile(path=path, kind="whole", lines=lines))

            assert finder.find(lines[number - 1].text, number).line == number
