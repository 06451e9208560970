"""An edit to a design that already exists."""

import base64
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewbot.debate.patch import revise
from reviewbot.debate.quotes.finder import QuoteFinder
from reviewbot.errors import InputError
from reviewbot.material.filters import FILTERED
from tests.material.projects import DESIGN, DOC, InMemory, lines, sent, withheld

OLD = "# Cache\n\n- Entries expire after one hour.\n- Reads are free.\n- Every write is logged.\n- It is small.\n"
NEW = "# Cache\n\n- Entries never expire at all.\n- Reads are free.\n- It is small.\n"
MARKED = (
    "1 | # Cache\n2 |\n-| - Entries expire after one hour.\n3+| - Entries never expire at all.\n"
    "4 | - Reads are free.\n-| - Every write is logged.\n5 | - It is small."
)


def edited(old, new):
    return InMemory({DOC: old}, {DOC: new}).gather().design[0]


def test_the_models_see_what_changed_and_no_label_is_needed(project):
    project.change({DOC: OLD}, {DOC: NEW})
    for material in (project.gather(), project.gather(DOC)):
        assert sent(material) == {DOC: MARKED}
        assert (material.design[0].changed, material.design[0].ranges) == ([(3, 5)], [(1, 5)])
        assert (material.needs_approval, material.caveats) == (False, [])


def test_a_long_design_is_sent_whole_with_its_one_change():
    doc = edited(lines(600), lines(600).replace("line 300\n", "changed\n"))
    assert (doc.changed, doc.ranges, len(doc.lines)) == ([(300, 300)], [(1, 600)], 601)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (None, NEW),
        (NEW, NEW),
        ("<!-- To be written -->\n", NEW),
        (NEW.replace("\n", "\r\n").encode("utf-16"), NEW),
        (NEW, f"<!-- a\nb -->\n{NEW}"),
    ],
    ids=["new", "unchanged", "was empty", "saved differently", "only a comment"],
)
def test_a_new_or_unchanged_doc_has_no_marks(old, new):
    doc = InMemory({DOC: old} if old else {}, {DOC: new}).gather(DOC).design[0]
    assert ({line.mark for line in doc.lines}, doc.changed) == ({" "}, [])
    assert len(doc.lines) == new.count("\n")


def test_a_doc_that_was_renamed_and_edited_is_compared_with_its_old_self(project):
    rest = lines(30)
    before = {"drafts/c.md": OLD + rest, "drafts/other.md": "Something else.\n"}
    project.change(before, {**dict.fromkeys(before), DOC: NEW + rest})
    material = project.gather()
    assert sent(material)[DOC].startswith(MARKED)
    assert (material.unshared, material.needs_approval) == (["drafts/other.md"], False)
    assert list(sent(project.gather(diff=()))) == [DOC, "drafts/other.md"]


@pytest.mark.parametrize("old_path", ["src/cache.py", "rfcs/0000-template.md", "private/c.md"])
def test_source_templates_and_denied_files_are_never_the_old_version(old_path):
    project = InMemory({old_path: "Private.\n" + lines(12)}, {old_path: None, DOC: lines(12) + lines(9, "a newer")})
    material = project.gather(config={"deny": ["private/"]})
    assert "Private" not in sent(material)[DOC] and material.design[0].changed == []


def test_the_old_text_is_redacted_whole_and_its_comments_stay_hidden():
    body = [base64.b64encode(random.Random(seed).randbytes(48)).decode() for seed in range(9)]
    key = ["-----BEGIN RSA " + "PRIVATE KEY-----", *body, "-----END RSA " + "PRIVATE KEY-----"]
    token = "ghp_" + "aB3xK9mQ7z" * 3 + "Lp4Wc8"
    old = "\n".join([DESIGN, f"Use {token}", "<!--", "A private remark.", "-->", *key])
    doc = edited(old, "\n".join([DESIGN, *body[:4]]))
    text = "\n".join(line.text for line in doc.lines)
    assert not [secret for secret in (token, "private remark", *body) if secret in text]
    assert "Use [REDACTED" in text


def test_commenting_a_requirement_out_shows_as_its_removal():
    doc = edited(OLD, OLD.replace("- It is small.", "<!-- - It is small. -->"))
    assert [line.text for line in doc.lines if line.mark == "-"] == ["- It is small."]


def test_an_old_version_that_cannot_be_read_is_mentioned():
    material = InMemory({DOC: b"\0\1"}, {DOC: NEW}).gather()
    assert material.design[0].changed == [] and "old version" in material.caveats[0]


def test_the_title_is_the_current_one():
    assert InMemory({DOC: OLD}, {DOC: OLD.replace("Cache", "Store")}).gather().title == "Store"


def test_a_removed_line_can_be_quoted_but_never_as_current_text():
    finder = QuoteFinder(edited(OLD, NEW))
    assert not finder.holds("Every write is logged") and finder.find("Every write is logged", 5) is None
    for quote in ("write is logged", "-| - Every write is logged."):
        found = finder.find_removed(quote, None)
        assert (found.line, found.sentence) == (5, "Every write is logged.")
    assert finder.find_removed("expire after one hour", 99).line == 3
    for quote in ("Reads are free", "Entries never expire", "after one hour. Entries never expire"):
        assert finder.find_removed(quote, 3) is None


def test_a_rewrite_is_a_patch_to_the_current_text():
    patch = revise(edited(OLD, NEW), NEW.replace("small", "large")).patch
    assert patch.splitlines()[2:] == ["@@ -5,1 +5,1 @@", "-- It is small.", "+- It is large."]


texts = st.lists(st.sampled_from(["one", "two", "", "-- a/b", "++ 四", "@@ -1 +1 @@", "diff --git", "a\fb\rc"]))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(texts, texts)
def test_the_marked_lines_give_back_both_versions(old, new):
    old, new = ["first", *old], [*new, "last"]
    doc = edited("\n".join(old) + "\n", "\n".join(new) + "\n")
    assert [(line.number, line.text) for line in doc.current_lines] == list(enumerate(new, 1))
    assert [line.text for line in doc.lines if line.mark != "+" and line.text] == list(filter(None, old))
    changed = {number for first, last in doc.changed for number in range(first, last + 1)}
    assert {line.number for line in doc.lines if line.mark == "+"} <= changed <= set(range(1, len(new) + 1))


def test_files_under_a_git_filter_are_withheld_and_listed(checkout):
    checkout.change({".gitattributes": "*.secret.* filter=git-crypt\n", "a.secret.py": "x = 1\n"}, {DOC: DESIGN})
    checkout.write({"b.secret.py": "y = 1\n", "docs/design/x.secret.md": "Private.\n"})
    material = checkout.gather(DOC, "docs/design/x.secret.md", diff=(), files=["a.secret.py"])
    assert list(sent(material)) == [DOC]
    assert withheld(material) == dict.fromkeys(("a.secret.py", "b.secret.py", "docs/design/x.secret.md"), FILTERED)
    with pytest.raises(InputError, match="git filter"):
        checkout.gather("docs/design/x.secret.md")


def test_the_material_says_whether_anybody_named_the_design():
    project = InMemory({}, {DOC: DESIGN})
    assert [project.gather(doc).design_was_chosen for doc in (None, DOC, "docs/design")] == [True, False, False]
