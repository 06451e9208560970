"""Personal data that only its label gives away, such as a date or a run of digits."""

from reviewbot.material.redaction.names import Meaning
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.spans import MASK, MarkKind, Span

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
_GAP = r"""
    (?: [\ \t"'`*:=|>,\#()\]\\：—–] | -\ | \.(?=:) | [^\x00-\u303f] | </?\w{1,8}>
    | \b(?:is|was|on|at|me|us|her|him|them|value|[Dd]ate|new|work|home|for|of|the|test|user|customer)\b )
"""
_LABELLED = {
    meaning: (kind, Pattern(rf"{_GAP}{{0,40}}? ({shape}) (?!\w(?<!T)|[.-]\d)"))
    for meaning, (kind, shape) in _SHAPES.items()
}


def labelled(meaning: Meaning, raw: str, position: int) -> Span | None:
    """The personal data that starts at `position` or just after, if it has the shape that its label promises."""
    if raw.startswith(MASK, position):
        return None
    kind, pattern = _LABELLED[meaning]
    match = pattern.match(raw, position)
    return Span(*match.span(1), kind) if match and match[1].strip("0Xx-. ") else None
