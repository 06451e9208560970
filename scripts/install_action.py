"""The first step of action.yml: build reviewbot's own environment under RUNNER_TEMP, from the hash-pinned locks.

Whichever python3 the runner has starts this, so it keeps to the standard library of Python 3.8.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

LOCKS = Path(__file__).resolve().parent.parent / "requirements"
ONLY_LOCKED_WHEELS = ("--quiet", "--require-hashes", "--no-deps", "--only-binary=:all:")
# The installers learn how to reach packages, and nothing else: no key, and no setting meant for the caller's project.
INHERITED = re.compile(
    r"PATH|HOME|LANG|LD_LIBRARY_PATH|(?i:(HTTPS?|ALL|NO)_PROXY)|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE"
    r"|PIP_(CERT|CONFIG_FILE|FIND_LINKS|INDEX_URL|NO_INDEX)"
    r"|UV_(DEFAULT_INDEX|FIND_LINKS|INDEX_URL|NATIVE_TLS|OFFLINE|PYTHON_INSTALL_MIRROR|SYSTEM_CERTS)"
)
CHECK_NETWORK = "Check that the runner can reach PyPI, or name a mirror in PIP_INDEX_URL and UV_DEFAULT_INDEX."


def install(folder: Path) -> Path:
    environment = {name: value for name, value in os.environ.items() if INHERITED.fullmatch(name)}
    environment["UV_PYTHON_INSTALL_DIR"] = str(folder / "python")

    def run(command: list[str], failure: str) -> None:
        done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if done.returncode:
            sys.exit(f"{done.stdout.decode(errors='replace')}\n::error title=reviewbot::{failure}")

    pip = [sys.executable, "-E", "-m", "pip", "--no-cache-dir", "--disable-pip-version-check"]
    uv = [str(folder / "uv/bin/uv"), "--no-config", f"--cache-dir={folder / 'cache'}"]
    suitable = sys.implementation.name == "cpython" and sys.version_info >= (3, 11)
    python = folder / "venv/bin/python"
    run(
        [*pip, "install", *ONLY_LOCKED_WHEELS, "--no-user", "--target=uv", f"--requirement={LOCKS / 'uv.txt'}"],
        f"The runner's python3 could not install uv. It needs pip. {CHECK_NETWORK}",
    )
    run(
        [*uv, "venv", "--no-project", f"--python={sys.executable if suitable else 'cpython>=3.11'}", "venv"],
        "Python 3.11 or newer was not found and could not be fetched. Run actions/setup-python first.",
    )
    run(
        [*uv, "pip", "install", *ONLY_LOCKED_WHEELS, f"--python={python}", f"--requirement={LOCKS / 'runtime.txt'}"],
        f"reviewbot's packages could not be installed. {CHECK_NETWORK}",
    )
    return python


if __name__ == "__main__":
    if os.name != "posix":
        sys.exit("::error title=reviewbot::reviewbot does not run on Windows. Use `runs-on: ubuntu-latest`.")
    installed = install(Path(tempfile.mkdtemp(prefix="reviewbot-install-", dir=os.environ["RUNNER_TEMP"])))
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as outputs:
        outputs.write(f"python={installed}\n")
