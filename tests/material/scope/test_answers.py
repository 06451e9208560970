import re

import pytest

from tests.material.projects import lines
from tests.material.scope.asking import ask, holding, ranges, served, token


def spaced(count, word="retry"):
    return f"call({word})\n\n\n" * count


def test_a_search_is_literal_ignores_case_and_gives_context():
    library = holding({"a.py": "one\ntwo\nJob.Retry(*)\nfour\nfive\n", "b.py": "jobs retry\n"})
    found = ask(library, "search", "job.retry(*")
    assert (found.note, served(found)) == (
        "1 hit in 1 file.\na.py: 1 hit",
        {"a.py": "1 | one\n2 | two\n3 | Job.Retry(*)\n4 | four\n5 | five"},
    )
    assert (found.files[0].kind, found.files[0].size) == ("lookup", 31)


def test_hits_are_spread_over_the_files_with_source_first():
    others = dict.fromkeys(["a/vendor/x.py", "docs/a.md", "a/a_test.go", "a.min.js"], spaced(30))
    found = ask(holding({**others, "b/busy.py": spaced(90), "z/quiet.py": lines(500) + spaced(1)}), "search", "retry")
    counts = {path: len(spans) for path, spans in ranges(found).items()}
    assert list(counts)[:4] == ["b/busy.py", "z/quiet.py", "a/a_test.go", "docs/a.md"]
    assert sum(counts.values()) == 20 and counts["b/busy.py"] == 4
    assert "211 hits in 6 files." in found.note and "b/busy.py: 90 hits; not shown: 13, 16," in found.note


def test_a_definition_is_shown_before_imports_and_mentions():
    library = holding({"a.py": "import retry\n\n" + spaced(40, "retrying") + "def retry():\n"})
    assert "def retry" in served(ask(library, "search", "retry"))["a.py"]


@pytest.mark.parametrize(("count", "says_more"), [(40, False), (41, True)])
def test_a_search_says_when_it_did_not_count_every_file(count, says_more):
    note = ask(holding({f"{number}.py": "retry\n" for number in range(count)}), "search", "retry").note
    assert note.startswith("40 hits in 40 files.") and ("Other files match too" in note) == says_more


@pytest.mark.parametrize(
    ("glob", "expected"),
    [
        ("src", "src/a.py src/deep/b.ts web/src/c.tsx"),
        ("./src/", "src/a.py src/deep/b.ts"),
        ("src/*.py", "src/a.py"),
        ("src/**/*.py", "src/a.py"),
        ("*.{ts,TSX}", "app/[id]/d.ts src/deep/b.ts web/src/c.tsx"),
        ("app/[id]", "app/[id]/d.ts"),
        ("!src", "app/[id]/d.ts"),
        ("*?" * 200, ""),
    ],
)
def test_a_search_within_a_glob(glob, expected):
    library = holding(dict.fromkeys(["src/a.py", "src/deep/b.ts", "web/src/c.tsx", "app/[id]/d.ts"], "retry\n"))
    assert sorted(served(ask(library, "search", "retry", glob))) == expected.split()


def test_nothing_is_sent_twice():
    library = holding({"a.py": lines(30)})
    found = ask(library, "read", "a.py", lines=(1, 12), sent={"a.py": {3, 4, 5, 20}})
    assert (found.note, ranges(found)) == ("a.py: lines 1-12 of 30. Already sent: 3-5.", {"a.py": [(1, 2), (6, 12)]})
    assert ask(library, "search", "line 20", sent={"a.py": {20}}) == (
        "1 hit in 1 file.\na.py: 1 hit; already sent: 20",
        [],
    )


def test_a_read_gives_two_hundred_lines_and_says_how_to_go_on():
    library = holding({"a.py": lines(450), "empty.py": ""})
    assert ask(library, "read", "./A.py").note == "a.py: lines 1-200 of 450. For the rest, read lines 201-450."
    assert ranges(ask(library, "read", "/a.py", lines=(440, 10**30))) == {"a.py": [(440, 450)]}
    assert ask(library, "read", "a.py", lines=(451, 460)).note == "That file ends at line 450."
    assert ask(library, "read", "empty.py").note == "That file is empty."
    assert ask(library, "read", "src/a.py").note.endswith("The scope has a.py")


def test_an_overlong_line_is_cut_around_the_hit_and_marked():
    library = holding({"a.js": "f(); " * 2_000 + "retry(); " + "g(); " * 2_000})
    read, hit = (ask(library, *lookup).files[0].lines[0].text for lookup in (("read", "a.js"), ("search", "retry")))
    assert read == "f(); " * 400 + " [line cut]"
    assert re.fullmatch(r"\[line cut\] .{1000}retry.{995} \[line cut\]", hit)


def test_served_lines_carry_their_redactions():
    library = holding({"a.py": f"A = '{token(1)}'\n\nB = '{token(2)}'\n"})
    (file,) = ask(library, "read", "a.py", lines=(3, 3)).files
    assert (file.lines[0].text, [(r.kind, r.line) for r in file.redactions]) == (
        "B = '[REDACTED:token]'",
        [("token", 3)],
    )


@pytest.mark.parametrize("room", [300, 500, 1_000, 2_500])
@pytest.mark.parametrize("lookup", [("search", "é"), ("read", "p/0.py"), ("define", "f"), ("list", "p")])
def test_an_answer_keeps_within_its_room_and_says_that_it_was_cut(lookup, room):
    library = holding({f"p/{number}.py": "def f():\n" + f"    return '{'é' * 30}'\n" * 50 for number in range(400)})
    found = ask(library, *lookup, room=room)
    assert len(found.note.encode()) + sum(file.size for file in found.files) <= room
    assert "was cut" in found.note or "not named here" in found.note


@pytest.mark.parametrize(
    ("lookup", "cause"),
    [
        (("search", " "), "empty"),
        (("search", "a\nb"), "one line"),
        (("search", "\ud800"), "control characters"),
        (("search", "x" * 501), "at most 500"),
        (("search", "a", "{a,b}" * 20), "at most 16"),
        (("search", "a", "nowhere"), "No file in the scope matches"),
        (("search", "= [REDACTED:token]"), "marks match nothing"),
        (("read", "a.py", "", (9, 2)), "first line and the last"),
        (("read", "../../etc/passwd"), "No such file"),
        (("define", "a + b"), "one name"),
        (("define", "a.$" * 150 + "+"), "one name"),
        (("define", "absent"), "no hits"),
        (("list", "nowhere"), "Nothing in the scope"),
        (("delete", "a.py"), "a search, a read"),
    ],
)
def test_a_bad_lookup_gets_a_short_note(lookup, cause):
    found = ask(holding({"a.py": lines(10)}), *lookup)
    assert cause in found.note and len(found.note) < 120 and not found.files


def test_a_small_scope_is_mapped_whole():
    library = holding({"go.mod": "x\n", "a/b/c/one.go": lines(3), "a/b/c/my, file.go": "x"}, changed={"a/b/c/one.go"})
    assert library.map().split("\n")[1:] == [
        "(top) (3 files): go.mod 1",
        'a/b/c/ (2 files): "my, file.go" 1, one.go* 3',
    ]


def test_a_large_scope_is_folded_around_source_and_changed_files():
    names = [f"{top}/part{part}/file{n}.py" for top in ("src", "tests") for part in range(30) for n in range(40)]
    library = holding(dict.fromkeys(names, lines(9)), changed={"tests/part29/file39.py"})
    shown = library.map()
    assert 7_000 < len(shown.encode()) <= 8_000 and "of 2,400 files are not named here" in shown
    assert "tests/part29/ (40 files): file39.py* 9, +39 more" in shown and shown.count("\nsrc/part") == 30
    assert ask(library, "list", "tests/part3/").note.count(".py 9") == 40
    assert ask(library, "list", "tests").note.count("\ntests/part") == 30
    assert ask(library, "list", "src/part1/file1*").note.count(".py 9") == 11


def test_a_read_that_is_a_little_over_the_limit_is_finished():
    assert ranges(ask(holding({"a.py": lines(240)}), "read", "a.py")) == {"a.py": [(1, 240)]}


@pytest.mark.parametrize(
    ("top", "first"),
    [
        ("/*\nCopyright 2020 The Authors.\n\nSee the License for the\nlimitations under the License.\n*/\n", 7),
        ("#!/bin/sh\n# SPDX-License-Identifier: MIT\n#\n# Retries each job.\n", 4),
        ("// Copyright 2020\n\n// Checks the license key.\n", 2),
        ("# Checks the licence key.\n# Copyright 2020\n", 1),
        ("// Copyright 2020\n#include <license.h>\n", 2),
        ('"""\nCopyright 2020\n\nSee the License.\n"""\n', 6),
    ],
)
def test_a_licence_header_is_skipped_unless_it_is_all_that_was_asked_for(top, first):
    files = holding({"a.c": top + lines(5)})
    assert ranges(ask(files, "read", "a.c"))["a.c"][0][0] == first
    assert ranges(ask(files, "read", "a.c", lines=(1, 1))) == {"a.c": [(1, 1)]}
