"""A record takes the name and the layout of the log that it joins."""

import pytest

from reviewbot.material.log.reading import LogEntry, read_entry
from reviewbot.report.conventions import renumbered
from reviewbot.report.decisions import Record, recorded_ids
from tests.material.log.logs import ADR_TOOLS, LISTED, LOG4BRAINS, NYGARD
from tests.report.records import OURS, accepted, add, folder_of, new_record
from tests.support.rendering import Page

TITLE = "Cache user profiles"
OPENINGS = [
    ({}, "---\nstatus: proposed\ndate: 2026-03-05\n"),
    ({"log/0001-a.md": "---\r\nstatus: Accepted\r\n---\r\n# A\r\n"}, "---\nstatus: Proposed\n"),
    ({".adr-dir": "log"}, f"# 1. {TITLE}\n\nDate: 2026-03-05\n\n[//]"),
    (ADR_TOOLS, f"# 10. {TITLE}\n\nDate: 2026-03-05\n\n[//]"),
    ({"log/0009-a.md": NYGARD, "log/2025-01-02-pr3-b-9.md": "---\nstatus: accepted\n---\n"}, f"# 10. {TITLE}\n"),
    ({"log/0001-a.md": LISTED.replace("- ", "* ")}, f"# {TITLE}\n\n* Status: proposed\n* Date: 2026-03-05\n"),
    (
        {"log/ADR-007-a.md": "# ADR-007: A\n\n**Status:** Accepted\n"},
        f"# ADR-008: {TITLE}\n\n**Status:** Proposed\n\n**Date:** 2026-03-05\n",
    ),
    ({"log/0003-a.md": "# 2024 in review\n\nStatus: done\n"}, f"# {TITLE}\n\nStatus: proposed\n\nDate: "),
    (LOG4BRAINS, f"# {TITLE}\n\n- Status: proposed\n- Date: 2026-03-05\n"),
    (LOG4BRAINS | {"log/20240506-a.md": "---\nstatus: accepted\n---\n"}, f"# {TITLE}\n\n- Status: proposed\n"),
    (ADR_TOOLS | LOG4BRAINS, f"# 10. {TITLE}\n\n- Status: Proposed\n"),
]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("0001-a.md 0009-b.md README.md", "0010-cache-user-profiles.md"),
        ("0009-a.md 2025-01-02-pr3-b-9.md 2026-roadmap.md", "0010-cache-user-profiles.md"),
        ("ADR-007-a.md ADR-006-b.md", "ADR-008-cache-user-profiles.md"),
        ("adr011-a.md", "adr012-cache-user-profiles.md"),
        ("ODH-ADR-0003-a.md", "ODH-ADR-0004-cache-user-profiles.md"),
        ("9-a.md 10-b.md", "11-cache-user-profiles.md"),
        ("001_use_queues.md", "002_cache_user_profiles.md"),
        ("0001-a.rst 0002-folder 0003.adoc", "0004-cache-user-profiles.md"),
        ("0000-template.md", "0001-cache-user-profiles.md"),
        ("adr-template.md", "0001-cache-user-profiles.md"),
        ("20240506-a.md template.md", "20260305-cache-user-profiles.md"),
        ("20260305-cache-user-profiles.md", "20260305-cache-user-profiles-2.md"),
        ("2025-01-02-pr3-b-9.md", OURS),
        ("oauth2-login.md s3-storage.md 2024-plans.md use-queues.md", OURS),
        ("", OURS),
    ],
)
def test_the_name(names, expected):
    assert new_record({f"log/{name}": "" for name in names.split()})[0] == expected


def test_a_number_in_use_on_another_branch_is_passed_over():
    assert new_record(ADR_TOOLS, elsewhere=["0010-waiting.md"])[0].startswith("0011-")


def test_a_tool_that_keeps_another_folder_has_no_say():
    assert new_record({".adr-dir": "doc/adr"})[0] == OURS


@pytest.mark.parametrize(("files", "opening"), OPENINGS)
def test_in_each_layout_it_is_read_found_added_to_and_accepted(files, opening):
    name, record = new_record(files)
    entry = read_entry(name, record)

    assert record.startswith(opening) and entry.title.endswith(TITLE)
    assert entry == LogEntry(name, entry.title, "proposed", "2026-03-05", binds=False)
    assert "reviewbot: 1" in record and "reviewbot" not in Page(record.rpartition("---\n")[2]).text
    assert (Record(record).debate, Record(record).pull) == ("7f3a", "/a/b/pull/12")
    assert name in folder_of(files | {f"log/{name}": record}).named_after(TITLE, None)

    grown = add(record.replace("### O1", "### Reworded"), "O1", "O2")
    assert recorded_ids(grown) == {"O1", "O2"} and grown.count("Expire O1.") == 1

    for text in (grown, "\ufeff" + grown.replace("\n", "\r\n")):
        head, context, rest = text.partition("## Context")
        expected = head.replace("proposed", "accepted").replace("Proposed", "Accepted") + context + rest
        assert accepted(text) == expected and read_entry(name, expected).status == "accepted"


def test_a_superseded_record_is_not_accepted():
    record = new_record(ADR_TOOLS)[1].replace("Proposed\n", "Proposed\n\nSuperseded by [11. B](0011-b.md)\n")
    assert accepted(record) == record


def test_the_title_follows_a_new_number():
    name, record = new_record(ADR_TOOLS)
    assert renumbered(record, name, "0012-a.md") == record.replace("# 10. ", "# 12. ")
