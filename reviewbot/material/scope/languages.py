"""How each family of languages opens a definition, and which parts of its text are not code."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from reviewbot.material.scope.kinds import suffix


class Strength(IntEnum):
    """How surely a line defines a name."""

    NONE = 0
    MEMBER = 1  # a field, a key or a local variable
    BARE = 2  # a method without a keyword or type, which looks much like a call
    VALUE = 3
    DECLARED = 4


class Language(NamedTuple):
    """An opening matches a line from its start, with `@@` for the name.

    It must consume all that it looks at, and `\\n` for the line's end: a line is tried only up to its first mark,
    and what matches then has to match the raw line too.
    """

    openings: Sequence[tuple[Strength, str]]
    not_code: str
    preamble: str  # a line that belongs to the definition below it
    brackets: bool = True  # whether they balance
    any_case: bool = False
    type_above: bool = False  # whether a function's type may have a line of its own


# An escaped quote opens nothing, or a line full of them would be scanned once for each.
_STRING = r'(?<!\\)"(?:[^"\\\n]|\\.)*"'
_QUOTED = rf"{_STRING}|(?<!\\)'(?:[^'\\\n]|\\.)*'"
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
_TRIPLE = r'"""[\s\S]*?(?:"""|\Z)'
_SLASHES = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_HASH = r"(?<![^\s])#[^\n]*"
_HEREDOC = r"""<<[<~-]?['"]?(?P<tag>[A-Z_]{2,})\b[\s\S]*?(?:\n[ \t]*(?P=tag)\b|\Z)"""
_REGEX = r"(?<=[=(,:] )/(?:[^/\\\n]|\\.){1,200}/|(?<=\()/(?:[^/\\\n]|\\.){1,200}/"
_C_NOT_CODE = f"{_SLASHES}|{_TRIPLE}|{_STRING}|{_CHARACTER}"
_C_PREAMBLE = r"//|/?\*|@\w|#\[|\[[A-Z\[]|template ?<"

_END = r"[^\w$]"
_NO_STATEMENT = r"(?!(?:return|new|throw|else|await|yield|case|goto|delete|if|for|while|import|package|in|not)\W)"
_WORDS = rf"(?:{_NO_STATEMENT}[\w@]+(?:\([^()\n]*\))?[ \t]+)*"
_KEYWORDS = (
    "class|interface|enum|struct|union|trait|protocol|record|object|actor|namespace|module|mod|type|typealias|"
    r"function|func|fun|fn|def|defp|defmodule|macro_rules!|message|service|rpc|sub|@interface"
)
_DECLARED = rf"\s*{_WORDS}(?:{_KEYWORDS})[ \t*&]+(?:<[^\n(]*> )?(?:[\w<>?*, ]+\.)*@@[^\w$.]"
_VALUE = rf"\s*{_WORDS}(?:const|static|val|var|let)[ \t]+(?:mut |ref )?@@\s*[:=;\n]"
_TYPED = (
    rf"\s*{_NO_STATEMENT}(?:::)?[\w@\[][\w$@:<>,.?*&\[\] \t]*(?<![,:])(?:[ \t*&]|(?:[ \t*&]\w+(?:<[^\n<>]*>)?)?::~?)"
)
_BARE = r"\s*(?:(?:async|static|get|set|public|private|protected|override|abstract) )*[*#]?@@\??(?:<[^\n(]*>)?"
_METHOD = rf"{_BARE} ?\((?:[^\n]*\{{[ \t}}]*|[^\n;]*\):[^\n]*|)\n"
_FIELD = rf"\s*{_WORDS}#?@@[?!]?\s*(?::[^:]|=[^=]|[,(]\s*\n)"

_S = Strength
_PYTHON = Language(
    [
        (_S.DECLARED, rf"\s*(?:async |cp?)?(?:def|class|type)[ \t]+@@{_END}"),
        (_S.VALUE, r"(?:\w+, )*@@(?:, \w+)*\s*(?::|=[^=])"),
        (_S.MEMBER, r"\s+(?:self\.|cls\.)?@@(?:: [^\n]*[^,\n]\n| += )"),
    ],
    rf'''#[^\n]*|"""(?:[^\\]|\\[\s\S])*?(?:"""|\Z)|\'\'\'(?:[^\\]|\\[\s\S])*?(?:\'\'\'|\Z)|{_QUOTED}''',
    r"#|@",
)
_SCRIPT = Language(
    [
        (_S.DECLARED, _DECLARED),
        (_S.DECLARED, rf"[^\n]*[=(] ?(?:async )?function\*? +@@{_END}"),
        (_S.DECLARED, r"\s*(?:[\w$]+\.)+@@ = (?:async )?(?:function\W|class\W|\([^\n]*=>)"),
        (_S.VALUE, rf"(?:export |declare )*(?:const|let|var) +@@{_END}|(?:[\w$]+\.)+@@ = "),
        (_S.BARE, rf"{_METHOD}|{_BARE}\((?:\w+ )*\w+\??: "),
        (_S.BARE, rf"\s*{_WORDS}#?@@(?: =|:) (?:async )?(?:function\W|[(<][^\n]*=>)"),
        (_S.MEMBER, rf"{_FIELD}|\s*this\.@@ = "),
    ],
    rf"{_SLASHES}|(?<!\\)`(?:[^`\\]|\\[\s\S])*`|{_QUOTED}|{_REGEX}",
    _C_PREAMBLE,
)
_GO = Language(
    [
        (_S.DECLARED, rf"(?:func (?:\([^()\n]*\) )?|\s*type )@@{_END}|\t@@ (?:struct|interface) ?\{{"),
        (_S.VALUE, rf"(?:const|var) (?:\w+, )*@@{_END}|\t@@(?: +[\w.*\[\]]+)? += "),
        (_S.MEMBER, r"\t+(?:const |var )?@@(?:\s*\n| +[\w*\[/=])"),
    ],
    rf"`[^`]*`|{_C_NOT_CODE}",
    r"//|/?\*",
)
_KEYWORDED = Language(  # Rust, Kotlin, Swift and their like, where every definition has a keyword
    [
        (_S.DECLARED, _DECLARED),
        (_S.DECLARED, r"\s*(?:pub )?(?:unsafe )?extern \"C\" fn @@\W"),
        (_S.VALUE, rf"\s*{_WORDS}(?:const|static) (?:mut |ref |val |let |var )?@@\s*[:=]|(?=\S){_VALUE}"),
        (_S.BARE, rf"\s*(?:impl(?:<[^\n]*>)?|extension) @@[ <{{]|\s*{_WORDS}(?<=[ \t])@@(?<=init)[(?]"),
        (_S.MEMBER, rf"{_VALUE}|{_FIELD}|\s*case @@\W"),
    ],
    rf'r(?P<fence>#+)"[\s\S]*?(?:"(?P=fence)|\Z)|{_C_NOT_CODE}',
    _C_PREAMBLE,
)
_C = Language(  # also C++, Java and C#, where a type comes first
    [
        (
            _S.DECLARED,
            rf"\s*(?:template ?<[^\n]*> )?{_WORDS}(?:{_KEYWORDS}) +(?:[A-Z_]+ )?@@"
            r"\s*(?:[{:<(\n/]|(?:extends|implements|where|final|permits)\s)",
        ),
        (_S.DECLARED, r"\s*#\s*define +@@\W|\}\s*@@;|\s*(?:typedef\W[^\n]*[ *(]@@\s*[;)\[]|using @@ =)"),
        (_S.DECLARED, rf"{_TYPED}@@(?:<[^\n(]*>)? ?\(|\s*(?:\w+(?:<[^\n<>]*>)?::)+@@\([^\n;]*\n|@@ ?\([^\n;]*\n"),
        (
            _S.VALUE,
            rf"(?:(?=\S)|\s*{_WORDS}(?:const|constexpr|static|final|public|private|protected|internal) (?=\S))"
            rf"{_TYPED}@@(?:\[[^\n]*\])?\s*[={{;\n]",
        ),
        (_S.BARE, _METHOD),
        (_S.MEMBER, rf"{_TYPED}@@\s*[=;\[]|\s*@@\s*(?:[,(]|= [^\n;]*\n)"),
    ],
    _C_NOT_CODE,
    _C_PREAMBLE,
    type_above=True,
)
_PHP = Language(
    [
        (_S.DECLARED, _DECLARED),
        (_S.VALUE, rf"\s*{_WORDS}(?:const|case) (?:\w+ )?@@\s*[=;]|\s*define\(\s*['\"]@@['\"]"),
        (_S.MEMBER, r"\s*(?:(?:public|private|protected|static|var) [\w?|\\ ]*\$@@\W|\$@@ = )"),
    ],
    rf"{_SLASHES}|#(?!\[)[^\n]*|{_HEREDOC}|{_QUOTED}",
    _C_PREAMBLE,
)
_RUBY = Language(
    [
        (_S.DECLARED, r"\s*(?:\w+ )?(?:def (?:\w+\.)?|(?:class|module) (?:\w*::)*)@@[^\w:.]"),
        (_S.VALUE, r"\s*(?=[A-Z])@@\s*= "),
        (_S.MEMBER, r"\s*(?:(?:attr_\w+|scope|alias\w*|define_method|has_\w+|belongs_to)[ (][^\n]*:@@\W|@?@@ = )"),
    ],
    rf"{_HASH}|{_HEREDOC}|{_QUOTED}|{_REGEX}",
    r"#|sig\b",
    brackets=False,
)
_SHELL = Language(
    [
        (_S.DECLARED, r"\s*(?:function +@@[\s({]|@@ *\(\))"),
        (_S.VALUE, r"(?:\s*(?:export|readonly|declare(?: -\w+)*) +)?@@ ?[:?]?="),
        (_S.MEMBER, r"\s*(?:local +)?@@="),
    ],
    rf"{_HASH}|{_HEREDOC}|{_QUOTED}",
    r"#(?!!)",
    brackets=False,
)
_SQL_NAME = r"""(?:[^\s.(]+\.)*["`\[]?@@["`\]]?[\s(;]"""
SQL = Language(
    [
        (_S.DECLARED, rf"\s*create\s+(?:(?!on\s)[\w=@`]+\s+){{1,8}}{_SQL_NAME}"),
        (_S.BARE, rf"\s*(?:alter\s+table|create\s[^\n]*\son)\s+(?:if exists |only )*{_SQL_NAME}"),
        (_S.MEMBER, r"""\s+["`\[]?@@["`\]]?[ \t]+\w"""),
    ],
    r"--[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|(?P<tag>\$\w*\$)[\s\S]*?(?:(?P=tag)|\Z)|'[^']*'",
    r"--|/?\*",
    any_case=True,
)
_SETTINGS = Language([(_S.MEMBER, r"""\s*["']?@@["']?\s*[:=]""")], f"{_HASH}|{_STRING}", r"#")

_SUFFIXES = (
    (_PYTHON, "py pyi pyx bzl ipynb"),
    (_SCRIPT, "js jsx mjs cjs ts tsx mts cts vue svelte"),
    (_GO, "go"),
    (_KEYWORDED, "rs kt kts swift scala zig proto graphql"),
    (_C, "c h cc cpp cxx hh hpp hxx cu m mm java cs dart groovy"),
    (_PHP, "php"),
    (_RUBY, "rb rake ex exs lua"),
    (_SHELL, "sh bash zsh ksh bats mk"),
    (SQL, "sql ddl psql"),
    (_SETTINGS, "yml yaml toml json ini cfg conf properties"),
)
_BY_SUFFIX = {ending: language for language, endings in _SUFFIXES for ending in endings.split()}
_SCRIPTS = _SHELL._replace(openings=[*_SHELL.openings, *_PYTHON.openings[:2]])


def language_of(name: str) -> Language | None:
    """A file without a suffix may be any script."""
    return _BY_SUFFIX.get(suffix(name)) if suffix(name) else _SCRIPTS


@cache
def compiled(pattern: str, name: str = "", any_case: bool = False) -> re.Pattern[str]:
    return re.compile(re.sub("@@(?!@)", lambda _: re.escape(name), pattern), re.IGNORECASE if any_case else 0)
