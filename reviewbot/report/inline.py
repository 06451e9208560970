"""The comment on a finding's line: which lines it may sit on, and its text."""

import re

from reviewbot.material.notebooks import is_notebook
from reviewbot.model.disclosure import ANSWERS, DESCRIPTION, NOTE
from reviewbot.model.item import Edit, Item
from reviewbot.model.quote import Quote
from reviewbot.report import escape
from reviewbot.report.edits import diff_of
from reviewbot.report.links import Links
from reviewbot.report.templates import Markdown, render
from reviewbot.text import cut, visible

MAX_EDIT_CHARACTERS = 10_000  # in a comment
_PROBLEM_WORDS, _ADVICE_WORDS = 45, 30
_CHARACTERS_PER_WORD = 9  # for scripts without spaces
_SENTENCE_END = re.compile(r"[.!?](?= [A-Z`])|[。！？]")


def quotes_to_sit_on(item: Item, commit: str) -> list[Quote]:
    """Best first. Only a line of a file as it is at the debated commit has the number that GitHub knows it by."""
    roles = ("code",) if item.breach else ("design", "code")
    quotes = [
        quote
        for quote in item.evidence
        if quote.role in roles
        and quote.commit == commit
        and (item.breach or not quote.removed)  # for deleted code, a check gives the line that now follows it
        and not (is_notebook(quote.path) or quote.path in (NOTE, ANSWERS, DESCRIPTION))
    ]
    return sorted(quotes, key=lambda quote: (roles.index(quote.role), quote.untouched))


def can_be_suggested(edit: Edit) -> bool:
    """GitHub may drop or convert a control character, and the text that it commits must be exact."""
    return len(edit.new) <= MAX_EDIT_CHARACTERS and visible(edit.new) == edit.new


def render_comment(item: Item | None, edit: Edit | None, report_url: str, links: Links, *, as_suggestion: bool) -> str:
    """Without an item, it is one of refine's changes."""
    block = ""
    if edit and as_suggestion:
        block = escape.suggestion(edit.new)
    elif edit and len(diff := diff_of(edit)) <= MAX_EDIT_CHARACTERS:
        block = escape.fence(diff, "diff")
    facts = {"item": item, "edit": edit, "as_suggestion": as_suggestion, "report_url": Markdown(report_url)}
    words = {"problem": lambda text: _opening(text, _PROBLEM_WORDS), "advice": lambda t: _opening(t, _ADVICE_WORDS)}
    return render("inline/comment", **facts, **words, links=links, block=Markdown(block))


def render_finished(item: Item | None, report_url: str) -> str:
    """For a finding that needs nothing more, or without an item, for a change that no longer applies."""
    return render("inline/finished", item=item, report_url=Markdown(report_url), problem=_opening)


def render_lost(comment: str) -> str:
    """The comment on a finding whose report was deleted. It stays, since it is all that is left of the finding."""
    notice = render("inline/lost")
    return comment if notice in comment else f"{notice}\n\n{comment}"


def render_review(comments: int, suggestions: int, report_url: str) -> str:
    return render("inline/review", comments=comments, suggestions=suggestions, report_url=Markdown(report_url))


def _opening(text: str, words: int = _PROBLEM_WORDS) -> str:
    """Whole sentences where that keeps most of the words. An ellipsis shows that the report has more."""
    text = " ".join(text.split())
    kept = " ".join(text.split(" ")[:words])[: words * _CHARACTERS_PER_WORD]
    if kept == text:
        return text
    ends = [found.end() for found in _SENTENCE_END.finditer(text, 0, len(kept) + 2)]
    return f"{text[: ends[-1]]} …" if ends and ends[-1] > len(kept) / 2 else cut(text, len(kept) + 1)
