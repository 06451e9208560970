import pytest

from reviewbot.model.disclosure import Line, StagedFile
from tests.material.projects import DOC, lines
from tests.material.scope.asking import holding, loaded, ranges

CODE = {
    "src/jobs.py": "import os\n\n\nclass JobQueue:\n    def retry_later(self): ...\n\n\ndef run(): ...\n",
    "src/long.py": lines(900, "a line"),
    "src/a/util.py": "def clean_up(): ...\n",
    "src/b/util.py": "def clean_up(): ...\n",
    "tests/test_jobs.py": "class JobQueue: ...\ndef make_queue(): ...\n",
}


def looked_up(files, text, room=15_000):
    design = StagedFile(path=DOC, kind="brief", lines=[Line(n, line) for n, line in enumerate(text.split("\n"), 1)])
    return files.look_up_mentions([design], {}, room)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See src/jobs.py.", {"src/jobs.py": [(1, 8)]}),
        ("See `jobs.py` and [this](../../src/a/util.py).", {"src/jobs.py": [(1, 8)], "src/a/util.py": [(1, 1)]}),
        ("https://github.com/o/r/blob/main/src/long.py#L100-L110", {"src/long.py": [(85, 125)]}),
        ("At long.py:890, and long.py:9999", {"src/long.py": [(875, 900)]}),
        ("The JobQueue grows.", {"src/jobs.py": [(4, 5)]}),
        ("It calls `queue.retry_later()`.", {"src/jobs.py": [(5, 5)]}),
        ("We run util.py, clean_up, make_queue, `other.JobQueue` and NewThing.", {}),
    ],
)
def test_only_what_the_design_names_without_doubt_is_looked_up(text, expected):
    assert ranges(looked_up(holding(CODE), text)) == expected


def test_a_long_file_is_only_named():
    assert looked_up(holding(CODE), "See src/long.py") == ("src/long.py, lines 1-900 (not shown whole)", [])


@pytest.mark.parametrize("room", [250, 1_000, 15_000])
def test_it_keeps_within_its_room(room):
    files = {f"src/part_{number}.py": lines(number * 3) for number in range(1, 60)}
    found = looked_up(holding(files), " ".join(files), room)
    assert found.files and len(found.note.encode()) + sum(file.size for file in found.files) <= room


def test_of_many_binding_records_the_closest_come(checkout):
    def record(topic, status="Accepted"):
        return f"# Use {topic}\n\nStatus: {status}\n\n" + f"The service relies on {topic} for this.\n" * 12

    topics = ["postgres", "memcached", "kafka", "terraform", "typescript"]
    records = {f"docs/adr/000{number}-{topic}.md": record(topic) for number, topic in enumerate(topics, 1)}
    checkout.commit(records | {"docs/adr/0009-old.md": record("memcached", "Rejected")})
    found = looked_up(loaded(checkout), "The service drops memcached. See 0005-typescript.md.", 3_000)
    assert list(ranges(found)) == ["docs/adr/0005-typescript.md", "docs/adr/0002-memcached.md"]
