"""Plain text, before any markup."""

import re
import unicodedata

# Scripts that put no space between words: Thai, Lao, kana and Han.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_INVISIBLE_MARKS = "\ufe00-\ufe0f\U000e0100-\U000e01ef\u034f\u115f\u1160\u3164\uffa0"
_INVISIBLE_MARK = re.compile(f"[{_INVISIBLE_MARKS}]")
_UNUSUAL = re.compile(rf"[^\n\t -~\w]|[{_INVISIBLE_MARKS}]")
# The letters and signs of the scripts that are spelled with joiners: Arabic, those of India, and their neighbours.
_JOINING = (
    "[\u0620-\u065f\u066e-\u06d3\u06d5\u0710-\u07f5\u08a0-\u08e1\u0900-\u0dff\u0f40-\u0fbc\u1000-\u109f\u1780-\u17b3"
    "\u17b6-\u17d3\u1820-\u18aa]"
)
_EMOJI = "[\u2194-\u21aa\u231a-\u23ff\u25aa-\u27bf\u2b05-\u2b55\U0001f170-\U0001faff]"
_NEEDED = re.compile(
    rf"(?<={_JOINING})[\u200c\u200d]|(?<=[^\W{_INVISIBLE_MARKS}])\u200c(?={_JOINING})"
    rf"|(?:(?<={_EMOJI})|(?<={_EMOJI}\ufe0f))\u200d(?={_EMOJI})|(?<={_EMOJI})\ufe0f|(?<=[0-9#*])\ufe0f(?=\u20e3)"
)


def visible(text: str) -> str:
    """Without control, bidi, zero-width and tag characters. Line breaks and tabs stay.

    So does a single joiner where a script or an emoji is spelled with one.
    """

    def keep(match: re.Match[str]) -> str:
        category = unicodedata.category(match[0])
        if category in ("Cc", "Cf", "Cs") or _INVISIBLE_MARK.match(match[0]):
            return match[0] if _NEEDED.match(text, match.start()) else ""
        return "\n" if category in ("Zl", "Zp") else match[0]

    return _UNUSUAL.sub(keep, text)


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def slug(text: str, limit: int = 40) -> str:
    """Lower case and hyphenated: letters of any script with their vowel marks, and digits."""
    kept = " "
    for character in _INVISIBLE_MARK.sub("", unicodedata.normalize("NFC", text).replace("İ", "i").lower()):
        is_mark = kept[-1] != " " and unicodedata.category(character) in ("Mn", "Mc")
        kept += character if character.isalnum() or is_mark else " "
    return "-".join(kept.split())[:limit].rstrip("-")
