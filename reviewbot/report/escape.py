"""Text from a model, a doc, a title or a file name stays text, wherever it is shown."""

import re
from itertools import groupby

from reviewbot.text import visible

_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)(.{1,500}?)(?<!`)\1(?!`)")
# GitHub links these after rendering, so no backslash stops them. A code span does.
_RISKY_WORD = re.compile(r"@|#\d|\bGH-\d|://|www\.|\$|:[a-z_+-][\w+-]*:|\b[0-9a-f]{7,40}\b", re.IGNORECASE)
_WORD = re.compile(r"([!-~]+)")
_MARKUP = re.compile(r"[\\`*\[\]<>&|~#!]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[-+=:]))")
_TOKEN = re.compile(r"\\.|(`+)(?!`)(.+?)(?<!`)\1(?!`)|.")
# Python-Markdown and kramdown know fewer backslash escapes than CommonMark. All of them know HTML entities.
_FOR_SITES = {"{": r"\{", "}": r"\}", r"\<": "&lt;", r"\&": "&amp;"} | {f"\\{c}": f"&#{ord(c)};" for c in "~|=:"}
_MDX_STATEMENT = re.compile(r"^(?=import\b|export\b).")


def plain(text: str) -> str:
    """For a terminal or a job log: no escape sequence and no workflow command."""
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1: ", visible(text)).replace("##[", "## [")


def code(text: str) -> str:
    """One code span that holds `text`."""
    text = _one_line(text)
    if not text:
        return ""
    ticks = "`" * (_longest_tick_run(text) + 1)
    padding = " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def inline(text: str) -> str:
    """One line of Markdown that reads as `text` does. Its own code spans are kept."""
    runs: list[tuple[bool, str]] = []
    for is_code, piece in _pieces(_one_line(text)):
        if runs and runs[-1][0] == is_code:  # two spans that touch would run their backticks together
            piece = runs.pop()[1] + piece  # noqa: PLW2901
        runs.append((is_code, piece))
    escaped = "".join(code(piece) if is_code else _MARKUP.sub(r"\\\g<0>", piece) for is_code, piece in runs)
    return _BLOCK_START.sub(r"\1\\", escaped, count=1)


def cell(text: str) -> str:
    """`inline`, for a table, where a pipe ends the cell even inside a code span."""
    return inline(text.replace("|", "¦"))


def fence(text: str, language: str = "text") -> str:
    """A code block that nothing in `text` can close."""
    return _fenced(plain(text).rstrip("\n") + "\n", language)


def suggestion(lines: str) -> str:
    """GitHub commits what this block holds, so nothing in it is changed. `lines` is empty or ends with a line feed."""
    return _fenced(lines, "suggestion")


def _fenced(lines: str, language: str) -> str:
    ticks = "`" * max(3, _longest_tick_run(lines) + 1)
    return f"{ticks}{language}\n{lines}{ticks}"


def for_sites(markdown: str) -> str:
    """Our own Markdown, without fences, as it must be in a file that a site generator may build. It reads the same."""
    return "\n".join(map(_line_for_sites, markdown.split("\n")))


def _line_for_sites(line: str) -> str:
    """Liquid, Jinja and Hugo act on `{{`, `{%` or `{#` before Markdown, even in code; Vue on `{{` after it.

    No one escape works in all of them, so the pair is broken up by starting or ending a code span inside it.
    """
    units: list[str] = []
    in_code: list[bool] = []
    for token in _TOKEN.finditer(line):
        held = list(token[2].strip()) if token[1] else [token[0]]
        units += held
        in_code += [bool(token[1])] * len(held)
    for at in reversed(range(len(units) - 1)):
        pair = units[at] + units[at + 1]
        if pair == "{{":
            in_code[at] = not in_code[at + 1]
        elif pair == "{%" and not in_code[at + 1]:
            units[at + 1] = "&#37;"
        elif pair in ("{%", "{#"):
            in_code[at] = False
        elif pair == "<!":  # VitePress includes the file that such a comment names
            units[at], in_code[at] = r"\<", False
    written = ""
    for is_code, run in groupby(zip(in_code, units, strict=True), key=lambda unit: unit[0]):
        text = "".join(unit if is_code else _FOR_SITES.get(unit, unit) for _, unit in run)
        written += text.replace(text.strip(), code(text)) if is_code else text
    return _MDX_STATEMENT.sub(lambda letter: f"&#{ord(letter[0])};", written)


def _one_line(text: str) -> str:
    return " ".join(plain(text).split())


def _longest_tick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _pieces(text: str) -> list[tuple[bool, str]]:
    """`text` in order, each piece marked with whether it belongs in a code span."""
    pieces: list[tuple[bool, str]] = []
    parts = _CODE_SPAN.split(text)
    for prose, span in zip(parts[::3], [*parts[2::3], ""], strict=True):
        for word in _WORD.split(prose):
            if _RISKY_WORD.search(word):
                core = word.lstrip("(\"'")
                risky = core.rstrip(".,;)\"'?!")
                pieces += [(False, word.removesuffix(core)), (True, risky), (False, core.removeprefix(risky))]
            else:
                pieces.append((False, word))
        pieces.append((bool(span.strip()), span))
    return [piece for piece in pieces if piece[1]]
