"""A text as it reads when rendered, with every character still in its place.

Markup is overwritten, never cut out, so a position means the same in the source and in each reading of it. A renderer
would lose the positions, and would swallow the operators in `2*3*4` or in a wrapped line that starts with `>`.
"""

import html
import re
from collections.abc import Collection
from typing import NamedTuple

from reviewbot.debate.quotes.layout import CODE, PREFIX, lay_out
from reviewbot.debate.quotes.syntax import SYNTAX
from reviewbot.material.design.prose import Dialect

HIDDEN = "\0"

_BREAKING_TAG = re.compile(r"</?(?:br|dd|div|dt|h[1-6r]|li|p|summary|t[dhr])\b")
_STRUCK = r"<(del|s|strike)>[^<]*</\1>"
_DEFINITION = r"(?m)^ {0,3}\[([^\[\]\n]+)\]:"
_SPELLED = r"&#?\w{2,8};|(?<=\d)<sup>(?=[-\d])|(?<= )---?(?= )|:(?:pep|rfc):`\d+(?:#[\w-]+)?`"
_CHARACTERS = {
    "<sup>": "^",
    "--": "–",
    "---": "—",
    "dots": "…",
    "ldots": "…",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textquotesingle": "'",
    "textbackslash": "\\",
    "textasciitilde": "~",
    **dict.fromkeys(("~", ",", ""), " "),
}


class Rendered(NamedTuple):
    """Line ends remain only where a paragraph, list item, table row or line of code ends."""

    plain: str  # without inline markup, line prefixes and footnotes
    prefixed: str  # without inline markup
    struck: list[tuple[int, int]]
    code_lines: Collection[int]  # counted from 0


def render(source: str, dialect: Dialect | None) -> Rendered:
    """`source` is source code if it has no dialect."""
    text, code_lines = lay_out(source, dialect)
    struck = []
    if dialect:
        text = _hide_inline(text, dialect, link_labels(source))
        patterns = filter(None, (_STRUCK, SYNTAX[dialect].struck))
        struck = sorted(found.span() for pattern in patterns for found in re.finditer(pattern, text))
    plain = text
    if dialect and (notes := SYNTAX[dialect].notes):
        plain = re.sub(notes, lambda note: HIDDEN * len(note[0]), text)
        text = re.sub(notes, _in_brackets, text)
    plain, text = _restored(plain, source, CODE), _restored(text, source, CODE + PREFIX)
    return Rendered(plain.replace(PREFIX, " "), text, struck, code_lines)


def render_quote(quote: str, dialect: Dialect, labels: Collection[str]) -> str:
    """A quote without the inline markup that it kept or gained. In a quote, `__init__` is a name."""
    text = re.sub(r"\b__[a-z_]+__\b", _as_code, quote.replace("\n", " "))
    return _restored(_hide_inline(text, dialect, labels), quote, CODE + PREFIX)


def link_labels(source: str) -> set[str]:
    return {_label(label) for label in re.findall(_DEFINITION, source)}


def _hide_inline(text: str, dialect: Dialect, labels: Collection[str]) -> str:
    def reference(link: re.Match[str]) -> str:
        return _only_text(link) if _label(link["label"] or link["text"]) in labels else link[0]

    syntax = SYNTAX[dialect]
    text = re.sub(syntax.literal, _as_code, text)
    text = re.sub("|".join(filter(None, (_SPELLED, syntax.spelled))), _spelled_out, text)
    for rule in syntax.rules:
        text = re.sub(rule, _only_text, text)
    if labels:
        text = re.sub(r"\[(?P<text>[^\[\]\n]+)\](?:\[(?P<label>[^\[\]\n]*)\])?(?!:\s*\S*[/#])", reference, text)
    return re.sub(rf"(?m)^{PREFIX}*\|.*", lambda row: row[0].replace("|", PREFIX), text)


def _as_code(found: re.Match[str]) -> str:
    inner = next((name for name, text in found.groupdict().items() if name.startswith("text") and text is not None), 0)
    if not inner and found[0].startswith("\\"):
        return HIDDEN + CODE
    # A line prefix inside a wrapped code span is still a prefix. In HTML and Pod, an entity is still spelled out.
    parts = re.split(rf"({PREFIX}+|&#?\w{{2,8}};|E<\w+>)" if found[0][0] in "<C" else f"({PREFIX}+)", found[inner])
    code = "".join(part if index % 2 else CODE * len(part) for index, part in enumerate(parts))
    return (HIDDEN * (found.start(inner) - found.start()) + code).ljust(len(found[0]), HIDDEN)


def _in_brackets(note: re.Match[str]) -> str:
    return f"{' ('.ljust(note.start('text') - note.start(), HIDDEN)}{note['text']})".ljust(len(note[0]), HIDDEN)


def _spelled_out(found: re.Match[str]) -> str:
    markup = found[0]
    if markup.startswith(":"):
        shown = f"{markup[1:4].upper()} {markup[6:-1].partition('#')[0]}"
    elif markup.startswith("E<"):
        shown = html.unescape(f"&{'#' * markup[2].isdigit()}{markup[2:-1]};")
    else:
        shown = _CHARACTERS.get(markup.strip("\\{} ")) or html.unescape(markup)
    return shown[: len(markup)].ljust(len(markup), HIDDEN) if shown.isprintable() else " " * len(markup)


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
