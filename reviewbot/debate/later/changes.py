"""Whether a quote comes from text that is new since an earlier debate. Hashes of sentences are kept, never the text."""

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from reviewbot.model.disclosure import ANSWERS, Line, StagedFile
from reviewbot.model.quote import Quote

_HASH_BYTES = 4
# Wrapping a paragraph again, or moving it, changes none of the sentences between these.
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。！？|\0]|\n\s*\n")
_QUOTE_MARKS = re.compile(r"^(?:\s*>)+")
_ITEM_START = re.compile(r"\s*(?:[-*+]|#+|(?P<number>\d{1,9})[.)])\s")
_WORD = re.compile(r"[a-z0-9_]+|[^\W_]|[<>=]")


class SeenText:
    def __init__(self, seen: Sequence[str]) -> None:
        self._by_debate = [set(_split(base64.b64decode(hashes))) for hashes in seen]

    def with_files(self, files: Iterable[StagedFile]) -> list[str]:
        """`History.seen`, after a debate that was sent `files`."""
        sent = {_hash(words) for file in files if file.path != ANSWERS for words, _ in _sentences(file)}
        by_debate = [*self._by_debate, sent.difference(*self._by_debate)]
        return [base64.b64encode(b"".join(sorted(hashes))).decode() for hashes in by_debate]

    def is_new(self, quote: Quote, file: StagedFile, since: int) -> bool:
        """Whether some sentence of the quote was sent to none of the first `since` debates."""
        known, quoted = set(chain(*self._by_debate[:since])), set(_WORD.findall(quote.sentence.lower()))
        for words, lines in _sentences(file):
            overlaps = lines.start < quote.lines.stop and quote.lines.start < lines.stop
            # A line can hold several sentences, and the quote may be of another.
            is_quoted = overlaps and 2 * len(quoted & set(words)) > min(len(quoted), len(set(words)))
            if is_quoted and _hash(words) not in known:
                return True
        return False


def _sentences(file: StagedFile) -> Iterator[tuple[list[str], range]]:
    """The words of each sentence of a design, or of each line of code, with the lines that it stands on."""
    lines = file.current_lines
    if file.kind != "brief":
        yield from ((w, range(n, n + 1)) for n, text, _ in lines if (w := _WORD.findall(text.lower())))
        return
    text, start, row = "\n".join(_without_markers(lines)) + "\n\n", 0, 0
    for end in _SENTENCE_END.finditer(text):
        sentence = text[start : end.start()]
        if words := _WORD.findall(sentence.lower()):
            first = row + sentence[: len(sentence) - len(sentence.lstrip())].count("\n")
            yield words, range(lines[first].number, lines[row + sentence.rstrip().count("\n")].number + 1)
        row += text.count("\n", start, end.end())
        start = end.end()


def _without_markers(lines: Sequence[Line]) -> Iterator[str]:
    """Each line without its `>`, and with a NUL in place of the marker that starts a heading or a list item."""
    in_list, after_blank = False, True
    for line in lines:
        text = _QUOTE_MARKS.sub("", line.text)
        marker = _ITEM_START.match(text)
        # As in Markdown, a paragraph that wraps just before "2020." starts no list.
        if marker and (marker["number"] in (None, "1") or in_list or after_blank):
            text, in_list = f"\0{text[marker.end() :]}", True
        elif after_blank and text[:1].strip():
            in_list = False
        after_blank = not text.strip()
        yield text


def _hash(words: list[str]) -> bytes:
    return hashlib.blake2s(" ".join(words).encode(), digest_size=_HASH_BYTES).digest()


def _split(hashes: bytes) -> Iterator[bytes]:
    return (hashes[at : at + _HASH_BYTES] for at in range(0, len(hashes), _HASH_BYTES))
