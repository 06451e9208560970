"""Plain text, before any markup."""

import re
import unicodedata

# Scripts that put no space between words: Thai, Lao, kana and Han.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_INVISIBLE_MARKS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef\u034f\u115f\u1160\u3164\uffa0]")
_UNUSUAL = re.compile(r"[^\n\t -~]")


def visible(text: str) -> str:
    """Without control, bidi, zero-width and tag characters. Line breaks and tabs stay."""

    def keep(match: re.Match[str]) -> str:
        category = unicodedata.category(match[0])
        return "" if category in ("Cc", "Cf", "Cs") else "\n" if category in ("Zl", "Zp") else match[0]

    return _UNUSUAL.sub(keep, _INVISIBLE_MARKS.sub("", text))


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def slug(text: str, limit: int = 40) -> str:
    """Lower case and hyphenated: letters of any script, and digits."""
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).lower()))[:limit].rstrip("-")
