"""reviewbot installed as users install it, and run far from the checkout."""

import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from reviewbot.request import MODES
from tests.support.tools import TOOLS


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def pip(wheelhouse, tmp_path):
    environment = {**os.environ, **wheelhouse}
    return lambda *arguments: run(sys.executable, "-m", "pip", *arguments, cwd=tmp_path, env=environment)


@pytest.fixture
def uv(wheelhouse, tmp_path):
    with zipfile.ZipFile(next(TOOLS.glob("wheels/uv-*.whl"))) as archive:
        [name] = [name for name in archive.namelist() if name.endswith("/scripts/uv")]
        program = Path(archive.extract(name, tmp_path / "uv"))
    program.chmod(0o755)
    environment = {**os.environ, **wheelhouse, "UV_CACHE_DIR": str(tmp_path / "cache"), "UV_PYTHON": sys.executable}
    return lambda *arguments: run(program, *arguments, cwd=tmp_path, env=environment)


@pytest.fixture
def python(tmp_path):
    """An empty environment's."""
    venv.create(tmp_path / "venv", symlinks=True)
    return tmp_path / "venv/bin/python"


@pytest.fixture
def reviewbot(python, tmp_path):
    return lambda *arguments: run(python.with_name("reviewbot"), *arguments, cwd=tmp_path)


def test_a_wheel_built_from_the_sdist_has_every_file_and_runs_every_demo(release, uv, python, reviewbot, tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "--target=sdist", f"--directory={tmp_path}", cwd=release)
    uv("build", "--wheel", f"--out-dir={tmp_path}", *tmp_path.glob("*.tar.gz"))
    [wheel] = tmp_path.glob("*.whl")

    shipped = run("git", "ls-files", "-z", "reviewbot", "prompts", cwd=release).split("\0")[:-1]
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {path if path.startswith("reviewbot/") else f"reviewbot/{path}" for path in shipped}

    uv("pip", "install", f"--python={python}", wheel)
    for mode in MODES:
        assert ("1 broken" if mode == "check" else "consensus") in reviewbot("demo", "--mode", mode).lower()


def test_installed_from_a_git_url_it_runs_the_demo_and_init(release, pip, python, reviewbot, tmp_path):
    pip("--python", python, "install", "--no-compile", f"git+{release.as_uri()}")

    assert "verified consensus" in reviewbot("demo").lower()
    assert "gh secret set" in reviewbot("init")
    assert (tmp_path / ".github/workflows/debate.yml").is_file()
