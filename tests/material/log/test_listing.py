import argparse
import json

from reviewbot.cli.commands import decisions
from tests.material.log.logs import NYGARD

LOG = {
    "doc/adr/9-use-queues.md": NYGARD.replace("Accepted", "Superseded by [10. Stream](10-stream.md)"),
    "doc/adr/10-stream.md": "# 10. Stream\x1b[31m\n\nStatus: Accepted\n\nKeep the CAFÉ open.\n".encode("utf-16"),
    "doc/adr/README.md": "# The log\n",
}


def listed(capsys, query="", as_json=False):
    assert decisions.main(argparse.Namespace(query=query, json=as_json, config=None, paths=None)) == 0
    return capsys.readouterr()


def test_the_log_is_listed_in_order(desk, capsys):
    desk.write(LOG)

    assert listed(capsys).out.splitlines() == [
        "superseded by 10. Stream  2024-05-06  9. Use queues  doc/adr/9-use-queues.md",
        "accepted                  no date     10. Stream  doc/adr/10-stream.md",
    ]
    assert json.loads(listed(capsys, "open café", as_json=True).out) == [
        {
            "path": "doc/adr/10-stream.md",
            "title": "10. Stream",
            "status": "accepted",
            "date": "",
            "binds": True,
            "amends": [],
        }
    ]
    assert "Nothing matches among the 2 records in doc/adr/" in listed(capsys, "cache").out


def test_without_a_log_it_says_where_it_looked(desk, capsys):
    assert "no records in docs/decisions/" in listed(capsys).out
    assert json.loads(listed(capsys, as_json=True).out) == []


def test_what_cannot_be_read_is_named(desk, capsys):
    desk.write({"adr/0001-a.md": b"\0\1\2", "../outside.md": "# Private\n"})
    (desk.root / "adr/0002-b.md").symlink_to(desk.root.parent / "outside.md")
    run = listed(capsys, as_json=True)

    assert json.loads(run.out) == [] and "0001-a.md is left out" in run.err and "0002-b.md is left out" in run.err


def test_every_log_is_listed_with_the_constitution(desk):
    records = [".specify/memory/constitution.md", "docs/architecture/adr-001-x.md", "packages/login/docs/adr/1-a.md"]
    records += ["pay/notes/0001-b.md"]
    desk.write(dict.fromkeys([*records, "docs/architecture/layers.md"], NYGARD) | {"pay/.adr-dir": "notes\n"})

    assert [(row["path"], row["binds"]) for row in json.loads(desk.run("decisions", "--json").out)] == [
        (path, True) for path in records
    ]


def test_for_lists_what_covers_a_file_or_a_folder(desk):
    amendment = "# Allow a retry\n\nStatus: accepted\n\nAmends: [Use queues](1.md)\n"
    desk.write({"adr/1.md": NYGARD + "See `jobs/queue.py`.", "adr/2.md": NYGARD, "adr/3.md": amendment})
    desk.write({"jobs/queue.py": ""})

    for typed in ("jobs/queue.py", "./jobs/", desk.root / "jobs/queue.py"):
        assert desk.run("decisions", "--for", typed).out.splitlines() == [
            "accepted  2024-05-06  9. Use queues  adr/1.md",
            "  covers jobs/queue.py",
            "accepted  no date     Allow a retry  adr/3.md",
            "  amends adr/1.md",
        ]
    rows = json.loads(desk.run("decisions", "--json", "--for", "jobs", "new.py").out)
    assert [(row["files"], row["amends"]) for row in rows] == [(["jobs/queue.py"], []), ([], ["adr/1.md"])]


def test_for_names_a_path_that_it_does_not_know(desk):
    desk.write({"adr/1.md": NYGARD})
    unknown, outside = desk.run("decisions", "--for", "jbos.py"), desk.run("decisions", "--for", "../a.py")

    assert unknown.code == 0 and "jbos.py" in unknown.err and "adr/1.md" not in unknown.out
    assert outside.code == 2 and "../a.py" in outside.err
