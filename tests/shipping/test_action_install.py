"""The first step of action.yml, on its own."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.shipping.repository import ROOT


@pytest.fixture
def install(tmp_path, wheelhouse):
    """Run the step in `tmp_path/workspace`, the caller's checkout."""
    for name in ("workspace", "temp", "home"):
        (tmp_path / name).mkdir()
    runner = {"PATH": os.environ["PATH"], "HOME": str(tmp_path / "home"), "RUNNER_TEMP": str(tmp_path / "temp")}
    runner["GITHUB_OUTPUT"] = str(tmp_path / "output")

    def run(action=ROOT, **variables):
        command = [sys.executable, "-I", action / "scripts/install_action.py"]
        environment = {**runner, **wheelhouse, **variables}
        return subprocess.run(command, cwd=tmp_path / "workspace", env=environment, capture_output=True, text=True)

    return run


def test_it_ignores_the_callers_project_and_writes_only_under_runner_temp(install, tmp_path):
    project = {"pip.py": "raise SystemExit(9)", "uv.toml": "not toml", ".python-version": "2.7"}
    for name, text in project.items():
        (tmp_path / "workspace" / name).write_text(text)
    theirs = str(tmp_path / "workspace")

    done = install(UV_PYTHON="2.7", UV_EXCLUDE_NEWER="2001-01-01", PIP_USER="1", VIRTUAL_ENV=theirs, PYTHONPATH=theirs)

    assert (done.returncode, done.stderr) == (0, "")
    python = (tmp_path / "output").read_text().strip().removeprefix("python=")
    assert python.startswith(str(tmp_path / "temp"))
    subprocess.run([python, "-c", "import pydantic_core, unidiff"], check=True)
    assert {path.name for path in (tmp_path / "workspace").iterdir()} == set(project)
    assert not list((tmp_path / "home").iterdir())


def test_the_installers_see_no_key(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from install_action import install

    for name in ("OPENAI_API_KEY", "INPUT_ANTHROPIC-API-KEY", "GITHUB_TOKEN", "UV_PUBLISH_TOKEN", "ACME"):
        monkeypatch.setenv(name, "dummy-secret")
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:1")
    stand_in = tmp_path / "uv/bin/uv"
    stand_in.parent.mkdir(parents=True)
    stand_in.write_text("#!/bin/sh\nenv >> seen\n")
    stand_in.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(stand_in))

    install(tmp_path)

    seen = (tmp_path / "seen").read_text()
    assert seen.count("https_proxy=") == 3
    assert "dummy-secret" not in seen


def test_a_package_that_differs_from_the_lock_is_refused(install, tmp_path):
    action = tmp_path / "action"
    for name in ("scripts", "requirements"):
        shutil.copytree(ROOT / name, action / name)
    (action / "requirements/runtime.txt").write_text(f"unidiff==1.0.1 --hash=sha256:{'0' * 64}\n")

    done = install(action)

    assert done.returncode == 1
    assert "Hash mismatch" in done.stderr
    assert "::error title=reviewbot::reviewbot's packages could not be installed." in done.stderr
    assert not (tmp_path / "output").exists()
