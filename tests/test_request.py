from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.comment_commands import (
    Command,
    ItemCommand,
    Keyword,
    Narrow,
    NarrowingError,
    parse_commands,
    parse_comment,
)
from reviewbot.errors import UsageError
from reviewbot.material.selection import FileRange, Selection
from reviewbot.request import Request, comment_for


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
        ("/debate decide O2\n\nThanks all, merging tomorrow.", ItemCommand("decide", ("O2",))),
        ("/debate decide O2\nWarm it\nfirst.\n \nThanks", ItemCommand("decide", ("O2",), "Warm it\nfirst.")),
        ("/debate decide O2 Use `Map<Key>`.\n> quoted", ItemCommand("decide", ("O2",), "Use `Map<Key>`.")),
        ("/debate dismiss O2 O1: both are stale", ItemCommand("dismiss", ("O2", "O1"), "both are stale")),
        ("/debate dismiss O2: O1 covers it", ItemCommand("dismiss", ("O2",), "O1 covers it")),
        ("/debate track O4 Add a metric", ItemCommand("track", ("O4",), "Add a metric")),
        ("/debate\nIt is 97%.\n\nOn 2 May 2026, Bot wrote:\n> `secret_code()`", Request(note="It is 97%.")),
        ("/debate\n```\n--\n```\nDone.", Request(note="```\n--\n```\nDone.")),
        ("/debate --topic 'Why does O1 matter?'", Request(topic="Why does O1 matter?")),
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
        ("decide", "number first"),
        ("decide 03", "number first"),
        ("decide O3 04", "id nor a text"),
        ("decide O3 O4: Keep both", "for one finding"),
        ("dismiss O2 O1 already covers this", "`dismiss O2: O1 ...`"),
        ("answer O2, O1 is the cause", "`answer O2 O1: ...`"),
        ("decide O3 <your ruling>", "placeholder"),
        ("decide O3 `<your ruling>`", "placeholder"),
        ("decide O3 [TEXT]", "placeholder"),
        ("decide O3 'your decision'", "placeholder"),
        ("decide O3 the new decision", "placeholder"),
        ("answer O1 <why>", "placeholder"),
        ("decide O2 /debate dismiss O3", "another command"),
        ("decide O2\n- `/debate dismiss O3`", "another command"),
        ("why does O1 matter?", "`/debate answer O1"),
        ("what's the point of o2", "`/debate answer O2"),
        ("can you look again", "not a command"),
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


def test_each_command_line_is_its_own_command():
    body = "/debate decide O2\n/debate dismiss O3\n/debate answer O1 One.\n\nTwo.\n/debate\nA note."

    assert parse_commands(body) == [
        ItemCommand("decide", ("O2",)),
        ItemCommand("dismiss", ("O3",)),
        ItemCommand("answer", ("O1",), "One.\n\nTwo."),
        Request(note="A note."),
    ]


TRAILERS = [
    "-- \nTRAILER",
    "—\nTRAILER",
    "Sent from my TRAILER",
    "Get Outlook for TRAILER",
    "On Tue, 5 May 2026 at 10:00, TRAILER <bot@example.com>\nwrote:\n> /debate dismiss O9",
    "Am 05.05.2026 um 10:00 schrieb TRAILER <bot@example.com>:\n/debate dismiss O9",
    "-----Original Message-----\nTRAILER",
    "________________________________\nFrom: TRAILER",
    "Von: TRAILER <bot@example.com>\nGesendet: Dienstag",
    "> TRAILER",
]
ruling_lines = st.lists(
    st.sampled_from(
        ["/debate decide O1", "/debate dismiss O2", "  /debate track O3", "/debate", "\t/debate help", ""]
    ).flatmap(lambda start: st.sampled_from([start, f"{start} Keep the cache.", f"{start} /debate dismiss O4"]))
)


@given(ruling_lines, st.sampled_from(TRAILERS), st.sampled_from(["\n", "\r\n", "\n\n"]))
def test_no_ruling_holds_another_command_or_a_mails_trailer(lines, trailer, line_end):
    for command in parse_commands(line_end.join(["/debate decide O5", *lines, trailer])):
        if isinstance(command, ItemCommand):
            assert "/debate" not in command.text and "TRAILER" not in command.text and "O9" not in command.items
            assert set(command.text.split()) <= {"Keep", "the", "cache."}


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
