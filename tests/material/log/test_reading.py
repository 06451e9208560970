"""Reading records that people and other tools wrote."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.material.log.reading import LogEntry, read_entry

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
    "folded.md": "---\ntitle: >-\n  Use\n  queues\nstatus: >-\n  {}\ndate: 2024-05-06\n---\n",
    "broken-yaml.md": "---\nnote: a: b\nstatus: {}\ndate: 2024-05-06\n---\n# Use queues\n",
    "header-row.md": "# Use queues\n\n| Date | 6-May-2024 |\n|--|--|\n| Scope | Jobs |\n| Status | {} |\n",
    "status-in-header-row.md": "# Use queues\n\n| Status | {} |\n|--|--|\n| Date | 2024-05-06 |\n",
    "emoji.md": "# Use queues\n\n## 📅 Date\n\n2024-05-06\n\n## 🧭 Status\n\n✅ {}\n",
    "state.md": "# Use queues\n\nDate: 2024-05-06\n\n## State\n\n{}\n",
    "in-heading.md": "# Use queues\n\nDate: 2024-05-06\n\n## 1. Status: {}\n\nWe talked it over.\n",
    "label-above.md": "# Use queues\n\nDate: 2024-05-06\n\n**Status:**\n\n{}\n\n## Context\n",
    "above-a-rule.md": "# Use queues\n\nDate: 2024-05-06\nStatus: {}\n---\n",
    "example-first.md": "# Use queues\nDate: 2024-05-06\n## Why\n````\n```\n## Status\nDraft\n````\n## Status\n{}",
    "subtitle.md": "# Use queues\n\n## For jobs\n\n**Status: {}**\\\n**Date:** 2024-05-06\n",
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
        ("Accepted\n\nThe earlier framing is\nsuperseded for this layer.", "accepted", True),
        ("Accepted\n\nThe earlier framing, and so ADR 1, is\n**superseded** by [this](1.md).", "accepted", True),
        ("Accepted\n\nThe old cache (deprecated in v2) is gone.", "accepted", True),
        ("Accepted\nSuperseded by ADR 5", "superseded by ADR 5", False),
        ("Accepted. Reverted in #12.", "accepted. Reverted in #12", False),
        ("Accepted and later superseded by ADR-9", "accepted and later superseded by ADR-9", False),
        ("Accepted, then cancelled", "accepted, then cancelled", False),
        ("Approved by the board on 2024-05-18.", "approved by the board on 2024-05-18", True),
        ("Implemented", "implemented", True),
        ("Supersedes [1. Poll](1.md)", "supersedes 1. Poll", True),
        *((word, word.lower(), False) for word in ("Proposed", "Draft", "On hold", "Reverted", "Cancelled", "Parked")),
        *((word, word.lower(), False) for word in ("Not accepted", "Partially accepted", "Acceptance pending")),
        ("Proposed\n\nAccepted options follow.", "proposed", False),
        ("- 2024-01-02 Proposed\n- Accepted on 2024-05-06", "accepted on 2024-05-06", True),
        ("> Write accepted here once all of us have agreed.\n\n{Proposed|Accepted}", "{proposed|accepted}", False),
        ("- [ ] Draft\n- [x] Accepted\n- [ ] Superseded by 0002", "accepted", True),
        ("[Tick one]\n\n- [X] Proposed\n- [ ] Accepted", "proposed", False),
        ("- [x] Draft\n- [x] Accepted", "accepted", True),
        ("- [x] Accepted\n- [x] Superseded", "superseded", False),
        ("- [ ] Accepted\n- [ ] Superseded", "", True),
        ("<!-- Proposed | Rejected -->\nAccepted", "accepted", True),
        ("", "", True),
        ("~~Accepted~~ Deprecated", "deprecated", False),
        ("Accepted, later replaced by ADR 5", "accepted, later replaced by ADR 5", False),
        ("❌ Withdrawn.", "withdrawn", False),
        ("Accepted\n\n## Links\n\n* Superseded by [ADR-5](5.md)", "superseded by ADR-5", False),
        ("Accepted\n\n## Note\n\n> **This ADR has been superseded**", "this ADR has been superseded", False),
        ("Accepted\n\n## Links\n\nSuperseded by: none\n\n```\nSuperseded by 5\n```", "accepted", True),
    ],
)
def test_what_still_binds(stated, status, binds):
    entry = read_entry("2.md", NYGARD.format(stated))
    assert (entry.title, entry.status, entry.date, entry.binds) == ("2. Use queues", status, "2024-05-06", binds)


@pytest.mark.parametrize(
    ("label", "accepted", "other"),
    [
        ("Status", "Akzeptiert", "Vorgeschlagen"),
        ("Statut", "Accepté", "Proposé"),
        ("État", "Acceptée", "Brouillon"),
        ("Estado", "Aceptado", "Propuesto"),
        ("Situação", "Aceito", "Rejeitado"),
        ("Stato", "Accettato", "Bozza"),
        ("Статус", "Принято", "Не принято"),
        ("状态", "已接受", "提议"),
        ("ステータス", "承認済み", "承認待ち"),
        ("상태", "승인됨", "제안됨"),
    ],
)
@pytest.mark.parametrize("layout", ["# A\n\n## {}\n\n{}\n", "# A\n\n- **{}**: {}\n", "# A\n\n{}：{}\n"])
def test_other_languages(layout, label, accepted, other):
    entries = [read_entry("a.md", layout.format(label, status)) for status in (accepted, other)]
    assert [(entry.status, entry.binds) for entry in entries] == [(accepted.lower(), True), (other.lower(), False)]


@pytest.mark.parametrize(
    ("path", "stated", "status", "binds"),
    [
        ("adr/superseded/1.md", "Accepted", "superseded", False),
        ("adr/_Archive/2023/1.md", "", "archive", False),
        ("adr/superseded/1.md", "Rejected", "rejected", False),
        ("adr/drafts/1.md", "", "drafts", False),
        ("adr/drafts/1.md", "Accepted", "accepted", True),
        ("adr/billing/1.md", "", "", True),
        ("packages/archive/docs/adr/1.md", "Accepted", "accepted", True),
    ],
)
def test_a_folder_can_give_the_status(path, stated, status, binds):
    entry = read_entry(path, NYGARD.format(stated))
    assert (entry.status, entry.binds) == (status, binds)


@pytest.mark.parametrize(
    "text",
    [
        "# Sessions\n\n## State\n\nEach session's state is kept in Redis for one day.\n",
        "# Add a status\n\n## Options\n\n```markdown\n---\nstatus: on hold\n---\n```\n",
        "# Queues\n\n## Options\n\n### Polling\n\nStatus: rejected\n",
        "# Constitution\n\n## Principles\n\nTests come first.\n\n**Version**: 1.0 | **Ratified**: 2025-06-13\n",
    ],
)
def test_a_record_with_no_status_binds(text):
    entry = read_entry("a.md", text)
    assert (entry.status, entry.binds) == ("", True)


def test_a_record_that_contradicts_itself_does_not_bind():
    assert not read_entry("a.md", "---\nstatus: accepted\n---\n" + NYGARD.format("Proposed")).binds


@pytest.mark.parametrize(
    ("line", "amends"),
    [
        ("Amends [1. Poll](0001-poll.md)", ["docs/adr/0001-poll.md"]),
        ("- **Amends:** [a](../design/a%20b.md#retries) and [b](/b.md)", ["docs/design/a b.md", "b.md"]),
        ("Amends: [a](docs/design/a.md)", ["docs/design/a.md"]),
        ("Amends: [a](https://github.example/a/b/blob/0a1b2c/rfcs/a.md#L3)", ["rfcs/a.md"]),
        ("Amends: [a][one]\n\n[one]: 0001-a.md", ["docs/adr/0001-a.md"]),
        ("## Decision\n\n### O1. Retry\n\n- Amends: [a](0001-a.md)", ["docs/adr/0001-a.md"]),
        ("Amended by [3](0003-c.md)", []),
        ("Amends: [a](https://example.com/a.md), [b](../../../b.md)", []),
        ("```\nAmends [a](0001-a.md)\n```", []),
    ],
)
def test_what_a_record_amends(line, amends):
    entry = read_entry("docs/adr/0002-b.md", NYGARD.format(f"Accepted\n\n{line}"))
    assert (list(entry.amends), entry.binds) == (amends, True)


def test_nothing_is_guessed():
    assert read_entry("log/notes.md", "Date: 05/06/2024\n") == LogEntry("log/notes.md", "notes", "", "05/06/2024")


@given(st.lists(st.sampled_from([*"\n#|-:*[]()= ", "Status", "---\n", "rejected", "\x1b", "&#10;"])).map("".join))
def test_any_text_gives_one_line_fields(text):
    entry = read_entry("a.md", text)
    assert entry.title and (entry.title + entry.status + entry.date).isprintable()
