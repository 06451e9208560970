"""A text as it reads when rendered, with every character still in its place.

Markup is overwritten, never cut out, so a position means the same in the source and in each reading of it. A renderer
would lose the positions, and would swallow the operators in `2*3*4` or in a wrapped line that starts with `>`.
"""

import html
import re
from collections.abc import Collection
from typing import NamedTuple

from reviewbot.debate.quotes.layout import CODE, PREFIX, lay_out
from reviewbot.material.prose import Dialect

HIDDEN = "\0"

_TAGS = (
    "a|abbr|b|big|cite|code|em|font|i|img|input|ins|kbd|mark|samp|small|span|strong|sub|sup|tt|u|var"
    "|blockquote|br|center|dd|details|div|dl|dt|h[1-6]|hr|li|ol|p|pre|summary|table|tbody|td|th|thead|tr|ul"
)
_BREAKING_TAG = re.compile(r"</?(?:br|dd|div|dt|h[1-6r]|li|p|summary|t[dhr])\b")
_STRUCK = r"~~[^~\n]+~~|(?<![\w~])~[^\s~](?:[^~\n]*[^\s~])?~(?!\w)|<(del|s|strike)>[^<]*</\1>|line-through\]#[^#\n]+#"
_LABEL = r"(?P<text>(?:[^\[\]\n]|\[[^\[\]\n]*\]){0,500})"
_TARGET = r"\((?:[^()\n]|\([^()\n]*\)){0,2000}\)"
_DEFINITION = r"(?m)^ {0,3}\[([^\[\]\n]+)\]:"


def _emphasis(mark: str) -> str:
    """Text between two marks that hug it. A mark that follows a word or a bracket is an operator, or part of a name."""
    one, mark = re.escape(mark[0]), re.escape(mark)
    if one == "_":
        inner, after = r"(?<=[^\W_])_+(?=[^\W_])", r"(?!\w)"
    else:
        inner, after = (rf"(?!{mark}){one}" if mark != one else rf"(?<=\s){one}(?=\s)"), r"(?!\d)"
    text = rf"(?P<text>(?:[^{one}\n]|{inner}){{1,2000}}?)"
    return rf"{mark}(?<![A-Za-z0-9)\]{one}]{mark})(?![\s{one}]){text}(?<!\s){mark}{after}"


# What is shown as it stands: code spans, and characters behind a backslash.
_LITERAL: dict[Dialect, str] = {
    "markdown": r"\\[!-/:-@\[-`{-~]|(?<!`)(`{1,3})(?!`)[^\n]+?(?<!`)\1(?!`)",
    "rst": r"\\[!-/:-@\[-`{-~]|``[^\n]+?``(?!`)",
    "asciidoc": r"\\[*_`#+{\[<]|`[^`\n]+`",
}
# Each rule hides what it matches, but for its `text` group. An `optional` group is forgiven as a prefix is.
_RULES: dict[Dialect, list[str]] = {
    "markdown": [
        r"<(?P<text>(?:https?://|mailto:|\[REDACTED:)[^\s<>]+)>",
        r"\[\^[\w-]+\]",
        rf"!\[{_LABEL}\]{_TARGET}",
        rf"\[{_LABEL}\]{_TARGET}",
        rf"</?(?:{_TAGS})(?:\s+[\w-]+=[^<>\n]*)? ?/?>",
        r"(?<!\w)<(?P<component>[A-Z][\w.]*)(?: [^<>\n]*)?>(?P<text>[^<\n]*)</(?P=component)>|<[A-Z][^<>\n]*/>",
        *map(_emphasis, ("***", "**", "*", "___", "__", "_")),
    ],
    "rst": [
        r"(?<![\w:])(?::[\w+.-]{1,40}){1,3}:`(?P<text>[^`<\n]+)<[^`<>\n]+>`",
        r"(?<![\w:])(?::[\w+.-]{1,40}){1,3}:(?P<text>`[^`\n]+`)",
        r"`<(?P<text>[^`<>\n]+)>`__?",
        r"(?<![\w`])`(?P<text>[^`<\n]+)(?:<[^`<>\n]+>)?`__?",
        r"(?P<optional>\[(?:\d+|#[\w-]*|\*)\])_",
        r"(?<![\w*])(?P<text>[^\W_]+\]?)__?(?![\w*])",
        r"(?m)(?<=:):$",
        r"\\ ",
        *map(_emphasis, ("**", "*")),
    ],
    "asciidoc": [
        r"footnote:\w*\[[^\[\]\n]*\]",
        r"\b(?:https?|link|xref|mailto|kbd|btn|pass|image):[^\s\[\]]{0,500}\[(?P<text>[^\[\]\n^]+)\^?\]",
        r"<<[\w#.-]+, ?(?P<text>[^<>\n]+)>>",
        r"\[\[[\w-]+\]\]|\[\.[\w.-]+\](?=[#*_`])",
        *map(_emphasis, ("**", "*", "__", "_", "##", "#", "+")),
    ],
}
_SPELLED = r"&#?\w{2,8};|(?<=\d)<sup>(?=[-\d])|(?<= )---?(?= )|:(?:pep|rfc):`\d+(?:#[\w-]+)?`"


class Rendered(NamedTuple):
    """Line ends remain only where a paragraph, list item, table row or line of code ends."""

    plain: str  # without inline markup and line prefixes
    prefixed: str  # without inline markup
    struck: list[tuple[int, int]]
    code_lines: Collection[int]  # counted from 0


def render(source: str, dialect: Dialect | None) -> Rendered:
    """`source` is source code if it has no dialect."""
    text, code_lines = lay_out(source, dialect)
    struck = []
    if dialect:
        text = _hide_inline(text, dialect, link_labels(source))
        struck = [found.span() for found in re.finditer(_STRUCK, text)]
    text = _restored(text, source, CODE)
    return Rendered(text.replace(PREFIX, " "), _restored(text, source, PREFIX), struck, code_lines)


def render_quote(quote: str, dialect: Dialect, labels: Collection[str]) -> str:
    """A quote without the inline markup that it kept or gained. In a quote, `__init__` is a name."""
    text = re.sub(r"\b__[a-z_]+__\b", _as_code, quote.replace("\n", " "))
    return _restored(_hide_inline(text, dialect, labels), quote, CODE + PREFIX)


def link_labels(source: str) -> set[str]:
    return {_label(label) for label in re.findall(_DEFINITION, source)}


def _hide_inline(text: str, dialect: Dialect, labels: Collection[str]) -> str:
    def reference(link: re.Match[str]) -> str:
        return _only_text(link) if _label(link["label"] or link["text"]) in labels else link[0]

    dialect = "markdown" if dialect == "text" else dialect
    text = re.sub(_LITERAL[dialect], _as_code, text)
    text = re.sub(_SPELLED, _spelled_out, text)
    for rule in _RULES[dialect]:
        text = re.sub(rule, _only_text, text)
    if labels:
        text = re.sub(r"\[(?P<text>[^\[\]\n]+)\](?:\[(?P<label>[^\[\]\n]*)\])?(?!:\s*\S*[/#])", reference, text)
    return re.sub(rf"(?m)^{PREFIX}*\|.*", lambda row: row[0].replace("|", PREFIX), text)


def _as_code(found: re.Match[str]) -> str:
    if found[0].startswith("\\"):
        return HIDDEN + CODE
    # A line prefix inside a wrapped code span is still a prefix.
    return re.sub(f"[^{PREFIX}]", CODE, found[0])


def _spelled_out(found: re.Match[str]) -> str:
    markup = found[0]
    if markup.startswith(":"):
        shown = f"{markup[1:4].upper()} {markup[6:-1].partition('#')[0]}"
    else:
        shown = {"<sup>": "^", "--": "–", "---": "—"}.get(markup) or html.unescape(markup)
    return shown.ljust(len(markup), HIDDEN) if shown.isprintable() else " " * len(markup)


def _only_text(found: re.Match[str]) -> str:
    if optional := found.groupdict().get("optional"):
        return (PREFIX * len(optional)).ljust(len(found[0]), HIDDEN)
    if found.groupdict().get("text") is None:
        return (" " if _BREAKING_TAG.match(found[0]) else HIDDEN) * len(found[0])
    before, after = found.start("text") - found.start(), found.end() - found.end("text")
    return HIDDEN * before + found["text"] + HIDDEN * after


def _restored(text: str, source: str, fillers: str) -> str:
    return re.sub(f"[{fillers}]+", lambda run: source[run.start() : run.end()], text)


def _label(text: str) -> str:
    """Code spans are filler by the time that links are read, so only their length can be compared."""
    text = re.sub(r"`[^`]+`", _as_code, text)
    return " ".join(text.replace(PREFIX, " ").lower().split())
