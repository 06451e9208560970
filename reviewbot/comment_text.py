"""Finding the `/debate` lines of a comment, and the words that a person meant to go with each.

A reply by mail ends with a signature and the mail that it answers. Neither is ever a command's text, and a command in
the answered mail is not the writer's.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMAND = re.compile(r" {0,3}/debate(?:\s+|$)", re.IGNORECASE)
# After a list mark, a tick box, a heading mark, emphasis or a mention. In backticks or a quote it is only talked of.
_MISPLACED = re.compile(
    r"[ \t]*+(?>(?:(?:[-*+•–]|\d{1,3}[.)]|\[[ xX]\]|#|_|@[\w\[\]-]++[,:]?)[ \t]*+){1,8})/debate(?:[\s*_]+|$)",
    re.IGNORECASE,
)
_LONGEST_MAIL_LINE = 300  # no pattern below is tried on more of a line than this

# GitHub hides each address in a reply by mail, and every mail that it sends ends with this footer.
_HIDDEN_ADDRESS = r"\*\*\*@\*\*\*\.\*\*\*"
_FOOTER = re.compile(r"(?i)(?:reply to this email directly|you are receiving this because|message id: )")
_ADDRESS = re.compile(rf"{_HIDDEN_ADDRESS}|@(?:reply\.)?github\.com|<[^\s<>@]+@[^\s<>@]+>")
_DATE = re.compile(r"(?<!\d)20\d\d(?!\d)|\d[:./-]\d\d?[:./-]\d|\d:\d\d")
_WROTE = re.compile(
    r"(?i)\b(?:wrote|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|kirjoitti|napisał|pisze|napsal|пишет"
    r"|написал|yazdı)|写道|寫道|書きました|のメール|작성"
)
_FIELD = re.compile(r"\**\w[\w -]{0,15}[ \u00a0]?[:：]")
_FROM = re.compile(
    r"(?i)\**(?:from|von|de|van|da|od|från|fra|от|kimden|lähettäjä|发件人|寄件者|差出人|보낸 ?사람)\s?[:：]"
)
_DIVIDER = re.compile(r"(?:-{2,}+|_{8,}+)(?P<title>[\w '’]*+)-*")
_ORIGINAL = re.compile(r"(?i)origin|forwarded|ursprüng|oorspronk|исходн|原始|元のメ|원본")
_SIGNATURE = re.compile(r"(?:--|—|_{8,}|[-—] ?(?=reply to this email).*)", re.IGNORECASE)
_SENT_FROM = re.compile(
    r"(?i)(?:sent (?:from|with|via|using)|get|envoyé|télécharge[rz]|obtenir|enviado|obtener|obter|von meinem|gesendet"
    r"|diese nachricht|inviato|verstuurd|verzonden|skickat|sendt|wysłane|отправлено) (?:\S+ ){0,5}?"
    r"\W?(?:iphone|ipad|android|galaxy|samsung|pixel|blackberry|huawei|outlook|yahoo|\w*mail|(?:smart)?phone|mobile)\b"
    r"(?: \S+){0,4}?(?:<\S+>|\]\(\S+\))?\W*"
    r"|(?:发自我的|從我的|获取 ?outlook|나의 i).{0,60}|\w{0,20}から送信"
)


class _Line(NamedTuple):
    text: str
    in_code: bool  # or in an HTML comment


class CommandLine(NamedTuple):
    words: str  # after `/debate`
    below: str
    is_misplaced: bool = False  # it does not start its line, so it gets a reply and is not followed


def command_lines(body: str) -> list[CommandLine]:
    """Each `/debate` line outside fences and HTML comments. The misplaced ones come last."""
    lines = list(_lines(body))
    prose = ["`" if line.in_code else line.text[:_LONGEST_MAIL_LINE].strip() for line in lines]
    by_mail = any(_FOOTER.match(line.lstrip(">—- ")) or re.search(_HIDDEN_ADDRESS, line) for line in prose)
    found: list[tuple[str, list[str]]] = []
    misplaced: list[CommandLine] = []
    is_text = False
    for number, line in enumerate(lines):
        ahead = prose[number : number + 6]
        if not line.in_code and (command := _COMMAND.match(line.text)):
            found.append((line.text[command.end() :], []))
            is_text = True
        elif ahead[0] and _starts_unquoted_mail(ahead):
            break
        elif is_text and ahead[0] and (_is_trailer(ahead) or (by_mail and _starts_a_quote(ahead))):
            is_text = False
        elif is_text:
            found[-1][1].append(line.text)
        if not line.in_code and (command := _MISPLACED.match(line.text)):
            misplaced.append(CommandLine(line.text[command.end() :], "", is_misplaced=True))
    return [*(CommandLine(words, "\n".join(below)) for words, below in found), *misplaced]


def first_paragraph(below: str) -> str:
    """The lines straight below a command, up to a blank line or a quote."""
    return re.split(r"(?m)^\s*?(?:$|>)", below, maxsplit=1)[0]


def _lines(body: str) -> Iterator[_Line]:
    closer = ""
    for line in re.split(r"\r\n|\r|\n", body.removeprefix("\ufeff")):
        was_open = bool(closer)
        if closer == "-->":
            closer = "" if closer in line else closer
        elif closer:
            fence = re.fullmatch(r" {0,3}(`++|~++)\s*", line)
            closer = "" if fence and fence[1].startswith(closer) else closer
        elif opened := re.match(r" {0,3}(`{3,}+(?!.*`)|~{3,})", line):
            closer = opened[1]
        elif re.match(r" {0,3}<!--(?!.*-->)", line):
            closer = "-->"
        yield _Line(line, was_open or bool(closer))


def _starts_unquoted_mail(lines: list[str]) -> bool:
    """Some programs put no `>` before the mail that is answered, so nothing below its start is the writer's."""
    if lines[0].startswith(">"):
        return False
    divider, length = _DIVIDER.match(lines[0]), _introduces_mail(lines)
    if divider and (_ORIGINAL.search(divider["title"]) or _is_mail_header(_without_blanks(lines[1:]))):
        return True
    rest = _without_blanks(lines[length:])
    return _is_mail_header(lines) or bool(length and rest and not rest[0].startswith(">"))


def _is_mail_header(lines: list[str]) -> bool:
    """Such as `From: ...` above `Sent: ...`."""
    fields = next((count for count, line in enumerate(lines) if not _FIELD.match(line)), len(lines))
    if fields < 2:
        return False
    return bool(re.search(_HIDDEN_ADDRESS, lines[0]) or (_FROM.match(lines[0]) and ("@" in lines[0] or fields > 3)))


def _introduces_mail(lines: list[str]) -> int:
    """How many lines something like `On 1 May 2026, Ann <address> wrote:` takes here, or 0. It may be wrapped."""
    first, second, *_ = [*(line.lstrip("> ") for line in lines), ""]
    if _is_introduction(first):
        return 1
    is_wrapped = _DATE.search(first) and not first.endswith(tuple(".!?。")) and second and not _DATE.search(second)
    return 2 if is_wrapped and _is_introduction(f"{first} {second}".replace("< ", "<")) else 0


def _is_introduction(line: str) -> bool:
    if not line.endswith((":", "：")):
        return False
    signs = (_DATE.search(line), _ADDRESS.search(line), _WROTE.search(line))
    return sum(map(bool, signs)) >= 2


def _is_trailer(lines: list[str]) -> bool:
    is_signature = _SIGNATURE.fullmatch(lines[0]) or _SENT_FROM.fullmatch(lines[0]) or _FOOTER.match(lines[0])
    return bool(is_signature or _introduces_mail(lines))


def _starts_a_quote(lines: list[str]) -> bool:
    """In a mail, whatever its language: a quote, or a line with a date that leads to one."""
    leads_on = lines[0].endswith((":", "：", ">")) and _DATE.search(lines[0])
    return any(line.startswith(">") for line in _without_blanks(lines)[: 2 if leads_on else 1])


def _without_blanks(lines: list[str]) -> list[str]:
    return [line for line in lines if line]
