"""What belongs to a command in a comment, and what a mail program added."""

import random

import pytest

from reviewbot.comment_commands import (
    COMMENT_USAGE,
    ItemCommand,
    ItemCommandError,
    KeywordError,
    NarrowingError,
    parse_commands,
)
from reviewbot.comment_text import command_lines
from reviewbot.errors import UsageError
from reviewbot.request import Request

HIDDEN = "***@***.***"
ANSWERED = "Please rule on this.\n/debate dismiss O9\n/debate"
FOOTER = f"—\nReply to this email directly, view it on GitHub, or unsubscribe.\nMessage ID: {HIDDEN}>"
QUOTED = "\n".join(f"> {line}" for line in f"{ANSWERED}\n{FOOTER}".split("\n"))
INTRODUCTIONS = [
    f"On Tue, Dec 1, 2026 at 10:00 AM Ann {HIDDEN}> wrote:",
    f"On Tue, Dec 1, 2026 at 10:00 AM github-actions[bot] {HIDDEN}>\nwrote:",
    "On Tue, 1 Dec 2026 at 10:00, github-actions[bot] <\nnotifications@github.com> wrote:",
    "On 12/1/26 10:00, Ann wrote:",
    f"Am 01.12.26 um 10:00 schrieb Ann {HIDDEN}>:",
    "Le mar. 1 déc. 2026 à 10:00, Ann <ann@example.com> a écrit\u00a0:",
    f"El mar, 1 dic 2026 a las 10:00, Ann ({HIDDEN}>) escribió:",
    f"вт, 1 дек. 2026 г. в 10:00, Ann {HIDDEN}>:",
    f"2026年12月1日(火) 10:00 Ann {HIDDEN}>:",
    f"Ann {HIDDEN}> 于2026年12月1日周二 10:00写道：",
    f"2026년 12월 1일 (화) 오전 10:00, Ann {HIDDEN}>님이 작성:",
    f"Ann {HIDDEN}> wrote:",
]
HEADERS = [
    f"________________________________\nFrom: Ann {HIDDEN}>\nSent: Tuesday, December 1, 2026 10:00\nTo: acme",
    "From: Ann\nSent: Tuesday\nTo: acme/widgets\nSubject: Re: Cache",
    f"Von: Ann {HIDDEN}>\nGesendet: Dienstag, 1. Dezember 2026",
    "De\u00a0: Ann <ann@example.com>\nEnvoyé\u00a0: mardi",
    f"**From:** Ann {HIDDEN}>\n**Sent:** Tuesday",
    f"Feladó: Ann {HIDDEN}>\nElküldve: kedd",
    "-----Original Message-----",
    "-----Message d'origine-----",
    "-------- Ursprüngliche Nachricht --------",
    "------------------ 原始邮件 ------------------",
    f"-------- Original message --------From: Ann {HIDDEN}> Date: 12/1/26",
]
SIGNATURES = [
    "-- \nAnn Example\nStaff engineer",
    "Sent from my iPhone",
    "Sent from my Samsung Galaxy smartphone.",
    "Sent with Proton Mail secure email.",
    "Sent from Mail for Windows",
    "Get Outlook for iOS<https://aka.ms/o0ukef>",
    "Von meinem iPad gesendet",
    "Envoyé de mon iPhone",
    "Inviato da iPhone",
    "Verstuurd vanaf mijn iPhone",
    "Отправлено с iPhone",
    "发自我的iPhone",
    "iPhoneから送信",
    FOOTER,
]
TRAILERS = [
    *(f"{line}\n\n{text}" for line in INTRODUCTIONS for text in (QUOTED, ANSWERED)),
    *(f"{header}\n\n{ANSWERED}" for header in HEADERS),
    *SIGNATURES,
    f"> {INTRODUCTIONS[0]}\n>\n{QUOTED}",
    f"Ar 1 Rhag 2026, ysgrifennodd Ann:\n{QUOTED}",
    QUOTED,
]


@pytest.mark.parametrize("trailer", TRAILERS, ids=lambda text: text[:30])
def test_what_a_mail_program_adds_is_neither_text_nor_a_command(trailer):
    for gap in ("\n", "\n\n"):
        assert parse_commands(f"/debate decide O2{gap}{trailer}") == [ItemCommand("decide", ("O2",))]
        assert parse_commands(f"/debate answer O2\nIt is.{gap}{trailer}") == [ItemCommand("answer", ("O2",), "It is.")]
        assert parse_commands(f"/debate\nA note.{gap}{trailer}") == [Request(note="A note.")]
        assert parse_commands(f"Thanks!{gap}{trailer}") == []


@pytest.mark.parametrize("above", [*(f"{line}\n{QUOTED}" for line in INTRODUCTIONS), "/debate dismiss O1\n--"])
def test_a_command_below_a_quoted_mail_or_a_divider_counts(above):
    assert parse_commands(f"{above}\n\n/debate decide O2 Warm it.")[-1] == ItemCommand("decide", ("O2",), "Warm it.")


@pytest.mark.parametrize(
    "text",
    [
        "Owner: @ann\nDue: Friday",
        "Contact: ops@example.com\nHours: 9 to 5",
        "From: 3 replicas\nTo: 5 replicas",
        "--- Details ---\nIt is 97%.",
        "Numbers\n-------\nIt is 97%.",
        "Sent from my service to the queue are ids only.",
        "Sent via email, these notices often arrive a day or two late.",
        "Get the mail queue drained before the cache is switched on.",
        "In 2026 we asked @ann, and she said:\n> It is fine.\nSo it is.",
        "At 10:00 on 2026-03-01 the log said:\n> timeout",
        "On line 5 the author wrote:\n> Entries never expire.\nThat is fixed.",
        f"```\nFrom: Ann {HIDDEN}>\nSent: Tuesday\n--\n/debate\n```\nThat is the mail.",
    ],
)
def test_ordinary_text_is_kept_whole(text):
    assert command_lines(f"/debate answer O1 See:\n{text}") == [("answer O1 See:", text, False)]


@pytest.mark.parametrize("seed", range(100))
def test_no_rulings_text_holds_another_command_or_a_trailer(seed):
    source, parts, meant = random.Random(seed), [], []
    for number in range(1, source.randint(2, 5)):
        verb, text = source.choice(["decide", "dismiss", "track"]), source.choice(["", "Warm it.", "Two\nlines."])
        before_text, closing = source.choice([" ", ": ", "\n"]), source.choice(["", "\n", "\n\nThanks all."])
        parts.append(f"/debate {verb} O{number}{before_text}{text}{closing}")
        meant.append(ItemCommand(verb, (f"O{number}",), text))
    body = "\n".join([*parts, source.choice(["", *SIGNATURES]), source.choice(TRAILERS)])

    assert parse_commands(body.replace("\n", source.choice(["\n", "\r\n"]))) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "decide O2\ndismiss O3",
        "decide O2, dismiss O3",
        "decide O2 and dismiss O3",
        "dismiss O2 to O4",
        "decide O2 is this really needed?",
        "answer O1 Yes. /debate answer O2 No.",
        "O1 is wrong",
        "dismiss O1\n/debate " * 50,
        *(line.removeprefix("/debate ") for line in COMMENT_USAGE.split("\n") if " O" in line[:20]),
    ],
    ids=lambda text: text[:30],
)
def test_what_may_be_a_slip_is_refused(typed):
    assert [type(command) for command in parse_commands(f"/debate {typed}")] == [ItemCommandError]


def test_an_answer_may_talk_about_commands():
    text = "Please `/debate dismiss O1`, and run /debate again."
    assert parse_commands(f"/debate answer O1 {text}") == [ItemCommand("answer", ("O1",), text)]


def test_a_command_has_a_limit_of_words():
    assert [type(command) for command in parse_commands("/debate" + " --diff" * 501)] == [UsageError]


@pytest.mark.parametrize("before", ["- ", "  * ", "1. ", "2) ", "- [x] ", "### ", "**", "@github-actions[bot], "])
def test_a_command_that_does_not_start_its_line_is_a_mistake_of_its_own_kind(before):
    kinds = {"decide O1": ItemCommandError, "record O1": NarrowingError, "--diff": KeywordError, "": KeywordError}
    for typed, kind in kinds.items():
        assert [type(command) for command in parse_commands(f"So:\n{before}/debate {typed}")] == [kind]
    assert {type(one) for one in parse_commands(f"/debate answer O1 Yes.\n{before}/debate answer O2 No.")} == {
        ItemCommandError
    }


@pytest.mark.parametrize(
    "body", ["- `/debate decide O1`", "> - /debate", "```\n- /debate\n```", "- /debates", "- a/debate"]
)
def test_a_command_that_is_only_talked_of_is_none(body):
    assert parse_commands(body) == []
