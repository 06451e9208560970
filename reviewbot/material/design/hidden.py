"""Blanking the text that a rendered page does not show, so that nothing is sent which a reader could not see."""

import posixpath
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from reviewbot.material.design.markdown import front_matter, parse_blocks
from reviewbot.material.design.prose import doc_dialect
from reviewbot.material.pattern import LazyPattern


class Visible(NamedTuple):
    text: str
    unclosed_line: int = 0  # where a comment opens and never closes, so that it hides the rest of the doc


class _Span(NamedTuple):
    start: int
    end: int
    is_unclosed: bool = False


_SHOWN_TAGS = r"<(pre|nowiki|code|source|syntaxhighlight|notextile)\b(?:(?!<\1).)*?</\1>"
_HTML_COMMENT = r"<!--.*?(?:-->|(?P<unclosed>\Z))"
# For each markup or suffix: a pattern that steps over what is shown as code, and captures the `hidden` text.
_PATTERNS = {
    "wiki": rf"(?s){_SHOWN_TAGS}|(?P<hidden>{_HTML_COMMENT}|<includeonly>.*?(?:</includeonly>|\Z))",
    "textile": rf"(?ms){_SHOWN_TAGS}|(?P<hidden>{_HTML_COMMENT}|^###\. .*?(?=\n\n|\Z))",
    "html": rf"(?is)(?P<hidden>{_HTML_COMMENT}|<(?P<tag>script|style|template)\b.*?(?:</(?P=tag)>|\Z))",
    "org": r"(?ims)^ *#\+begin_(src|example|export).*?(?:^ *#\+end_\1|\Z)"
    r"|(?P<hidden>^ *#(?: [^\n]*)?$|^ *#\+begin_comment.*?(?:^ *#\+end_comment|(?P<unclosed>\Z))"
    r"|^(?P<stars>\*+) (?-i:COMMENT\b|[^\n]*:noexport:).*?(?=^(?!(?P=stars)\*)\*+ |\Z))",
    "tex": r"(?s)\\begin\{(verbatim|Verbatim|lstlisting|minted)\}.*?(?:\\end\{\1\}|\Z)|\\verb(\S)[^\n]{0,200}?\2"
    r"|\\(?:url|href)\{[^{}\n]*\}|(?P<hidden>%[^\n]*|\\begin\{comment\}.*?(?:\\end\{comment\}|(?P<unclosed>\Z))"
    r"|(?<![^\s{])\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)|(?<=\\end\{document\})\s*\S.*)|\\.",
    "typst": r"(?s)```.*?(?:```|\Z)|`[^`]*`|\\.|https?://[^\s\]]*|\"[^\"\n]*\""
    r"|(?P<hidden>//[^\n]*|/\*.*?(?:\*/|(?P<unclosed>\Z)))",
    "pod": r"(?ms)(?P<hidden>^=for comment\b.*?(?:\n\n|\Z)|^=begin comment\b.*?(?:^=end comment|(?P<unclosed>\Z)))",
    "rdoc": r"(?ms)(?P<hidden>^#?--$.*?(?:^#?\+\+$|(?P<unclosed>\Z)))",
    ".texi": r"(?ms)@@|(?P<hidden>@c(?:omment)?(?: [^\n]*)?$|^@ignore\b.*?(?:^@end ignore|(?P<unclosed>\Z)))",
    ".t2t": r"(?ms)(?P<hidden>^%%%$.*?(?:^%%%$|(?P<unclosed>\Z))|^%(?![!%])[^\n]*)",
}
_PATTERNS[".texinfo"] = _PATTERNS[".texi"]

# What opens hidden text in Markdown, and what closes it. Browsers treat the last three HTML forms as comments.
_CLOSERS = {"<!--": "-->", "<![CDATA[": "]]>", "<?": "?>", "<!": ">", "{/*": "*/}"}
_HTML_OPENER = r"<!--|<!\[CDATA\[|<\?|<!(?=[A-Za-z])"
_CODE_OR_OPENER = rf"(?s)\\.|(?<!`)(`+)(?!`).{{1,2000}}?(?<!`)\1(?!`)|(?P<opener>{_HTML_OPENER}|\{{/\*)"
_FOOTNOTE = LazyPattern(r"(?m)^ {0,3}\[(\^[^\s\]]+)\]:.*(?:\n(?! {0,3}\[\^[^\s\]]+\]:).+)*")
_MAY_HIDE = LazyPattern(r"<[!?]|\{/\*|\]:")

_RST_MARKUP = LazyPattern(r"( *(?:(?:[-*+]|#\.|\d+\.) +)?)\.\.(?: +(.*))?")
_RST_NOT_A_COMMENT = LazyPattern(r"[^\W_][\w.+:-]* ?::( |$)|_\S|\[(#?[\w.+:-]*|\*)\]( |$)|\|\S")
_RST_CODE = LazyPattern(r"(?i)[\w:-]*(code|code-block|literal|math|raw|doctest|mermaid|graph|graphviz|uml|output) ?::")
_RST_UNDERLINE = LazyPattern(r"([^\w\s])\1{2,}")
_ASCIIDOC_DELIMITER = LazyPattern(r"/{4,}|-{4,}|\.{4,}|\+{4,}|```(?=[^`]*$)")


def without_hidden(text: str, path: str) -> Visible:
    """`text` without its comments and the like. Every line keeps its number, and a comment shown as code stays."""
    kept, position, unclosed_line = [], 0, 0
    for opening, end, is_unclosed in _hidden(text, path):
        if end > position:
            start = max(opening, position)
            kept += [text[position:start], "\n" * text.count("\n", start, end)]
            position = end
            unclosed_line = text.count("\n", 0, start) + 1 if is_unclosed else 0
    return Visible("".join(kept) + text[position:], unclosed_line)


def is_own_record(text: str) -> bool:
    """Whether reviewbot wrote this decision record. A doc that only shows one, as code, is not."""
    if "reviewbot" not in text:
        return False
    mark = re.compile(r"\breviewbot: *\d")
    in_front_matter = str((front_matter(text).fields or {}).get("reviewbot", ""))[:1].isdigit()
    return in_front_matter or any(mark.search(text, start, end) for start, end, _ in _markdown(text, is_mdx=True))


def _hidden(text: str, path: str) -> list[_Span]:
    markup, suffix = doc_dialect(path), posixpath.splitext(path)[1].lower()
    if markup == "markdown":
        return _markdown(text, is_mdx=suffix == ".mdx")
    if markup in ("rst", "asciidoc"):
        lines, starts = [line.expandtabs().rstrip() for line in text.split("\n")], _line_starts(text)
        spans = _rst(lines) if markup == "rst" else _asciidoc(lines)
        return [_Span(starts[start], starts[end], is_unclosed) for start, end, is_unclosed in spans]
    pattern = _PATTERNS.get(markup) or _PATTERNS.get(suffix)
    found = re.finditer(pattern, text) if pattern else ()
    return [_Span(*each.span(), each["unclosed"] is not None) for each in found if each["hidden"]]


def _line_starts(text: str) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in text.split("\n"))]


def _markdown(text: str, is_mdx: bool) -> list[_Span]:
    """Comments, and link definitions and footnotes that nothing refers to, such as `[//]: # (a comment)`."""
    if not _MAY_HIDE.search(text):
        return []
    starts = _line_starts(text)
    without_definitions = re.sub(r"(?m)^[ >]*\[[^\[\]]+\]:", "", text)
    used = {_label(found) for found in re.findall(r"\[([^\[\]]{1,999})\]", without_definitions)}
    spans: list[_Span] = []
    done, mdx_ends = 0, text.rfind("*/}") if is_mdx else -1
    for token in parse_blocks(text):
        if not token.map:
            continue
        start, end = max(starts[token.map[0]], done), starts[token.map[1]]
        found: list[_Span] = []
        if token.type == "html_block":
            found = list(_in_html_block(text, start, end))
        elif token.type == "inline":
            footnotes = (note for note in _FOOTNOTE.finditer(text, start, end) if _label(note[1]) not in used)
            comments = _in_paragraph(text, start, end, is_mdx=start < mdx_ends)
            found = sorted([*comments, *(_Span(*note.span()) for note in footnotes)])
        elif token.type == "definition" and _label(token.meta["label"]) not in used:
            # RFC templates put `[summary]: #summary` under each heading, and that hides nothing.
            is_anchor = re.fullmatch(r"#[\w-]+", token.meta["url"]) and not token.meta["title"]
            found = [] if is_anchor else [_Span(start, end)]
        spans += found
        done = max([done, *(span.end for span in found)])
    return spans


def _label(text: str) -> str:
    return " ".join(text.casefold().split())


def _in_html_block(text: str, position: int, end: int) -> Iterator[_Span]:
    """Here a comment continues past blank lines, and to the end of the doc if nothing closes it."""
    while opener := re.compile(_HTML_OPENER).search(text, position, end):
        closer = _CLOSERS[opener[0]]
        closed = text.find(closer, opener.start() + 2)
        position = len(text) if closed < 0 else closed + len(closer)
        yield _Span(opener.start(), position, is_unclosed=closed < 0)


def _in_paragraph(text: str, position: int, end: int, is_mdx: bool) -> Iterator[_Span]:
    """Here an opener that is not closed within the paragraph is shown as text."""
    never_closed = set() if is_mdx else {"{/*"}
    while found := re.compile(_CODE_OR_OPENER).search(text, position, end):
        position, opener = found.end(), found["opener"]
        if opener and opener not in never_closed:
            closed = text.find(_CLOSERS[opener], found.start() + 2, len(text) if opener == "{/*" else end)
            if closed < 0:
                never_closed.add(opener)
            else:
                position = closed + len(_CLOSERS[opener])
                yield _Span(found.start(), position)


def _rst(lines: list[str]) -> Iterator[_Span]:
    """By line index: each `..` that is no directive, target, footnote or substitution, with what is indented below."""
    index, paragraph_indent = 0, None
    while index < len(lines):
        line, following = lines[index], index + 1
        markup = _RST_MARKUP.fullmatch(line)
        if markup and (_indent(line) != paragraph_indent or markup[1].strip()):
            said, paragraph_indent = markup[2] or "", None
            is_comment = not _RST_NOT_A_COMMENT.match(said)
            is_bare = not said and not "".join(lines[following : following + 1])  # it takes no block with it
            if (is_comment and not is_bare) or _RST_CODE.match(said):
                following = _end_of_block(lines, following, len(markup[1]))
                if is_comment:
                    yield _Span(index, following)
        elif line.endswith("::") and not "".join(lines[following : following + 1]):  # a literal block follows
            margin = len(line) - len(re.sub(r"^ *(?:(?:[-*+]|#\.|\d+\.) +)?", "", line))
            following, paragraph_indent = _end_of_block(lines, following, margin), None
        else:
            is_item = re.match(r" *(?:[-*+]|#\.|\d+\.|:[^:]+:)( |$)", line)
            paragraph_indent = _indent(line) if line and not is_item and not _RST_UNDERLINE.fullmatch(line) else None
        index = following


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _end_of_block(lines: list[str], start: int, margin: int) -> int:
    return next((i for i in range(start, len(lines)) if lines[i] and _indent(lines[i]) <= margin), len(lines))


def _asciidoc(lines: list[str]) -> Iterator[_Span]:
    """By line index: `//` lines, `////` blocks, and the block or paragraph after `[comment]`."""
    index = 0
    while index < len(lines):
        line, above, following = lines[index], lines[index - 1] if index else "", index + 1
        is_comment = line.startswith("////") or above == "[comment]"
        underlines_a_title = line[:1] in "-+" and above[:1].isalnum() and abs(len(above) - len(line)) < 2
        opener = _ASCIIDOC_DELIMITER.match(line) if not underlines_a_title else None
        closer = opener[0] if opener and opener[0] in (line, "```") else "--" if is_comment and line == "--" else None
        if closer or above == "[comment]":
            closed = next((i for i in range(following, len(lines)) if lines[i] == (closer or "")), None)
            following = len(lines) if closed is None else closed + 1
            if is_comment:
                yield _Span(index, following, is_unclosed=bool(closer) and closed is None)
        elif line.startswith("//") and not line.startswith("///"):
            yield _Span(index, following)
        index = following
