"""The blocks of a Markdown text, and the front matter of any doc."""

import re
import tomllib
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from reviewbot.material.pattern import LazyPattern

if TYPE_CHECKING:
    from markdown_it.token import Token

_FRONT_MATTER = LazyPattern(r"\A\s*(---|\+\+\+) *\n(.*?)\n(?:\1|\.\.\.) *(?:\n|\Z)", re.DOTALL)


class Heading(NamedTuple):
    start: int  # the index of its first line
    end: int  # the index of the line after it
    level: int
    text: str


class FrontMatter(NamedTuple):
    source: str = ""  # with its delimiters
    fields: dict[str, Any] | None = None  # by lower-case name; None if it does not parse


def parse_blocks(text: str) -> "list[Token]":
    """Each token's `map` counts lines as git does. Link definitions are tokens too."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"inline_definitions": True}).disable("inline")
    return parser.parse(text.replace("\r", " "))


def headings(blocks: "list[Token]") -> list[Heading]:
    return [
        Heading(token.map[0], token.map[1], int(token.tag[1]), blocks[index + 1].content)
        for index, token in enumerate(blocks)
        if token.type == "heading_open" and token.map
    ]


def code_lines(blocks: "list[Token]") -> set[int]:
    """The indexes of the lines that are inside a fence. The opening line, which may hold a directive, is not."""
    fences = (token.map for token in blocks if token.type == "fence" and token.map)
    return {index for start, end in fences for index in range(start + 1, end)}


def front_matter(text: str) -> FrontMatter:
    if not (found := _FRONT_MATTER.match(text)):
        return FrontMatter()
    import yaml

    with suppress(yaml.YAMLError, ValueError, RecursionError):
        # With BaseLoader every YAML value stays text.
        fields = tomllib.loads(found[2]) if found[1] == "+++" else yaml.load(found[2], yaml.BaseLoader)
        if isinstance(fields, dict):
            return FrontMatter(found[0], {name.lower(): value for name, value in fields.items()})
    return FrontMatter(found[0])
