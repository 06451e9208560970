import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.debate.asking.extraction import MAX_ENTRIES, extract, map_strings

REPLY = {"objections": [{"title": 'It has "braces" {} and ```fences```'}]}
TEXT = json.dumps(REPLY, indent=1)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@pytest.mark.parametrize(
    "printed",
    [
        TEXT,
        f"Here it is:\n````markdown\n```json\n{TEXT}\n```\n````\nHope {{this}} helps!",
        f'<think>The shape is {{"objections": []}}, or {{"a": </think>\n{TEXT}',
        f'\ufeff{TEXT}\n{{"note": "done"}}',
        f'I could send {{"objections": []}}.\n</think>\n{TEXT}',
        f"{TEXT}\nOnce more:\n{json.dumps(REPLY)}",
        f'{TEXT}\n<reasoning>Or {{"objections": []}}</reasoning>',
    ],
)
def test_the_reply_is_found_in_prose_and_fences(printed):
    assert extract(printed, "objections") == REPLY


@pytest.mark.parametrize(
    "printed",
    [
        "I found no objections.",
        TEXT[:-20],
        f'The shape is {{"objections": []}}. Mine: {TEXT[:-20]}',
        '{"objections": ' + "[" * 100_000,
        '{"objections": ' + "9" * 10_000 + "}",
        '{"' * 100_000,
        f'{TEXT}\nWith nothing to say I would send {{"objections": []}}',
        f'For example {{"objections": []}}. Mine:\n{TEXT}',
        f'{TEXT[:-20]}\nThe empty form is {{"objections": []}}',
        f'{{"reply": {TEXT}}} or else {{"objections": []}}',
        f'{REPLY!r}\nor else {{"objections": []}}',
        f'[{TEXT}, {{"objections": []}}]',
        f'{TEXT[:-1]}, "objections": []}}',
        '<think>Perhaps {"objections": []}, but let me',
        f'{TEXT} {"{}".join([chr(123) + chr(34)] * 300)} {{"objections": []}}',
    ],
    ids=range(15),
)
def test_a_broken_reply_is_never_taken_for_an_empty_one(printed):
    with pytest.raises(ValueError, match="JSON"):
        extract(printed, "objections")


def test_a_reasoning_tag_or_a_stray_backslash_in_a_quote_is_text():
    assert extract('{"key": "\\n<think>a</think>"}', "key") == {"key": "\n<think>a</think>"}
    assert extract(r'{"key": "\b\d+ \\w C:\users \"x\" \u00e9"}', "key") == {"key": r'\b\d+ \w C:\users "x" é'}


@given(values, st.text(st.characters(exclude_characters="{")), st.text(st.characters(exclude_characters="{")))
def test_any_object_comes_back_from_any_prose(value, before, after):
    assert extract(before + json.dumps({"key": value}) + after, "key") == {"key": value}


@given(st.text('{}[]":, key\\\n'))
def test_any_text_gives_the_key_or_a_value_error(text):
    with suppress(ValueError):
        assert "key" in extract(text, "key")


def test_nothing_is_too_deep_to_be_scrubbed():
    deep = "secret"
    for _ in range(500):
        deep = [deep]

    assert "secret" not in str(map_strings({"shallow": "secret", "deep": deep}, str.upper))


def test_an_endless_list_is_cut_before_it_is_scrubbed():
    assert map_strings(["a"] * 100_000, str.upper) == ["A"] * MAX_ENTRIES
