"""What each markup language does not show, as patterns. They meet a paragraph with its wrapped lines joined."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reviewbot.material.design.prose import Dialect


class Syntax(NamedTuple):
    markers: str  # that start a line: bullets, heading marks and their like
    literal: str  # shown as it stands: code spans, and characters behind a backslash. Around `text*`, marks are hidden
    rules: Sequence[
        str
    ]  # each hides what it matches, but for its `text`. An `optional` group is forgiven as a prefix is
    struck: str = ""
    notes: str = ""  # a footnote whose `text` stands in the middle of a sentence
    spelled: str = ""  # what stands for another character
    code_block: tuple[str, str] | None = None  # its first and last line, where no fence marks it


def _emphasis(mark: str) -> str:
    """Text between two marks that hug it. A mark that follows a word or a bracket is an operator, or part of a name."""
    one, mark = re.escape(mark[0]), re.escape(mark)
    if one == "_":
        inner, after = r"(?<=[^\W_])_+(?=[^\W_])", r"(?!\w)"
    else:
        inner, after = (rf"(?!{mark}){one}" if mark != one else rf"(?<=\s){one}(?=\s)"), r"(?!\d)"
    text = rf"(?P<text>(?:[^{one}\n]|{inner}){{1,2000}}?)"
    return rf"{mark}(?<![A-Za-z0-9)\]{one}]{mark})(?![\s{one}]){text}(?<!\s){mark}{after}"


_TAGS = (
    "a|abbr|b|big|cite|code|em|font|i|img|input|ins|kbd|mark|samp|small|span|strong|sub|sup|tt|u|var"
    "|blockquote|br|center|dd|details|div|dl|dt|h[1-6]|hr|li|ol|p|pre|summary|table|tbody|td|th|thead|tr|ul"
)
_TAG = rf"</?(?:{_TAGS})(?:\s+[\w-]+=[^<>\n]*)? ?/?>"
_BULLET = r"[-*+•]\s+(?:\[[ xX]\]\s+)?|\d{1,3}[.)]\s+"
_ESCAPED = r"\\[!-/:-@\[-`{-~]"
_LABEL = r"(?P<text>(?:[^\[\]\n]|\[[^\[\]\n]*\]){0,500})"
_TARGET = r"\((?:[^()\n]|\([^()\n]*\)){0,2000}\)"
_DASHES = r"(?<=\w)---?(?=\w)"
_HTML_CODE = r"<(?P<tag>code|tt|nowiki|math|notextile)>(?P<text>[^\n]{0,2000}?)</(?P=tag)>"
_BOLD = _emphasis("**")  # which models add to a quote from any doc
_NESTING = 3


def _between(mark: str, name: str = "text") -> str:
    """Text between two marks that hug it, with a space or punctuation outside them, as Org and Textile have it."""
    mark = re.escape(mark)
    return (
        rf"(?<![^\s\0\2(\[{{'\"“*/_|-]){mark}(?P<{name}>[^\s{mark}](?:[^\n]{{0,500}}?\S)??){mark}"
        rf"(?![^\s\0\2)\]}}'\"”*/_|.,;:!?\[-])"
    )


_MARKDOWN = Syntax(
    markers=rf"{_BULLET}|#{{1,6}}\s+|\[![A-Z]+\]|:::\w*|\[\^[\w-]+\]:",
    literal=rf"{_ESCAPED}|(?<!`)(`{{1,3}})(?!`)[^\n]+?(?<!`)\1(?!`)",
    rules=[
        r"<(?P<text>(?:https?://|mailto:|\[REDACTED:)[^\s<>]+)>",
        r"\[\^[\w-]+\]",
        rf"!\[{_LABEL}\]{_TARGET}",
        rf"\[{_LABEL}\]{_TARGET}",
        _TAG,
        r"(?<!\w)<(?P<component>[A-Z][\w.]*)(?: [^<>\n]*)?>(?P<text>[^<\n]*)</(?P=component)>|<[A-Z][^<>\n]*/>",
        *map(_emphasis, ("***", "**", "*", "___", "__", "_")),
    ],
    struck=r"~~[^~\n]+~~|(?<![\w~])~[^\s~](?:[^~\n]*[^\s~])?~(?!\w)",
    notes=r"(?<=[a-z.,])\^\[(?=[^\[\]]* )(?P<text>[^\[\]]{1,4000})\]",  # Quarto's and R Markdown's
)
_TEX_STYLES = (
    "emph|text(?:bf|it|tt|sc|sf|rm|sl|up|normal|subscript)?|underline|uline|ul|mbox|enquote|url|path|code|texorpdfstring"
    "|title|caption|chapter|(?:sub){0,2}section|(?:sub)?paragraph"
)
SYNTAX: dict[Dialect, Syntax] = {
    "markdown": _MARKDOWN,
    "text": _MARKDOWN._replace(markers=rf"{_BULLET}|#{{1,6}}\s+"),
    "html": Syntax(markers=_BULLET, literal=_HTML_CODE, rules=[_TAG, _BOLD], code_block=(r"\s*<pre\b", r".*</pre>")),
    "rst": Syntax(
        markers=rf"{_BULLET}|#\.\s+|\|\s+(?!.*\|$)|\.\. (?:[\w-]+::|\[[#\w-]+\])",
        literal=rf"{_ESCAPED}|``[^\n]+?``(?!`)",
        rules=[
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
    ),
    "asciidoc": Syntax(
        markers=rf"{_BULLET}|(?:\*+|\.+|=+)\s+|\.(?=[A-Z])|(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):\s+",
        literal=r"\\[*_`#+{\[<]|`[^`\n]+`",
        rules=[
            r"footnote:\w*\[[^\[\]\n]*\]",
            r"\b(?:https?|link|xref|mailto|kbd|btn|pass|image):[^\s\[\]]{0,500}\[(?P<text>[^\[\]\n^]+)\^?\]",
            r"<<[\w#.-]+, ?(?P<text>[^<>\n]+)>>",
            r"\[\[[\w-]+\]\]|\[\.[\w.-]+\](?=[#*_`])",
            *map(_emphasis, ("**", "*", "__", "_", "##", "#", "+")),
        ],
        struck=r"line-through\]#[^#\n]+#",
    ),
    "org": Syntax(
        markers=rf"{_BULLET}|\*+\s+|(?i:#\+\w+:?)|\[fn:[\w-]+\]|:[A-Z_]+:",
        literal=f"{_between('=')}|{_between('~', 'text2')}",
        rules=[
            r"\[\[[^\[\]\n]+\]\[(?P<text>(?:[^\[\]\n]|\[[^\[\]\n]*\]){1,500})\]\]",
            r"\[\[(?P<text>[^\[\]\n]+)\]\]",
            r"\[fn:[\w-]+\]|<<[\w -]+>>",
            _BOLD,
            *map(_between, "*/_"),
        ],
        struck=_between("+"),
        notes=r"\[fn:[\w-]*:(?P<text>[^\[\]\n]+)\]",
        spelled=_DASHES,
        code_block=(r"(?i)\s*#\+begin_(?:src|example)", r"(?i)\s*#\+end_(?:src|example)"),
    ),
    "wiki": Syntax(
        markers=r"[*#:;]+\s*|=+\s*|!\s",
        literal=_HTML_CODE,
        rules=[
            r"\[\[[^\[\]|\n]+\|(?P<text>[^\[\]\n]+)\]\]",
            r"\[\[(?P<text>[^\[\]\n]+)\]\]",
            r"\[(?:https?|mailto):[^\s\[\]]+ (?P<text>(?:[^\[\]\n]|\[[^\[\]\n]*\]){1,500})\]",
            r"\[https?:[^\s\[\]]+\]|<ref [^<>\n]*/>|'{2,5}|(?m:=+ *$)",
            _TAG,
            _BOLD,
        ],
        notes=r"<ref(?: [^<>\n]*)?(?<!/)>(?P<text>(?:(?!<ref)[\s\S]){1,4000}?)</ref>",
        code_block=(r"\s*<(?:pre|source|syntaxhighlight)\b", r".*</(?:pre|source|syntaxhighlight)>"),
    ),
    "textile": Syntax(
        markers=r"[*#]+\s+|(?:h[1-6]|p|bq|fn\d+)(?:\([^()]*\)|[<>=])*\.\s+",
        literal=f"{_HTML_CODE}|{_between('@', 'text2')}",
        rules=[
            r"\"(?P<text>[^\"\n]{1,500})\":[^\s<>|]*[\w/=#]",
            r"(?<=[^\s\0])(?P<optional>\[\d{1,3}\])(?!\w)|(?<=\|)_\.",
            _TAG,
            *map(_emphasis, ("**", "__")),
            *map(_between, "*_+"),
        ],
        struck=_between("-"),
        code_block=(r"bc(?:\([^()]*\))?\.|\s*<pre\b", r"\s*$|.*</pre>"),
    ),
    "tex": Syntax(
        markers=r"\\item\b\s*|\\(?:begin|end)\{\w+\*?\}",
        literal=r"\\[%$&#_{}]|\\(?:verb|lstinline)(?P<bar>[^\w\s{])(?P<text>[^\n]{0,500}?)(?P=bar)"
        r"|\$(?P<text2>[^$\n]{1,500})\$|\\\((?P<text3>[^\n]{1,500}?)\\\)",
        rules=[
            r"\\(?:label|index)\{[^{}\n]*\}|\\[/@-]|\\(?:noindent|tightlist)\b|(?<![A-Za-z])\{\}",
            r"(?P<optional>\\(?:cite[pt]?|autocite)(?:\[[^\[\]\n]*\])?\{[^{}\n]*\})",
            r"\{(?P<text>[\[\]])\}",
            *[
                rf"(?:\\(?:{_TEX_STYLES})\*?\{{|\\href\{{[^{{}}\n]*\}}\{{|\\hyperref\[[^\[\]\n]*\]\{{"
                r"|\{\\(?:em|bf|it|tt|bfseries|itshape) )(?P<text>[^{}\n]*)\}"
            ]
            * _NESTING,
            _BOLD,
        ],
        struck=r"\\(?:sout|st|xout|cancel)\{[^{}\n]*\}",
        notes=r"\\footnote\{(?P<text>(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\}){1,4000})\}",
        spelled=rf"{_DASHES}|~|\\[ ,\\]"
        r"|\\(?:text(?:less|greater|bar|quotesingle|backslash|asciitilde)|l?dots)\b(?:\{\}| )?",
        code_block=(r"\s*\\begin\{(?:[vV]erbatim|lstlisting|minted)", r".*\\end\{(?:[vV]erbatim|lstlisting|minted)"),
    ),
    "typst": Syntax(
        markers=rf"{_BULLET}|=+\s+|/\s+",
        literal=rf"{_ESCAPED}|`[^`\n]+`|\$(?P<text>[^$\n]{{1,500}})\$",
        rules=[
            r"(?<!\w)<[\w:.-]+>",
            *[
                r"#(?:strong|emph|link|underline|highlight|smallcaps|text|quote|sub)"
                r"(?:\((?:\"[^\"\n]*\"|\([^()\n]*\)|[^()\"\n]){0,500}\))?\[(?P<text>[^\[\]\n]*)\];?"
            ]
            * _NESTING,
            r"#(?:link|raw)\(\"(?P<text>[^\"\n]*)\"\)",
            *map(_emphasis, ("**", "*", "_")),
        ],
        struck=r"#strike\[[^\[\]\n]*\]",
        notes=r"#footnote\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\]){1,4000})\]",
        spelled=f"{_DASHES}|~",
    ),
    "pod": Syntax(
        markers=r"=(?:head\d|item(?: +(?:\*|\d+\.?)(?!\S))?|over.*|back|pod|cut)\s*",
        literal=r"C<<+ +(?P<text>[^\n]{1,500}?) +>>+|C<(?P<text2>(?:[^<>\n]|E<\w+>)*)>",
        rules=[
            r"[XZ]<[^<>\n]*>",
            *[r"(?<![A-Z])[BICFSL]<(?P<text>[^<>|\n]*)(?:\|[^<>\n]*)?>"] * _NESTING,
            r"[BI]<<+ +(?P<text>[^\n]{1,500}?) +>>+",
            _BOLD,
        ],
        spelled=r"E<\w{1,8}>",
        code_block=(r"[ \t]+\S", r""),
    ),
    "rdoc": Syntax(
        markers=rf"{_BULLET}|=+\s*",
        literal=rf"{_HTML_CODE}|(?<![\w+])\+(?P<text2>[\w:.#/?!=-]+)\+(?![\w+])",
        rules=[
            r"\{(?P<text>[^{}\n]+)\}\[[^\s\[\]]+\]",
            r"(?<=\w)\[(?:https?|link|rdoc-ref):[^\s\[\]]+\]",
            _TAG,
            *map(_emphasis, ("**", "*", "_")),
        ],
    ),
}
