"""Takes a record apart into its front matter, sections and statements, whatever markup it is written in."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from reviewbot.material.design.hidden import without_hidden
from reviewbot.material.design.markdown import FrontMatter, front_matter
from reviewbot.material.design.prose import dialect
from reviewbot.text import visible

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_READ_CHARACTERS = 100_000
MAX_STATEMENT_CHARACTERS = 1_000

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LOWER_CASE_FIELD = re.compile(r"[\W_]*[\w -]{1,20}[*_]*:")
# The parser reads Markdown, so other markups' headings, code and links are rewritten as Markdown first.
_AS_MARKDOWN: dict[str | None, list[tuple[str, Any]]] = {
    "asciidoc": [
        (r"^(?:-{4,}|\.{4,})$", "```"),
        (r"^(={1,6}) ", lambda found: f"{'#' * len(found[1])} "),
        (r"(?:link|xref):([^\s\[]{1,200})\[([^\[\]]*)\]", r"[\2](\1)"),
        (r"^:rev(?=date:)", ":"),
    ],
    "rst": [
        (r"^([*#~^\"+])\1{2,} *$", "---"),
        (r"^(?:={3,}|-{3,}) *\n *(?=.+\n(?:={3,}|-{3,}) *$)", "\n"),
        (r"(?::doc:)?`([^`<>]{0,200})<([^`<>]{1,200})>`_{0,2}", r"[\1](\2)"),
    ],
    "org": [(r"^(\*{1,6}) ", lambda found: f"{'#' * len(found[1])} ")],
}


@dataclass
class Section:
    heading: str = ""  # as markup
    level: int = 0
    statements: list[str] = field(default_factory=list)  # paragraphs, list items and lines that start a new sentence
    tables: list[list[list[str]]] = field(default_factory=list)  # of rows, of cells
    code: list[str] = field(default_factory=list)  # the lines of its code blocks


class RecordMarkup:
    def __init__(self, path: str, text: str) -> None:
        text = text[:MAX_READ_CHARACTERS].removeprefix("\ufeff").replace("\r\n", "\n").replace("\xa0", " ")
        text = unicodedata.normalize("NFC", _TERMINAL_COLOUR.sub("", text))
        front = front_matter(text)
        self.front_matter = _fields_of(front)
        body = without_hidden(text.removeprefix(front.source), path).text
        for pattern, replacement in _AS_MARKDOWN.get(dialect(path), ()):
            body = re.sub(pattern, replacement, body, flags=re.MULTILINE)
        self._references: dict[str, Any] = {}
        self.sections = _sections(_parser(blocks_only=True).parse(body, self._references))

    def plain(self, markup: str) -> str:
        """One line as a reader sees it: without links' addresses, emphasis, tags and what is struck out."""
        parts, struck_out = [], 0
        for token in self._inline(markup):
            struck_out += {"s_open": 1, "s_close": -1}.get(token.type, 0)
            if not struck_out and token.type in ("text", "text_special", "code_inline", "image"):
                parts.append(token.content)
            elif token.type.endswith("break") or token.content.startswith("<br"):
                parts.append(" ")
        return " ".join(visible("".join(parts)).split())

    def links(self, markup: str) -> list[str]:
        return [str(token.attrs["href"]) for token in self._inline(markup) if token.type == "link_open"]

    def _inline(self, markup: str) -> list["Token"]:
        parsed = _parser(blocks_only=False).parseInline(markup[:MAX_STATEMENT_CHARACTERS], self._references)
        return parsed[0].children or []


@cache
def _parser(*, blocks_only: bool) -> "MarkdownIt":
    """Inline markup is slow to parse, so it is left until a statement is needed."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt().enable(["table", "strikethrough"]).disable("html_block")
    return parser.disable("inline") if blocks_only else parser


def _sections(tokens: list["Token"]) -> list[Section]:
    """The first one is what stands above the first heading."""
    sections = [Section()]
    for before, token in zip([None, *tokens], tokens, strict=False):
        section = sections[-1]
        if token.type in ("fence", "code_block"):
            section.code += token.content.split("\n")
        elif token.type == "table_open":
            section.tables.append([])
        elif token.type == "tr_open":
            section.tables[-1].append([])
        elif token.type == "inline" and before:
            if before.type == "heading_open":
                # Lines of fields with a rule under them are a heading to Markdown, though their author meant none.
                *above, heading = token.content.split("\n")
                if before.markup == "-" and len(sections) > 1 and ":" in heading.rstrip(":"):
                    section.statements += _statements(token.content)
                else:
                    section.statements += above
                    sections.append(Section(heading, int(before.tag[1])))
            elif before.type in ("th_open", "td_open"):
                section.tables[-1][-1].append(token.content)
            else:
                section.statements += _statements(token.content)
    return sections


def _statements(paragraph: str) -> list[str]:
    """Joins wrapped lines: those in an open bracket, and those that start in lower case and are no `label: value`."""
    statements: list[list[str]] = []
    for line in map(str.strip, re.split(r"\\?\n|<br ?/?>", paragraph)):
        above = statements[-1][-1] if statements else ""
        is_lower_case = line.lstrip("*_`(\"'")[:1].islower() and not _LOWER_CASE_FIELD.match(line)
        if statements and (is_lower_case or above.count("(") > above.count(")")):
            statements[-1].append(line)
        else:
            statements.append([line])
    return [" ".join(lines) for lines in statements]


def _fields_of(front: FrontMatter) -> list[str]:
    """As `label: value` statements. Front matter that does not parse is read line by line, as a person would."""
    if front.fields is None:
        return front.source.replace('"', "").splitlines()
    groups = [front.fields, *(front.fields.get(name) for name in ("adr", "extra", "params", "metadata"))]
    return [statement for group in groups if isinstance(group, dict) for statement in _flattened(group)]


def _flattened(fields: dict[str, object]) -> Iterator[str]:
    for label, value in fields.items():
        for each in value[:50] if isinstance(value, list) else [value]:
            if isinstance(each, dict):  # such as a template's `{proposed | accepted}`
                yield f"{label}: {', '.join(list(each)[:50])}"
            elif not isinstance(each, list):
                yield f"{label}: {' '.join(str(each)[:MAX_STATEMENT_CHARACTERS].split())}"
