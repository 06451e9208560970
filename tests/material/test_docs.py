import codecs
import os
import subprocess

import pytest

from reviewbot.errors import InputError
from reviewbot.material.design.prose import first_heading
from reviewbot.material.stage import write_stage
from tests.material.projects import DESIGN, DOC, InMemory, lines, sent
from tests.support.github.storage import Entry

BYSTANDERS = {
    "README.md": "# Widgets, now cached\n",
    "CHANGELOG.md": "- A cache\n",
    "docs/decisions/README.md": "- A cache\n",
    "docs/architecture.md": "It has a cache.\n",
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
        *("EIPS/eip-9.md", "ERCS/erc-20.md", "bip-0341.mediawiki", "CIP-0030/README.md", "zips/zip-0032.rst"),
        *("docs/decisions/0013-x.md", "decision-records/x.md", "enhancements/etcd/x.md"),
        *(
            f"docs/design/s.{suffix}"
            for suffix in ("org", "textile", "tex", "typ", "pod", "rdoc", "qmd", "Rmd", "html")
        ),
    ],
)
def test_the_design_doc_is_found_among_other_changes(path):
    pull = InMemory({}, {**BYSTANDERS, path: "Cache\n\nEntries never expire.\n"})
    material = pull.gather()
    assert sent(material) == {path: "1 | Cache\n2 |\n3 | Entries never expire."}
    assert (material.commit, material.needs_approval) == (pull.commit, False)
    assert set(material.unshared) == set(BYSTANDERS)


def test_the_only_changed_prose_file_is_the_doc(project):
    project.change({}, {"notes/cache.md": DESIGN, "CHANGELOG.md": "- A cache\n", "a.py": "x = 1\n"})
    material = project.gather()
    assert (material.design[0].path, material.commit) == ("notes/cache.md", project.source().commit)
    assert material.caveats == ["`notes/cache.md` was taken for the design, as no likelier doc has changed."]


def test_the_docs_globs_replace_the_default_ones():
    project = InMemory({}, {"plans/cache.md": DESIGN, DOC: DESIGN})
    assert project.gather(config={"docs": ["plans/"]}).design[0].path == "plans/cache.md"


def test_several_candidates_get_a_ready_made_command_each():
    pull = InMemory({}, {"rfcs/a b.md": DESIGN, "rfcs/c.md": DESIGN})
    with pytest.raises(InputError, match=r"`/debate 'rfcs/a b\.md' --diff`, `/debate rfcs/c\.md --diff`"):
        pull.gather(diff=())


def test_deleted_and_merely_moved_docs_are_no_candidates(project):
    moved = {"rfcs/old.md": None, "rfcs/a.md": None, "rfcs/b.md": "Moved.\n"}
    project.change({"rfcs/old.md": "Old.\n", "rfcs/a.md": "Moved.\n"}, {**moved, DOC: DESIGN})
    assert project.gather().design[0].path == DOC


def test_without_a_doc_the_description_is_debated():
    pull = InMemory({}, {"a.py": "x = 1\n"})
    material = pull.gather(
        title="Cache", description="<!-- Fill in -->\r\nWe cache each profile for a day.", note="p99 is 4 ms"
    )
    assert sent(material) == {"description": "1 |\n2 | We cache each profile for a day.", "note": "1 | p99 is 4 ms"}
    with pytest.raises(InputError, match="changes no doc and has no description"):
        pull.gather(description="<!-- Fill in -->")
    assert pull.gather(design_optional=True).files == []


@pytest.mark.parametrize("after", [{"a.py": "x\n"}, {"old.md": None, "new.md": DESIGN}])
def test_a_doc_that_the_pull_request_did_not_write_needs_approval(pull, after):
    pull.change({"old.md": DESIGN}, after)
    assert pull.gather("new.md" if "new.md" in after else "old.md").needs_approval


NO_DOCS = [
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
]


def test_a_doc_that_cannot_be_debated_is_explained(project):
    files = {
        "src/cache.py": "x\n",
        "keps/12/README.md": "A\n",
        "empty.md": "<!-- a -->\n",
        "image.md": b"\x89PNG\0\0\0",
    }
    project.change({}, {DOC: DESIGN, ".ssh/notes.md": "Keys.\n", **files})
    for named, message in NO_DOCS:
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
        TEXT.rstrip().encode(),
    ],
)
def test_how_a_doc_was_saved_makes_no_difference(data):
    material = InMemory({}, {DOC: data}).gather()
    assert sent(material) == {DOC: "1 | # Café\n2 |\n3 | Entries “never” expire."}
    assert (material.title, material.design[0].original) == ("Café", data)


@pytest.mark.parametrize("encoding", ["cp1252", "cp1250", "utf-16-le", "utf-32"])
def test_a_doc_in_another_encoding_is_refused_with_a_command_that_converts_it(checkout, encoding):
    checkout.write({"my design.md": TEXT.encode(encoding)})
    with pytest.raises(InputError, match=r"my design\.md") as refusal:
        checkout.gather("my design.md")
    command = refusal.value.next_step.split("`")[1].replace("WINDOWS-1252", encoding.replace("-le", "le"))
    subprocess.run(command, shell=True, cwd=checkout.folder, check=True, env={"PATH": os.defpath})
    assert checkout.gather("my design.md").design[0].original == TEXT.encode()


def test_in_source_an_undecodable_byte_shows_as_a_replacement_mark():
    material = InMemory({}, {DOC: DESIGN, "a.py": "# Café\n".encode("cp1252")}).gather(diff=())
    assert (sent(material)["a.py"], material.caveats) == ("1+| # Caf\ufffd", [])


POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 12345\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (POINTER, "pointer to a file in Git LFS"),
        (POINTER.replace("\n", "\r\n"), "pointer to a file in Git LFS"),
        ("/annex/objects/SHA256E-s9--4d.md\n", "git-annex"),
        ("%PDF-1.4\n1 0 obj\n", "binary"),
        ("{\\rtf1\\ansi Cache}", "binary"),
        (bytes(range(1, 256)) * 4, "not UTF-8"),
    ],
    ids=range(6),
)
def test_what_only_has_a_docs_name_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        InMemory({}, {DOC: data}).gather(description="We cache each profile for a day.")


def test_a_doc_about_pointers_is_a_doc():
    assert InMemory({}, {DOC: f"# LFS\n\n{POINTER}"}).gather().title == "LFS"


@pytest.mark.parametrize(
    ("uri", "mark"),
    [
        ("data:image/png;base64," + "iVBORw0K" * 400_000, "image/png]"),
        ("data:image/jpeg;charset=utf-8;base64," + ("/9j+" * 19 + "\n") * 20 + "AA==", "image/jpeg]" + "\n" * 20),
        ("data:image/svg+xml;utf8,<svg>" + "<path d='M0 0' fill='url(#a)'/>" * 30 + "</svg>", "image/svg+xml]"),
        ("data:application/pdf," + "%25a" * 200, "application/pdf]"),
    ],
    ids=range(4),
)
def test_an_embedded_file_becomes_a_mark_and_line_numbers_hold(uri, mark):
    text = "# Cache\n![flow]({}) as in `data:,hi`.\nEnd.\n"
    material = InMemory({}, {DOC: text.format(uri)}).gather()
    assert [line.text for line in material.design[0].lines] == text.format(f"[OMITTED:{mark}").splitlines()
    assert material.caveats[0].startswith(f"In `{DOC}`, a mark stands for an embedded image or file (")


def test_so_it_does_in_a_description_a_note_and_an_excerpt():
    text = f"We cache each profile for a day: url(data:image/png;base64,{'iVBORw0K' * 99})"
    material = InMemory({}, {"a.css": text}).gather(diff=(), description=text, note=text)
    assert [file.lines[0].text[-24:] for file in material.files] == ["url([OMITTED:image/png])"] * 3
    assert len(material.caveats) == 3


def test_an_ordinary_doc_has_no_caveat_and_many_caveats_are_counted():
    assert InMemory({}, {DOC: DESIGN}).gather().caveats == []
    caveats = InMemory({}, {f"a/{number}.md": "A <!-- b -->\n" for number in range(30)}).gather("a").caveats
    assert (len(caveats), caveats[-1]) == (20, "11 more such notes.")


def test_a_doc_of_a_megabyte_arrives_whole(project):
    project.change({}, {DOC: lines(2_000, "Entries never expire, says the design. " * 13 + "See line")})
    doc = project.gather().design[0]
    assert doc.size > 1_000_000
    assert (doc.ranges, doc.lines[-1].text[-10:]) == ([(1, 2_000)], " line 2000")


def test_a_doc_with_an_example_password_is_not_blocked(checkout):
    checkout.write({DOC: 'Set `password = "example"` first.\n'})
    assert sent(checkout.gather(DOC)) == {DOC: '1 | Set `password = "example"` first.'}


def test_every_text_is_redacted_and_names_too():
    token = "ghp_" + "aB3xK9mQ7z" * 3 + "Lp4Wc8"
    pull = InMemory(
        {},
        {
            DOC: f"Use {token}\n",
            f"{token}.py": "x = 1\n",
            f"{token}.pem": "x\n",
            f"{token}.c": "x\n",
            f"design/{token}.png": "x",
        },
    )
    material = pull.gather(diff=("*.py", "*.pem"), title=f"Use {token}", note=token)
    assert token not in material.model_dump_json() + str(sent(material))
    assert [finding.line for finding in material.design[0].redactions] == [1]


@pytest.mark.parametrize(
    "text",
    [
        "```\n# not this\n```\n# Cache\n",
        "---\ntitle: 'Cache'\n---\n# Summary\n",
        "PEP: 1\nTitle: Cache\n\nAbstract\n========\n",
        "~~~~\n```\n# not this\n~~~~\n\n    # nor this\n" + "\n" * 20 + "Cache\n===\n",
        "---\ntitle: >-\n  Cache\nstatus: draft\n---\n# Summary\n",
        '--- \nseo:\n  title: Not this\n"title": "C\\x61che" # short\n...',
        "---\ntitle:\nstatus: draft\n---\n# Cache\n",
        "---\nby: a: b\ntitle: Cache\n---\n",
        '+++\ntitle = """\nCache"""\n+++\n',
        "- Feature Name: `Cache`\n- Start Date: 2021-05-31\n\n# Summary\n",
    ],
)
def test_a_doc_names_itself(text):
    assert first_heading(text) == "Cache"


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("org", "#+author: A\n\n#+TITLE: Cache\n* Summary\n"),
        ("rst", "=====\nCache\n=====\n"),
        ("adoc", "= Cache\n"),
        ("org", "# Not this\n* Cache\n"),
        ("mediawiki", "<pre>\n  BIP: 1\n  Title: Cache\n</pre>\n==Summary==\n"),
        ("mediawiki", "==Cache==\n"),
        ("textile", "h1(#top). Cache\n"),
        ("tex", "\\documentclass{article}\n\\title{\\emph{Cache}}\n\\section{Summary}\n"),
        ("typ", '#set document(title: "Cache")\n= Summary\n'),
        ("pod", "=head1 NAME\n\nCache\n"),
        ("html", "<html><title>Cache</title><h1>Summary</h1>"),
    ],
)
def test_so_does_one_in_another_markup(suffix, text):
    assert InMemory({}, {f"design/a.{suffix}": text}).gather().title == "Cache"


def test_the_stage_holds_numbered_copies_under_generated_names(checkout, tmp_path):
    checkout.write({"AGENTS.md": "One\u20282 | forged\n", "note": "x\n"})
    written = write_stage(checkout.gather("AGENTS.md", files=["note"], note="Measured."), tmp_path / "stage")
    assert {path: (file.name, file.read_text()) for path, file in written.items()} == {
        "AGENTS.md": ("001-brief.txt", "1 | One 2 | forged\n"),
        "./note": ("002-whole.txt", "1 | x\n"),
        "note": ("003-note.txt", "1 | Measured.\n"),
    }
