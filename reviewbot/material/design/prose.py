"""What counts as a prose file, which of its text no reader sees, and what it calls itself."""

import posixpath
import re
import tomllib
from contextlib import suppress
from itertools import accumulate
from typing import Literal, NamedTuple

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
_SOURCE_AS_TEXT = re.compile(
    r"(^|/)(cmakelists|robots|meson_options|([^/]*[-_.])?(requirements|constraints)([-_./][^/]*)?)\.txt$"
    r"|((^|/)(sites[-\w]*|zones?|dns|bind|nginx|vhosts?|conf\.d)/[^/]+|(^|/)(www|db)\.[^/]+)\.(org|wiki)$"  # hosts
)
_PLAIN_NAMES = ("readme", "design", "proposal", "rfc", "spec")

_BLOCK_COMMENT = re.compile(r"<!--(?:-?>|.*?(?:-->|\Z))", re.DOTALL)
_INLINE_COMMENT = re.compile(r"\\.|(?<!`)(`+)(?!`).{1,2000}?(?<!`)\1(?!`)|(?P<opener><!--|\{/\*)", re.DOTALL)
_SHOWN_TAGS = r"<(pre|nowiki|code|source|syntaxhighlight|notextile)\b(?:(?!<\1).)*?</\1>"
_HTML_COMMENT = rf"(?s){_SHOWN_TAGS}|(?P<comment><!--.*?(?:-->|(?P<unclosed>\Z)))"
# Each pattern steps over what is shown as it stands, and finds a `comment`.
_COMMENTS: dict[Dialect | None, str] = {
    "wiki": _HTML_COMMENT,
    "textile": _HTML_COMMENT,
    "html": _HTML_COMMENT,
    "org": r"(?ims)^ *#\+begin_(src|example|export).*?(?:^ *#\+end_\1|\Z)"
    r"|(?P<comment>^ *#(?: [^\n]*)?$|^ *#\+begin_comment.*?(?:^ *#\+end_comment|(?P<unclosed>\Z)))",
    "tex": r"(?s)\\begin\{(verbatim|Verbatim|lstlisting|minted)\}.*?(?:\\end\{\1\}|\Z)|\\verb(\S)[^\n]{0,200}?\2"
    r"|\\(?:url|href)\{[^{}\n]*\}|(?P<comment>%[^\n]*|\\begin\{comment\}.*?(?:\\end\{comment\}|(?P<unclosed>\Z)))|\\.",
    "typst": r"(?s)```.*?(?:```|\Z)|`[^`]*`|\\.|https?://[^\s\]]*|\"[^\"\n]*\""
    r"|(?P<comment>//[^\n]*|/\*.*?(?:\*/|(?P<unclosed>\Z)))",
    "pod": r"(?ms)(?P<comment>^=for comment\b.*?(?:\n\n|\Z)|^=begin comment\b.*?(?:^=end comment|(?P<unclosed>\Z)))",
}
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n.*?\n(?:\1|\.\.\.) *(?:\n|\Z)", re.DOTALL)
_TITLE_FIELD = re.compile(r"(?im)^(?::?title|#\+title|- feature name) *[:=] *[\"'`]?(\S.*?)[\"'`]?$")
_TITLE_COMMAND = re.compile(
    r"(?im)^(?:#\+title: *(.+)|\\title(?:\[.*?\])?\{((?:[^{}]|\{[^{}]*\})+)\}|#set document\([^()]*?title: *\"(.+?)\""
    r"|\A<pre>\n(?:.+\n){0,20}? *title: *(.+)|=head1 NAME\s+(.+))|<title>([^<]+)</title>"
)
_HEADING = re.compile(
    r"(?ms)^(?P<fence>```|~~~).*?^(?P=fence)|^(?:#{1,6}|={1,6}) +(?P<marked>[^\n]+)"
    r"|^ *(?P<underlined>[^\W_][^\n]*)\n(?P<rule>[=*#~^-])(?P=rule){2,} *$"
)
_OTHER_HEADINGS: dict[Dialect | None, str] = {
    "org": r"(?m)^\*+ +(.+)",
    "wiki": r"(?m)^=+ *([^=\n]+)",
    "textile": r"(?m)^h[1-6]\S*\. +(.+)",
    "tex": r"\\(?:chapter|section)\*?\{([^{}]+)\}",
    "pod": r"(?m)^=head\d +(.+)",
    "html": r"<h[1-6][^<>]*>([^<]+)",
}


class Blanked(NamedTuple):
    text: str
    unclosed_line: int = 0  # where a comment opens and never closes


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


def blank_comments(text: str, path: str) -> str:
    return without_comments(text, path).text if dialect(path) else text


def without_comments(text: str, path: str) -> Blanked:
    """Without the comments that rendering hides. Line numbers hold.

    A comment shown as code stays. So does one that is never closed, as it would take the rest of the doc with it.
    """
    markup, openers = doc_dialect(path), ("<!--", "{/*") if path.lower().endswith(".mdx") else ("<!--",)
    spans: list[tuple[int, int, bool]] = []
    if markup in _COMMENTS:
        found = re.finditer(_COMMENTS[markup], text)
        spans = [(*each.span(), each["unclosed"] is None) for each in found if each["comment"]]
    elif markup == "markdown" and any(opener in text for opener in openers):
        spans = [(start, end, text.endswith(("-->", "*/}"), start, end)) for start, end in _comments(text, openers)]
    kept, position, unclosed_line = [], 0, 0
    for start, end, is_closed in spans:
        if start >= position and not is_closed:
            unclosed_line = text.count("\n", 0, start) + 1
        elif start >= position:
            kept += [text[position:start], "\n" * text.count("\n", start, end)]
            position = end
    return Blanked("".join(kept) + text[position:], unclosed_line)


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
    if re.search(r'(?m)^\[//\]: # "reviewbot: \d', re.sub(r"(?ms)^(```|~~~).*?^\1", "", text)):
        return True
    mark = re.compile(r"\breviewbot: *\d")
    return bool(mark.search(text)) and any(mark.search(text, *span) for span in _comments(text, ("<!--", "{/*")))


def first_heading(text: str, path: str = "") -> str:
    """The title in the front matter or header block, else the first heading, else nothing."""
    text, markup = text[:20_000], doc_dialect(path)
    front = _FRONT_MATTER.match(text)
    if front and (title := _parsed_title(front[0], is_toml=front[1] == "+++")) is not None:
        if title:
            return title
    elif field := _TITLE_FIELD.search(front[0] if front else text.partition("\n\n")[0]):
        return field[1]
    if markup not in ("markdown", "rst", "asciidoc") and (command := _TITLE_COMMAND.search(text)):
        return " ".join(re.sub(r"\\[a-z]+(?=\{)|[{}]|\\\\", "", command[command.lastindex or 0]).split())
    if markup in _OTHER_HEADINGS:
        return heading[1].strip() if (heading := re.search(_OTHER_HEADINGS[markup], text)) else ""
    headings = (
        found["marked"] or found["underlined"] for found in _HEADING.finditer(text, front.end() if front else 0)
    )
    return next(filter(None, headings), "").strip().removesuffix(" #")


def _parsed_title(front_matter: str, is_toml: bool) -> str | None:
    """None where it does not parse or has no such field."""
    import yaml

    source = "\n".join(front_matter.strip().split("\n")[1:-1])
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        fields = tomllib.loads(source) if is_toml else yaml.load(source, yaml.BaseLoader)  # every value stays text
        for name, title in fields.items() if isinstance(fields, dict) else ():
            if name.lower() == "title":
                return " ".join(title.split()) if isinstance(title, str) else ""
    return None
