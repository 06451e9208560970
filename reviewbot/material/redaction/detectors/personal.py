"""Personal data: email addresses, phone numbers, payment details, identity numbers and birth dates."""

import re
from collections.abc import Iterator

from reviewbot.material.redaction.detectors.base import Detector, Rule
from reviewbot.material.redaction.names import Meaning
from reviewbot.material.redaction.spans import MASK, MarkKind, Span
from reviewbot.material.redaction.text import (
    Pattern,
    ScannedText,
    keywords_at,
    lines_laid_out,
    lines_with,
    long_numbers,
)

_LETTER = r"\w\u00c0-\u024f"
_ADDRESS = Pattern(
    rf"""
      (?<![{_LETTER}.+%-]) (?:(?<=\\)[nt])?
      ( [{_LETTER}] (?>(?:[{_LETTER}.+-]|'(?=[a-z])){{0,63}}) (?:\\?@|%40) (?:[{_LETTER}-]{{1,63}}+\.){{1,6}}
        (?:[a-z]{{2,20}}|[A-Z]{{2,6}}) )
      (?![\w-]|\.\w)
    """
)
_CALL_OR_PATH = Pattern(r"\((?![a-z]+\)) | :(?!https?:)[\w.-]{0,60}+[~/]")
_LOGIN_LEAD = Pattern(
    r"""
    (?: ://[^\s/@]*+ | \b(?:ssh|ssh-copy-id|scp|sftp|mosh)\ (?:-\w{1,4}\ (?:[^\s-]\S*+\ )?){0,6} ) \Z
    """
)
_REMOTE_FOLDER = Pattern(r":(?!\ [A-Za-z])")
_COPY_COMMAND = Pattern(r"\b(?:rsync|scp|sshfs|git\ (?:clone|remote|push))\ ")
_SPELLED_OUT = Pattern(
    r"""
    (?<![\w.+-]) [\w.+-]{1,64}+
    (?: \ ?[\[(]at[\])]\ ? [\w-]{1,63} (?:(?:\.|\ ?[\[(]dot[\])]\ ?|\ dot\ )[a-z]{2,20}){1,3}
      | \ at\ [\w-]{1,63}\ dot\ (?:com|org|net|edu|io)\b )
    """,
    any_case=True,
)
_NO_PERSON = Pattern(
    r"""
      (?:self\.\w+|git|hg|no-?reply|do-?not-?reply|you|your[\w.-]*|user(?:name)?|name|someone|foo)@
    | [^@]*+@ (?: \d+(?:\.\d)?x\. | v?\d+\. | openssh\.com | libssh\.org
        | (?:[^.]++\.)*? (?: (?:example|your-?(?:domain|company))\.[a-z.]+
          | (?:example|test|invalid|localhost|tld|png|jpe?g|svg|gif|webp|js|ts|json|ya?ml|txt|service|socket|timer|patch
              |html) )$ )
    """,
    any_case=True,
)


def _is_login(text: ScannedText, start: int, end: int) -> bool:
    """A user on a host, as URLs, ssh and rsync write it."""
    lead = text.before(start, 200)
    if _CALL_OR_PATH.match(text.raw, end) or (_REMOTE_FOLDER.match(text.raw, end) and _COPY_COMMAND.search(lead)):
        return True
    return any(map(lead.__contains__, ("://", "ssh", "scp ", "sftp ", "mosh "))) and bool(_LOGIN_LEAD.search(lead))


class EmailDetector(Detector):
    secret_type = "Email Address"
    rules = (Rule("email", lines_with("[at]", "(at)", " dot "), _SPELLED_OUT),)

    def spans(self, text: ScannedText) -> Iterator[Span]:
        yield from super().spans(text)
        for first, last in text.addresses:
            for match in _ADDRESS.finditer(text.raw, first, last):
                start, end = match.span(1)
                is_login = "@" in match[1] and _is_login(text, start, end)
                if not is_login and not _NO_PERSON.match(match[1].replace("%40", "@")):
                    yield Span(start, end, "email")


_PHONE_GAP = r"[\ .\u00a0\u2010-\u2013-]"
_PHONE = Pattern(
    rf"""
    (?=[+(\d]) (?<![\w.+/-])
    (?: \(?\+ (?!\d+\.\d+(?![.\d])|\d{{4}}-\d\d-|\d{{1,3}}(?:[\ .]000)+\b) [1-9] (?:\)?{_PHONE_GAP}?\(?\d){{8,14}}
      | (?<!\d\ )
        (?: (?:1{_PHONE_GAP})? (?:\([2-9]\d\d\)\ ?\d{{3}}{_PHONE_GAP} | [2-9]\d\d-\d{{3}}- | [2-9]\d\d\ [2-9]\d\d[\ ]
          | [2-9]\d\d\.\d{{3}}\.) \d{{4}}  # America
          | 00[1-9]\d{{0,2}}(?:\ \d{{2,4}}){{1,3}}\ \d{{4}}  # abroad
          | 1[3-9]\d[\ -]\d{{4}}[\ -]\d{{4}} | (?<=[\u3000-\u9fff：，（]) 1[3-9]\d{{9}}  # China
          | (?: 0[1-9]\d{{0,2}}[\ -] | \(0?[1-9]\d{{1,3}}\)\ ? ) \d{{3,5}}[\ -]\d{{4}} | 07\d{{3}}\ \d{{6}}  # area code
          | 0[1-9](?:\.\d\d){{4}} | (?<![\dA-Fa-f]{{2}}\ ) 0[67]\ [1-9]\d(?:\ \d\d){{3}} )  # France
        (?!\ \d) )
    (?!\w|[.-]\d)
    """
)
_CALLED = Pattern(r"\b[Cc]all\ (?:[a-z]{2,4}\ ){0,2} (?!\d{4}-\d\d-) (\d{2,5}(?:[\ -]\d{2,6}){1,4}) (?<=[\d\ -]{8}) \b")


class PhoneDetector(Detector):
    secret_type = "Phone Number"
    rules = (Rule("phone", long_numbers, _PHONE), Rule("phone", keywords_at("call "), _CALLED, anchored=True))


_CARD = Pattern(
    r"""
    (?=[2-6]) (?<![\w.-])
    (?: (?:4\d|5[1-5]|2[2-7]|35|6[0245])\d\d (?: \d{12} | (?:\ \d{4}){3} | (?:-\d{4}){3} ) | 62\d{17}
      | 3[04678]\d\d [\ -]? \d{6} [\ -]? \d{4,5} )
    (?![\w-]|\.\d)
    """
)
_IBAN = Pattern(r"\b [A-Z]{2}\d\d (?: [A-Z\d]{11,30} | (?:\ [A-Z\d]{4}){2,7} (?:\ [A-Z\d]{1,3})? ) \b")
_IBAN_LINES = lines_laid_out("AA00[A0 ]{11}")
_SHORTEST_IBAN = 15


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return sum(sum(divmod(digit * (1 + place % 2), 10)) for place, digit in enumerate(digits)) % 10 == 0


def _is_iban(written: str) -> bool:
    iban = written.replace(" ", "")
    if len(iban) < _SHORTEST_IBAN or (len(iban) == 32 and re.fullmatch("[0-9A-F]+", iban)):  # one MD5 in 97 would pass
        return False
    return int("".join(str(int(character, 36)) for character in iban[4:] + iban[:4])) % 97 == 1


class PaymentDetector(Detector):
    secret_type = "Payment Details"
    rules = (Rule("card", long_numbers, _CARD, _passes_luhn),)

    def spans(self, text: ScannedText) -> Iterator[Span]:
        yield from super().spans(text)
        for first, last in _IBAN_LINES(text):
            for match in _IBAN.finditer(text.raw, first, last):
                # The last group may be the next word, such as `BIC` or `EUR`.
                if iban := next(filter(_is_iban, (match[0], match[0].rpartition(" ")[0])), None):
                    yield Span(match.start(), match.start() + len(iban), "bank-account")


_MONTH_DAY = r"(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_NUMERIC_ID = Pattern(
    rf"""
    (?=[\dA-Z]) (?<![\w.-])
    (?: (?!000|666)\d{{3}}-(?!00)\d\d-(?!0000)\d{{4}}                    # United States
      | (?:(?<=SIN\ )|(?<=SIN:\ )) \d{{3}}[\ -]?\d{{3}}[\ -]?\d{{3}}    # Canada
      | [A-CEGHJ-PR-TW-Z]{{2}} (?:\d{{6}}|(?:\ \d\d){{3}}\ ) [A-D]       # United Kingdom
      | \d{{3}}\.\d{{3}}\.\d{{3}}-\d\d                                   # Brazil
      | \d\d{_MONTH_DAY}-[1-4]\d{{6}}                                    # South Korea
      | [STFG]\d{{7}}[A-Z]                                               # Singapore
      | 756\.\d{{4}}\.\d{{4}}\.\d\d                                      # Switzerland
      | [12]\ \d\d\ [01]\d\ \d[\dAB]\ \d{{3}}\ \d{{3}}(?:\ \d\d)?        # France
      | [A-Z]{{4}}\d\d{_MONTH_DAY}[HM][A-Z]{{5}}[A-Z\d]\d )              # Mexico
    (?![\w-]|\.\d)
    """
)
_CHINESE = Pattern(rf"\b [1-8]\d{{5}} (?:19|20)\d\d {_MONTH_DAY} \d{{3}}[\dXx] \b")
_SPANISH = Pattern(r"(?<![\w.-]) \d{8}-?[A-Z] (?![\w-])")
_INDIAN = Pattern(r"\b [A-Z]{3}[PCHF][A-Z] \d{4} [A-Z] \b")
_ITALIAN = Pattern(r"\b [A-Z]{6} \d\d [A-EHLMPRST] \d\d [A-Z] \d{3} [A-Z] \b")


def _has_spanish_letter(number: str) -> bool:
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(number[:8]) % 23] == number[-1]


class NationalIdDetector(Detector):
    secret_type = "National Id"
    rules = (
        Rule("national-id", long_numbers, _NUMERIC_ID),
        Rule("national-id", lines_laid_out("AA000000A", "AA 00 00 00 A", "A0000000A", "0 0A 000"), _NUMERIC_ID),
        Rule("national-id", long_numbers, _CHINESE),
        Rule("national-id", lines_laid_out("00000000-?A"), _SPANISH, _has_spanish_letter),
        Rule("national-id", lines_laid_out("AAAAAA00A00A000A"), _ITALIAN),
        Rule("national-id", lines_with("pan"), _INDIAN),
    )


_MONTH = r"[A-Za-zéûä]{3,10}\.?"
_DATE = rf"""
      \d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d) | (?:19|20)\d\d[01]\d[0-3]\d
    | \d\d?(?:st|nd|rd|th|\.)? [\ -] (?:of\ |de\ )? {_MONTH} ,? [\ -] (?:de\ )? \d{{4}}
    | {_MONTH} \ \d\d?(?:st|nd|rd|th)? ,? \ \d{{4}} | \d{{4}}\ ?[年년]\ ?\d\d?\ ?[月월]\ ?\d\d?\ ?[日일]?
"""
_NO_DATE = r"(?!\d{4}-\d\d-\d\d\b)"
_SHAPES: dict[Meaning, tuple[MarkKind, str]] = {
    "phone": (
        "phone",
        rf"{_NO_DATE} (?!\d{{1,3}}(?:\.\d{{1,3}}){{3}}\b|\d+\.\d+\b(?!\.)) \+?\(?\d (?:[\ ./()-]{{0,2}}\d){{6,14}}",
    ),
    "national-id": (
        "national-id",
        rf"{_NO_DATE} (?=(?:[A-Z\ .-]{{0,5}}\d){{5}}) [A-Z\d]{{1,18}} (?:[\ ./+-][A-Z\d]{{1,9}}\b){{0,6}}",
    ),
    "birth-date": ("birth-date", _DATE),
    "bank-account": ("bank-account", rf"{_NO_DATE} (?:[A-Z]{{2}}\d\d(?:\ ?[A-Z\d]){{11,30}} | \d(?:[\ -]?\d){{6,20}})"),
    "card": ("card", r"\d(?:[\ -]?\d){12,18}"),
}
# Punctuation, markup and a few small words may stand between a label and its value.
_LABEL_GAP = r"""
    (?: [\ \t"'`*:=|>,\#()\]\\：—–] | -\ | \.(?=:) | [^\x00-\u303f] | </?\w{1,8}>
    | \b(?:is|was|on|at|me|us|her|him|them|value|[Dd]ate|new|work|home|for|of|the|test|user|customer)\b )
"""
_LABELLED = {
    meaning: (kind, Pattern(rf"{_LABEL_GAP}{{0,40}}? ({shape}) (?!\w(?<!T)|[.-]\d)"))
    for meaning, (kind, shape) in _SHAPES.items()
}


def labelled(meaning: Meaning, raw: str, position: int) -> Span | None:
    """The personal data that starts at `position` or just after, if it has the shape that its label promises."""
    if raw.startswith(MASK, position):
        return None
    kind, pattern = _LABELLED[meaning]
    match = pattern.match(raw, position)
    return Span(*match.span(1), kind) if match and match[1].strip("0Xx-. ") else None
