"""Reading a decisions log: where it is, which of its files are records, and what each says of itself."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from reviewbot.material.design.prose import first_heading
from reviewbot.text import cut, visible

MAX_READ_CHARACTERS = 100_000
MAX_FIELD_CHARACTERS = 200
FRONT_MATTER = re.compile(r"\A\ufeff?(---|\+\+\+)[ \t]*\r?\n.*?^\1", re.MULTILINE | re.DOTALL)

_UNSEEN = re.compile(r"\x1b\[[\d;]*m|<!--.*?(?:-->|\Z)|~~[^~\n]+~~", re.DOTALL)
_CODE_BLOCK = re.compile(r"^(```|~~~).*?(?:^\1|\Z)", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^(?:(?:#{1,6}|={1,6}) +(.+)|(\w.*)\n([=*#~^-])\3{2,} *)$", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)|(?:link|xref):[^\s\[]{1,200}\[([^\[\]]*)\]|`([^`<]*) <[^<>]*>`_+")
_ENDED = r"(?:super[sc]eded|rejected|deprecated|obsoleted?|withdrawn|replaced|retired|abandoned|declined|revoked)"
_ENDED_STATUS = re.compile(  # and not "Accepted. Rejected options follow."
    rf"(?i)(?:^|[,;.(>→]| - )[\W\d]{{0,40}}(?:now |later )?{_ENDED}\b(?! in part| \(?part)"
    r"(?! (?!(?:by|on|in|as|at|and|for|from|with|since|after|because|due|per|see|now|adr)(?![a-z]))[a-z])"
)
_ABOUT_ANOTHER = re.compile(r"(?i)\b(?:super[sc]edes|replaces|amend|clarifi|extend|relate|see\b)[^;]*")
_ENDED_TITLE = re.compile(rf"(?i)[\[(]{_ENDED}(?: by [^\])]*)?[\])]|^{_ENDED}:")
_THIS_RECORD = r"this (?:adr|decision|record|document)(?: record)? (?:is|was|has been) (?:now )?"
_ENDED_LINE = re.compile(  # a line that starts with a word in lower case goes on from the one above
    rf"(?im)^(?! *(?-i:[a-z]+ ))[^\w\n]{{0,12}}(?:(?:note|warning)[^\w\n]{{1,6}})?"
    rf"(?:{_THIS_RECORD}{_ENDED}\b(?! in part)"
    r"|(?:super[sc]eded|replaced|obsoleted|deprecated)[ _-]?by[*_: |\"']{1,8}(?:\[[^\]]|<<|`|xref|link|:doc|adr|\d))"
)
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)([-/.]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?!\d)")


@dataclass(frozen=True)
class LogEntry:
    """What a record does not state is empty."""

    path: str
    title: str
    status: str = ""  # its first word in lower case, as in "superseded by ADR-0005"
    date: str = ""  # YYYY-MM-DD, or as written where that would be a guess
    binds: bool = True  # false once it is superseded, rejected or deprecated


def read_entry(path: str, text: str) -> LogEntry:
    """Reads our records, and those of MADR, adr-tools and log4brains, in Markdown, reST or AsciiDoc."""
    text = text[:MAX_READ_CHARACTERS].removeprefix("\ufeff").replace("\r\n", "\n").replace("\xa0", " ")
    ours = re.search(r"(?m)^[^\w\n]{0,12}reviewbot: \d", text)
    text = unicodedata.normalize("NFC", _UNSEEN.sub("", text))
    opening, text = text[:1_000], _CODE_BLOCK.sub("", text)  # some keep their fields in a code block
    name = path.rpartition("/")[2]
    title = _as_text(first_heading(text, path))
    title = name.rsplit(".", 1)[0] if title.lower() in ("", "status", "context", "date") else title
    stated = [_as_text(line) for line in (_stated("status", text) or _stated("status", opening)).split("\n")]
    ending = next((line for line in stated if _ENDED_STATUS.search(_ABOUT_ANOTHER.sub("", line))), "")
    # The words of a decision that we recorded say nothing of the record's own standing.
    remarks = re.split(r"(?m)^##+ O\d+\b", text)[0] if ours else text
    if not ending and (found := _ENDED_LINE.search(remarks) or (not ours and _ENDED_TITLE.search(title))):
        ending = (
            found.string[found.start() :].partition("\n")[0] if found.re is _ENDED_LINE else found[0].strip("[]():")
        )
    status = re.sub(r"^\W+", "", _as_text(ending) or next(filter(None, stated), "")).rstrip(".")
    word, space, rest = status.partition(" ")
    date = _date(_as_text(_stated("date", text).partition("\n")[0]), f"{name} {' '.join(stated)}")
    return LogEntry(path, title, word.lower() + space + rest, date, binds=not ending)


def _stated(name: str, text: str) -> str:
    """A field's value, from the front matter, a line or table row at the top, or a section of that name."""
    front = found.end() if (found := FRONT_MATTER.match(text)) else 0
    headings = list(_HEADING.finditer(text, front))
    ends = [*(heading.start() for heading in headings[1:]), len(text)]
    sections = [
        (_as_text(heading[1] or heading[2]).lower().strip(":. 0123456789"), text[heading.end() : end].strip())
        for heading, end in zip(headings, ends, strict=False)
    ]
    about = [body for heading, body in sections if heading in ("metadata", "meta", "info")]
    top = "\n".join([text[: ends[0]], *about])
    if column := re.search(rf"(?im)^((?:\|[^|\n]*)*?)\|[ *]*{name}[ *]*\|.*\n[-|: ]+\n(.+)", top):
        cells = column[2].split("|")[column[1].count("|") + 1 :]
        if cells and not re.fullmatch(r"(?i)\W*(date|status|deciders|authors?)\W*", cells[0]):
            return cells[0]
    label = rf"(?im)(?:^| [·|] )[-*+>|:_#= \t]{{0,12}}(?:rev|decision )?{name}[*_ ]*[:=|][*_: \t|]{{0,40}}"
    label += r"(?:\n[ \t]+(?:- )?)?([^|\s].*)"
    if field := re.search(label, top) or re.search(rf"(?im)^[#=]+ {name}: *(\S.*)", text):
        return re.split(r" [#·|] ", field[1])[0].strip("| ")
    return next((body for heading, body in sections if heading == name), "")


def _as_text(markup: str) -> str:
    """One line without its links, emphasis and escapes."""
    text = _LINK.sub(lambda link: link[1] or link[2] or link[3] or "", markup[: 5 * MAX_FIELD_CHARACTERS])
    text = re.sub(r"\\([^\w\s]|_)|\*\*|`|^[*_]|[*_]$", r"\1", text.strip())
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    return cut(" ".join(visible(text).split()), MAX_FIELD_CHARACTERS)


def _date(stated: str, elsewhere: str) -> str:
    if found := _DATE.search(stated or elsewhere):
        return f"{found[1]}-{found[3]}-{found[4]}"
    for spelling in ("%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y"):
        with suppress(ValueError):
            return datetime.strptime(re.sub(r",|(?<=\d)(?:st|nd|rd|th)", "", stated), spelling).date().isoformat()
    return stated
