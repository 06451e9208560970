"""Printing and asking. Results go to stdout; progress and questions go to stderr."""

import os
import select
import shlex
import shutil
import sys
from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Heading, Markdown, TableElement
from rich.table import Table
from rich.text import Text

from reviewbot.report.escape import plain

PIPE_SECONDS = 5


class _Table(TableElement):
    """Rich would cut a long path short, and a person must see all that they approve."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                table.show_edge = False  # two blank rows, of a screen that may have 24
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _Page(Markdown):
    elements = {**Markdown.elements, "table_open": _Table, "heading_open": _Heading}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit, and a debate that is being paid for would be lost."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


def command_line(*words: object) -> str:
    """A command for the user to run next. After `scripts/run.py` there is no `reviewbot` on PATH."""
    program = ["reviewbot"] if shutil.which("reviewbot") else [sys.executable, "-m", "reviewbot"]
    return f"  {shlex.join([*program, *map(str, words)])}"


class Terminal:
    def __init__(self) -> None:
        self._out, self._err = (_Console(stderr=stderr, highlight=False) for stderr in (False, True))
        self.interactive = sys.stdin is not None and sys.stdin.isatty()
        self._typed_ahead: list[str] = []

    def page(self, markdown: str) -> None:
        """Rendered on a screen; as Markdown in a pipe."""
        if self._out.is_terminal:
            self._out.print(_Page(plain(markdown), hyperlinks=False), "")
        else:
            print(plain(markdown), end="\n\n", flush=True)

    def offer(self, markdown: str) -> None:
        """A page that a question will be about, so it reaches the screen even when stdout is redirected."""
        self.page(markdown)
        if self.interactive and not self._out.is_terminal:
            self._err.print(_Page(plain(markdown), hyperlinks=False), "")

    def say(self, text: str, style: str = "") -> None:
        self._out.print(Text(plain(text), style), soft_wrap=True)

    def speech(self, mark: str, colour: str, opening: str, lines: list[str]) -> None:
        """Every row starts with the speaker's mark, so no text can pass for another's, with colour or without."""
        for line, style in [(opening, f"bold {colour}"), *((line, colour) for line in lines)]:
            for row in Text(" ".join(plain(line).split()), style).wrap(self._out, max(20, self._out.width - 3)):
                self._out.print(Text.assemble(mark, " ", row), soft_wrap=True)
        self._out.print()

    def rule(self, title: str) -> None:
        self._out.rule(Text(title), style="dim")

    def note(self, text: str) -> None:
        self._err.print(Text(plain(text), "dim"), soft_wrap=True)

    def answer(self, question: str) -> str:
        """Nothing without a terminal. A line typed before the question appeared is no answer to it."""
        if not self.interactive:
            return ""
        self._typed_ahead += self._waiting_lines()
        self._err.print(Text(f"{plain(question)} ", "bold"), end="", soft_wrap=True)
        return sys.stdin.readline().strip()

    def agrees(self, question: str) -> bool:
        if not self.interactive:
            return False
        self._err.print(Text(f"{plain(question)} [y/N] ", "bold"), end="", soft_wrap=True)
        while (line := sys.stdin.readline().strip()).lower() not in ("y", "yes", "n", "no", ""):
            self._typed_ahead.append(line)
            self._err.print(Text("Type y or n: ", "bold"), end="")
        return line.lower().startswith("y")

    def piped_no(self) -> bool:
        """Whether input that is no terminal says anything but yes. So does a pipe that stays open and silent."""
        try:
            handle = sys.stdin.fileno()
            if not select.select([handle], [], [], PIPE_SECONDS)[0]:
                return True
            typed = os.read(handle, 100)
        except (AttributeError, OSError):  # there is no input at all
            return False
        return bool(typed) and typed.splitlines()[0].strip().lower() not in (b"y", b"yes")

    def interjections(self) -> list[str]:
        lines, self._typed_ahead = [*self._typed_ahead, *self._waiting_lines()], []
        return lines

    def _waiting_lines(self) -> Iterator[str]:
        while self.interactive and select.select([sys.stdin], [], [], 0)[0] and (line := sys.stdin.readline()):
            if line.strip():
                yield line.strip()
