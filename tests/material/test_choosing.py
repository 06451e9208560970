"""One design in several files, and what is never debated in its place."""

import shutil

import pytest

from reviewbot.config import Config
from reviewbot.errors import InputError
from reviewbot.material.design.choosing import changes_a_design
from reviewbot.material.git import Change, Entry
from reviewbot.request import Request, comment_for
from tests.material.projects import DESIGN, DOC, InMemory, lines

HEADED = "## Design\n\nEach profile is cached for a day.\n"
PLAIN = "Each profile is cached for a day, and a write drops it. " * 3


def design_of(material):
    return [file.path for file in material.design]


def changing(*paths, before=None):
    return InMemory(before or {}, dict.fromkeys(paths, DESIGN))


@pytest.mark.parametrize(
    ("folder", "docs"),
    [
        ("specs/003-cache", ["spec.md", "plan.md", "research.md", "tasks.md", "contracts/api.md"]),
        ("openspec/changes/add-cache", ["proposal.md", "design.md", "tasks.md", "specs/cache/spec.md"]),
        ("web/openspec/changes/archive/2026-01-02-cache", ["proposal.md", "specs/001-a/spec.md"]),
        (".kiro/specs/cache", ["design.md", "requirements.md", "tasks.md"]),
        ("docs/specs/cache", ["spec.md", "tasks.md"]),
        ("keps/sig-node/5517-cache", ["README.md", "notes.md"]),
    ],
)
def test_the_changed_docs_of_a_spec_folder_are_one_design(folder, docs):
    paths = [f"{folder}/{doc}" for doc in docs]
    material = changing(*sorted(paths), "README.md", "a.py").gather()
    assert design_of(material) == paths
    assert (material.needs_approval, material.unshared, material.caveats) == (False, ["README.md", "a.py"], [])


def test_unchanged_docs_of_a_spec_go_only_when_named_and_then_need_the_label(project):
    before = {"specs/003-x/spec.md": DESIGN, "specs/003-x/contracts/api.yaml": "a: 1\n", "specs/003-x/tasks.md": ""}
    project.change(before, {"specs/003-x/plan.md": "# Plan\n"})
    bare, whole = project.gather(), project.gather("specs/003-x/", diff=())
    assert (design_of(bare), bare.needs_approval) == (["specs/003-x/plan.md"], False)
    assert bare.caveats[0].startswith("Not changed, so not read: `specs/003-x/spec.md`")
    assert [file.path for file in whole.files] == design_of(whole) == ["specs/003-x/spec.md", "specs/003-x/plan.md"]
    assert (whole.title, whole.needs_approval) == ("Cache", project.source().is_pull_request)
    assert [file.original for file in whole.design] == [DESIGN.encode(), b"# Plan\n"]
    assert whole.caveats == [
        "Not read as part of the design: `specs/003-x/contracts/api.yaml`.",
        "`specs/003-x/tasks.md` is empty, and was left out.",
    ]


def test_named_docs_keep_their_order_and_go_once():
    material = changing("b.md", "plan/a.md", "plan/c.md").gather("plan/c.md", "b.md", "plan", "./b.md")
    assert design_of(material) == ["plan/c.md", "b.md", "plan/a.md"]


def test_a_folder_gives_up_nothing_denied_or_ignored_and_needs_no_git(checkout):
    deep = "a/b/c/d/spec.md"
    checkout.write({deep: DESIGN, "a/private.md": "No.\n", "a/built.md": "No.\n", ".gitignore": "built.md\n"})
    assert design_of(checkout.gather("a", config={"deny": ["private.md"]})) == [deep]
    shutil.rmtree(checkout.folder / ".git")
    assert design_of(checkout.gather("a/b")) == [deep]


def test_a_design_has_limits_as_a_whole():
    with pytest.raises(InputError, match="51 docs, over the limit of 50"):
        changing(*(f"notes/{number}.md" for number in range(51))).gather("notes")
    with pytest.raises(InputError, match="The docs come to 4 MB, over the limit of 3 MB"):
        InMemory({}, dict.fromkeys(("a.md", "b.md"), "x" * 2_000_000)).gather("a.md", "b.md")
    with pytest.raises(InputError, match="The docs have more than 100,000 lines"):
        InMemory({}, dict.fromkeys(("a.md", "b.md"), "x\n" * 60_000)).gather("a.md", "b.md")


def test_unrelated_designs_get_commands_that_keep_every_flag():
    request = Request(mode="verdict", one_vendor=True)
    project = changing("specs/001-a/plan.md", "specs/001-a/spec.md", "rfcs/2026/b.md", "rfcs/2026/c.md")
    with pytest.raises(InputError, match="3 changed designs") as refusal:
        project.gather(diff=(), command_for=lambda selection: comment_for(request._replace(selection=selection)))
    assert refusal.value.next_step.split("`")[1::2] == [
        f"/debate {docs} --mode verdict --one-vendor --diff"
        for docs in ("rfcs/2026/b.md", "rfcs/2026/c.md", "specs/001-a/spec.md specs/001-a/plan.md")
    ]
    assert project.gather(design_optional=True).caveats[0].startswith("No doc was read, as several have changed")


@pytest.mark.parametrize(
    "path",
    [
        *("docs/design/s.docx", "rfcs/0001-x.PDF", "Design Doc.odt", "proposals/a.rtf", "specs/001-a/spec.pages"),
        *("docs/design/s.ipynb", "docs/design/s.drawio", "design/s.png", "docs/rfcs/s.unheard-of", "rfcs/draft-a.xml"),
    ],
)
def test_a_design_that_cannot_be_read_stops_the_debate(path):
    project = changing(path, "README.md", "docs/design/README.md")
    for optional in (False, True):
        with pytest.raises(InputError, match=rf"`{path}` looks like the design, but .*`/debate description`"):
            project.gather(description=PLAIN, design_optional=optional)
    assert design_of(project.gather("description", description=PLAIN)) == ["description"]


def test_nor_does_another_doc_stand_in_for_it():
    project = changing("docs/design/s.docx", DOC)
    for named in (None, "docs/design"):
        with pytest.raises(InputError, match=rf"s.docx` looks like the design.*name another: `/debate {DOC}`"):
            project.gather(named)
    with pytest.raises(InputError, match="not plain text"):
        project.gather("docs/design/s.docx")
    with pytest.raises(InputError, match="but it is on the deny list"):
        changing(DOC).gather(description=PLAIN, config={"deny": ["docs/"]})


@pytest.mark.parametrize("path", ["docs/design/cache.pdf", "docs/design/figures/a.pdf", "docs/design/flow.png"])
def test_an_export_or_a_figure_is_only_mentioned(path):
    material = changing(DOC, path).gather()
    assert (design_of(material), material.caveats) == ([DOC], [f"Changed beside the design, but not read: `{path}`."])


def test_source_and_test_data_are_no_design_wherever_they_lie():
    paths = ("spec/fixtures/a.pdf", "spec/a_spec.rb", "src/design/a.svg", "src/proposal/a.html", "design/tokens.json")
    assert design_of(changing(*paths, "sites-enabled/example.org").gather(description=PLAIN)) == ["description"]


@pytest.mark.parametrize(
    ("path", "added", "description", "chosen"),
    [
        ("README.md", "A line.\n", HEADED, "description"),
        ("README.md", lines(99), HEADED, "description"),
        ("docs/usage.md", "A line.\n", "**Approach**\nEach profile is cached for a day.", "description"),
        ("docs/adr/README.md", "A line.\n", PLAIN, "description"),
        ("README.md", "A line.\n", "## 设计\n\n每个用户资料缓存一天，写入时删除。", "description"),
        ("README.md", "A line.\n", "## Design\n\n<!-- Say how it works, and why. -->\n## Tests\nAll pass", "README.md"),
        ("notes/cache.md", lines(99), HEADED + PLAIN, "notes/cache.md"),
    ],
    ids=range(7),
)
def test_a_passing_edit_yields_to_a_description_that_holds_the_design(path, added, description, chosen):
    old = lines(200, "old")
    material = InMemory({path: old}, {path: old + added, "a.py": "x\n"}).gather(description=description)
    assert design_of(material) == [chosen]
    assert "was taken for the design" in material.caveats[0] and path in material.caveats[0]


def test_an_overview_comes_before_a_readme_but_not_before_a_new_doc():
    before = dict.fromkeys(("docs/architecture.md", "README.md"), "Old.\n")
    assert design_of(changing(*before, before=before).gather()) == ["docs/architecture.md"]
    with pytest.raises(InputError, match="2 changed docs"):
        changing(*before, "notes/cache.md", before=before).gather()
    new = InMemory({}, {"docs/design/README.md": lines(99)})
    assert design_of(new.gather(description=HEADED)) == ["docs/design/README.md"]


def test_a_design_doc_never_yields_to_the_description():
    assert design_of(changing(DOC).gather(description=HEADED + PLAIN)) == [DOC]


@pytest.mark.parametrize(
    "description",
    [
        "Fixes #812",
        "Closes acme/shop#1, closes #2 and resolves https://example.com/issues/3. See also SHOP-41, cc @ana @bo",
        "WIP",
        "Fix a typo",
        "修复 #812",
        "## Summary\n\n<!-- What does this change, and why? -->\n\n## Checklist\n- [x] I have added tests for it all",
        "![a screenshot of the new page](https://example.com/a.png)\n\nSigned-off-by: A B C D <a@example.com>",
    ],
    ids=range(7),
)
def test_a_description_with_nothing_to_debate_is_refused_unless_there_is_a_topic(description):
    with pytest.raises(InputError, match="nothing to debate"):
        changing("a.py").gather(description=description)
    assert design_of(changing("a.py").gather(description=description, design_optional=True)) == ["description"]


@pytest.mark.parametrize(
    "record",
    [
        "---\nreviewbot: 1\n---\n# Cache\n",
        "# 10. Cache\n\n<!-- reviewbot: 1 -->\n",
        '# 10. Cache\n\n[//]: # "reviewbot: 1, debate: 7, items: [O1]"\n',
    ],
)
def test_our_own_records_are_never_the_design(record):
    records = dict.fromkeys(("doc/adr/0010-cache.md", "log/20261225-cache.md"), record)
    assert design_of(InMemory({}, records).gather(description=PLAIN)) == ["description"]
    shows_one = {"doc/adr/0009-log.md": f"# Log\n\n```\n{record}```\n"}
    assert design_of(InMemory({}, records | shows_one).gather()) == list(shows_one)


@pytest.mark.parametrize(
    ("path", "docs", "expected"),
    [
        *((path, None, True) for path in (DOC, "EIPS/eip-9.md", "openspec/changes/a/tasks.md")),
        *((path, None, False) for path in ("README.md", "docs/adr/README.md", "rfcs/template.md", "design/a.pdf")),
        ("plans/a.md", ["plans/"], True),
        ("docs/architecture/a.md", ["docs/architecture/"], True),
        (DOC, ["plans/"], False),
    ],
)
def test_names_alone_tell_whether_a_design_changed(path, docs, expected):
    entry = Entry(path, blob="1")
    assert changes_a_design([Change(path, None, entry)], Config(docs=docs)) == expected
    assert not changes_a_design([Change(path, entry, None)], Config(docs=docs))
