"""Text as a run of words and symbols, in which spacing, quote marks and Unicode form make no difference."""

import re
import unicodedata
from array import array
from bisect import bisect_left
from collections.abc import Iterator

from reviewbot.debate.quote_markup import HIDDEN

# Scripts that put no space between words: Thai, Lao, kana and Han. Each of their characters is a token.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_LETTER = rf"[^\W{UNSPACED}]"
_VOWEL_SIGN = "[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff]"
# A word goes on past hidden markup, the apostrophe in "can't" and the point in "1.5".
_JOINT = rf"\0*'?\0*(?={_LETTER})|(?<=\d)[.,:](?=\d)|{_VOWEL_SIGN}"
_TOKEN = re.compile(rf"{_LETTER}+(?:(?:{_JOINT}){_LETTER}*){{0,200}}|[^\s\0'\"]")
_ALIKE = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **dict.fromkeys(map(ord, "‘’‚‛ʼ"), "'"),
    **dict.fromkeys(map(ord, "“”„‟«»「」『』"), '"'),
    **dict.fromkeys(map(ord, "‐‑‒–—―−"), "-"),
    **dict.fromkeys(map(ord, "`\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"), HIDDEN),
    ord("。"): ".",
}
_SPELLINGS = {"→": "->", "←": "<-", "⇒": "=>", "≤": "<=", "≥": ">=", "≠": "!="}
_RAISED = re.compile("[²³¹¼-¾\u2070-\u209f\u2150-\u215f\u2460-\u249b]")  # NFKC would turn 10² into 102

# A quote that starts or ends at the cut, which a line end stands for here, would change a word, a number or an operator.
_NUMERAL = "[〇零一二两三四五六七八九十百千万亿]"
_BAD_CUT = re.compile(
    rf"{_LETTER}-\n{_LETTER}|{_LETTER}\n(?:-{_LETTER}|\+\+|#(?!\w))"
    r"|[-−+±~<>≤≥.]\n\d|\d\n(?:%|[/^–]\d)|\d[/^–]\n\d|(?<![\w)])!\n[A-Za-z_(]|[-+*/<>=!&|]\n[-+<>=&|]"
    rf"|{_NUMERAL}\n{_NUMERAL}|[不未非无没]\n\w"
)


def key_of(text: str) -> bytes:
    """What `Index.spans` looks for."""
    return b" " + b"".join(_spelled(token) for token in _TOKEN.findall(text.translate(_ALIKE)))


class Index:
    def __init__(self, text: str) -> None:
        self._text = text
        self._key = bytearray(b" ")
        self._offsets, self._starts, self._ends = array("I"), array("I"), array("I")
        for token in _TOKEN.finditer(text.translate(_ALIKE)):
            self._offsets.append(len(self._key) - 1)
            self._starts.append(token.start())
            self._ends.append(token.end())
            self._key += _spelled(token[0])

    def spans(self, key: bytes, start: int = 0) -> Iterator[tuple[int, int]]:
        """Each place in the text that reads as `key`, from the position `start` on."""
        first = bisect_left(self._starts, start)
        offset = self._offsets[first] if first < len(self._offsets) else len(self._key)
        while (offset := self._key.find(key, offset)) >= 0:
            first, last = bisect_left(self._offsets, offset), bisect_left(self._offsets, offset + len(key) - 1) - 1
            yield self._starts[min(first, last)], self._ends[last]
            offset += 1

    def cuts_cleanly(self, position: int) -> bool:
        before = re.sub("[\0`]", "", self._text[max(0, position - 20) : position])[-2:]
        after = re.sub("[\0`]", "", self._text[position : position + 20])[:2]
        return not _BAD_CUT.search("\n".join(side.replace("\n", " ") for side in (before, after)))


def _spelled(token: str) -> bytes:
    token = token.replace(HIDDEN, "")
    if not token.isascii() and not _RAISED.search(token):
        token = " ".join(_TOKEN.findall(_SPELLINGS.get(token) or unicodedata.normalize("NFKC", token))) or token
    return token.encode(errors="replace") + b" "
