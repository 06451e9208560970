"""The files that a doc takes parts of its text from, when it is rendered."""

import posixpath
import re
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from reviewbot.errors import InputError
from reviewbot.material.design.hidden import without_hidden
from reviewbot.material.design.markdown import code_lines, parse_blocks
from reviewbot.material.design.prose import doc_dialect
from reviewbot.material.git import Entry
from reviewbot.material.pattern import LazyPattern
from reviewbot.material.sources import Source

MAX_INCLUDES = 200
_NAME = r"[\"']?([^\s\"'{}<>%()]{1,300})"
_RST = r"^ *\.\. (?:md|literal)?include:: +([^<\s].{0,300})|^ +:file: +(\S.{0,300})"
# Each pattern captures the included file's name. Markdown has no includes, so those are the site generators' own.
_DIRECTIVES = {
    "asciidoc": r"^include::([^\[\n]{1,300})\[",
    "rst": _RST,
    "text": rf"{_RST}|^@include +(\S+)",
    "org": r"(?i:^ *#\+include:) +\"?([^\"\n:]{1,300})",
    "tex": r"\\(?:input|include|subfile|lstinputlisting)(?:\[[^\]\n]{0,200}\])?\{([^{}\n]{1,300})\}",
    "typst": r"#include +\"([^\"\n]{1,300})\"",
    "rdoc": r"^[# ]*:include: +(\S+)",
    "markdown": rf"\{{(?:%-?|\{{[#<%]) *(?:include(?:_relative|-markdown)?|readfile) +(?:file=)?{_NAME}"
    rf"|(?:^ *(?:`{{3,9}}|:{{3,9}})\{{(?:literal)?include\}}|^ *-{{1,9}}8<-{{1,9}}|^ *!include|^<<<) +{_NAME}"
    r"|\{! ?([^\s!{}]{1,300}) ?!\}|(?i:\[!include) ?\[[^\[\]\n]*\]\(([^()\s]{1,300})\)"
    r"|(?:!\[\[|#\[\[file:)([^\[\]|#\n]{1,300})|^import \w+ from [\"']([^\"'\n]{1,300}\.mdx?)[\"']",
}
_ATTRIBUTE = LazyPattern(r"(?m)^:([\w-]+): +(\S{1,300})$")
_PICTURE = LazyPattern(r"(?i)\.(png|jpe?g|gif|svg|webp)$")


class Part(NamedTuple):
    name: str  # its path, or as it was written if it is not in the project
    entry: Entry | None = None


def included_parts(text: str, path: str, source: Source) -> list[Part]:
    """What the doc at `path` includes directly."""
    markup = doc_dialect(path)
    pattern = re.compile(f"(?m){_DIRECTIVES.get(markup, '(?!)')}")
    if not pattern.search(text):
        return []
    text = without_hidden(text, path).text
    code = code_lines(parse_blocks(text)) if markup == "markdown" else set()
    attributes = {"docdir": ".", **dict(_ATTRIBUTE.findall(text))}
    parts: dict[str, Part] = {}
    for index, line in enumerate(text.split("\n")):
        for found in pattern.finditer(line):
            if len(parts) == MAX_INCLUDES:
                return list(parts.values())
            name = re.sub(r"\{([\w-]+)\}", lambda use: attributes.get(use[1], use[0]), found[found.lastindex or 0])
            part = _find(name.strip(), path, source)
            # In code, a directive that names no real file is an example.
            is_example = index in code or line.count("`", 0, found.start()) % 2 == 1
            if (part.entry or not is_example) and part.name != path and not _PICTURE.search(part.name):
                parts[part.name] = part
    return list(parts.values())


def _find(name: str, doc: str, source: Source) -> Part:
    """Beside the doc, or else in a folder above it, since many tools start from the top of the site."""
    relative = re.sub(r"^(?:[\w-]+:)?(partial|example|page)\$", r"\1s/", name)  # Antora
    relative = re.sub(r":[\w:-]*$", "", relative).removeprefix("@/").lstrip("/")  # without a range of lines
    suffixes = ("",) if "." in posixpath.basename(relative) else ("", posixpath.splitext(doc)[1])
    for folder in () if posixpath.isabs(doc) else PurePosixPath(doc).parents:
        for path in (posixpath.normpath(f"{folder}/{relative}{suffix}") for suffix in suffixes):
            with suppress(InputError, ValueError):  # a name that cannot be looked at counts as not found
                if path.split("/")[0] != ".." and (entry := source.find(path)) and entry.kind != "folder":
                    return Part(path, entry)
    return Part(name.replace("`", ""))
