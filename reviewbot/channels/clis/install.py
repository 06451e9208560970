"""Install a vendor's CLI from the npm lockfile that ships in `pins/`."""

import fcntl
import json
import shutil
from pathlib import Path

from reviewbot.channels.faults import FailureError
from reviewbot.channels.host import Host
from reviewbot.channels.process import run_program

PINS = Path(__file__).with_name("pins")
INSTALL_SECONDS = 300

# No package's script runs but these, which put the native program in place.
_UNPACKERS = {"claude": "@anthropic-ai/claude-code/install.cjs", "grok": "@xai-official/grok/bin/postinstall.js"}
# A mirror may be named; the lockfile's hashes hold wherever the packages come from.
_NPM_SETTINGS = ("npm_config_registry", "NPM_CONFIG_REGISTRY", "npm_config_cafile", "NPM_CONFIG_CAFILE")


def is_pinned(program: str) -> bool:
    return (PINS / program).is_dir()


def install_once(program: str, host: Host) -> Path:
    """Several channels may share a program, and they are probed side by side."""
    folder = host.folder / "installed" / program
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "installed-at").open("a+", encoding="utf-8") as note:
        fcntl.flock(note, fcntl.LOCK_EX)
        note.seek(0)
        if not (path := note.read()):
            note.write(path := str(install(program, folder, host)))
    return Path(path)


def install(program: str, folder: Path, host: Host) -> Path:
    """The installed program. npm is given no key, and no `.npmrc` that could hold one."""
    npm, node = host.which("npm"), host.which("node")
    if not npm or not node:
        raise FailureError("missing", "It is installed with npm, which is not on PATH.")
    for name in ("package.json", "package-lock.json"):
        shutil.copyfile(PINS / program / name, folder / name)
    steps = [[npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]]
    if program in _UNPACKERS:
        steps.append([node, f"node_modules/{_UNPACKERS[program]}"])
    environment = {**host.bare_environment(host.scratch("npm")), **host.variables(_NPM_SETTINGS)}
    environment["npm_config_user_agent"] = "npm/"  # without it Grok unpacks itself again in every HOME
    for step in steps:
        try:
            done = run_program(host, step, environment=environment, seconds=INSTALL_SECONDS, folder=folder)
        except FailureError as failure:
            raise FailureError("missing", failure.detail or f"npm took over {INSTALL_SECONDS} s.") from None
        if done.code:
            raise FailureError("missing", f"Installing it failed: {done.stderr}")
        _require_hashes(folder)
    return folder / "node_modules" / ".bin" / program


def _require_hashes(folder: Path) -> None:
    """npm insists on an entry for each platform's package. One that has no hash must never run."""
    for path, entry in json.loads((folder / "package-lock.json").read_bytes())["packages"].items():
        if path and "integrity" not in entry and (folder / path).exists():
            raise FailureError(
                "missing",
                f"This release holds no hash for {path.removeprefix('node_modules/')}.",
                next_step="Use a Linux x64 runner, or install the CLI in an earlier step.",
            )
