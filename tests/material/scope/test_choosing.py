import os
import shlex

import pytest

from reviewbot.errors import InputError
from reviewbot.material.scope import limits, loading
from reviewbot.material.scope.choosing import DEBATE_OUTPUT, UNTRACKED
from reviewbot.material.sources import Commits, WorkingTree
from tests.material.projects import DESIGN, DOC, Checkout, lines
from tests.material.scope.asking import ask, loaded, offered, served, token
from tests.material.test_remote import fetched_blobs, git_runs  # noqa: F401
from tests.support.github.storage import Entry

ADR = "docs/adr/0001-no-scheduler.md"
RECORD = "# No scheduler\n\nDate: 2024-03-01\n\n## Status\n\nAccepted\n\n## Decision\n\nCron is enough.\n"
CODE = {"src/cache.py": "TTL = 60\n", "src/jobs/queue.py": "class Queue: ...\n", "tests/test_cache.py": "assert TTL\n"}


def refusal(act):
    with pytest.raises(InputError) as raised:
        act()
    return raised.value


def test_the_request_counts_what_is_offered_and_what_is_withheld(project):
    out = {
        ".env": "A=1\n",
        "customers/list.csv": "Ann\n",
        "logo.png": b"\x89PNG",
        "link.py": Entry("120000", ".env"),
        "library": Entry("160000", "1" * 40),
    }
    project.change({**CODE, **out, ADR: RECORD}, {DOC: DESIGN})
    library = offered(project, config={"deny": ["customers/**"]}, staged=project.gather().files)
    scope = library.scope
    assert [path for path in library.paths() if path != "README.md"] == [ADR, *CODE]
    assert scope.file_count == len(library.paths()) == sum(scope.folders.values())
    assert scope.folders.items() >= {"docs/adr": 1, "src": 1, "src/jobs": 1, "tests": 1}.items()
    assert scope.withheld == {
        "binary": 1,
        "on the deny list": 2,
        "submodule": 1,
        "symlink": 1,
    }
    assert (scope.log_folder, scope.record_count, scope.byte_limit) == ("docs/adr", 1, 60_000)
    assert len(scope.log_commit) == 40


def test_globs_narrow_the_scope_and_only_an_exclusion_takes_out_the_log(project):
    project.change({**CODE, ADR: RECORD, ".env": "A=1\n"}, {DOC: DESIGN})
    assert offered(project, "*.py", "!tests").paths() == [ADR, "src/cache.py", "src/jobs/queue.py"]
    for library in (offered(project, "src/jobs", "!adr"), offered(project, "src/jobs", config={"deny": ["docs/adr"]})):
        assert library.paths() == ["src/jobs/queue.py"]
    assert offered(project, "!docs", "docs/adr").scope.record_count == 1
    error = refusal(lambda: offered(project, "scr/cache.py"))
    assert (error.cause, error.next_step) == ("No file matches `scr/cache.py`.", "Did you mean `src/cache.py`?")
    assert "on the deny list" in refusal(lambda: offered(project, ".env")).cause


def test_a_scope_needs_a_repository(tmp_path):
    error = refusal(lambda: offered(None, source=WorkingTree(tmp_path)))
    assert "no git repository" in error.cause and "git init" in error.next_step


def test_what_only_the_contents_give_away_is_gone_once_loaded(project):
    settings = lines(20, "SETTING_NUMBER")
    after = {".env": None, "prod.pem": None, "moved.txt": "key\n", "edited.txt": f"{settings}one more\n"}
    odd = {"blob.data": b"\0\1\2\3\4", "huge.txt": "x" * 5_000_001}
    project.change({".env": settings, "prod.pem": "key\n", **CODE, **odd}, after)
    library = loaded(project, "!README.md")
    assert library.paths() == list(CODE)
    assert sum(library.scope.withheld.values()) + library.left_out.total() == 4
    shown = library.map() + ask(library, "list", ".").note + ask(library, "search", "SETTING").note
    assert not any(name in shown for name in ("moved", "edited", "blob", "huge"))
    assert {ask(library, "read", name).note for name in (*after, *odd)} == {ask(library, "read", "never.txt").note}


def test_a_change_cannot_hide_or_reword_a_decision(project):
    second, added = "docs/adr/0002-one-database.md", "docs/adr/0003-new.md"
    before = {**CODE, ADR: RECORD, second: f"# Ask {token(1)}\n\nStatus: rejected\n", "docs/adr/README.md": "Index\n"}
    project.change(before, {ADR: RECORD.replace("Cron is enough", "Anything goes"), second: None, added: "# New\n"})
    library = loaded(project, "src")
    entries = [(record.path, record.title, record.status, record.binds) for record in library.records]
    assert entries[:2] == [(ADR, "No scheduler", "accepted", True), (second, "Ask [REDACTED:token]", "rejected", False)]
    assert [entry[0] for entry in entries[2:]] == ([added] if isinstance(project, Checkout) else [])
    assert "Cron is enough" in served(ask(library, "read", ADR))[ADR]


def test_a_pull_request_cannot_move_the_log_and_meets_decisions_made_since(pull, hub):
    pull.change({ADR: RECORD}, {".adr-dir": "elsewhere\n", "elsewhere/0001-mine.md": "# Mine\n"})
    tip = hub.commit({"docs/adr/0002-later.md": "# Later\n"})
    library = loaded(pull, source=Commits(pull.remote, pull.base, pull.head, log_commit=tip))
    assert ([record.title for record in library.records], library.scope.log_commit) == (["No scheduler", "Later"], tip)


def test_the_design_is_never_served_and_its_earlier_record_has_a_name_of_its_own(project):
    project.change({ADR: RECORD}, {ADR: "# Scheduler\n\n<!-- between us -->\nWe need one.\n"})
    library = loaded(project, staged=project.gather(ADR).files)
    assert [record.path for record in library.records] == [f"./{ADR}"]
    assert ask(library, "read", ADR) == ("That doc is already in the material.", [])
    assert "Cron is enough" in served(ask(library, "read", f"./{ADR}"))[f"./{ADR}"]
    assert ask(library, "search", "between us") == ("No hits in the scope.", [])
    assert list(served(ask(library, "search", "cron", "docs/adr"))) == [f"./{ADR}"]


def test_a_record_that_is_debated_as_it_stands_is_the_design(project):
    project.change({ADR: RECORD}, CODE)
    library = loaded(project, staged=project.gather(ADR).files)
    assert library.records == [] and not ask(library, "search", "cron").files


def test_a_file_has_the_name_that_its_excerpt_has(project):
    names = ["note", f"keys/{token(2)}.txt", "line\nbreak.py", "app/[id]/pä ge.tsx", os.fsdecode(b"caf\xe9.py")]
    twins = {f"twins/{token(seed)}.txt": "Hello\n" for seed in (3, 4)}
    project.change(twins, {DOC: DESIGN, **dict.fromkeys(names, "Hello\n")})
    staged = project.gather(DOC, diff=()).files
    library = loaded(project, "!README.md", staged=staged)
    assert library.paths() == sorted(file.path for file in staged[1:]) and len(library.paths()) == len(names)
    assert library.scope.withheld == {"named like another file once redacted": 2}
    assert all(served(ask(library, "read", name)) == {name: "1 | Hello"} for name in library.paths())
    assert token(2) not in library.map() and not ask(library, "search", "Hello", f"keys/{token(2)[:8]}*").files


def test_ordinary_encodings_just_work(project):
    text = "def größe():\n    return 1\n"
    files = {
        "bom.py": text.encode("utf-8-sig"),
        "crlf.py": text.replace("\n", "\r\n"),
        "wide.py": text.encode("utf-16"),
    }
    project.change({**files, "old.py": text.encode("cp1252")}, {DOC: DESIGN})
    library = loaded(project)
    assert served(ask(library, "search", "GRÖßE")) == dict.fromkeys(files, "1 | def größe():\n2 |     return 1")
    assert served(ask(library, "read", "old.py")) == {"old.py": "1 | def gr\ufffd\ufffde():\n2 |     return 1"}


def test_the_digest_covers_the_globs_the_settings_and_the_contents(pull, hub):
    pull.change(CODE, {DOC: DESIGN})
    settings = [{"deny": ["other"]}, {"budget": {"lookup_bytes": 2_000}}, {"redaction": {"allow": ["a"]}}]
    pushed = Commits(pull.remote, pull.base, hub.commit({DOC: DESIGN, "src/cache.py": "TTL = 61\n"}))
    others = [offered(pull, "*"), offered(pull, source=pushed), *(offered(pull, config=one) for one in settings)]
    assert offered(pull).scope == offered(pull).scope
    assert len({library.scope.digest for library in (offered(pull), *others)}) == 6


def test_no_blob_is_fetched_before_approval_and_then_they_come_in_batches(pull, git_runs, monkeypatch):  # noqa: F811
    monkeypatch.setattr(loading, "FILES_IN_A_FETCH", 200)
    files = {f"src/{number}.py": f"N = {number}\n" for number in range(299)}
    pull.change({**files, ADR: RECORD, "src/.env": "A=1\n", "src/logo.png": b"PNG", "other.go": "x\n"}, {DOC: DESIGN})
    runs = git_runs()
    library = offered(pull, "src")
    assert (runs().count("fetch"), fetched_blobs(pull)) == (1, 0)
    library.load()
    assert (runs().count("fetch"), fetched_blobs(pull)) == (3, 300)
    count = len(runs())
    assert ask(library, "search", "N = 29").files and len(runs()) == count


@pytest.mark.parametrize(("limit", "value"), [("MAX_SCOPE_FILES", 10), ("MAX_SCOPE_BYTES", 1_000)])
def test_too_large_a_scope_is_refused_with_a_command_that_fits(project, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    counts = {"my app": 4, "vendor/my app": 8, "tests": 6}
    project.change(
        {f"{folder}/{n}.py": "x" * 99 for folder, count in counts.items() for n in range(count)}, {DOC: DESIGN}
    )
    advice = refusal(lambda: loaded(project)).next_step
    flag, *globs = shlex.split(advice.split("`")[1])
    assert flag == "--lookup" and loaded(project, *globs).paths() == [f"my app/{n}.py" for n in range(4)]


def test_the_working_tree_as_it_is_without_what_git_ignores(checkout, tmp_path):
    checkout.commit({**CODE, ".gitignore": "*.log\n", "kept.log": "old\n", "linked/a.py": "inside\n", "pipe.py": ""})
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "a.py").write_text("outside\n")
    checkout.write({"kept.log": "new\n", "debug.log": "x\n", "new.py": "x\n", "src/cache.py": None, "pipe.py": None})
    checkout.write({"linked/a.py": None})
    (checkout.folder / "linked").rmdir()
    (checkout.folder / "linked").symlink_to(tmp_path / "outside")
    os.mkfifo(checkout.folder / "pipe.py")
    checkout.git("add", "new.py")
    library = loaded(checkout, source=checkout.source(inside="tests"))
    assert library.paths() == [".gitignore", "kept.log", "new.py", "src/jobs/queue.py", "tests/test_cache.py"]
    assert served(ask(library, "read", "kept.log")) == {"kept.log": "1 | new"}
    assert "new.py* 1" in library.map() and "queue.py 1" in library.map()


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_at_a_terminal_the_digest_follows_the_contents_alone(tmp_path, monkeypatch, object_format):
    monkeypatch.setenv("GIT_DEFAULT_HASH", object_format)
    checkout = Checkout(tmp_path / "project")
    checkout.commit({**CODE, ".gitignore": "*.log\n", "kept.log": "old\n"})
    checkout.git("update-index", "--assume-unchanged", "tests/test_cache.py")
    checkout.write({"new.py": ""})
    checkout.git("add", "new.py")
    digests = [offered(checkout).scope.digest]
    for path, text in (
        ("src/cache.py", "1"),
        ("new.py", "1"),
        ("new.py", "2"),
        ("kept.log", "1"),
        ("tests/test_cache.py", "1"),
    ):
        checkout.write({path: text})
        digests.append(offered(checkout).scope.digest)
    assert len(set(digests)) == 6
    checkout.commit({})
    assert offered(checkout).scope.digest == digests[-1]


def test_a_file_edited_after_the_offer_is_not_served(checkout):
    checkout.commit({**CODE, ".gitattributes": "*.bat eol=crlf\n", "run.bat": "echo\r\n"})
    library = offered(checkout)
    checkout.write(
        {"src/cache.py": "TTL = 61\n", "tests/test_cache.py": CODE["tests/test_cache.py"], "late.py": "TTL\n"}
    )
    library.load()
    checkout.write({"tests/test_cache.py": "assert not TTL\n"})
    assert served(ask(library, "search", "TTL")) == {"tests/test_cache.py": "1 | assert TTL"}
    assert served(ask(library, "read", "run.bat")) == {"run.bat": "1 | echo"}
    assert library.map().endswith("Left out, as they changed after the request was made: 1.")


def test_a_resumed_debate_does_not_see_new_untracked_files(checkout):
    checkout.write({"draft.py": "x\n"})
    known, before = checkout.source().untracked(), offered(checkout).scope
    checkout.write({"later.py": "x\n", "docs/adr/0001-later.md": "# Later\n"})
    resumed = WorkingTree(checkout.folder, only_untracked=known)
    assert known == [change.path for change in resumed.changes(required=True)] == ["draft.py"]
    assert offered(checkout, source=resumed).scope == before != offered(checkout).scope


def test_an_untracked_file_is_offered_only_if_the_request_lists_it(checkout):
    checkout.commit(CODE)
    outputs = {"docs/adr/debate/debate.json": "{}", "docs/adr/debate/report.md": "# Report\n"}
    checkout.write({"src/notes.py": "x\n", "src/new.py": "x\n", ADR: RECORD, "docs/adr/plans.txt": "x\n", **outputs})
    library = offered(checkout)
    assert (library.paths(), library.scope.untracked) == ([ADR, *CODE], [ADR])
    assert library.scope.withheld == {UNTRACKED: 3, DEBATE_OUTPUT: 2}
    assert offered(checkout, "src/new.py", *outputs, "!0001*").paths() == ["src/new.py"]
    assert offered(checkout, "src", "src/new.py").scope.untracked == [ADR, "src/new.py"]
    assert UNTRACKED in refusal(lambda: offered(checkout, "src/n*.py")).cause


def test_the_records_of_every_log_are_offered(project):
    others = ["packages/login/docs/adr/0001-tokens.md", ".specify/memory/constitution.md"]
    project.change({**CODE, **dict.fromkeys([ADR, *others], RECORD)}, {DOC: DESIGN})
    library = loaded(project, "src")
    assert {record.path for record in library.records} == {ADR, *others}
    assert library.scope.log_folders == [".specify/memory", "docs/adr", "packages/login/docs/adr"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It changes `queue.py` and lib/store/.", ["src/jobs", "lib/store"]),
        ("It changes src/cache.py and src/jobs/queue.py.", ["src"]),
        (" ".join(f"lib/part{number}/a.py" for number in range(6)), ["lib"]),
        ("It names no code.", ["lib"]),
    ],
)
def test_a_narrower_scope_keeps_the_code_under_debate(checkout, text, expected):
    more = ["lib/store/a.py", *(f"lib/part{n}/a.py" for n in range(6)), *(f"tests/test_{n}.py" for n in range(20))]
    more += [f".github/workflows/{n}.yml" for n in range(20)]
    checkout.change(CODE | dict.fromkeys(more, "x\n"), {DOC: f"# Cache\n\n{text}\n"})
    assert offered(checkout, staged=checkout.gather().files).scope.narrower == expected


def test_a_resumed_debate_does_not_see_later_edits_as_changes(checkout):
    checkout.change(CODE, {DOC: DESIGN})
    checkout.write({"src/cache.py": "TTL = 61\n"})
    assert [change.path for change in WorkingTree(checkout.folder, None, [], [DOC]).changes(required=True)] == [DOC]
