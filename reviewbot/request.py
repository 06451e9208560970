"""The flags that ask for a debate, in argv and in a comment alike. It raises UsageError and never exits."""

import argparse
import re
import shlex
from typing import Any, NamedTuple, NoReturn

from reviewbot.errors import UsageError, suggest
from reviewbot.material.selection import MAX_ROUNDS, USUAL_ROUNDS, FileRange, Selection

MODES = ("review", "options", "verdict", "refine", "duet", "check")
MAX_TYPED_CHARACTERS = 2_000
_MODES_BY_FLAG = {
    "option": ("options",),
    "prefer": ("options",),
    "rounds": ("duet",),
    "shared": ("duet",),
    "one_vendor": ("options", "verdict", "refine"),
}


class Request(NamedTuple):
    """A debate that somebody asked for."""

    selection: Selection = Selection()
    mode: str = "review"
    topic: str = ""
    options: tuple[str, ...] = ()
    prefer: str = ""
    rounds: int | None = None
    one_vendor: bool = False
    note: str = ""


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        wrong = re.search(r"invalid choice: '([^']*)' \(choose from (.*)\)", message)
        advice = suggest(wrong[1], re.findall(r"[\w-]+", wrong[2])) if wrong else ""
        raise UsageError(f"{message[0].upper()}{message[1:]}.", advice or self._help_advice())

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Refuse leftovers here, where a subcommand still knows its own flags."""
        for word in args or ():
            if re.fullmatch(r"--[\w-]+=--", word):  # argparse would store an empty list, unchecked
                raise UsageError(f"`{word.removesuffix('=--')}` needs a value.", self._help_advice())
        parsed, extra = super().parse_known_args(args, namespace)
        if unknown := next((word.partition("=")[0] for word in extra if word.startswith("-")), None):
            advice = suggest(unknown, self._option_string_actions) or self._help_advice()
            raise UsageError(f"`{unknown}` is not an option here.", advice)
        if extra:
            raise UsageError(f"`{extra[0]}` was not expected.", "Name docs first, and quote any text that has spaces.")
        return parsed, extra

    def _help_advice(self) -> str:
        return f"See `{self.prog} --help`." if self.add_help else f"See `{self.prog} help`."


def add_request_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("doc", nargs="?", metavar="DOC", help="the design doc, in any plain-text markup, or a spec's folder")
    add("more_docs", nargs="*", default=[], metavar="DOC", help="more docs of the same design")
    add("--lookup", nargs="*", action="extend", metavar="GLOB", help="let the models search and read (matching) files")
    add("--diff", nargs="*", action="extend", metavar="GLOB", help="share the changed lines (of matching files)")
    add("--file", action="append", default=[], metavar="PATH[:A-B]", help="share a file, or lines A to B of it")
    add("--mode", choices=MODES, default="review", help="the kind of debate (default: review)")
    add("--topic", default="", metavar="TEXT", help="the question or task; with it, DOC is optional")
    add("--option", action="append", default=[], metavar="TEXT", help="options: an alternative; give two to four")
    add("--prefer", default="", metavar="TEXT", help="options: your leaning, printed in the report and never sent")
    add(
        "--rounds", type=int, metavar="N", help=f"duet: how many rounds (default: {USUAL_ROUNDS}, at most {MAX_ROUNDS})"
    )
    add("--one-vendor", action="store_true", help="options, verdict, refine: allow a self-review by one vendor")


def build_request(arguments: argparse.Namespace, note: str = "") -> Request:
    for flag, modes in _MODES_BY_FLAG.items():
        value = getattr(arguments, flag, None)
        if (value or type(value) is int) and arguments.mode not in modes:
            raise UsageError(
                f"`--{flag.replace('_', '-')}` does not apply to {arguments.mode} mode.",
                f"Drop it, or use {' or '.join(f'`--mode {mode}`' for mode in modes)}.",
            )
    options = tuple(dict.fromkeys(filter(None, map(str.strip, arguments.option))))
    if arguments.option and not 2 <= len(options) <= 4:
        raise UsageError(
            f"Options mode compares two to four different options, and got {len(options)}.",
            'Repeat `--option TEXT` (one can be "change nothing"), or give none and let the judge frame them.',
        )
    if arguments.rounds is not None and not 1 <= arguments.rounds <= MAX_ROUNDS:
        raise UsageError(f"`--rounds` takes 1 to {MAX_ROUNDS}.", "Choose a number in that range.")
    if max(map(len, (arguments.topic, arguments.prefer, *options))) > MAX_TYPED_CHARACTERS:
        raise UsageError(
            f"A topic, option or preference takes at most {MAX_TYPED_CHARACTERS:,} characters.",
            "Put the longer text in a doc.",
        )
    diff, lookup = (
        None if globs is None else tuple(globs) for globs in (arguments.diff, vars(arguments).get("lookup"))
    )
    files, more_docs = tuple(map(_file_range, arguments.file)), tuple(vars(arguments).get("more_docs", ()))
    selection = Selection(arguments.doc, diff, files, lookup, more_docs)
    topic = arguments.topic.strip()
    return Request(
        selection, arguments.mode, topic, options, arguments.prefer, arguments.rounds, arguments.one_vendor, note
    )


def _file_range(text: str) -> FileRange:
    match = re.fullmatch(r"(.+):L?([0-9]{1,9})(?:-L?([0-9]{1,9}))?", text)
    if not match:
        return FileRange(text)
    first, last = int(match[2]), int(match[3] or match[2])
    if not 1 <= first <= last:
        raise UsageError(f"`{text}` is not a range of lines.", "Write it as PATH:A-B, from 1, with A no more than B.")
    return FileRange(match[1], (first, last))


def comment_for(request: Request) -> str:
    """The `/debate` line that asks for `request`, without its note."""
    selection = request.selection
    docs = [doc for doc in (selection.doc, *selection.more_docs) if doc]
    words = ["/debate", *(f"./{doc}" if doc.startswith("-") else doc for doc in docs)]
    words += ["--mode", request.mode] * (request.mode != "review")
    typed = [("--topic", request.topic), *(("--option", option) for option in request.options)]
    typed += [("--prefer", request.prefer), ("--rounds", str(request.rounds or ""))]
    typed += [("--file", file.as_typed) for file in selection.files]
    for flag, value in typed:
        words += [f"{flag}={value}"] if value.startswith("-") else [flag, value] * bool(value)
    words += ["--one-vendor"] * request.one_vendor
    for flag, globs in (("--diff", selection.diff), ("--lookup", selection.lookup)):
        if globs and any(glob.startswith("-") for glob in globs):
            words += [f"{flag}={glob}" for glob in globs]
        elif globs is not None:
            words += [flag, *globs]
    return " ".join(word if re.fullmatch(r"[\w./*:+=,-]+", word) else shlex.quote(word) for word in words)
