"""The whole sentence around a quote, so that a reader sees what the quote left out."""

import re

CONTEXT = 250  # characters of a long sentence that are shown on each side of the quote
FARTHEST = 600  # the same, where that takes in a negation

_LONGEST_WORD = 80
_ABBREVIATIONS = "".join(rf"(?<!\b{word})" for word in ("[A-Za-z]", "vs", "cf", "etc", "Fig", "No", "approx", "incl"))
_CLOSERS = r"[\0\"'”’)）」]*"
_END = re.compile(rf"\n|[。！？]{_CLOSERS}|(?:{_ABBREVIATIONS}\.|[!?]){_CLOSERS}(?=\s+[^\sa-z]|\s*\Z)")
_NEGATION = re.compile(r"(?i)\b(?:\w+ )?(?:not|never|no|none|cannot|unless|except|non-goals?)\b|\w+n['’]t\b|[不禁勿]")
_LEAD_IN = re.compile(r"[:：][\0 ]*\n")


def sentence_around(plain: str, start: int, end: int) -> tuple[int, int]:
    """Where the sentences that hold this span of rendered text begin and end, as far as they are worth a look."""
    low, high = max(0, start - FARTHEST), min(len(plain), end + FARTHEST)
    first = max((stop.end() for stop in _END.finditer(plain, low, high) if stop.end() <= start), default=low)
    last = next((stop.end() for stop in _END.finditer(plain, end - 1, high)), high)
    return first, last


def with_lead_in(plain: str, prefixed: str, first: int) -> int:
    """For an item of a list under "Clients MUST NOT:", where that sentence starts. Otherwise `first`."""
    low = max(0, first - FARTHEST)
    for colon in reversed(list(_LEAD_IN.finditer(plain, low, first))):
        lines = prefixed[colon.end() : first + 20].split("\n")
        lines = lines[: plain.count("\n", colon.end(), first) + 1]
        if not all(re.match(r"\s*(?:[-*+•.]|\d+[.)]|$)", line) for line in lines):
            break
        opening = sentence_around(plain, colon.start(), colon.start() + 1)[0]
        if _NEGATION.search(plain[opening : colon.start()].replace("\0", "")):
            return opening
    return first


def shown(text: str, first: int, start: int, end: int, last: int) -> str:
    """The sentence from `first` to `last` on one line, cut down around the quote from `start` to `end`."""
    before, quoted, after = (part.replace("\0", "") for part in (text[first:start], text[start:end], text[end:last]))
    lead, tail = _lead(before), _tail(after)
    opening = "…" if lead != before or start - first >= FARTHEST else ""
    closing = "…" if tail != after or last - end >= FARTHEST else ""
    return opening + " ".join((lead + quoted + tail).split()) + closing


def _lead(before: str) -> str:
    """The end of `before`, from a word's start."""
    cut = min([max(0, len(before) - CONTEXT), *(negation.start() for negation in _NEGATION.finditer(before))])
    return before[cut - _rest_of_word(before[:cut][::-1]) :]


def _tail(after: str) -> str:
    cut = max([CONTEXT, *(negation.end() + 30 for negation in _NEGATION.finditer(after))])
    return after[: cut + _rest_of_word(after[cut:])]


def _rest_of_word(text: str) -> int:
    return len(re.split(r"\s", text[:_LONGEST_WORD], maxsplit=1)[0])
