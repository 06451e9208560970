import pytest

from reviewbot.text import slug, visible


@pytest.mark.parametrize(
    "text",
    [
        "می\u200cخواهیم API\u200cها",  # Persian
        "क्\u200dष ශ්\u200dරී അവന്\u200d",  # Hindi, Sinhala, Malayalam
        "👩🏽\u200d💻 ❤\ufe0f\u200d🔥 ⚠\ufe0f 1\ufe0f\u20e3",
    ],
)
def test_joiners_stay_where_a_script_or_an_emoji_needs_them(text):
    assert visible(text) == text


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("\u200c\u200d", ""),
        ("to\u200dk\u200ce\ufe0fn 缓\u200c存", "token 缓存"),
        ("می\u200c\u200d\u200c\u200bخ", "می\u200cخ"),
        ("\u202eمی\u200f\u2066خ\u061c", "میخ"),
        ("🏴\U000e0067\U000e007f😀\ufe0f\ufe0f\ufe01\u200dx", "🏴😀\ufe0fx"),
    ],
)
def test_nothing_else_that_is_invisible_does(text, left):
    assert visible(text) == visible(left) == left


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("हिंदी में कैश नीति", "हिंदी-में-कैश-नीति"),
        ("தமிழ் ที่เก็บ", "தமிழ்-ที่เก็บ"),
        ("Cafe\u0301: a_b ⚠\ufe0f \u0301 İzmir", "café-a-b-izmir"),
    ],
)
def test_a_slug_keeps_vowel_marks(title, name):
    assert slug(title) == name
