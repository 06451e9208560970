"""Text as a run of words and symbols, in which spacing, quote marks and Unicode form make no difference."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from reviewbot.debate.quotes.markup import HIDDEN
from reviewbot.text import UNSPACED

# Each character of an unspaced script is a token.
_LETTER = rf"[^\W{UNSPACED}]"
_VOWEL_SIGN = "[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff]"
# A word goes on past hidden markup, the apostrophe in "can't" and the point in "1.5".
_JOINT = rf"(?:\0++'?|')\0*+(?={_LETTER})|(?<=\d)[.,:](?=\d)|{_VOWEL_SIGN}"
_TOKEN = re.compile(rf"{_LETTER}+(?:(?:{_JOINT}){_LETTER}*){{0,200}}|[^\s\0'\"]")
_CHUNK = re.compile(rf"(?s).{{1,1000}}[^\s{UNSPACED};(/]*")  # ends between two tokens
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

_NUMERAL = "[〇零一二两三四五六七八九十百千万亿]"
# Where a quote cannot start or end, as that would change a word, a number or an operator. `\n` stands for the cut.
_BAD_CUT = re.compile(
    rf"{_LETTER}(?:(?:-\n|\n-){_LETTER}|\n\+\+|\n#(?!\w))"
    r"|[-−+±~<>≤≥.]\n\d|\d\n(?:%|[/^–]\d)|\d[/^–]\n\d|(?<![\w)])!\n[A-Za-z_(]|[-+*/<>=!&|]\n[-+<>=&|]"
    rf"|{_NUMERAL}\n{_NUMERAL}|[不未非无没]\n\w"
)


def key_of(text: str) -> bytes:
    """The tokens of `text`, each followed by a space."""
    tokens = _TOKEN.findall(text.translate(_ALIKE))
    spelled = " ".join([*(tokens if text.isascii() else map(_spelled, tokens)), ""])
    return spelled.replace(HIDDEN, "").encode(errors="replace")


class Index:
    """One key for the whole text. Where its tokens stand is worked out only for the chunks that hold a match."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._cuts = [0, *(chunk.end() for chunk in _CHUNK.finditer(text))]
        keys = [key_of(text[start:end]) for start, end in pairwise(self._cuts)]
        self._key = b"".join([b" ", *keys])
        self._offsets = [0, *accumulate(map(len, keys))]
        self._tokens = lru_cache(maxsize=8)(self._tokens_in)

    def spans(self, key: bytes, start: int = 0) -> Iterator[tuple[int, int]]:
        """Each place in the text that reads as `key`, from about the position `start` on."""
        offset = self._offsets[max(0, bisect_right(self._cuts, start) - 1)]
        while key and (offset := self._key.find(b" " + key, offset)) >= 0:
            yield self._token_at(offset)[0], self._token_at(offset + len(key) - 1)[1]
            offset += 1

    def cuts_cleanly(self, position: int) -> bool:
        before = re.sub("[\0`]", "", self._text[max(0, position - 20) : position])[-2:]
        after = re.sub("[\0`]", "", self._text[position : position + 20])[:2]
        return not _BAD_CUT.search("\n".join(side.replace("\n", " ") for side in (before, after)))

    def _token_at(self, offset: int) -> tuple[int, int]:
        chunk = bisect_right(self._offsets, offset) - 1
        ends, spans = self._tokens(chunk)
        start, end = spans[bisect_right(ends, offset - self._offsets[chunk])]
        return self._cuts[chunk] + start, self._cuts[chunk] + end

    def _tokens_in(self, chunk: int) -> tuple[list[int], list[tuple[int, int]]]:
        """Where each token of a chunk ends in the chunk's key, and where it stands in the chunk."""
        tokens = list(_TOKEN.finditer(self._text[self._cuts[chunk] : self._cuts[chunk + 1]].translate(_ALIKE)))
        sizes = (len(_spelled(token[0]).replace(HIDDEN, "").encode(errors="replace")) + 1 for token in tokens)
        return list(accumulate(sizes)), [token.span() for token in tokens]


@lru_cache(maxsize=8_192)
def _spelled(token: str) -> str:
    if token.isascii() or _RAISED.search(token):
        return token
    return " ".join(_TOKEN.findall(_SPELLINGS.get(token) or unicodedata.normalize("NFKC", token))) or token
