"""Finds a definition's first and last line, and the blocks around it, from indentation and brackets."""

import re
from collections.abc import Iterator
from functools import cached_property

from reviewbot.material.scope.languages import SQL, Language, compiled
from reviewbot.material.stage import split_lines

_FILLERS = _IN_STRING, _IN_COMMENT = "\1", "\2"  # these replace a line that starts inside a string or a comment
_MOST_PREAMBLE = 60
_FARTHEST_OPENING = 1_000
_CLOSER = re.compile(r"[)\]}>]|(?:end|fi|done|esac)\b")
_GOES_ON = re.compile(r"[{:]|->|=>|(?:where|throws|extends|implements|requires|rescue|ensure)\b(?! *[=(.:])")
_OPENS_NO_BLOCK = re.compile(rf"[#)]|(?:public|private|protected):|{_GOES_ON.pattern}")
_TYPE_ABOVE = re.compile(r"\w[\w *&:<>,]*[\w*&>]\n[\w:~]+ ?\(")
_VISIBILITIES = ("private", "protected", "public")  # in Ruby these may be indented no deeper than their class
_DECORATORS = ("@", "#[", "[", "template")
_UNFINISHED = ("\\", "=", "=>")


class Code:
    """A file with its strings and comments blanked. Lines count from 0."""

    def __init__(self, text: str, language: Language) -> None:
        def blank(found: re.Match[str]) -> str:
            is_comment = found[0].startswith(("#", "//", "/*", "--"))
            start, filler = ("", _IN_COMMENT) if is_comment else ('""', _IN_STRING)
            return start + f"\n{filler}" * found[0].count("\n")

        self._language, self._text = language, split_lines(text)
        self._lines = [line.rstrip() for line in compiled(language.not_code).sub(blank, text).split("\n")]

    def is_code(self, index: int) -> bool:
        return self._lines[index][:1] not in ("", *_FILLERS)

    def lacks_body(self, first: int, last: int) -> bool:
        """Whether these lines are only a prototype, an overload's signature or a call."""
        lines = self._lines[first : last + 1]
        is_expression = self._language.type_above and any("=>" in line for line in lines)  # in C#
        return lines[-1].endswith(";") and not lines[-1].endswith("};") and not is_expression

    def around(self, index: int) -> Iterator[str]:
        """The lines that open the blocks around this one, from the inside out."""
        while index in self._parents:
            index = self._parents[index]
            yield self._lines[index]

    @cached_property
    def _parents(self) -> dict[int, int]:
        parents = {}
        blocks: list[tuple[int, int]] = []  # those that are open, as indentation and line
        for index, line in enumerate(self._lines):
            if self.is_code(index) and not _OPENS_NO_BLOCK.match(line.lstrip()):
                while blocks and blocks[-1][0] >= _indent(line):
                    blocks.pop()
                if blocks:
                    parents[index] = blocks[-1][1]
                blocks.append((_indent(line), index))
        return parents

    def first(self, index: int) -> int:
        """The first line, counting decorators, a doc comment and, in C, a return type or the body of `} name;`."""
        if self._lines[index].startswith("}"):
            index = self._opening(index)
        elif self._language.type_above and index and _TYPE_ABOVE.match("\n".join(self._lines[index - 1 : index + 1])):
            index -= 1
        start = index
        while start > max(0, index - _MOST_PREAMBLE):
            above = self._opening(start - 1)
            code = self._lines[above].lstrip()
            is_preamble = compiled(self._language.preamble).match(self._text[above].lstrip())
            if not is_preamble or (code and not code.startswith(_DECORATORS)):
                break
            start = above
        return start

    def last(self, index: int) -> int:
        header = self._lines[index].lstrip()
        if header.startswith("}"):
            return index
        if header.startswith("#"):
            return next((at for at in range(index, len(self._text)) if not self._text[at].endswith("\\")), index)
        if self._language is SQL and not _indent(self._lines[index]):
            return self._end_of_statement(index)
        margin, depth, last = _indent(self._lines[index]), _balance(header), index
        for at in range(index + 1, len(self._text)):
            line, previous = self._lines[at], self._lines[last]
            stripped = line.lstrip()
            if not stripped or line == _IN_COMMENT:
                continue
            is_open = self._language.brackets and depth > 0
            depth += _balance(line)
            is_heredoc = line.startswith('""') and not self._language.brackets
            if line.startswith(_FILLERS) or previous.endswith(_UNFINISHED) or is_heredoc:
                pass
            elif self._language.brackets and not is_open and previous.endswith(";") and _indent(previous) <= margin:
                break
            elif _indent(line) == margin and _CLOSER.match(stripped):
                if not stripped.endswith(("{", "(", "[", ":", *_UNFINISHED)) and stripped[0] not in ")>":
                    return at
            elif stripped in _VISIBILITIES and header.startswith(("class", "module")):
                pass
            elif _indent(line) <= margin and not is_open and not _GOES_ON.match(stripped):
                break
            last = at
        return last

    def _opening(self, index: int) -> int:
        """The line that opens the comment or brackets that this one closes."""
        depth = 0
        for at in range(index, max(-1, index - _FARTHEST_OPENING), -1):
            depth += _balance(self._lines[at])
            if depth >= 0 and not self._lines[at].startswith(_FILLERS):
                return at
        return index

    def _end_of_statement(self, index: int) -> int:
        depth, last = 0, index
        for at in range(index, len(self._text)):
            line = self._lines[at].lower()
            if at > index and depth <= 0 and re.match(r"(create|alter|drop|go|delimiter)\b", line):
                break
            depth += len(re.findall(r"\b(?:begin|(?<!end )case)\b", line))
            depth -= len(re.findall(r"\bend\b(?! +(?:if|loop|while|repeat))", line))
            last = at if line.strip(_IN_COMMENT) else last
            if depth <= 0 and line.endswith(";"):
                break
        return last


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _balance(line: str) -> int:
    return sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
