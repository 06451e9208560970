import re

import cmarkgfm
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewbot.report.escape import cell, code, fence, for_sites, inline, plain
from reviewbot.report.links import Links
from tests.support.rendering import HOSTILE, Page, hostile_text

any_text = hostile_text | st.text()


@settings(max_examples=500)
@given(any_text)
def test_a_field_stays_text_wherever_it_stands(text):
    Page(inline(text)).assert_inert({"p", "code"})
    Page(f"- {inline(text)}\n- {inline(text)} {inline(text)}").assert_inert({"ul", "li", "code"})
    Page(f"## A title: {inline(text)}").assert_inert({"h2", "code"})
    Page(f"<details><summary>More</summary>\n\n{code(text)}\n\n</details>").assert_inert(
        {"details", "summary", "p", "code"}
    )


@settings(max_examples=300)
@given(any_text)
def test_a_cell_stays_one_cell(text):
    page = Page(f"| a | b |\n|---|---|\n| {cell(text)} | end |")

    page.assert_inert({"table", "thead", "tbody", "tr", "th", "td", "code"})
    assert page.text.split()[-1] == "end"


@given(any_text)
def test_nothing_closes_a_fence(text):
    page = Page(f"{fence(text)}\n\nafter")

    page.assert_inert({"pre", "code", "p"})
    assert page.prose.strip() == "after"


@given(any_text)
def test_a_log_line_holds_no_escape_and_no_workflow_command(text):
    assert not any(danger in plain(text) for danger in ("\x1b", "\x9b", "\r", "##["))
    assert not any(line.lstrip().startswith("::") for line in plain(text).split("\n"))


@pytest.mark.parametrize(
    "text", ["It fails at 1,440 retries (a day's worth).", "Use `List<int>` for user_id.", "缓存。"]
)
def test_ordinary_prose_and_code_are_left_alone(text):
    assert inline(text) == text


def test_evidence_links_by_commit_to_the_plain_view():
    links = Links("https://github.example/acme/shop", "c0ffee")

    assert links.file("plan b/缓 C++.md", range(12, 13)).endswith(
        "/blob/c0ffee/plan%20b/%E7%BC%93%20C%2B%2B.md?plain=1#L12"
    )
    assert links.file("src/a(1).py", range(3, 6)).endswith("/src/a%281%29.py#L3-L5")
    assert links.file("note", range(1, 2)) == ""


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*HOSTILE, *"{{{}%#", "{{", "{%", "{{<", "import ", "`{{ a }}`"]), max_size=8).map("".join)
)
def test_a_field_reads_the_same_in_a_site_and_opens_no_template(text):
    markdown = f"{inline(text)}\n\n- {code(text)}, {inline(text)}"
    page = Page(for_sites(markdown))

    page.assert_inert({"p", "ul", "li", "code"})
    assert page.text.split() == Page(markdown).text.split()
    assert not re.search(r"\{[{%#]|<!--|^import ", page.markdown)
    assert "{{" not in cmarkgfm.markdown_to_html(page.markdown)  # Vue reads the page that Markdown made
