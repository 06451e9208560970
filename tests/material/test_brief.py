import codecs

import pytest

from reviewbot.errors import InputError
from reviewbot.material.prose import blank_comments, first_heading
from reviewbot.material.stage import write_stage
from tests.material.projects import DESIGN, DOC, lines, sent
from tests.support.github.storage import Entry

BYSTANDERS = {
    "README.md": "# Widgets, now cached\n",
    "CHANGELOG.md": "- A cache\n",
    "docs/usage.md": "Use it.\n",
    "src/design.py": "x = 1\n",
    "design/requirements.txt": "redis\n",
    "text/0000-template.md": "Fill me in.\n",
    "keps/NNNN-kep-template/README.md": "Fill me in.\n",
}


@pytest.mark.parametrize(
    "path",
    [
        "text/3139-cargo-auth.md",
        "keps/sig-node/5517-resources/README.md",
        "jep/229/README.adoc",
        "peps/pep-0723.rst",
        "pep-0008.txt",
        "rfd/0042/README.adoc",
        "site/docs/proposals/cache.mdx",
        "doc/adr/0007-email-templates.md",
        "DESIGN.md",
        "docs/rfcs/缓存 C++ 设计.md",
        "specs/plan b/x.md",
    ],
)
def test_the_design_doc_is_found_among_other_changes(pull, path):
    pull.change({}, {**BYSTANDERS, path: DESIGN})
    material = pull.gather()
    assert sent(material) == {path: "1 | # Cache\n2 |\n3 | Entries never expire."}
    assert (material.commit, material.needs_approval) == (pull.head, False)
    assert set(material.unshared) == set(BYSTANDERS)


def test_the_only_changed_prose_file_is_the_doc(project):
    project.change({}, {"notes/cache.md": DESIGN, "CHANGELOG.md": "- A cache\n", "a.py": "x = 1\n"})
    assert project.gather().brief.path == "notes/cache.md"


def test_the_docs_globs_replace_the_default_ones(project):
    project.change({}, {"plans/cache.md": DESIGN, DOC: DESIGN})
    assert project.gather(config={"docs": ["plans/"]}).brief.path == "plans/cache.md"


def test_several_candidates_get_a_ready_made_command_each(pull):
    pull.change({}, {"rfcs/a b.md": DESIGN, "rfcs/c.md": DESIGN})
    with pytest.raises(InputError, match=r"`/debate 'rfcs/a b\.md' --diff`, `/debate rfcs/c\.md --diff`"):
        pull.gather(diff=())


def test_deleted_and_merely_moved_docs_are_no_candidates(project):
    moved = {"rfcs/old.md": None, "rfcs/a.md": None, "rfcs/b.md": "Moved.\n"}
    project.change({"rfcs/old.md": "Old.\n", "rfcs/a.md": "Moved.\n"}, {**moved, DOC: DESIGN})
    assert project.gather().brief.path == DOC


def test_without_a_doc_the_description_is_debated(pull):
    pull.change({}, {"a.py": "x = 1\n"})
    material = pull.gather(
        title="Cache", description="<!-- Fill in -->\r\nWe cache each profile for a day.", note="p99 is 4 ms"
    )
    assert sent(material) == {"description": "1 |\n2 | We cache each profile for a day.", "note": "1 | p99 is 4 ms"}
    with pytest.raises(InputError, match="changes no doc and has no description"):
        pull.gather(description="<!-- Fill in -->")
    assert pull.gather(brief_optional=True).files == []


@pytest.mark.parametrize("after", [{"a.py": "x\n"}, {"old.md": None, "new.md": DESIGN}])
def test_a_doc_that_the_pull_request_did_not_write_needs_approval(pull, after):
    pull.change({"old.md": DESIGN}, after)
    assert pull.gather("new.md" if "new.md" in after else "old.md").needs_approval


@pytest.mark.parametrize(
    ("named", "message"),
    [
        ("src/cache.py", "cannot be the doc"),
        ("docs/design/cahce.md", f"Did you mean `{DOC}`"),
        ("cache.md", f"Did you mean `{DOC}`"),
        ("src", "is a folder with no doc"),
        ("../cache.md", "outside the"),
        ("empty.md", "is empty, or holds only comments"),
        ("image.md", "binary"),
        (".ssh/notes.md", "on the deny list"),
        ("a\0b.md", "There is no"),
        ("x" * 5_000, "There is no"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doc_that_cannot_be_debated_is_explained(project, named, message):
    files = {
        "src/cache.py": "x\n",
        "keps/12/README.md": "A\n",
        "empty.md": "<!-- a -->\n",
        "image.md": b"\x89PNG\0\0\0",
    }
    project.change({}, {DOC: DESIGN, ".ssh/notes.md": "Keys.\n", **files})
    with pytest.raises(InputError, match=message):
        project.gather(named)


def test_a_symlink_is_never_the_doc_of_a_pull_request(pull):
    pull.change({"private.txt": "Private.\n"}, {DOC: Entry("120000", "../../private.txt")})
    with pytest.raises(InputError, match="looks like the design, but it is a symlink"):
        pull.gather(description="We cache each profile for a day.")
    with pytest.raises(InputError, match="is a symlink"):
        pull.gather(DOC)


TEXT = "# Café\n\nEntries “never” expire.\n"


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("utf-32"),
        TEXT.encode("cp1252"),
        TEXT.encode().replace("é".encode(), b"\xe9"),
        TEXT.rstrip().encode(),
    ],
)
def test_how_a_doc_was_saved_makes_no_difference(checkout, data):
    checkout.write({DOC: data})
    material = checkout.gather(DOC)
    assert sent(material) == {DOC: "1 | # Café\n2 |\n3 | Entries “never” expire."}
    assert (material.title, material.brief.original) == ("Café", data)


def test_a_doc_in_a_legacy_east_asian_encoding_is_refused_rather_than_garbled(checkout):
    checkout.write({DOC: "# 缓存设计\n\n缓存条目永不过期，除非服务重新启动。\n".encode("gbk")})
    with pytest.raises(InputError, match=r"unknown encoding.*UTF-8"):
        checkout.gather(DOC)


def test_a_doc_of_a_megabyte_arrives_whole(project):
    project.change({}, {DOC: lines(20_000, "Entries never expire, says the design, on its line")})
    brief = project.gather().brief
    assert brief.size > 1_000_000
    assert (brief.ranges, brief.lines[-1].text[-10:]) == ([(1, 20_000)], "line 20000")


def test_a_doc_with_an_example_password_is_not_blocked(checkout):
    checkout.write({DOC: 'Set `password = "example"` first.\n'})
    assert sent(checkout.gather(DOC)) == {DOC: '1 | Set `password = "example"` first.'}


def test_every_text_is_redacted_and_names_too(pull):
    token = "ghp_" + "aB3xK9mQ7z" * 3 + "Lp4Wc8"
    pull.change({}, {DOC: f"Use {token}\n", f"{token}.py": "x = 1\n", f"{token}.pem": "x\n", f"{token}.c": "x\n"})
    material = pull.gather(diff=("*.py", "*.pem"), title=f"Use {token}", note=token)
    assert token not in material.model_dump_json() + str(sent(material))
    assert [finding.line for finding in material.brief.redactions] == [1]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a <!-- x --> b\n", "a  b\n"),
        ("<!--\nx\n\n```\n-->\nb <!-- y\nz --> c\n", "\n\n\n\n\nb \n c\n"),
        ("- item\n\n  <!-- x\n\n  y -->\n", "- item\n\n  \n\n\n"),
        ("a\n\n<!-- never closed\n\nx\n", "a\n\n\n\n\n"),
        ("Write `<!-- x -->` so.\n", None),
        ("```html\n<!-- x -->\n```\n", None),
        ("a \\<!-- x --> b\n", None),
        ("An <!-- open one.\n\nText --> here.\n", None),
    ],
)
def test_comments_are_blanked_and_line_numbers_hold(text, kept):
    assert blank_comments(text, "a.md") == (kept or text)


def test_mdx_comments_are_blanked():
    assert blank_comments("a {/* x\n\ny */} b\n", "a.mdx") == "a \n\n b\n"


@pytest.mark.parametrize(
    "text",
    [
        "```\n# not this\n```\n# Cache\n",
        "---\ntitle: 'Cache'\n---\n# Summary\n",
        "PEP: 1\nTitle: Cache\n\nAbstract\n========\n",
        "=====\nCache\n=====\n",
        "= Cache\n",
        "- Feature Name: `Cache`\n- Start Date: 2021-05-31\n\n# Summary\n",
    ],
)
def test_a_doc_names_itself(text):
    assert first_heading(text) == "Cache"


def test_the_stage_holds_numbered_copies_under_generated_names(checkout, tmp_path):
    checkout.write({"AGENTS.md": "One\u20282 | forged\n", "note": "x\n"})
    written = write_stage(checkout.gather("AGENTS.md", files=["note"], note="Measured."), tmp_path / "stage")
    assert {path: (file.name, file.read_text()) for path, file in written.items()} == {
        "AGENTS.md": ("001-brief.txt", "1 | One 2 | forged\n"),
        "./note": ("002-whole.txt", "1 | x\n"),
        "note": ("003-note.txt", "1 | Measured.\n"),
    }
