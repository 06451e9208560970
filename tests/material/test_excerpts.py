import base64
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewbot.errors import InputError
from reviewbot.material.diffs import Diff
from tests.material.projects import DESIGN, DOC, InMemory, lines, sent, withheld
from tests.support.github.storage import Entry


def excerpts(project, before, after, diff=(), **options):
    project.change(before, {DOC: DESIGN, **after})
    material = project.gather(DOC, diff=diff, **options)
    return {path: text for path, text in sent(material).items() if path != DOC}, withheld(material)


def test_hunks_are_numbered_as_in_the_head_file(project):
    after = lines(30).replace("line 2\n", "two\nand more\n").replace("line 29\n", "")
    project.change({"a.py": lines(30)}, {"a.py": after, DOC: DESIGN})
    material = project.gather(diff=())
    assert sent(material)["a.py"].split("\n") == [
        *("1 | line 1", "-| line 2", "2+| two", "3+| and more", "4 | line 3", "5 | line 4", "6 | line 5", "..."),
        *("27 | line 26", "28 | line 27", "29 | line 28", "-| line 29", "30 | line 30"),
    ]
    assert [(file.kind, file.ranges) for file in material.files] == [
        ("brief", [(1, 3)]),
        ("excerpt", [(1, 6), (27, 30)]),
    ]
    assert material.needs_approval


def test_every_kind_of_change(project):
    patch = "diff --git a/old/0 b/new/0\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n"
    changes = {
        "deleted.py": ("gone\n", None, "-| gone"),
        "emptied.py": ("was here\n", "", "-| was here"),
        "filled.py": ("", "now here\n", "1+| now here"),
        "no-newline.py": ("a\nb", "a\nb\nc", "1 | a\n2 | b\n3+| c"),
        "crlf.py": ("d\r\ne\r\n", "d\r\nf\r\n", "1 | d\n-| e\n2+| f"),
        "odd-ends.py": ("g\rh\fi\u2028j\nk\n", "g\rh\fi\u2028j\nl\n", "1 | g h i j\n-| k\n2+| l"),
        "dashes.sql": ("-- one\n-- two\n", "++ three\n", "-| -- one\n-| -- two\n1+| ++ three"),
        "a.patch": (None, patch, "1+| diff --git a/old/0 b/new/0\n2+| --- a/f\n3+| +++ b/f\n4+| @@ -1 +1 @@"),
        "latin.py": (b"caf\xe9\n", b"caf\xe9\nth\xe9\n", "1 | caf\ufffd\n2+| th\ufffd"),
        "wide.py": ("m\n".encode("utf-16"), "m\nn\n".encode("utf-16"), "1 | m\n2+| n"),
        "source.py": ("copied\n", "copied\n", None),
        "copy.py": (None, "copied\n", "1+| copied"),
        ".gitattributes": ("* -diff\n", "* -diff\n", None),
    }
    before = {path: old for path, (old, _, _) in changes.items() if old is not None}
    after = {path: new for path, (_, new, _) in changes.items()}
    assert excerpts(project, before, after) == ({path: text for path, (*_, text) in changes.items() if text}, {})


def test_odd_paths(project):
    paths = [
        "plan b/x.py",
        "a/b/x.py",
        "缓存 C++.py",
        'quo"te.py',
        "back\\slash.py",
        "-rf",
        ":(top)x",
        "*.py",
        "[id].py",
    ]
    before = {path: f"old {path}\n" for path in [*paths, "plan b/gone.py"]}
    after = dict.fromkeys(paths, "new\n") | {"plan b/gone.py": None, "t\tab\n.py": "tab\n", "\udcff.py": "byte\n"}
    assert excerpts(project, before, after)[0] == {
        **{path: f"-| old {path}\n1+| new" for path in paths},
        "plan b/gone.py": "-| old plan b/gone.py",
        "t\ufffdab\ufffd.py": "1+| tab",
        "\ufffd.py": "1+| byte",
    }


def test_a_renamed_file_shows_only_what_changed(project):
    before = {"plan b/same.py": lines(9, "same"), "old.py": lines(20)}
    after = dict.fromkeys(before) | {"moved.py": lines(9, "same"), "new.py": lines(21)}
    assert excerpts(project, before, after) == (
        {"new.py": "18 | line 18\n19 | line 19\n20 | line 20\n21+| line 21"},
        {"moved.py": "no changed lines"},
    )


def test_what_is_withheld_is_named_and_the_run_goes_on(project):
    reasons = {
        "logo.png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        "link": (Entry("120000", "a.py"), "symlink"),
        "was-a-file": (Entry("120000", "a.py"), "symlink"),
        "vendor": (Entry("160000", "1" * 40), "submodule"),
        "run.sh": (Entry("100755", "run\n"), "no changed lines"),
        "__init__.py": ("", "empty"),
        "dump.sql": ("x" * 5_000_001, "larger than 5 MB"),
        **dict.fromkeys(("svc/.env", "svc/.ENV.prod", "tls/a.pem", "ops/customers.csv"), ("a\n", "on the deny list")),
    }
    after = {path: content for path, (content, _) in reasons.items()} | {"order_history/a.py": "x = 1\n"}
    before = {"was-a-file": "text\n", "run.sh": "run\n"}
    assert excerpts(project, before, after, config={"deny": ["ops/", "!.env"]}) == (
        {"order_history/a.py": "1+| x = 1"},
        {path: reason for path, (_, reason) in reasons.items()},
    )


def test_generated_files_are_withheld_unless_named_as_the_base_marks_them(project):
    attributes = {
        ".gitattributes": "*.pb.go linguist-generated\nkept.lock -linguist-generated\n",
        "web/.gitattributes": '"dist x/**" linguist-generated=true\r\nown.pb.go linguist-generated=false\r\n',
    }
    marked, locks = ["api/a.pb.go", "web/dist x/deep/a.js"], ["web/package-lock.json", "Cargo.lock", "go.sum"]
    written = ["kept.lock", "web/own.pb.go", "lock.py", "uv.lock", "b.pb.go"]
    after = {path: f"{path}\n" for path in (*marked, *locks, *written)} | {
        ".gitattributes": "*.py linguist-generated\n"
    }
    shown, reasons = excerpts(project, attributes, after, diff=("*", "uv.lock"), files=["b.pb.go"])
    assert set(shown) == {*written, ".gitattributes"}
    assert reasons == {
        **dict.fromkeys(marked, "marked linguist-generated; name it to send it"),
        **dict.fromkeys(locks, "a lockfile; name it to send it"),
    }


@pytest.mark.parametrize("added", ["", "MORE=1\n"])
def test_renaming_a_denied_file_does_not_release_it(project, added):
    after = {".env": None, "settings.cfg": lines(9) + added}
    assert excerpts(project, {".env": lines(9)}, after, diff=("settings.cfg",)) == (
        {},
        {"settings.cfg": "renamed from a file on the deny list"},
    )


def test_an_excerpt_that_starts_inside_a_key_shows_none_of_it(project):
    body = [base64.b64encode(random.Random(seed).randbytes(48)).decode() for seed in range(21)]
    key = ["-----BEGIN RSA " + "PRIVATE KEY-----", *body[:20], "-----END RSA " + "PRIVATE KEY-----"]
    after = {"edited.py": [*key[:10], body[20], *key[11:]], "headless.py": key[1:-1], "range.py": key}
    before, after = dict.fromkeys(after, "\n".join(key)), {path: "\n".join(rows) for path, rows in after.items()}
    shown, _ = excerpts(project, before, after, files=[("range.py", (8, 12))])
    for path in after:
        assert "[REDACTED:" in shown[path]
        assert not any(line[:12] in shown[path] for line in body)


def test_a_hunk_header_brings_no_line_from_outside_the_hunk(project):
    body = "def private_name():\n" + lines(20, "    step")
    shown, _ = excerpts(project, {"a.py": body}, {"a.py": body + "    done\n"})
    assert "private_name" not in shown["a.py"]


def test_named_ranges_join_each_other_and_the_hunks(project):
    files = [("a.py", (2, 3)), ("a.py", (3, 4)), ("a.py", (18, 99)), "b.py"]
    shown, _ = excerpts(project, {"a.py": lines(20), "b.py": "b\n"}, {"a.py": lines(21)}, files=files)
    assert shown == {
        "a.py": "2 | line 2\n3 | line 3\n4 | line 4\n...\n18 | line 18\n19 | line 19\n20 | line 20\n21+| line 21",
        "b.py": "1 | b",
    }
    with pytest.raises(InputError, match="ends at line 21, before line 40"):
        project.gather(DOC, files=[("a.py", (40, 50))])


def test_globs_choose_among_the_changes(project):
    paths = ["a.py", "src/b.py", "src/deep/c.py", "src/d.go", "app/[id]/e.ts"]
    project.change({}, {DOC: DESIGN, **{path: f"{path}\n" for path in paths}})
    for globs, chosen in {
        ("*.py",): paths[:3],
        ("src/*.py",): ["src/b.py"],
        ("src/", "!*.go"): paths[1:3],
        ("!src",): ["a.py", "app/[id]/e.ts"],
        ("./a.py", "app/[id]/"): ["a.py", "app/[id]/e.ts"],
    }.items():
        material = project.gather(diff=globs)
        assert set(sent(material)) == {DOC, *chosen}
        assert set(material.unshared) == set(paths) - set(chosen)
    with pytest.raises(InputError, match=r"No changed file matches `scr`. Did you mean `src`"):
        project.gather(diff=("scr",))


_TEXTS = st.lists(st.sampled_from(["a", "b", "c", "", " ", "-- x", "+", "@@ -1 +1 @@", "\\ No newline", "x\ry", "\f"]))


@settings(max_examples=40)
@given(_TEXTS, _TEXTS)
def test_the_rows_of_a_patch_turn_the_old_text_into_the_new(old, new):
    patches = Diff(*({"f": "".join(f"{line}\n" for line in side)} for side in (old, new))).patches()
    rows = patches["f"].rows if patches else []
    removed, added = {row.old for row in rows if row.new is None}, {row.new for row in rows if row.old is None}
    kept = [line for number, line in enumerate(old, 1) if number not in removed]
    assert kept == [line for number, line in enumerate(new, 1) if number not in added]
    assert all(old[row.old - 1] == new[row.new - 1] for row in rows if row.old and row.new)


def test_a_notebook_is_compared_as_the_source_of_its_cells():
    def notebook(region):
        cell = {"cell_type": "code", "source": [f'load(region="{region}")'], "outputs": [{"text": "A private row"}]}
        return json.dumps({"nbformat": 4, "cells": [cell]}, indent=1)

    project = InMemory({"a.ipynb": notebook("south")}, {DOC: DESIGN, "a.ipynb": notebook("north")})
    excerpt = sent(project.gather(diff=()))["a.ipynb"]
    assert '+| load(region="north")' in excerpt and '-| load(region="south")' in excerpt
    assert "private" not in excerpt
