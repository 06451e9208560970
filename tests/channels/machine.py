"""A runner or a laptop with nothing on it but what a test puts there."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from reviewbot.channels.host import Host
from reviewbot.channels.kinds import channel_named
from reviewbot.config import parse_config
from reviewbot.debate.session import Call
from reviewbot.errors import ChannelError

READY = ("sh", "-c", "echo ready")


class Machine:
    def __init__(self, root):
        self.root, self.home, self.bin = root, root / "home", root / "bin"
        self.home.mkdir()
        self.bin.mkdir()
        self.environment = {"HOME": str(self.home), "PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}"}

    def host(self, in_action=True, **options):
        return Host(self.environment, Path(tempfile.mkdtemp(dir=self.root)), in_action=in_action, **options)

    def channel(self, name, in_action=True, **settings):
        return channel_named(name, config(table(name, **settings)), self.host(in_action))

    def python_program(self, name, source):
        write(self.bin, {name: f"#!{os.path.realpath(sys.executable)} -IS\n{source}"})
        (self.bin / name).chmod(0o755)
        return str(self.bin / name)

    def watched_program(self, name, real, cache):
        """Put `real` on PATH, behind a script that notes how it was started. Copilot unpacks itself into `cache`."""
        notes, real, cache = (shlex.quote(str(path)) for path in (self.root / name, real, cache))
        script = f'#!/bin/sh\nenv >{notes}.env\necho $$ >{notes}.pid\nXDG_CACHE_HOME={cache} exec {real} "$@"\n'
        write(self.bin, {name: script})
        (self.bin / name).chmod(0o755)

    def reach_only(self, api):
        """Whatever a CLI wants from another host is asked of `api`, as a proxy, which notes it and refuses."""
        self.environment |= {"HTTPS_PROXY": api.url, "HTTP_PROXY": api.url, "NO_PROXY": "127.0.0.1"}

    def noted(self, file):
        return (self.root / file).read_text()


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(content if isinstance(content, str) else json.dumps(content))


def table(name, **settings):
    return f"[channels.{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())


def config(*parts):
    return parse_config("\n".join(parts).encode())


def say(session, prompt="Attack the proposal.", **fields):
    return session.send(Call("attacker", "attack", prompt, **fields))


def failure_of(session, *arguments, **fields):
    with pytest.raises(ChannelError) as raised:
        say(session, *arguments, **fields)
    return raised.value


def survivors(group):
    """The live processes of a group, once a kill has had time to land."""
    for _ in range(100):
        rows = subprocess.run(["ps", "-A", "-o", "pgid=,stat=,comm="], capture_output=True, text=True).stdout
        alive = [row for row in map(str.split, rows.splitlines()) if row[0] == str(group) and row[1][0] != "Z"]
        if not alive:
            break
        time.sleep(0.05)
    return alive
