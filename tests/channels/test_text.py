"""Text on its way into a CLI, and error text on its way out."""

import json

from hypothesis import given
from hypothesis import strategies as st

from reviewbot.channels.clis.prompting import escape, restore, stand_in_for_at
from reviewbot.channels.faults import LONGEST_DETAIL, presentable


@given(st.lists(st.sampled_from(["@", "＠", "\\", "a", '"', " ", "\n"])).map("".join), st.booleans())
def test_a_quote_comes_back_as_the_material_has_it_however_json_escapes_it(text, ascii_only):
    material = f"1 | {text}"
    at_sign = stand_in_for_at(material)
    sent = escape(material, at_sign)

    assert "@" not in sent
    assert json.loads(restore(json.dumps(sent, ensure_ascii=ascii_only), at_sign)) == material


def test_an_escaped_backslash_before_the_same_letters_is_left_alone():
    assert json.loads(restore(json.dumps(r"\uff20"), "＠")) == r"\uff20"


@given(st.text(max_size=400), st.text(max_size=400))
def test_error_text_is_one_short_line_without_the_key(before, after):
    shown = presentable(f"{before} open-sesame {after}", ["open-sesame"])

    assert "sesame" not in shown and "\x1b" not in shown
    assert len(shown.splitlines()) == 1 and len(shown) <= LONGEST_DETAIL + 3


def test_a_token_that_we_never_held_is_removed_too():
    token = "a1B2" * 10

    assert presentable(f"Bearer abc, {token}, https://me:pw@gateway.example/v1", []) == (
        "Bearer [REDACTED:key] [REDACTED:key], https://[REDACTED:key]@gateway.example/v1"
    )
    assert presentable("No model claude-sonnet-4-5-20250929", []) == "No model claude-sonnet-4-5-20250929"
