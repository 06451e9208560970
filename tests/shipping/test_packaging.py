"""reviewbot installed as users install it, and run far from the checkout."""

import os
import subprocess
import sys
import venv
import zipfile

import pytest

from reviewbot.request import MODES


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def pip(wheelhouse, tmp_path):
    environment = {**os.environ, **wheelhouse}
    return lambda *arguments: run(sys.executable, "-m", "pip", *arguments, cwd=tmp_path, env=environment)


@pytest.fixture
def install(pip, tmp_path):
    """Install into an empty environment, and return a function that runs its `reviewbot`."""

    def into_new_environment(requirement):
        venv.create(tmp_path / "venv", symlinks=True)
        pip("--python", tmp_path / "venv/bin/python", "install", "--no-compile", requirement)
        return lambda *arguments: run(tmp_path / "venv/bin/reviewbot", *arguments, cwd=tmp_path)

    return into_new_environment


def test_a_wheel_built_from_the_sdist_has_every_file_and_runs_every_demo(release, pip, install, tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "--target=sdist", f"--directory={tmp_path}", cwd=release)
    pip("wheel", "--no-deps", *tmp_path.glob("*.tar.gz"))
    [wheel] = tmp_path.glob("*.whl")

    shipped = run("git", "ls-files", "-z", "reviewbot", "prompts", cwd=release).split("\0")[:-1]
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {path if path.startswith("reviewbot/") else f"reviewbot/{path}" for path in shipped}

    reviewbot = install(wheel)
    for mode in MODES:
        assert "consensus" in reviewbot("demo", "--mode", mode).lower()


def test_installed_from_a_git_url_it_runs_the_demo_and_init(release, install, tmp_path):
    reviewbot = install(f"git+{release.as_uri()}")

    assert "verified consensus" in reviewbot("demo").lower()
    assert "gh secret set" in reviewbot("init")
    assert (tmp_path / ".github/workflows/debate.yml").is_file()
