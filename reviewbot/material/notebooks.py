"""Jupyter notebooks as their cells' source. Outputs and metadata are left out, and lines count in this text."""

import json

from reviewbot.material.pattern import LazyPattern

# JSON can spell characters that decoded files never hold.
_UNREADABLE = LazyPattern("[\0\ud800-\udfff]")


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def as_source(path: str, text: str) -> str:
    """Each cell under a line such as `# %% [code]`. Any other file, or a damaged notebook, stays as it is."""
    if not is_notebook(path):
        return text
    try:
        notebook = json.loads(text)
        cells = notebook["cells"] if "cells" in notebook else [c for s in notebook["worksheets"] for c in s["cells"]]
        source = "\n".join(map(_cell, cells))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return text
    return _UNREADABLE.sub("\ufffd", source).replace("\r\n", "\n")


def _cell(cell: dict[str, str | list[str]]) -> str:
    kind = cell["cell_type"] if cell.get("cell_type") in ("code", "markdown") else "raw"
    source = "".join(cell.get("source") or cell.get("input") or "").removesuffix("\n")  # format 3 says `input`
    return f"# %% [{kind}]\n{source}\n"
