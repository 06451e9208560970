"""Run a command where it can find no login, key, agent or network: python3 scripts/isolated.py COMMAND...

It gets an empty environment, a throwaway HOME, a PATH of named programs and, on Linux, a network
namespace with nothing but loopback. REVIEWBOT_LOOPBACK_ONLY=1 tells tests that vendor CLIs are safe to start.
"""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from environments import ROOT

PROGRAMS = (
    "awk basename bash cat chmod cp cut dirname env false git grep gzip head id ln ls mkdir mktemp mv node npm ps "
    "readlink rm sed sh sleep sort tail tar tee tmux touch tr true uname wc which xargs"
)
SET_INTERFACE_FLAGS, INTERFACE_UP = 0x8914, 1


def run_isolated(command: list[str]) -> int:
    with tempfile.TemporaryDirectory(prefix="reviewbot-home-") as home:
        programs = Path(home, "bin")
        programs.mkdir()
        for name in PROGRAMS.split():
            if found := shutil.which(name) or shutil.which(name, path=os.defpath):
                (programs / name).symlink_to(found)
        environment = {"HOME": home, "PATH": f"{ROOT / '.venv' / 'bin'}{os.pathsep}{programs}", "LANG": "C.UTF-8"}
        # In a user namespace everyone is root, and pytest names its temporary folder after the user.
        environment["LOGNAME"] = f"user{os.getuid()}"
        if unshare := _unshare_command():
            command = [*unshare, sys.executable, __file__, "--inside", *command]
            environment["REVIEWBOT_LOOPBACK_ONLY"] = "1"
        return subprocess.run(command, env=environment).returncode


def _unshare_command() -> list[str]:
    if program := shutil.which("unshare"):
        for flags in ("-n", "-rn"):
            if subprocess.run([program, flags, sys.executable, "--version"], capture_output=True).returncode == 0:
                return [program, flags]
    return []


def _raise_loopback() -> None:
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", INTERFACE_UP))


if __name__ == "__main__":
    if sys.argv[1] != "--inside":
        sys.exit(run_isolated(sys.argv[1:]))
    _raise_loopback()
    os.execvp(sys.argv[2], sys.argv[2:])
