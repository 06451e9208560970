import os
import shutil

import pytest

from reviewbot.errors import DebateError
from reviewbot.material.git import Remote
from reviewbot.material.sources import Commits, WorkingTree
from tests.material.projects import DESIGN, DOC, Checkout, sent
from tests.support.github.storage import Entry


def fetched_blobs(pull):
    listing = pull.remote.git.ask("cat-file", "--batch-all-objects", "--batch-check=%(objecttype)")
    return listing.split().count("blob")


@pytest.fixture
def git_runs(pull, tmp_path, monkeypatch):
    """Starts counting, and returns a function that lists the git commands run since."""

    def start():
        log, wrapper = tmp_path / "git.log", tmp_path / "bin" / "git"
        wrapper.parent.mkdir()
        wrapper.write_text(f'#!/bin/sh\necho "$1" >> {log}\nexec {shutil.which("git")} "$@"\n')
        wrapper.chmod(0o755)
        monkeypatch.setenv("PATH", f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}")
        pull.remote = Remote(f"{pull.hub.repository_url}.git", pull.hub.token, pull.folder)
        return lambda: log.read_text().split()

    return start


def test_of_five_thousand_files_only_the_doc_is_fetched(pull, git_runs):
    before = {f"src/old/{number}.py": f"old {number}\n" for number in range(2_000)}
    after = {f"src/new/{number}.py": f"new {number}\n" for number in range(3_000)}
    pull.change(before, {**dict.fromkeys(before), **after, "zz/design.md": DESIGN})
    runs = git_runs()
    material = pull.gather()
    assert (material.main_doc.path, material.unshared_count, len(material.unshared)) == ("zz/design.md", 5_000, 20)
    assert runs().count("fetch") == 2 and len(runs()) <= 6
    assert fetched_blobs(pull) == 1


def test_many_offered_files_come_in_one_fetch_and_denied_ones_not_at_all(pull, git_runs):
    paths = [f"src/{number}.py" for number in range(300)]
    after = {path: f"new {path}\n" for path in [*paths, "other.go", "src/.env"]}
    pull.change({path: f"old {path}\n" for path in paths}, {**after, DOC: DESIGN})
    runs = git_runs()
    assert len(sent(pull.gather(diff=("src",)))) == 301
    assert runs().count("fetch") == 2 and len(runs()) <= 8
    assert fetched_blobs(pull) == 601


def test_single_files_and_folders_of_a_commit(pull):
    pull.change({"docs/adr/1.md": "One\n", "link": Entry("120000", "README.md")}, {DOC: DESIGN})
    assert pull.remote.read(pull.base, "docs/adr/1.md") == b"One\n"
    assert [pull.remote.read(pull.base, path) for path in (DOC, "docs", "link")] == [None, None, None]
    assert pull.remote.folders(pull.base) == {"docs", "docs/adr"}
    assert pull.gather().main_doc.path == DOC


def test_files_as_the_merge_base_has_them(project):
    before = {DOC: "Old\n", ":odd [1].md": "Odd\n", "link.md": Entry("120000", DOC)}
    project.change(before, {DOC: DESIGN, "new.md": "New\n"})
    asked = [*before, "new.md", "docs", "/outside.md"]
    assert project.source().read_base(asked) == {DOC: b"Old\n", ":odd [1].md": b"Odd\n"}


def test_outside_a_repository_there_is_no_base(tmp_path):
    assert WorkingTree(tmp_path).read_base([DOC]) == {}


@pytest.mark.parametrize(("ours", "theirs"), [("sha256", "sha1"), ("sha1", "sha256")])
def test_the_remote_decides_the_object_format(ours, theirs, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", theirs)
    origin = Checkout(tmp_path / "origin")
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.change({"src/cache.py": "ttl = 0\n"}, {"src/cache.py": "ttl = 60\n", DOC: DESIGN})
    base, head = origin.git("rev-parse", "main", "proposal").split()
    assert len(head) == {"sha1": 40, "sha256": 64}[theirs]
    (tmp_path / "gitconfig").write_text(f"[init]\ndefaultObjectFormat = {ours}\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    # git before 2.47 ignores that setting, so a wrapper says the same in the way that it knows.
    wrapper = tmp_path / "bin" / "git"
    wrapper.parent.mkdir()
    wrapper.write_text(
        f'#!/bin/sh\n[ "$1" = init ] && export GIT_DEFAULT_HASH={ours}\nexec {shutil.which("git")} "$@"\n'
    )
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}")
    for source in (Commits(Remote(origin.folder.as_uri(), "", tmp_path / "fetched"), base, head), origin.source()):
        assert sent(origin.gather(diff=(), source=source))["src/cache.py"] == "-| ttl = 0\n1+| ttl = 60"


def test_the_token_is_never_stored_or_shown(pull, hub, tmp_path):
    pull.change({}, {DOC: DESIGN})
    pull.gather()
    assert not any(b"Authorization" in path.read_bytes() for path in pull.folder.rglob("*") if path.is_file())
    with pytest.raises(DebateError, match="contents: read") as refusal:
        Remote(f"{hub.repository_url}.git", "expired-token", tmp_path / "other").folders(pull.head)
    assert "expired-token" not in str(refusal.value)


@pytest.mark.parametrize("commit", ["1" * 40, "--upload-pack=x", "main"])
def test_only_a_commit_that_exists_is_fetched(pull, commit):
    with pytest.raises(DebateError, match=r"`git fetch` failed|not a full commit id"):
        pull.remote.folders(commit)
