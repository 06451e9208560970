"""A long report goes on in further comments."""

import random

import pytest

from reviewbot.report.pages import split_pages
from tests.support.rendering import OUR_TAGS, Page

IN_CODE = ["### Heading", "</details>", "<details>", "**O9. Not a finding**", "```", "@octocat <img src=x>", ""]


def report(source):
    """Markdown of the report's shape, and its findings that are short enough never to be split."""
    words, short = (f"w{number}x" for number in range(10**6)), []

    def line(most):
        return " ".join(next(words) for _ in range(source.randint(1, most)))

    def finding(number):
        text = f"**O{number}. {line(5)}**\n\n" + "\n".join(f"- {line(40)}" for _ in range(source.choice([1, 2, 30])))
        if source.random() < 0.2:
            code = (f"{source.choice(IN_CODE)}\n{line(9)}" for _ in range(source.choice([2, 90])))
            text += "\n\n````diff\n" + "\n".join(code) + "\n````"
        short.extend([text] * (len(text) < 700))
        return text

    def section(depth):
        findings = "\n\n".join(map(finding, range(source.randint(1, 6))))
        if depth > 1 or source.random() < 0.5:
            return f"### {line(3)}\n\n{findings}"
        return f"<details><summary>Fold</summary>\n\n{findings}\n\n{section(depth + 1)}\n\n</details>"

    return "\n\n".join([f"## {line(5)}", line(60), *(section(0) for _ in range(source.randint(0, 5)))]), short


def words_in(markdown):
    return [word for word in markdown.replace("*", "").split() if word.startswith("w")]


@pytest.mark.parametrize("seed", range(60))
def test_pages_fit_close_their_markup_and_hold_every_word_once_in_order(seed):
    source = random.Random(seed)
    (markdown, short), first_limit, limit = report(source), source.randint(100, 4_000), source.randint(2_000, 5_000)
    first, *others = pages = split_pages(markdown, first_limit, limit)

    assert len(first) <= first_limit and all(len(page) <= limit for page in others)
    assert words_in("\n".join(pages)) == words_in(markdown)
    assert all(any(finding in page for page in pages) for finding in short)
    for page in pages:
        Page(page).assert_inert(OUR_TAGS)


def test_a_report_that_fits_is_left_as_it_is():
    markdown, _ = report(random.Random(1))
    assert split_pages(markdown, len(markdown) + 100, 2_000) == [markdown]


def test_a_short_first_page_cuts_no_line():
    line = r"\<img src=x\> `@octocat` " * 200
    assert any(line.strip() in page for page in split_pages(f"## Title\n\n**O1. Title**\n\n{line}", 1_000, 60_000))


def test_a_line_longer_than_a_page_is_kept():
    pages = split_pages("x" * 5_000, 1_000, 1_000)
    assert "".join(pages) == "x" * 5_000 and max(map(len, pages)) <= 1_000
