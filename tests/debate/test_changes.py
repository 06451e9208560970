"""Which text is new since an earlier debate."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.debate.later.changes import SeenText
from reviewbot.model.disclosure import Line, StagedFile
from reviewbot.model.quote import Quote

WORDS = ["cache", "entry", "expires", "never,", "(profile)", "`ttl`", "60", "2020", "user's", "read-only", "缓存"]
sentences = st.lists(st.sampled_from(WORDS), min_size=3, max_size=12).map(lambda words: f"The {' '.join(words)}.")
paragraphs = st.lists(st.lists(sentences, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=5)
widths = st.integers(12, 100)
prefixes = st.sampled_from(["", "> ", "  "])


def design(text, path="design.md"):
    return StagedFile(path=path, kind="brief", lines=[Line(n, row) for n, row in enumerate(text.split("\n"), 1)])


def wrapped(paragraphs, width, prefix=""):
    options = {"initial_indent": prefix, "subsequent_indent": prefix, "break_on_hyphens": False}
    return "\n\n".join(textwrap.fill(text, width, break_long_words=False, **options) for text in paragraphs)


def after(*versions):
    seen = SeenText([])
    for text in versions:
        seen = SeenText(seen.with_files([design(text)]))
    return seen


def new_lines(seen, text, since=1):
    file = design(text, "renamed.md")
    quotes = (Quote(path=file.path, line=line.number, sentence=line.text) for line in file.lines)
    return [quote.sentence for quote in quotes if seen.is_new(quote, file, since)]


@given(paragraphs, widths, widths, prefixes, st.randoms(use_true_random=False))
def test_wrapping_again_moving_and_renaming_change_nothing(paragraphs, width, new_width, prefix, random):
    moved = random.sample(paragraphs, len(paragraphs))

    assert new_lines(after(wrapped(paragraphs, width, prefix)), wrapped(moved, new_width, prefix)) == []


@given(paragraphs, widths, widths, sentences, st.integers(0, 5))
def test_an_added_sentence_is_new_wherever_it_stands(paragraphs, width, new_width, sentence, place):
    added = sentence.replace("The", "Tomorrow's")
    text = wrapped([*paragraphs[:place], added, *paragraphs[place:]], new_width)

    assert new_lines(after(wrapped(paragraphs, width)), text) == wrapped([added], new_width).split("\n")


@pytest.mark.parametrize(
    ("before", "now", "new"),
    [
        ("Entries last 60 seconds.", "Entries last 600 seconds.", ["Entries last 600 seconds."]),
        ("Retry if tries < 3.", "Retry if tries <= 3.", ["Retry if tries <= 3."]),
        ("Entries never expire.", "**Entries** never  expire!", []),
        ("1. Read it\n2. Store it\n3. Drop it", "1. Read it\n2. Lock it\n3. Store it\n4. Drop it", ["2. Lock it"]),
        ("- Read it\n- Store it", "* Store it\n* Read it", []),
        ("## Expiry\nIt never expires", "### Expiry\nIt never\nexpires", []),
        ("| ttl | none at all |", "| ttl | one hour |", ["| ttl | one hour |"]),
    ],
)
def test_words_numbers_and_operators_count_and_markup_does_not(before, now, new):
    assert new_lines(after(before), now) == new


def test_an_old_sentence_is_not_new_for_sharing_its_line_with_a_new_one():
    file, seen = design("Entries never expire. A job clears them at night."), after("Entries never expire.")
    sentences = ("Entries never expire.", "A job clears them at night.")

    assert [seen.is_new(Quote(path=file.path, line=1, sentence=text), file, 1) for text in sentences] == [False, True]


def test_text_is_new_to_the_items_that_were_raised_before_it_came():
    seen = after("Entries never expire.", "Entries last an hour.")

    assert [new_lines(seen, "Entries last an hour.", since) for since in (1, 2)] == [["Entries last an hour."], []]
