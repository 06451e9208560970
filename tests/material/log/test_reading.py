"""Reading records that people and other tools wrote."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.material.log import LogEntry, read_entry

NYGARD = "# 2. Use queues\n\nDate: 2024-05-06\n\n## Status\n\n{}\n\n## Context\n\nPolling was rejected.\n"
LAYOUTS = {
    "madr4.md": '---\nstatus: "{}"\ndate: 2024-05-06\n---\n\n# Use queues\n\n## Context\n\nStatus: unknown\n',
    "madr3.md": "---\n# optional\nstatus: {} # for now\ndate: 2024-05-06\n---\n# Use queues\n",
    "madr2.md": "# Use queues\n\n* Status: {} <!-- optional -->\n* Date: 2024-05-06\n\n## Context\n",
    "20240506-log4brains.md": "# Use queues\n\n- Status: {}\n- Tags: jobs\n\n## Context\n",
    "bold.md": "\ufeff# Use `queues`\r\n\r\n**Status:** {}  \r\n**Date**: 6 May 2024\r\n",
    "rows.md": "# Use queues\n\n| | |\n|---|---|\n| **Status** | {} |\n| Date | 2024/05/06 |\n",
    "columns.md": "# Use queues\n\n| Date | Status |\n|---|---|\n| May 6th, 2024 | {} |\n",
    "one-line.md": "# Use queues\n\n**Date:** 2024-05-06 · **Status:** {} · **Owner:** ops\n",
    "fenced.md": "# Use queues\n\nDate: 2024-05-06\n\n```\nStatus: {}\n```\n",
    "hugo.md": '+++\ntitle = "Use queues"\nstatus = "{}"\ndate = 2024-05-06T10:00:00Z\n+++\n',
    "sections.rst": "==========\nUse queues\n==========\n\nDate\n----\n\n2024-05-06\n\nStatus\n------\n\n{}\n",
    "fields.rst": "Use queues\n==========\n\n:Status: {}\n:Date: 2024-05-06\n",
    "sections.adoc": "= Use queues\n:revdate: 2024-05-06\n\n== Status\n\n*{}*\n\n== Context\n",
}


@pytest.mark.parametrize("path", LAYOUTS)
@pytest.mark.parametrize(("status", "binds"), [("Accepted", True), ("superseded by ADR-5", False), ("REJECTED", False)])
def test_each_layout(path, status, binds):
    expected = LogEntry(path, "Use queues", status if " " in status else status.lower(), "2024-05-06", binds)
    assert read_entry(path, LAYOUTS[path].format(status)) == expected


@pytest.mark.parametrize(
    ("stated", "status", "binds"),
    [
        ("Accepted\n\nSuperceded by [5. Use streams](0005-use-streams.md)", "superceded by 5. Use streams", False),
        ("Accepted\n\nSupersedes [1. Poll](0001-poll.md)", "accepted", True),
        ("Accepted\n\nAmends [1. Deprecated calls](0001-deprecated-calls.md)", "accepted", True),
        ("Accepted\n\nPartially superseded by ADR 5", "accepted", True),
        ("Accepted\n\nRejected options follow.", "accepted", True),
        ("Accepted\n\n## Why\n\nThe old plan was\nsuperseded by [ADR 1](1.md).", "accepted", True),
        ("~~Accepted~~ Deprecated", "deprecated", False),
        ("Accepted, later replaced by ADR 5", "accepted, later replaced by ADR 5", False),
        ("❌ Withdrawn.", "withdrawn", False),
        ("Accepted\n\n## Links\n\n* Superseded by [ADR-5](5.md)", "superseded by ADR-5", False),
        ("Accepted\n\n## Note\n\n> **This ADR has been superseded**", "this ADR has been superseded", False),
        ("Accepted\n\n## Links\n\nSuperseded by: none\n\n```\nSuperseded by 5\n```", "accepted", True),
    ],
)
def test_what_still_binds(stated, status, binds):
    assert read_entry("2.md", NYGARD.format(stated)) == LogEntry("2.md", "2. Use queues", status, "2024-05-06", binds)


def test_nothing_is_guessed():
    assert read_entry("log/notes.md", "Date: 05/06/2024\n") == LogEntry("log/notes.md", "notes", "", "05/06/2024")


@given(st.lists(st.sampled_from([*"\n#|-:*[]()= ", "Status", "date", "---\n", "rejected", "\x1b"])).map("".join))
def test_any_text_gives_one_line_fields(text):
    entry = read_entry("a.md", text)
    assert entry.title and (entry.title + entry.status + entry.date).isprintable()
