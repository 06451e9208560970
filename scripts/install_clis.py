"""Install the pinned vendor CLIs into .tools/ for the tests, as the Action does: python3 scripts/install_clis.py"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from environments import ROOT, prepare

CLIS = ROOT / ".tools" / "clis"


def install_all() -> None:
    from reviewbot.channels.clis.install import PINS, install
    from reviewbot.channels.faults import FailureError
    from reviewbot.channels.host import Host

    for lock in sorted(PINS.glob("*/package-lock.json")):
        name = lock.parent.name
        folder, link = CLIS / name, CLIS / "bin" / name
        if link.exists() and (folder / lock.name).read_bytes() == lock.read_bytes():
            continue
        print(f"Installing {name} into {folder} ...", file=sys.stderr)
        link.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                program = install(name, folder, Host(os.environ, Path(scratch)))
            except FailureError as failure:
                sys.exit(f"{name}: {failure.detail}")
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(os.path.relpath(program, link.parent))


if __name__ == "__main__":
    python = prepare(".venv", "runtime.txt", "dev.txt")
    if Path(sys.prefix) != python.parent.parent:
        os.execv(python, [str(python), __file__])
    install_all()
