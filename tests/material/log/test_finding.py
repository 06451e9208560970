"""Where the logs are, which files are records, and where a new record goes."""

import pytest

from reviewbot.config import Config, parse_config
from reviewbot.material.log.finding import find_logs

LOG4BRAINS = """project:
  packages:
    - name: api
      adrFolder: ./api/notes
  adrFolder: "./notes/log" # ours
"""


def logs_of(files, config=None):
    files = dict.fromkeys(files.split(), "") if isinstance(files, str) else files
    return find_logs(config or Config(), files, lambda path: files[path].encode(errors="surrogateescape"))


@pytest.mark.parametrize(
    ("files", "folders"),
    [
        ("", []),
        ("adr/1.md Docs/ADR/sub/1.md lib/docs/decisions/1.md", ["Docs/ADR", "adr", "lib/docs/decisions"]),
        ("docs/adr/template.md", ["docs/adr"]),
        ("decisions/rules.py docs/architecture/adr-001-x.md", ["docs/architecture", "decisions"]),
        ("src/decisions/rules.py src/decisions/README.md tutorial/001-start.md rfcs/0001-a.md", []),
        ("vendor/lib/docs/adr/1.md node_modules/a/adr-001.md tests/fixtures/adr/1.md vendor/a/.adr-dir", []),
        ("project-adrs/Draft/a.md docs/solution-adr-library/b.md", ["project-adrs", "docs/solution-adr-library"]),
        ("crates/adrs/Cargo.toml crates/adrs/docs/usage.md .claude/commands/adr/new.md template/adr-000.md", []),
        ("docs/architecture/0001-queues.md", ["docs/architecture"]),
        ("arc42/09-architecture-decisions/queues.md", ["arc42/09-architecture-decisions"]),
        ("notes/0001-record-architecture-decisions.md", ["notes"]),
        ("notes/ADR_001.md notes/superseded/ADR_002.md", ["notes"]),
        ({".adr-dir": "\ufeff.\\doc//log/\r\n"}, ["doc/log"]),
        ({"services/pay/.adr-dir": "notes\n"}, ["services/pay/notes"]),
        ({".log4brains.yml": LOG4BRAINS, "adr/1.md": ""}, ["notes/log", "api/notes", "adr"]),
        ({"web/.log4brains.yml": "project: {name: a, adrFolder: ./log, tz: UTC}"}, ["web/log"]),
        *(({".adr-dir": named}, []) for named in ("../out", "/etc", ".GIT/hooks", "a\nb", "\0", "", "x" * 999)),
        *(({".log4brains.yml": text}, []) for text in ("\0\1", "[", "a", "project: a", "project: {adrFolder: [a]}")),
    ],
)
def test_every_log_is_found(files, folders):
    assert logs_of(files).folders == folders


def test_which_files_in_a_log_are_records():
    records = ["0001-a.md", "api/ADR-2.rst", "0003-template-engine.md", "0004-index.md", "0005-x/README.md", "a.adoc"]
    others = ["README.md", "readme.zh.md", "_index.md", "0000-template.md", "adr-template-bare.md", "NNNN-template.md"]
    others += [
        "templates/short.md",
        "api/index.md",
        "flow.png",
        ".drafts/a.md",
        "plans.txt",
        "A-ADR-0000-template.md",
        "../adrift/0001-a.md",
    ]
    paths = " ".join(f"adr/{name}".replace("adr/../", "") for name in records + others)

    assert logs_of(paths).records == sorted(f"adr/{name}" for name in records)


def test_among_other_docs_only_files_named_like_records_count():
    logs = logs_of(
        "docs/adr-001-x.md docs/old/adr-002-y.md docs/adr-draft-z.md docs/install.md docs/guide/001-start.md"
    )
    assert logs.records == ["docs/adr-001-x.md", "docs/adr-draft-z.md", "docs/old/adr-002-y.md"]


def test_a_constitution_is_a_record_and_its_folder_gets_no_new_ones():
    logs = logs_of(".specify/memory/constitution.md .specify/memory/notes.md")
    assert (logs.records, logs.nearest([".specify/a.md"])) == ([".specify/memory/constitution.md"], "docs/decisions")


@pytest.mark.parametrize(("setting", "folders"), [("'a//log'", ["a/log"]), ("['b/log', 'a/log']", ["b/log", "a/log"])])
def test_configured_folders_are_the_only_logs(setting, folders):
    logs = logs_of("a/log/x.md b/log/y.md docs/adr/1.md", parse_config(f"decisions = {setting}".encode()))

    assert logs.folders == folders and logs.nearest() == folders[0] and logs.nearest(["a/design.md"]) == "a/log"
    assert [path.rpartition("/")[0] for path in logs.records] == sorted(folders)


@pytest.mark.parametrize(
    ("design", "folder"),
    [
        ("", "docs/adr"),
        ("description", "docs/adr"),
        ("docs/design/a.md", "docs/adr"),
        ("packages/login/docs/design/a.md", "packages/login/docs/adr"),
        ("packages/login/DESIGN.md", "packages/login/docs/adr"),
        ("packages/login-form/DESIGN.md", "docs/adr"),
        ("packages/login/a.md packages/cart/b.md", "docs/adr"),
        ("services/pay/docs/a.md", "services/pay/notes/log"),
    ],
)
def test_a_new_record_goes_to_the_nearest_log(design, folder):
    files = {"docs/adr/1.md": "", "packages/login/docs/adr/1.md": "", "services/pay/.adr-dir": "notes/log"}
    assert logs_of(files).nearest(design.split()) == folder


def test_no_second_log_is_started():
    assert logs_of("docs/reference/adr/1.md lib/a/adr/1.md").nearest(["lib/b/design.md"]) == "docs/reference/adr"
    assert logs_of("lib/a/adr/1.md").nearest(["docs/design.md"]) == "lib/a/adr"
