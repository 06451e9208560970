"""Which lines are code, what is only a line's prefix, and where a line merely wraps."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from reviewbot.debate.quotes.syntax import SYNTAX
from reviewbot.material.design.prose import Dialect

CODE = "\1"  # fills text that holds no markup
PREFIX = "\2"  # fills bullets, quote bars, heading marks, comment leaders and rules

_RULE = re.compile(r"[\s>]*(?:[-=~^*_+|:#][-=~^*_+|:#\s]{2,}|\+)")
_FENCE = re.compile(r"[\s>]*(?:[-*+] |\d+\. )?(`{3,}(?=[^`]*$)|~{3,})")
_LISTING = re.compile(r"(-{4,}|\.{4,}|`{3})\w*$")
_LITERAL_BLOCK = re.compile(r"\s*(?:\.\. (?:code|code-block|sourcecode)::.*|(?!\s|\.\. ).*::)")
_COMMENT = re.compile(r"\s*(#+|//[/!]?|--|;+|%+|/?\*+)(?=\s|$)")
_WRAPPED_PROSE = re.compile(r"[^\W\d]+,? [^\W\d]+,? [^\W\d]+,?$")
_CLAUSE_END = re.compile(r"[.:;!?。：；！？][*_`)\"]*\s*$")


class _Line(NamedTuple):
    text: str
    continues: bool = False  # the line above
    is_code: bool = False


def lay_out(source: str, dialect: Dialect | None) -> tuple[str, set[int]]:
    """`source` at the same length, with fillers, and a space for each wrap; and the indexes of its lines of code."""
    parts, code_lines = [], set()
    lines = source.split("\n")
    for index, line in enumerate(_prose(lines, dialect) if dialect else _code(lines)):
        parts += [" " if line.continues else "\n", line.text]
        if line.is_code:
            code_lines.add(index)
    return "".join(parts[1:]), code_lines


def _code(lines: list[str]) -> Iterator[_Line]:
    """A comment's leader is a prefix from its second line on. Outside a `/*` comment, `*` is an operator."""
    above, open_leader, above_is_blank = "", "", True
    for line in lines:
        found = _COMMENT.match(line)
        leader, rest = (found[1], line[found.end() :]) if found else ("", line)
        if leader and leader[-1] == open_leader:
            yield _Line((CODE * len(rest)).rjust(len(line), PREFIX), bool(rest.strip()) and not above_is_blank, True)
        else:
            wraps = not open_leader and line.lstrip()[:1].isalpha() and _WRAPPED_PROSE.search(above[-60:])
            yield _Line(CODE * len(line), bool(wraps), True)
            open_leader = "" if leader.startswith("*") else leader[-1:]
        above, above_is_blank = line, not rest.strip()


def _prose(lines: list[str], dialect: Dialect) -> Iterator[_Line]:
    prefix = re.compile(rf"(?P<bars>(?:\s*>(?!=)){{0,20}})\s*(?P<marker>(?:{SYNTAX[dialect].markers}){{0,3}})")
    is_open = in_list = in_quote = False  # the state of the paragraph that the line above is in
    above = ""
    for line, is_code, as_code in zip(lines, _code_blocks(lines, dialect), _code(lines), strict=True):
        found = prefix.match(line)
        assert found
        bars, marker, rest = found["bars"], found["marker"], line[found.end() :]
        if is_code or not rest or _RULE.fullmatch(line):
            yield as_code if is_code else _Line(PREFIX * len(line))
            is_open = in_list = in_quote = False
        elif is_open and not _CLAUSE_END.search(above[-20:]) and _may_be_operator(bars, marker, in_quote, in_list):
            start = len(bars) if in_quote else 0
            yield _Line(PREFIX * start + line[start:], continues=_reads_on(rest))
            in_list, in_quote = in_list or bool(marker), in_quote or bool(bars)
        else:
            is_row = rest.startswith("|")
            yield _Line(_without_break(rest).rjust(len(line), PREFIX), is_open and not (marker or is_row))
            is_open = not (is_row or marker.startswith(("# ", "##", "=")))
            in_list, in_quote = in_list or bool(marker), bool(bars)
        above = line


def _may_be_operator(bars: str, marker: str, in_quote: bool, in_list: bool) -> bool:
    """Whether a line in the middle of a clause starts with something new, as when `x > 5` wraps before the `>`."""
    return bool(bars and not in_quote) or bool(re.match(r"[-*+\d]", marker) and not in_list)


def _reads_on(rest: str) -> bool:
    return rest[0].islower() or rest[0].isdigit()


def _without_break(text: str) -> str:
    return text[:-1] + PREFIX if text.endswith("\\") else text


def _code_blocks(lines: list[str], dialect: Dialect) -> Iterator[bool]:
    """For each line, whether it belongs to a block of code."""
    if dialect == "rst":
        margin = None
        for line in lines:
            indent = len(line) - len(line.lstrip())
            if margin is not None and line.strip() and indent <= margin:
                margin = None
            yield margin is not None
            if margin is None and _LITERAL_BLOCK.fullmatch(line):
                margin = indent + 2 * line.startswith(("* ", "- "), indent)
        return
    if block := SYNTAX[dialect].code_block:
        opener, closer = map(re.compile, block)
        inside = False
        for line in lines:
            inside = inside or bool(opener.match(line))
            yield inside
            inside = inside and not closer.match(line)
        return
    opened = ""
    for above, line in pairwise(["", *lines]):
        fence = (_LISTING if dialect == "asciidoc" else _FENCE).match(line)
        if not opened and line.startswith("-") and above[:1].isalnum() and abs(len(above) - len(line)) < 3:
            fence = None  # it underlines a title
        yield bool(opened or fence)
        if fence and not opened:
            opened = fence[1]
        elif fence and fence[1].startswith(opened) and not line[fence.end() :].strip():
            opened = ""
