"""Jinja, set up the same way for prompts and reports."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from reviewbot import __version__

# Beside Python's own bytecode, and so exactly as trusted. Jinja's default is a shared temporary folder.
_CACHE = Path(__file__).with_name("__pycache__")


class _Cache(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a read-only install, or a full disk
            super().dump_bytecode(bucket)


def load_templates(folder: Path, **settings: Any) -> Environment:
    return Environment(
        loader=FileSystemLoader(folder),
        bytecode_cache=_Cache(str(_CACHE), f"%s.{__version__}.jinja"),
        optimized=False,  # folding constants costs more than one rendering saves
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **settings,
    )
