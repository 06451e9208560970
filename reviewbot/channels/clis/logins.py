"""Lend a person's login to a throwaway HOME, without the hooks, MCP servers and instructions that live beside it."""

import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

# How a program finds the system's keychain: through the session bus on Linux, and under HOME on macOS.
KEYCHAIN_VARIABLES = ("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR")
KEYCHAIN_FOLDER = "Library/Keychains"
# What the shims of Volta, asdf and mise need to find the program that they stand for.
SHIM_VARIABLES = ("VOLTA_HOME", "ASDF_DIR", "ASDF_DATA_DIR", "MISE_DATA_DIR")
SHIM_FILES = (".volta", ".asdf", ".tool-versions", ".config/mise", ".local/share/mise")


def lend(links: Mapping[Path, Path]) -> None:
    """Use links, not copies. When a CLI renews its token the old one stops working, so the user needs the new one."""
    for link, original in links.items():
        if original.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(original)


@contextmanager
def returning_renewals(links: Mapping[Path, Path]) -> Iterator[None]:
    """A CLI that saves a file by renaming replaces our link. Copy what it saved to the user's own file."""
    try:
        yield
    finally:
        for link, original in links.items():
            with suppress(OSError):
                if link.is_file() and not link.is_symlink() and original.is_file():
                    _replace(original.resolve(), link.read_bytes())
                    link.unlink()
                    link.symlink_to(original)


def read_settings(file: Path) -> dict[str, Any]:
    """A CLI's own JSON file, which may have comment lines. Empty if it cannot be read."""
    try:
        settings = json.loads(re.sub(r"(?m)^\s*//.*", "", file.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError):
        return {}
    return settings if isinstance(settings, dict) else {}


def _replace(file: Path, data: bytes) -> None:
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as fresh:
        fresh.write(data)
    Path(fresh.name).replace(file)
