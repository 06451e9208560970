"""The text of a comment on a line, as GitHub would render it."""

from hypothesis import given, settings

from reviewbot.model.item import Edit, Item, Voice
from reviewbot.report.inline import can_be_suggested, render_comment, render_finished
from reviewbot.report.links import Links
from tests.support.rendering import OUR_TAGS, Page, hostile_text

URL = "https://github.example/report"


def finding(text):
    return Item(id="O1", title=text, text=text, decision=f"Do {text}", by=Voice(name="attacker", vendor="acme"))


@settings(max_examples=150)
@given(hostile_text)
def test_a_findings_words_and_a_diff_stay_text(text):
    edit = Edit(path=text, old="Old.\n", new=f"{text}\n", first=1, last=1)
    for comment in (
        render_comment(finding(text), edit, URL, Links(), as_suggestion=False),
        render_finished(finding(text), URL),
    ):
        Page(comment).assert_inert(OUR_TAGS, URL)


@settings(max_examples=150)
@given(hostile_text)
def test_a_suggestion_holds_exactly_the_new_lines(text):
    edit = Edit(path="doc.md", old="Old.\n", new=f"{text}\n", first=1, last=1)
    if can_be_suggested(edit):
        page = Page(render_comment(None, edit, URL, Links(), as_suggestion=True))
        assert page.tags == ["p", "pre", "code", "p", "sub", "a"] and f"\n{edit.new}\nThe report" in page.text
