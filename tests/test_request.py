from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.errors import UsageError
from reviewbot.material.selection import FileRange, Selection
from reviewbot.request import Command, ItemCommand, Keyword, Narrow, NarrowingError, Request, comment_for, parse_comment


@pytest.mark.parametrize(
    "body",
    [
        "> /debate",
        "```\n/debate\n```",
        "~~~~\n~~~\n/debate",
        "<!--\n/debate\n-->",
        "Try /debate",
        "/debated",
        "    /debate",
    ],
)
def test_these_are_not_commands(body):
    assert parse_comment(body) is None


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ("Thanks!\r\n/debate\r\nThe hit rate is 97%.\r\n", Request(note="The hit rate is 97%.")),
        ("/debate “plan b/x.md” —diff src/*", Request(Selection("plan b/x.md", ("src/*",)))),
        ("/debate --diff --file `a.py:3-9`", Request(Selection(None, (), (FileRange("a.py", (3, 9)),)))),
        ("/debate record o1, O3", Narrow(("O1", "O3"))),
        ("/debate continue", Keyword("continue")),
        ("   /debate resume", Keyword("resume")),
        ("/debate answer O3 9,000", ItemCommand("answer", ("O3",), "9,000")),
        ("/debate docs", Request(Selection("docs"))),
        ("/debate a.md b.md --lookup src/", Request(Selection("a.md", lookup=("src/",), more_docs=("b.md",)))),
        ("/debate decide o3, O4 and `O5`.", ItemCommand("decide", ("O3", "O4", "O5"))),
        (
            "/debate decide O3: Retry a 404 -- don't drop it",
            ItemCommand("decide", ("O3",), "Retry a 404 -- don't drop it"),
        ),
        ("/debate answer O1\nO2 is the cause.\n\n- 97%", ItemCommand("answer", ("O1",), "O2 is the cause.\n\n- 97%")),
        ("/debate dismiss O2 O3's fix covers it", ItemCommand("dismiss", ("O2",), "O3's fix covers it")),
    ],
)
def test_these_are_understood(body, command):
    assert parse_comment(body) == command


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("--dif", "Did you mean `--diff`?"),
        ("--mode optoins", "Did you mean `options`?"),
        ("contineu", "Did you mean `continue`?"),
        ("duet", "Did you mean `--mode duet`?"),
        ("--rounds 2", "use `--mode duet`"),
        ("--mode duet --rounds 11", "takes 1 to 10"),
        ("--one-vendor", "does not apply to review mode"),
        ("--mode options --option Redis", "two to four"),
        ("--file a.py:9-3", "not a range"),
        ('--topic "unclosed', "not closed"),
        ("--topic=--", "`--topic` needs a value"),
        ("--mode=--", "`--mode` needs a value"),
        ("decide", "an item's number first"),
        ("decide 03", "an item's number first"),
        ("decide O3 04", "neither an item's id nor a text"),
        ("decide O3 O4 Keep both", "for one item"),
        ("answer O1", "no text"),
        ("answer O1 " + "x" * 2_001, "over the limit of 2,000"),
        ("dimiss O1", "Did you mean `dismiss`?"),
        ("--shared here", "not an option here"),
    ],
)
def test_a_mistake_gets_its_cause_and_the_nearest_match(words, advice):
    with pytest.raises(UsageError) as error:
        parse_comment(f"/debate {words}")

    assert advice in str(error.value)


@pytest.mark.parametrize(
    "words", ["record 01", "recrod O1", "record O1 and O2", "record: O1", "--record O1", "O1", "recordO1", "record\nO1"]
)
def test_a_mistyped_narrowing_never_means_every_item(words):
    with pytest.raises(NarrowingError):
        parse_comment(f"/debate {words}")


words = st.text("ab缓 '\"`\\$*", min_size=1).map(lambda text: f"x{text}.md")


@given(words, st.none() | st.tuples(words | st.just("-x")), words | st.just("-O2"))
def test_a_command_that_we_suggest_means_what_we_meant(doc, diff, topic):
    request = Request(Selection(doc, diff, (FileRange(doc, (1, 2)),), diff, (doc,)), "duet", topic, rounds=2)

    assert parse_comment(comment_for(request)) == request


@given(
    st.lists(
        st.sampled_from(["--diff", "--file", "--mode", "--rounds", "--", "-", "=", "record", "decide", "O1", " "])
        | st.text()
    )
)
def test_any_comment_gives_a_command_or_advice(parts):
    with suppress(UsageError):
        assert isinstance(parse_comment("/debate " + "".join(parts)), Command)
