"""The commands in a `/debate` comment, and the slips that are refused. `request.py` has the flags of a debate."""

import re
import shlex
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from reviewbot.comment_text import command_lines, first_paragraph
from reviewbot.errors import UsageError, suggest
from reviewbot.request import MAX_TYPED_CHARACTERS, MODES, Parser, Request, add_request_arguments, build_request

MAX_COMMANDS, MAX_WORDS = 50, 500  # in one comment, and in one `/debate` line

KEYWORDS = ("continue", "resume", "doctor", "help")
Verb = Literal["answer", "decide", "dismiss", "track"]
VERBS: tuple[Verb, ...] = ("answer", "decide", "dismiss", "track")

_ITEM = re.compile(r"(?im)^[^\w\n]*O\d+\b")
_LEADING_IDS = re.compile(r"(?i)(?:[ \t]*(?:(?:[,&]|(?:, *)?and\b)[ \t]*)?[`*]*O[0-9]+[`*]*(?![^\s,&:;.]|\.\w))*")
_PLACEHOLDER = re.compile(
    r"(?i)<your [\w ]+>|(?-i:\[TEXT\]|^TEXT\s\s)"
    r"|^\W*(?:your (?:ruling|decision|text|words)|the new decision|(?-i:TEXT))\W*$|^[`*]*<[\w ]+>\W*$"
)
# Words that were meant as a further command: a list, one run on after another, or one that lacks its `/debate`.
_FURTHER_COMMAND = re.compile(
    r"(?im)(?:(?<![\w./`])/debate +|^[^\w\n`]*(?:and |then )?)(?:answer|decide|dismiss|track) +O\d"
)

COMMENT_USAGE = """\
/debate [DOC...]                 debate the design alone; any lines below are sent as a note
        --lookup [GLOB...]       also let the models check it against these files and the decisions log
        --diff [GLOB...]         also share changed lines
        --file PATH[:A-B]        also share a file, or lines A to B of it
        --mode MODE              review, options, verdict, refine or duet
        --topic TEXT  --option TEXT  --prefer TEXT  --rounds N  --one-vendor
/debate --mode check [DOC...]    check the changed code against the merged design and the recorded decisions
/debate description              debate the pull request's description, whatever docs it changes
/debate answer O1 TEXT           answer a finding, for the next debate; the author may do this too
/debate decide O3 [TEXT]         decide a finding, in the models' words or your own
/debate dismiss O2 [TEXT]        close a finding with no action
/debate track O4 [TEXT]          send a finding to a follow-up issue
/debate record [ID...]           choose what the label debate:record writes, such as O1 O3
/debate resume                   go on with a debate that stopped early
/debate continue                 act on a label that started no run
/debate doctor                   check which models answer
/debate help"""


class Narrow(NamedTuple):
    """`/debate record O1 O3`. No items means every item proposed for the log."""

    items: tuple[str, ...]


class Keyword(NamedTuple):
    word: str  # one of KEYWORDS


class ItemCommand(NamedTuple):
    """`/debate answer O1 TEXT`, `decide`, `dismiss` or `track`."""

    verb: Verb
    items: tuple[str, ...]
    text: str = ""


Command = Request | Narrow | Keyword | ItemCommand


class NarrowingError(UsageError):
    """A mistyped `/debate record`, which must never be taken to mean every item."""


class KeywordError(UsageError):
    """A mistyped keyword, which asks for no debate and so leaves an open request as it is."""


class ItemCommandError(KeywordError):
    """An answer or a ruling that cannot be followed."""

    def __init__(self, verb: Verb, cause: str, next_step: str) -> None:
        super().__init__(cause, next_step)
        self.verb = verb


def parse_items(words: Iterable[str]) -> tuple[str, ...]:
    ids = [item.upper() for word in words for item in word.split(",") if item]
    if wrong := next((item for item in ids if not re.fullmatch(r"O[1-9][0-9]{0,3}", item)), None):
        raise NarrowingError(f"`{wrong}` is not a finding's id.", "Ids are the letter O and a number, such as `O1 O3`.")
    return tuple(dict.fromkeys(ids))


def parse_item_command(verb: Verb, words: str) -> ItemCommand:
    """Ids come first, and whatever follows is the text. What could be a slip is refused: it might be recorded."""
    leading = _LEADING_IDS.match(words)
    assert leading
    ids = tuple(dict.fromkeys(re.findall(r"O[0-9]+", leading[0].upper())))
    text = re.sub(r"^\s*(?:[:;,.]|[-–—](?=\s))?", "", words[leading.end() :]).strip()
    example = f"An id is like `O1`{', and the text follows it' if verb == 'answer' else ''}."
    if not ids:
        raise ItemCommandError(verb, f"`{verb}` takes the letter O and a finding's number first.", example)
    if verb != "answer" and re.fullmatch(r"(?i)(?:[\W_]|and|to|through|[o0-9])+", text):
        raise ItemCommandError(verb, f"`{text[:40]}` is neither a finding's id nor a text.", example)
    if len(text) > MAX_TYPED_CHARACTERS:
        cause = f"The text has {len(text):,} characters, over the limit of {MAX_TYPED_CHARACTERS:,}."
        raise ItemCommandError(verb, cause, "Shorten it, or put it in the doc.")
    if verb == "answer" and not text:
        raise ItemCommandError(verb, "The answer has no text.", example)
    if _PLACEHOLDER.search(text):
        raise ItemCommandError(verb, f"`{text[:40]}` is only a placeholder.", "Put your own words in its place.")
    if verb == "decide" and text.endswith(("?", "？")):
        raise ItemCommandError(verb, "The text is a question, and it would be recorded.", "Write what is decided.")
    if _FURTHER_COMMAND.search(text) or (verb != "answer" and re.search(r"(?i)(?<![\w./])/debate\b", text)):
        raise ItemCommandError(verb, "The text holds another command.", "Start a line with `/debate` for each.")
    if text and len(ids) > 1 and not re.match(r"[ \t]*(?:[:\n]|[-–—]\s)", words[leading.end() :]):
        one, both = f"`{verb} {ids[0]}: {ids[1]} ...`", f"`{verb} {' '.join(ids)}: ...`"
        advice = f"If it is about {ids[0]} alone, write {one}."
        advice += f" For each of them, write {both if verb in ('answer', 'dismiss') else 'a command of its own'}."
        raise ItemCommandError(verb, f"It is not clear whether {ids[1]} is a finding or the start of the text.", advice)
    if verb in ("decide", "track") and text and len(ids) > 1:
        raise ItemCommandError(verb, "A decision in your own words is for one finding.", "Decide each on its own.")
    return ItemCommand(verb, ids, text)


def parse_comment(body: str) -> Command | None:
    """The first command in a text, or None if it holds none."""
    return next((_parse_line(line.words, line.below) for line in command_lines(body) if not line.is_misplaced), None)


def parse_commands(body: str) -> list[Command | UsageError]:
    """Each command line of a comment is its own command, or its own mistake."""
    commands: list[Command | UsageError] = []
    lines = command_lines(body)
    if len(lines) > MAX_COMMANDS:
        cause = f"The comment has {len(lines):,} commands, over the limit of {MAX_COMMANDS}, so none was followed."
        return [ItemCommandError("decide", cause, "Spread them over several comments.")]
    for words, below, is_misplaced in lines:
        try:
            commands.append(_misplaced(words) if is_misplaced else _parse_line(words, below))
        except UsageError as error:
            commands.append(error)
    return commands


def _misplaced(words: str) -> UsageError:
    """A list may only set out what could be done, so a command in one is not followed."""
    cause = "`/debate` counts only at the start of a line, and here it is in a list or after other text."
    advice, first = "Post it again with nothing before it on its line.", "".join(words.lower().split()[:1]).strip("*_:")
    if verb := next((verb for verb in VERBS if verb == first), None):
        return ItemCommandError(verb, cause, advice)
    return NarrowingError(cause, advice) if first == "record" else KeywordError(cause, advice)


def _parse_line(line: str, below: str) -> Command:
    note = below.strip()
    first, *rest = line.split() or [""]
    keyword = first.lower()
    if keyword == "record" and not _ITEM.search(note):
        return Narrow(parse_items(rest))
    if re.fullmatch(r"o\d+:?", keyword) and not all(map(_ITEM.match, rest)):
        id = keyword.rstrip(":").upper()[:10]
        advice = f"To respond to {id}, comment `/debate answer {id} <your reasons>`."
        raise ItemCommandError("answer", f"`{id}` is a finding, not a command.", advice)
    if re.fullmatch(r"\W*(record\W*)?(o\d+\W*)+|\W*record\W*", keyword):
        raise NarrowingError("That is not how findings are chosen.", "Put them on one line: `/debate record O1 O3`.")
    if keyword in ("help", "--help", "-h"):
        return Keyword("help")
    if keyword in KEYWORDS:
        return Keyword(keyword)
    if verb := next((verb for verb in VERBS if verb == keyword.rstrip(":")), None):
        text = below if verb == "answer" else first_paragraph(below)
        return parse_item_command(verb, f"{line.strip().removeprefix(first)}\n{text}")
    _refuse_a_sentence(line)
    # A bare word can also name a folder, and `docs` is not far from `doctor`.
    if keyword.isalpha() and (advice := suggest(keyword, ("record", *KEYWORDS, *VERBS), likeness=0.65)):
        error = NarrowingError if "record" in advice else KeywordError
        raise error(f"`{first}` is not a command.", advice)
    if keyword in MODES:
        raise KeywordError(f"`{first}` is not a command.", f"Did you mean `--mode {keyword}`?")
    if len(rest) >= MAX_WORDS:
        raise UsageError(f"The command has more than {MAX_WORDS} words.", "Use globs, and put long text below it.")
    parser = Parser(prog="/debate", add_help=False)
    add_request_arguments(parser)
    return build_request(parser.parse_args(_words(line)), note)


def _refuse_a_sentence(line: str) -> None:
    """People ask the bot questions. Their words must not be taken for the names of docs."""
    words = re.split(r"(?:^|\s)[-—–]", line, maxsplit=1)[0].split()
    plain = [word for word in words if not re.search(r"/|\.\w", word)]
    ids = [found[0].upper() for word in plain[1:] if (found := re.match(r"(?i)O\d+\b", word))]
    if ids or any(word.endswith("?") for word in plain) or (len(plain) > 2 and not re.match(r"[\"'`“‘]", line)):
        cause = f"`{words[0][:40]}` is not a command, and reviewbot cannot answer questions."
        advice = suggest(words[0].lower(), ("record", *KEYWORDS, *VERBS), likeness=0.65)
        if ids and not advice:
            advice = f"To respond to {ids[0]}, comment `/debate answer {ids[0]} <your reasons>`."
            raise ItemCommandError("answer", cause, advice)
        if not advice:
            raise KeywordError(cause, "To debate several folders, end each name with a slash.")


def _words(line: str) -> Sequence[str]:
    # Phones turn quotes and double hyphens into typographic ones, and people put paths in backticks.
    line = re.sub(r"(?<!\S)[—–](?=[a-z])", "--", line.translate(str.maketrans("“”„‘’\u00a0", '"""\'\' ')))
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.quotes = True, "", "\"'`"
    try:
        return list(lexer)
    except ValueError:
        raise UsageError("The command has a quote that is not closed.", 'Put text in "double quotes".') from None
