import os
import shutil

import pytest

from reviewbot.errors import InputError
from tests.material.projects import DESIGN, DOC, lines, sent, withheld
from tests.support.github.storage import Entry


def test_committed_staged_unsaved_and_untracked_work_is_all_offered(checkout):
    checkout.change({"edited.py": "old\n", ".gitignore": "*.log\n", "touched.py": "t\n"}, {"committed.py": "c\n"})
    checkout.write({"staged.py": "s\n"})
    checkout.git("add", "staged.py")
    checkout.write({"edited.py": "new\n", "touched.py": "t\n", "new/untracked.py": "u\n", "a.log": "l\n", DOC: DESIGN})
    material = checkout.gather(diff=())
    assert list(sent(material)) == [DOC, "committed.py", "edited.py", "new/untracked.py", "staged.py"]
    assert (sent(material)["edited.py"], material.withheld) == ("-| old\n1+| new", [])


def test_changes_count_from_the_merge_base(checkout):
    checkout.change({}, {DOC: DESIGN, "first.py": "1\n"})
    checkout.commit({"second.py": "2\n"})
    checkout.git("switch", "main")
    checkout.commit({"theirs.py": "t\n"})
    checkout.git("switch", "proposal")
    assert list(sent(checkout.gather(DOC, diff=()))) == [DOC, "first.py", "second.py"]
    assert list(sent(checkout.gather(DOC, diff=(), source=checkout.source("HEAD~")))) == [DOC, "second.py"]
    with pytest.raises(InputError, match=r"`--base mian` names no commit. Did you mean `main`"):
        checkout.gather(DOC, source=checkout.source("mian"))
    with pytest.raises(InputError, match="names no commit"):
        checkout.gather(DOC, source=checkout.source("--output=x"))


def test_a_diff_of_nothing_is_explained(checkout):
    checkout.commit({DOC: DESIGN})
    with pytest.raises(InputError, match=r"Nothing has changed.*--base"):
        checkout.gather(DOC, diff=())


def test_a_repository_without_commits(checkout):
    checkout.write({DOC: DESIGN, "a.py": "x\n"})
    assert sent(checkout.gather(diff=()))["a.py"] == "1+| x"


def test_a_merge_in_conflict(checkout):
    checkout.change({"a.py": "base\n"}, {"a.py": "ours\n", DOC: DESIGN})
    checkout.git("switch", "main")
    checkout.commit({"a.py": "theirs\n"})
    checkout.git("switch", "proposal")
    checkout.git("merge", "main", check=False)
    assert "1+| <<<<<<< HEAD\n2+| ours" in sent(checkout.gather(diff=()))["a.py"]


def test_a_doc_needs_no_repository_and_no_git(checkout, monkeypatch):
    shutil.rmtree(checkout.folder / ".git")
    checkout.write({DOC: DESIGN, "a.py": "x\n"})
    monkeypatch.setenv("PATH", "")
    assert list(sent(checkout.gather(DOC, files=["a.py"]))) == [DOC, "a.py"]
    with pytest.raises(InputError, match="no git repository"):
        checkout.gather(DOC, diff=())


def test_paths_start_at_the_current_folder(checkout):
    checkout.change({}, {DOC: DESIGN, "src/a.py": "a\n", "b.py": "b\n", "c.py": "c\n"})
    material = checkout.gather(f"../{DOC}", diff=("*.py",), files=["../b.py"], source=checkout.source(inside="src"))
    assert list(sent(material)) == [DOC, "src/a.py", "b.py"]


def test_nothing_outside_the_project_is_read(checkout, tmp_path):
    (tmp_path / "outside.md").write_text("Private.\n")
    checkout.write({DOC: DESIGN, "link.md": Entry("120000", "../outside.md"), "up": Entry("120000", "..")})
    for path in ("../outside.md", "docs/../../outside.md", "link.md", "up/outside.md"):
        with pytest.raises(InputError, match=r"outside the project|leaves the project"):
            checkout.gather(path)
        with pytest.raises(InputError, match=r"outside the project|leaves the project"):
            checkout.gather(DOC, files=[path])
    with pytest.raises(InputError, match="outside the project"):
        checkout.gather(DOC, files=[str(tmp_path / "outside.md")])
    assert withheld(checkout.gather(DOC, diff=())) == {"link.md": "symlink", "up": "symlink"}


def test_a_doc_elsewhere_is_named_by_its_full_path_and_sent_under_its_own_name(checkout, tmp_path):
    (tmp_path / "draft.md").write_text(DESIGN)
    brief = checkout.gather(str(tmp_path / "draft.md")).main_doc
    assert (brief.path, brief.in_repository) == ("draft.md", False)


def test_a_symlink_does_not_get_round_the_deny_list(checkout):
    checkout.write({DOC: DESIGN, ".env": "A=1\n", "settings.py": Entry("120000", ".env")})
    material = checkout.gather(DOC, files=["settings.py", ".git/config"])
    assert withheld(material) == {".env": "on the deny list", ".git/config": "on the deny list"}


def test_a_pipe_is_not_waited_for(checkout):
    checkout.commit({DOC: DESIGN, "pipe.md": "Once a file.\n"})
    (checkout.folder / "pipe.md").unlink()
    os.mkfifo(checkout.folder / "pipe.md")
    with pytest.raises(InputError, match="special file"):
        checkout.gather("pipe.md")
    assert withheld(checkout.gather(DOC, diff=())) == {"pipe.md": "special file"}


def test_the_users_git_configuration_changes_nothing_and_runs_nothing(checkout, tmp_path, monkeypatch):
    before = {"a/x.py": lines(20), "unused.txt": "x\n", ".gitattributes": "*.py diff=odd\nunused.txt filter=odd\n"}
    checkout.change(before, {DOC: DESIGN, "vendor": Entry("160000", "1" * 40), "copy.py": lines(20)})
    checkout.write({"a/x.py": lines(21), "缓存.py": "x\n"})
    expected = checkout.gather(diff=())
    program = f"touch {tmp_path}/ran; cat"
    settings = {
        **dict.fromkeys(("diff.external", "diff.odd.textconv", "diff.odd.command", "core.fsmonitor"), program),
        **dict.fromkeys(("filter.odd.clean", "filter.odd.process", "core.pager"), program),
        **dict.fromkeys(("diff.noprefix", "diff.mnemonicPrefix", "diff.relative", "filter.odd.required"), "true"),
        "color.ui": "always",
        "diff.submodule": "log",
        "diff.context": "0",
        "diff.renames": "copies",
    }
    for key, value in settings.items():
        checkout.git("config", "--global", key, value)
    for name, value in {"GIT_EXTERNAL_DIFF": program, "GIT_DIFF_OPTS": "-u9", "GIT_DIR": "/nowhere"}.items():
        monkeypatch.setenv(name, value)
    os.utime(checkout.folder / "unused.txt", (1, 1))
    material = checkout.gather(diff=())
    assert (sent(material), withheld(material)) == (sent(expected), {"vendor": "submodule"})
    assert not (tmp_path / "ran").exists()
