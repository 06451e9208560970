"""The redacted copies, as models see them."""

import re
from pathlib import Path

from reviewbot.model.disclosure import Line, Material, StagedFile

# A model may read these as line ends, which would let the text after one pose as another numbered line.
_FALSE_LINE_ENDS = re.compile("[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def split_lines(text: str) -> list[str]:
    """Lines as git and GitHub count them."""
    return text.removesuffix("\n").split("\n") if text else []


def printable(name: str, instead: str = "\ufffd") -> str:
    return _UNPRINTABLE.sub(instead, name)


def measured(file: StagedFile, lines: list[Line]) -> StagedFile:
    """`file` holding `lines`, with its ranges and size."""
    ranges: list[tuple[int, int]] = []
    for number in (line.number for line in lines if line.mark != "-"):
        first = ranges.pop()[0] if ranges and ranges[-1][1] == number - 1 else number
        ranges.append((first, number))
    size = sum(len(line.text.encode()) + 1 for line in lines)
    return file.model_copy(update={"lines": lines, "ranges": ranges, "size": size})


def numbered(file: StagedFile) -> str:
    """`12 | text`, with `12+|` for an added line, `-|` for a removed one and `...` where lines were left out."""
    rows: list[str] = []
    removed: list[str] = []
    last = None
    for number, text, mark in file.lines:
        if mark == "-":
            removed.append(f"-| {text}")
            continue
        gap: list[str] = ["..."] if last is not None and number != last + 1 else []
        rows += [*gap, *removed, f"{number}{mark}| {text}" if text else f"{number}{mark}|"]
        removed, last = [], number
    return _FALSE_LINE_ENDS.sub(" ", "\n".join(rows + removed))


def write_stage(material: Material, folder: Path) -> dict[str, Path]:
    """Write each file under a generated name, so that no vendor's CLI loads one, such as AGENTS.md, as instructions."""
    folder.mkdir(parents=True, exist_ok=True)
    written = {}
    for index, file in enumerate(material.files, 1):
        written[file.path] = folder / f"{index:03}-{file.kind}.txt"
        written[file.path].write_bytes(f"{numbered(file)}\n".encode())
    return written
