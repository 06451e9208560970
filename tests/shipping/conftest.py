import os
import secrets
import shutil
import subprocess

import pytest

from tests.shipping import four_rounds
from tests.shipping.repository import ROOT, commit_all
from tests.support.github.fixtures import hub  # noqa: F401
from tests.support.model_api import ModelApi
from tests.support.tools import TOOLS, cli_path


@pytest.fixture
def api(hub):  # noqa: F811
    """A model API, at which the repository's configuration aims the real Codex and Claude CLIs."""
    with ModelApi() as api:
        api.answer = four_rounds.answer
        hub.commit({".github/reviewbot.toml": four_rounds.codex_and_claude(api)})
        yield api


@pytest.fixture
def keys():
    return {name: f"dummy-{secrets.token_hex(12)}" for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY")}


@pytest.fixture
def machine(tmp_path):
    """A runner that has the vendor CLIs already."""
    (tmp_path / "home").mkdir()
    return {"HOME": str(tmp_path / "home"), "PATH": os.pathsep.join([cli_path(), os.environ["PATH"]])}


@pytest.fixture(scope="session")
def wheelhouse():
    """Settings that make pip and uv install from disk, as tests have no network."""
    wheels = TOOLS / "wheels"
    if not any(wheels.glob("uv-*.whl")):
        pytest.skip("there is no wheelhouse under .tools/: run python3 scripts/install_tools.py")
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "UV_OFFLINE": "1", "UV_FIND_LINKS": str(wheels)}


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """A git repository elsewhere that holds what committing the working tree would ship."""
    if not (ROOT / ".git").exists():
        pytest.skip("this copy of reviewbot is not a git checkout")
    folder = tmp_path_factory.mktemp("release")
    listed = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT)
    for path in listed.decode().split("\0"):
        if (ROOT / path).is_file():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / path, folder / path)
    commit_all(folder)
    return folder
