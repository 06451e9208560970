"""What a description points to, and what a design includes."""

import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewbot.errors import InputError
from reviewbot.material.design.links import find_links
from tests.material.projects import DESIGN, InMemory

OLD, URL = "docs/design/old.md", "https://github.com/acme/shop"
PATHS = [
    *(OLD, "docs/design/my plan.md", "docs/adr/0007-queue.md", "specs/003-cache/spec.md", "specs/003-cache/plan.md"),
    *("docs/usage.md", "notes/缓存.md", "README.md", "CONTRIBUTING.md", "src/cache.py", "spec/cache_spec.rb"),
]
LONG = "Each profile is cached for a day, and a write drops it. " * 3


def changing(after=None):
    return InMemory(dict.fromkeys(PATHS, DESIGN), {"a.py": "x = 1\n", **(after or {})})


def designs(description):
    return [(link.target, link.in_repository) for link in find_links(description, PATHS, URL) if link.is_design]


@pytest.mark.parametrize(
    ("description", "path"),
    [
        *((text, OLD) for text in (f"Phase two of `{OLD}`.", f"See {OLD}.", f"**{OLD}**", f"({OLD}:12)", "See old.md")),
        *((f"[it]({start}{OLD}#retry)", OLD) for start in ("", "./", "/", "../blob/main/", "/acme/shop/blob/main/")),
        (f"See [it][1].\r\n\r\n[1]: {URL}/blob/release/2.0/{OLD}?plain=1#L3-L9", OLD),
        (f"<https://raw.githubusercontent.com/Acme/Shop/refs/heads/main/{OLD}>", OLD),
        (f"实现{OLD}的第二阶段", OLD),
        *((text, "docs/design/my plan.md") for text in ("`docs/design/my plan.md`", "[a](docs/design/my%20plan.md)")),
        *((text, "specs/003-cache") for text in ("Tasks 1-4 of specs/003-cache/.", f"{URL}/tree/main/specs/003-cache")),
        ("As ADR-7 says.", "docs/adr/0007-queue.md"),
        ("Implements notes/缓存.md", "notes/缓存.md"),
    ],
)
def test_a_design_of_this_repository_is_found_however_it_is_written(description, path):
    assert designs(description) == [(path, True)]


@pytest.mark.parametrize(
    "target",
    [
        f"https://github.com/acme/shop-rfcs/blob/main/{OLD}",
        "https://docs.google.com/document/d/1abc/edit",
        "docs/design/gone.md",
        "acme/rfcs#12",
    ],
)
def test_a_design_elsewhere_is_named_and_not_mistaken_for_one_here(target):
    assert designs(f"This builds {target}.") == [(target, False)]
    with pytest.raises(InputError, match="only points to") as refusal:
        changing().gather(description=f"This builds the second half of {target}.")
    assert target in refusal.value.next_step and "--mode check" not in refusal.value.next_step


@pytest.mark.parametrize(
    "description",
    [
        f"Fixes #812 and {URL}/issues/3, e.g. in src/cache.py and spec/. See README.md, docs/adr/ and RFC 7231.",
        f"<!-- Link the design, such as {OLD} -->\n![a design](https://example.com/a.png)",
        f"- [x] I have read [the guide]({URL}/blob/main/CONTRIBUTING.md) and https://example.com/cla",
        "Generated with [a tool](https://example.com/tool)",
    ],
)
def test_tickets_source_pictures_and_templates_are_no_links(description):
    assert find_links(description, PATHS, URL) == []


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.sampled_from([*PATHS, URL, *"/.`<>()[]#%\\\0 \n", "../", "/blob/", "http://", "ADR-"]), max_size=12))
def test_only_real_paths_count_as_in_the_repository(pieces):
    for link in find_links("".join(pieces), PATHS, URL):
        assert not link.in_repository or any(f"{path}/".startswith(f"{link.target}/") for path in PATHS)


@pytest.mark.parametrize("after", [{}, {"README.md": f"{DESIGN}A line.\n"}])
@pytest.mark.parametrize(
    "description",
    [
        f"This builds phase two of `{OLD}`",
        f"See {OLD}",
        f"## Design\nThis builds phase two of {OLD}.\n\nAll tests pass.",
    ],
)
def test_a_description_that_only_points_is_not_debated(description, after):
    with pytest.raises(InputError, match="only points to") as refusal:
        changing(after).gather(description=description, diff=())
    assert refusal.value.next_step.split("`")[1:4:2] == [f"/debate --mode check {OLD}", f"/debate {OLD} --diff"]


def test_a_link_to_the_pull_requests_own_repository_is_recognised(pull):
    pull.change({OLD: DESIGN}, {"a.py": "x = 1\n"})
    with pytest.raises(InputError, match=f"`/debate {OLD}`"):
        pull.gather(description=f"This builds phase two of {pull.hub.repository_url}/blob/main/{OLD}.")


def test_a_description_that_is_debated_has_its_unread_links_named():
    pointer = f"This builds phase two of `{OLD}`, with https://example.com/numbers."
    for material in (
        changing().gather(description=f"{pointer} {LONG}"),
        changing().gather("description", description=pointer),
        changing().gather(description=pointer, design_optional=True),
    ):
        assert material.design[0].path == "description"
        assert f"`{OLD}`, `https://example.com/numbers`" in material.unread[0]
    assert changing().gather(description=f"See {OLD}. {LONG}", files=[OLD]).unread == []


def test_a_short_design_with_an_ordinary_link_is_still_debated():
    for link in ("https://redis.io/commands/expire", "docs/usage.md"):
        assert link in changing().gather(description=f"We cache each profile for a day. See {link}").unread[0]


def test_the_changed_doc_that_the_description_points_to_is_the_design():
    after = dict.fromkeys(("docs/usage.md", "notes/缓存.md"), f"{DESIGN}More.\n")
    assert changing(after).gather(description="The design is in notes/缓存.md").design[0].path == "notes/缓存.md"


@pytest.mark.parametrize(
    ("suffix", "directive"),
    [
        ("adoc", "include::../parts/retry.adoc[leveloffset=+1]"),
        ("adoc", ":parts: ../parts\n\ninclude::{parts}/retry.adoc[]"),
        ("rst", ".. include:: ../parts/retry.rst\n.. include:: <isonum.txt>"),
        ("rst", ".. literalinclude:: /parts/retry.rst"),
        ("md", '--8<-- "docs/parts/retry.md:3:9"'),
        ("md", "```{include} ../parts/retry.md\n```"),
        ("md", "{% include_relative ../parts/retry.md %}\n\nWrite `{% include x.md %}`."),
        ("md", "{{#include ../parts/retry.md}}\n```\n{{#include example.md}}\n```\n<!-- {{#include a.md}} -->"),
        ("md", "![[parts/retry]] ![[a.png]]"),
        ("mdx", "import Retry from '../parts/retry.mdx';"),
        ("org", '#+INCLUDE: "../parts/retry.org"'),
        ("tex", "\\input{../parts/retry}"),
        ("typ", '#include "../parts/retry.typ"'),
    ],
)
def test_an_included_part_is_named_with_the_command_that_offers_it(suffix, directive):
    doc, part = f"docs/design/cache.{suffix}", f"docs/parts/retry.{suffix}"
    project = InMemory({part: "Retry twice.\n"}, {doc: f"Cache\n\n{directive}\n"})
    bare = project.gather()
    assert (len(bare.files), bare.needs_approval) == (1, False)
    assert bare.unread[0].split("`")[1::2] == [part, f"/debate {doc} {part}"]
    whole = project.gather(doc, part)
    assert (whole.unread, whole.needs_approval) == ([], True)


def test_source_missing_and_denied_parts_are_named_too(project):
    names = ("../../src/a.py", "gone.adoc", "../../.env", "../../../outside.adoc")
    doc = "docs/design/a.adoc"
    project.change({"src/a.py": "x\n", ".env": "A=1\n"}, {doc: "".join(f"include::{name}[]\n" for name in names)})
    *named, command = project.gather().unread[0].split("`")[1::2]
    assert named == ["src/a.py", "gone.adoc", ".env", "../../../outside.adoc"]
    assert shlex.split(command)[-3:] == [doc, "--file", "src/a.py"]


def test_changed_parts_are_one_design_with_the_doc_that_includes_them(project):
    files = {
        "docs/design/main.adoc": "= Cache\n\ninclude::a.adoc[]\n",
        "docs/design/a.adoc": "include::../parts/b.adoc[]\n",
        "docs/parts/b.adoc": "Retry twice.\n",
    }
    project.change({}, {**files, "README.md": "A cache.\n"})
    material = project.gather()
    assert ([file.path for file in material.design], material.unread, material.needs_approval) == ([*files], [], False)
