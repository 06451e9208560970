"""Virtual environments built from the hash-pinned locks, with nothing but the standard library."""

import hashlib
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def prepare(folder: str, *locks: str) -> Path:
    """Return the Python of an environment that holds `locks`, installing them when they have changed."""
    if sys.version_info < (3, 11):  # noqa: UP036  (this runs before pip can check the version)
        sys.exit("reviewbot needs Python 3.11 or newer. Run this again with a newer python3.")
    home = ROOT / folder
    python, stamp = home / "bin" / "python", home / "locks.sha256"
    paths = [ROOT / "requirements" / lock for lock in locks]
    wanted = hashlib.sha256(b"".join(path.read_bytes() for path in paths) + bytes(ROOT)).hexdigest()
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return python

    print(f"Installing into {home} ...", file=sys.stderr)
    venv.create(home, with_pip=True, clear=True, symlinks=True)
    requirements = [f"--requirement={path}" for path in paths]
    if subprocess.run([python, "-m", "pip", "install", "--quiet", "--require-hashes", *requirements]).returncode:
        sys.exit("pip could not install the locked packages. Check the network, then run this again.")
    packages = next(home.glob("lib/python*/site-packages"))
    (packages / "reviewbot.pth").write_text(f"{ROOT}\n", encoding="utf-8")
    stamp.write_text(wanted)
    return python
