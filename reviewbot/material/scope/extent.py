"""Where a definition begins and ends, and what it stands in. Indentation and brackets tell, in every language."""

import re
from collections.abc import Iterator

from reviewbot.material.scope.languages import SQL, Language, compiled
from reviewbot.material.stage import split_lines

_FILLER = "\1"  # a line inside a string or a comment
_MOST_PREAMBLE = 60
_LONGEST = 5_000
_CLOSER = re.compile(r"[)\]}]|(?:end|fi|done|esac)\b")
_GOES_ON = re.compile(r"[{:]|(?:where|throws|extends|implements|requires|rescue|ensure)\b|->|=>")
_AT_THE_MARGIN = re.compile(r"#|\w+:$")  # the preprocessor, and labels
_UNFINISHED = ("\\", "=", "=>")


class Code:
    """A file with its strings and comments blanked. Lines count from 0."""

    def __init__(self, text: str, language: Language) -> None:
        def blank(found: re.Match[str]) -> str:
            is_comment = found[0].startswith(("#", "//", "/*", "--"))
            return ("" if is_comment else '""') + f"\n{_FILLER}" * found[0].count("\n")

        self._language, self._text = language, split_lines(text)
        self._lines = [line.rstrip() for line in compiled(language.not_code).sub(blank, text).split("\n")]

    def is_code(self, index: int) -> bool:
        return self._lines[index][:1] not in ("", _FILLER)

    def ends_statement(self, index: int) -> bool:
        return self._lines[index].endswith(";")

    def has_body(self, first: int, last: int) -> bool:
        return any("{" in line or "=>" in line for line in self._lines[first : last + 1])

    def around(self, index: int) -> Iterator[str]:
        """The lines that open the blocks around this one, from the inside out."""
        depth = _indent(self._lines[index])
        for line in reversed(self._lines[:index]):
            if depth == 0:
                return
            stripped = line.strip()
            is_opening = stripped[:1] not in ("", _FILLER, "{", ")") and not _GOES_ON.match(stripped)
            if is_opening and _indent(line) < depth and not re.match(r"#|(public|private|protected):", stripped):
                depth = _indent(line)
                yield line

    def first(self, index: int) -> int:
        """With its decorators and doc comment, and in C the type on the line above or the body of a `} name;`."""
        if self._lines[index].startswith("}"):
            index = self._opening(index)
        start = index
        while start > max(0, index - _MOST_PREAMBLE):
            above = self._opening(start - 1)
            code = self._lines[above]
            is_type = start == index and re.fullmatch(r"(?!end$|fi$|done$)\w[\w *&:<>,]*[\w*&>]", code)
            is_preamble = compiled(self._language.preamble).match(self._text[above].lstrip())
            if not (is_preamble or (is_type and "template" in self._language.preamble and self._is_bare(index))):
                break
            if is_preamble and code.strip() and not code.lstrip().startswith(("@", "#[", "[", "template")):
                break
            start = above
        return start

    def last(self, index: int) -> int:
        if self._lines[index].startswith("}"):
            return index
        if self._language is SQL and not _indent(self._lines[index]):
            return self._end_of_statement(index)
        margin, depth, last = _indent(self._lines[index]), _balance(self._lines[index]), index
        for at in range(index + 1, min(len(self._text), index + _LONGEST)):
            line, previous = self._lines[at], self._lines[last]
            stripped = line.strip()
            if not stripped:
                continue
            is_open = self._language.brackets and depth > 0
            if line.startswith(_FILLER):
                if not self._is_string(at):
                    continue
            elif not is_open and previous.endswith(";") and self._language.brackets and _indent(previous) <= margin:
                break
            elif _indent(line) <= margin and not previous.endswith(_UNFINISHED):
                if _CLOSER.match(stripped) and _indent(line) == margin:
                    if not stripped.endswith(("{", "(", "[", ":", *_UNFINISHED)) and stripped[0] != ")":
                        return at
                elif not (_GOES_ON.match(stripped) and _indent(line) == margin) and not is_open:
                    break
            depth, last = depth + _balance(line), at
        return last

    def _is_bare(self, index: int) -> bool:
        return bool(re.match(r"[\w:~]+ ?\(", self._lines[index]))

    def _is_string(self, index: int) -> bool:
        """Whether a filler line goes on from a string, rather than a comment."""
        while self._lines[index] == _FILLER:
            index -= 1
        return self._lines[index].startswith(_FILLER) or self._lines[index].endswith('""')

    def _opening(self, index: int) -> int:
        """The line that opens the comment or brackets that this one closes."""
        depth = 0
        for at in range(index, max(-1, index - _LONGEST), -1):
            depth += _balance(self._lines[at])
            if depth >= 0 and not self._lines[at].startswith(_FILLER):
                return at
        return index

    def _end_of_statement(self, index: int) -> int:
        depth, last = 0, index
        for at in range(index, min(len(self._text), index + _LONGEST)):
            line = self._lines[at].lower()
            if at > index and depth <= 0 and re.match(r"(create|alter|drop|go|delimiter)\b", line):
                break
            depth += len(re.findall(r"\b(?:begin|(?<!end )case)\b", line))
            depth -= len(re.findall(r"\bend\b(?! +(?:if|loop|while|repeat))", line))
            last = at if line else last
            if depth <= 0 and line.endswith(";"):
                break
        return last


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _balance(line: str) -> int:
    return sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
