"""Programs under .tools/ that some tests drive. A test is skipped, with the reason, when its program is absent."""

import os
import shutil
from pathlib import Path

import pytest

TOOLS = Path(__file__).resolve().parents[2] / ".tools"


def cli_path():
    """A PATH entry that holds the pinned vendor CLIs."""
    if not os.environ.get("REVIEWBOT_LOOPBACK_ONLY"):
        pytest.skip("vendor CLIs run only where there is no network but loopback: use scripts/test.py on Linux")
    if not shutil.which("node"):
        pytest.skip("vendor CLIs need Node 20 or newer")
    if not (TOOLS / "clis" / "bin").is_dir():
        pytest.skip("vendor CLIs are not installed: run python3 scripts/install_clis.py")
    return str(TOOLS / "clis" / "bin")


def tool(name):
    for folder in ("conda", "zizmor", "adr-tools"):
        if (program := TOOLS / folder / "bin" / name).exists():
            return program
    pytest.skip(f"{name} is not installed under .tools/; .ci/run installs it")


def node_modules():
    """The folder that holds log4brains' command line and an MDX compiler."""
    if not shutil.which("node"):
        pytest.skip("log4brains and MDX need Node 20 or newer")
    if not (TOOLS / "npm" / "installed-from").exists():
        pytest.skip("log4brains and MDX are not installed under .tools/; .ci/run installs them")
    return TOOLS / "npm" / "node_modules"
