"""Which parts of a text are configuration, and which are code.

An unquoted value is a literal in configuration and a name in code.
A file's path decides. In a document, or without a path, each code block's language does.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from reviewbot.material.pattern import LazyPattern

Language = Literal["configuration", "code", "unknown"]

# File extensions, the names of files that have none, and the languages of code blocks.
_NAMES: dict[Language, str] = {
    "configuration": """
        properties java-properties jproperties props yaml yml env dotenv envrc ini cfg cnf conf config dosini toml
        hocon xml plist secrets credentials npmrc yarnrc pypirc gitconfig s3cfg service systemd compose docker-compose
        dockerfile docker containerfile makefile make mk procfile sh bash zsh fish shell console shell-session bat cmd
    """,
    "code": """
        py pyi python rb rake ruby go golang cs csharp c# fs vb java kt kts kotlin scala groovy gradle js mjs cjs jsx
        javascript ts mts cts tsx typescript rs rust c h cc cpp hpp c++ m swift dart php ex exs elixir erl lua pl
        proto protobuf graphql gql prisma tf hcl terraform mermaid mmd plantuml puml dot d2
    """,
}
_LANGUAGES = {name: language for language, names in _NAMES.items() for name in names.split()}
_DOCUMENTS = ("md", "mdx", "markdown", "rst", "adoc", "asciidoc")
# Such as `.env.local`, `Dockerfile.test` and `application.yml.j2`.
_CONFIGURATION_VARIANT = LazyPattern(r"(?:\.(?:env|ya?ml|properties|ini|conf|cfg|toml|xml|sh)|dockerfile)[.-][^/]*$")
# In translations, `password: Contraseña` is the label of a field. Reading them as code keeps such words.
_TRANSLATIONS = LazyPattern(r"(?:^|/)(?:locales?/|i18n/|l10n/|translations?/|\w*messages(?:_\w+)?\.properties$)")

# A Markdown parser would be slower than the whole scan, and would not know the other two formats.
_BLOCK = LazyPattern(
    r"""
    \n (?: [ \t>]{0,40}+ (?:[-*]\ |\d\.\ )? (?P<fence>`{3,}+|~{3,}+) [ {.]{0,3} (?P<markdown>[\w#+-]*+) [^`\n]*+ (?=\n)
           (?s:.*?) (?:\n[ \t>*/\#]{0,40}+(?P=fence)|\Z)
         | \[(?:source)?,\ ?(?P<asciidoc>[\w#+-]++)[^\n]*+ \n(?:\..*\n)? ---- (?s:.*?) (?:\n----|\Z)
         | (?P<indent>\ {0,40}+) \.\.\ (?:code-block|code|sourcecode)::\ (?P<rest>[\w#+-]++) .*
           (?>(?:\n(?:(?P=indent)[ \t].*|\r?(?=\n)))*) )
    """,
    re.VERBOSE,
)
# What most programming languages take as a string or a comment. One that is not closed runs to the end.
_STRING_OR_COMMENT = LazyPattern(
    r"""
      "{3} (?s:.*?) (?:"{3}|\Z) | '{3} (?s:.*?) (?:'{3}|\Z) | `[^`]*+`? | @"(?>(?:[^"]++|"")*)"?
    | r\#"(?s:.*?)(?:"\#|\Z)
    | "(?>(?:[^"\\\n]++|\\(?s:.))*)"? | '(?>(?:[^'\\\n]++|\\.)*)'? | //.* | \#.* | /\* (?s:.*?) (?:\*/|\Z)
    | <<[-~<]?["']?([A-Z_]{2,30})\b (?s:.*?) (?:\n[ \t]*+\1\b|\Z) | \[\[ (?s:.*?) (?:\]\]|\Z) | --\ .*
    """,
    re.VERBOSE,
)
# A line of a settings file: a blank, a comment, a section or a key with a value that has no call or statement in it.
_SETTINGS_LINE = LazyPattern(
    r"\s*+ (?: \#.* | \[[\w .-]++\] | (?:-\ )? (?!self\.|this\.) [\w.-]++ \ *+ [=:] [^(){}\[\]]*+ (?<![,;]) )? \r?",
    re.VERBOSE,
)
_REACH = 300


class _Block(NamedTuple):
    start: int
    end: int
    language: Language


class Languages:
    def __init__(self, text: str, path: str = "") -> None:
        self._text, self._path = text, path.lower()
        self._strings: dict[_Block, list[tuple[int, int]]] = {}

    @property
    def is_settings_file(self) -> bool:
        """A file in which no line is a shell command, so that the spaces in `NAME=a b` belong to the value."""
        return bool(re.search(r"\.(?:env|properties|ini)\b", self._path))

    def at(self, position: int) -> Language:
        block = self._block_at(position)
        return block.language if block else "unknown"

    def is_program_text(self, position: int) -> bool:
        """In code, and outside its strings and comments, which may hold configuration or prose."""
        block = self._block_at(position)
        if not block or block.language != "code":
            return False
        if block not in self._strings:
            found = _STRING_OR_COMMENT.finditer(self._text, block.start, block.end)
            self._strings[block] = [match.span() for match in found]
        strings = self._strings[block]
        index = bisect_right(strings, position, key=lambda string: string[0])
        return index == 0 or strings[index - 1][1] <= position

    def looks_like_settings(self, position: int) -> bool:
        """For an unknown language: whether this line and the lines beside it are all plain `key = value` lines."""
        start, end = max(0, position - _REACH), position + _REACH
        *above, line_start = self._text[start:position].split("\n")
        line_end, *below = self._text[position:end].split("\n")
        beside = [line for line in (*above[-1:], *below[:1]) if line.strip()]
        lines = [line_start + line_end, *(line for line in beside if not line.lstrip().startswith(("```", "~~~")))]
        return bool(beside) and all(map(_SETTINGS_LINE.fullmatch, lines))

    def _block_at(self, position: int) -> _Block | None:
        index = bisect_right(self._blocks, position, key=lambda block: block.start)
        return self._blocks[index - 1] if index and position < self._blocks[index - 1].end else None

    @cached_property
    def _blocks(self) -> list[_Block]:
        if language := _language_of_file(self._path):
            return [_Block(0, len(self._text), language)]
        return list(_code_blocks(self._text))


def _language_of_file(path: str) -> Language | None:
    extension = path.rpartition("/")[2].rpartition(".")[2]
    language = _LANGUAGES.get(extension)
    if not language and extension not in _DOCUMENTS and _CONFIGURATION_VARIANT.search(path):
        language = "configuration"
    return "code" if language and _TRANSLATIONS.search(path) else language


def _code_blocks(text: str) -> Iterator[_Block]:
    padded = f"\n{text}"  # a position in it is one more than in `text`
    for block in _BLOCK.finditer(padded):
        name = block["markdown"] or block["asciidoc"] or block["rest"] or ""
        if language := _LANGUAGES.get(name.lower()):
            yield _Block(padded.find("\n", block.start() + 1), block.end() - 1, language)
