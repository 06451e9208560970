"""Which files are prose, in which markup, and what their title is."""

import posixpath
import re
from typing import Literal

from reviewbot.material.design.markdown import front_matter, headings, parse_blocks
from reviewbot.material.pattern import LazyPattern
from reviewbot.model.disclosure import DESCRIPTION, NOTE

Dialect = Literal[
    "markdown", "rst", "asciidoc", "text", "org", "wiki", "textile", "tex", "typst", "pod", "rdoc", "html"
]
_SUFFIXES: dict[Dialect, str] = {
    "markdown": "md markdown mdown mdwn mkd mkdn mkdown mdx mdoc markdoc qmd rmd livemd ronn dj djot bs",
    "rst": "rst rest",
    "asciidoc": "adoc asciidoc",
    "text": "txt text gmi norg muse t2t texi texinfo",
    "org": "org",
    "wiki": "mediawiki wiki wikitext creole",
    "textile": "textile",
    "tex": "tex ltx latex",
    "typst": "typ",
    "pod": "pod pod6 rakudoc",
    "rdoc": "rdoc",
}
_DIALECTS = {f".{suffix}": name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_SOURCE_AS_TEXT = LazyPattern(
    r"(^|/)(cmakelists|robots|meson_options|([^/]*[-_.])?(requirements|constraints)([-_./][^/]*)?)\.txt$"
    r"|((^|/)(sites[-\w]*|zones?|dns|bind|nginx|vhosts?|conf\.d)/[^/]+|(^|/)(www|db)\.[^/]+)\.(org|wiki)$"  # hosts
)
_PLAIN_NAMES = ("readme", "design", "proposal", "rfc", "spec")

_TITLE_FIELD = LazyPattern(r"(?im)^(?::?title|#\+title|- feature name) *[:=] *[\"'`]?(\S.*?)[\"'`]?$")
_TITLE_COMMAND = LazyPattern(
    r"(?im)^(?:#\+title: *(.+)|\\title(?:\[.*?\])?\{((?:[^{}]|\{[^{}]*\})+)\}|#set document\([^()]*?title: *\"(.+?)\""
    r"|\A<pre>\n(?:.+\n){0,20}? *title: *(.+)|=head1 NAME\s+(.+))|<title>([^<]+)</title>"
)
_HEADING = LazyPattern(  # in reST, AsciiDoc, Typst, RDoc and plain text
    r"(?m)^(?:#{1,6}|={1,6}) +(?P<marked>.+)|^ *(?P<underlined>[^\W_].*)\n(?P<rule>[=*#~^-])(?P=rule){2,} *$"
)
_OTHER_HEADINGS: dict[Dialect | None, str] = {
    "org": r"(?m)^\*+ +(.+)",
    "wiki": r"(?m)^=+ *([^=\n]+)",
    "textile": r"(?m)^h[1-6]\S*\. +(.+)",
    "tex": r"\\(?:chapter|section)\*?\{([^{}]+)\}",
    "pod": r"(?m)^=head\d +(.+)",
    "html": r"<h[1-6][^<>]*>([^<]+)",
}


def dialect(path: str) -> Dialect | None:
    """The markup that a file is written in, or None for source and data."""
    if path in (DESCRIPTION, NOTE):
        return "markdown"
    path = path.lower()
    if _SOURCE_AS_TEXT.search(path):
        return None
    name = posixpath.basename(path)
    return "text" if name in _PLAIN_NAMES else _DIALECTS.get(posixpath.splitext(name)[1])


def doc_dialect(path: str) -> Dialect:
    """The markup of a file that is known to be prose."""
    return dialect(path) or ("html" if path.lower().endswith((".html", ".htm")) else "markdown")


def first_heading(text: str, path: str = "") -> str:
    """The title in the front matter or header block, else the first heading, else nothing."""
    text, markup = text[:20_000], doc_dialect(path)
    front = front_matter(text)
    if front.fields and "title" in front.fields:
        if isinstance(title := front.fields["title"], str) and title.strip():
            return " ".join(title.split())
    elif front.fields is None and (field := _TITLE_FIELD.search(front.source or text.partition("\n\n")[0])):
        return field[1]
    body = text.removeprefix(front.source)
    if markup == "markdown":
        # Parsing is slow, and a title is nearly always in the first lines.
        parts = ("\n".join(body.split("\n", 10)[:10]), body)
        found = (heading.text for part in parts for heading in headings(parse_blocks(part)))
        return " ".join(next(filter(None, found), "").split())
    if markup not in ("rst", "asciidoc") and (command := _TITLE_COMMAND.search(text)):
        return " ".join(re.sub(r"\\[a-z]+(?=\{)|[{}]|\\\\", "", command[command.lastindex or 0]).split())
    if markup in _OTHER_HEADINGS:
        return heading[1].strip() if (heading := re.search(_OTHER_HEADINGS[markup], text)) else ""
    heading = _HEADING.search(body)
    return (heading["marked"] or heading["underlined"]).strip().removesuffix(" #") if heading else ""
