"""What counts as a prose file, which of its text no reader sees, and what it calls itself."""

import posixpath
import re
from itertools import accumulate
from typing import Literal

from reviewbot.material.disclosure import DESCRIPTION, NOTE

Dialect = Literal["markdown", "rst", "asciidoc", "text"]
_DIALECTS: dict[str, Dialect] = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdx"), "markdown"),
    **dict.fromkeys((".rst", ".rest"), "rst"),
    **dict.fromkeys((".adoc", ".asciidoc"), "asciidoc"),
    **dict.fromkeys((".txt", ".text"), "text"),
}
_SOURCE_AS_TEXT = re.compile(
    r"(^|/)(cmakelists|robots|meson_options|([^/]*[-_.])?(requirements|constraints)([-_./][^/]*)?)\.txt$"
)
_PLAIN_NAMES = ("readme", "design", "proposal", "rfc", "spec")

_BLOCK_COMMENT = re.compile(r"<!--(?:-?>|.*?(?:-->|\Z))", re.DOTALL)
_INLINE_COMMENT = re.compile(r"\\.|(?<!`)(`+)(?!`).{1,2000}?(?<!`)\1(?!`)|(?P<opener><!--|\{/\*)", re.DOTALL)
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n.*?\n\1\n", re.DOTALL)
_TITLE_FIELD = re.compile(r"(?im)^(?::?title|- feature name) *[:=] *[\"'`]?(\S.*?)[\"'`]?$")
_HEADING = re.compile(
    r"(?ms)^(?P<fence>```|~~~).*?^(?P=fence)|^(?:#{1,6}|={1,6}) +(?P<marked>[^\n]+)"
    r"|^ *(?P<underlined>[^\W_][^\n]*)\n(?P<rule>[=*#~^-])(?P=rule){2,} *$"
)


def dialect(path: str) -> Dialect | None:
    """The markup that a file is written in, or None for source and data."""
    if path in (DESCRIPTION, NOTE):
        return "markdown"
    path = path.lower()
    if _SOURCE_AS_TEXT.search(path):
        return None
    name = posixpath.basename(path)
    return "text" if name in _PLAIN_NAMES else _DIALECTS.get(posixpath.splitext(name)[1])


def blank_comments(text: str, path: str) -> str:
    """Without the comments that rendering hides. Line numbers hold, and a comment shown as code stays."""
    openers = ("<!--", "{/*") if path.lower().endswith(".mdx") else ("<!--",)
    if dialect(path) != "markdown" or not any(opener in text for opener in openers):
        return text
    kept, position = [], 0
    for start, end in _comments(text, openers):
        if start >= position:
            kept += [text[position:start], "\n" * text.count("\n", start, end)]
            position = end
    return "".join(kept) + text[position:]


def _comments(text: str, openers: tuple[str, ...]) -> list[tuple[int, int]]:
    from markdown_it import MarkdownIt

    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    spans: list[tuple[int, int]] = []
    for token in MarkdownIt().disable("inline").parse(text.replace("\r", " ")):
        if token.type not in ("html_block", "inline") or not token.map:
            continue
        position, end = max(starts[token.map[0]], spans[-1][1] if spans else 0), starts[token.map[1]]
        if token.type == "html_block":  # here a comment runs on past blank lines, to the end if need be
            while (start := text.find("<!--", position, end)) >= 0 and (comment := _BLOCK_COMMENT.match(text, start)):
                spans.append(comment.span())
                position = comment.end()
            continue
        while found := _INLINE_COMMENT.search(text, position, end):
            position = found.end()
            if found["opener"] in openers:
                closer, limit = ("-->", end) if found["opener"] == "<!--" else ("*/}", len(text))
                closed = text.find(closer, found.start() + 2, limit)
                if closed < 0:
                    break
                position = closed + len(closer)
                spans.append((found.start(), position))
    return spans


def is_own_record(text: str) -> bool:
    """Whether reviewbot wrote this decision record. A doc that only shows one, as code, is not."""
    front = _FRONT_MATTER.match(text)
    if front and re.search(r"(?m)^reviewbot: *\d", front[0]):
        return True
    mark = re.compile(r"\breviewbot: *\d")
    return bool(mark.search(text)) and any(mark.search(text, *span) for span in _comments(text, ("<!--", "{/*")))


def first_heading(text: str) -> str:
    """The title in the front matter or header block, else the first heading, else nothing."""
    text = text[:20_000]
    front = _FRONT_MATTER.match(text)
    if field := _TITLE_FIELD.search(front[0] if front else text.partition("\n\n")[0]):
        return field[1]
    headings = (
        found["marked"] or found["underlined"] for found in _HEADING.finditer(text, front.end() if front else 0)
    )
    return next(filter(None, headings), "").strip().removesuffix(" #")
