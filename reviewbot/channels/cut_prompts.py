"""Notice when a server drops part of a prompt without saying so, as Ollama does when its context is too small.

The only sign is the server's count of the prompt's tokens. We do not have its tokenizer, so we ask the server itself to
count text that is short enough to fit: first a sample, and then, if the prompt seems cut, all of the prompt in parts.
"""

import math
from collections.abc import Callable, Iterable

from reviewbot.channels.faults import FailureError

# No context is smaller, so a lower count is a placeholder, or leaves out what was cached.
SMALLEST_CONTEXT = 500
SAMPLE_CHARACTERS = 4_000
SAMPLE_SLICES = 40
MOST_PARTS = 8
SUSPECT_BELOW = 0.96  # of the count that the sample predicts
CUT_BELOW = 0.95  # of a count that is certain

# Tokenizers split text into such pieces first, and then spend at least one token on each.
_PIECE = r"""(?x)
    [\u0e00-\u0eff\u3040-\u9fff]{1,4}                               # four letters of a script that has no spaces
  | [^\r\n\p{L}\p{N}]? (?:(?![\u3040-\u9fff])[\p{L}\p{M}'])+        # a word, with the space or mark before it
  | \p{N}{1,3}
  | [ ]? [^\s\p{L}\p{N}]+ [\r\n]*                                   # punctuation
  | \s+
"""

# The tokens that the server counts for a prompt that holds this text. 0 if it does not say.
CountTokens = Callable[[str], int]


class CutDetector:
    """One for each channel, as it remembers how that channel's server counts."""

    def __init__(self) -> None:
        self._overhead = 0  # the tokens that are added to every prompt
        self._tokens_per_piece: float | None = None  # 0 if the server's counts do not follow the text

    def check(self, messages: Iterable[str], counted: int, count: CountTokens | None, counted_before: int = 0) -> None:
        """Raises FailureError if `counted` is too few for `messages`, or fewer than the count of a turn earlier."""
        if counted < SMALLEST_CONTEXT:
            return
        text = "\n".join(messages)
        pieces = _count_pieces(text)
        # Some gateways have no tokenizer, and report a token for every four characters.
        _require(counted, max(counted_before, min(pieces, len(text) // 4)))
        if count is None:
            return
        if self._tokens_per_piece is None:
            self._measure_sample(text, count)
        expected = self._overhead + (self._tokens_per_piece or 0) * pieces
        if self._tokens_per_piece and counted < expected * SUSPECT_BELOW:
            room = max(counted - self._overhead, 1) / 2  # a part of this size is sure to fit
            parts = _split(text, min(math.ceil((expected - self._overhead) / room), MOST_PARTS))
            whole = self._overhead
            for part in parts:
                whole += max(count(part) - self._overhead, 0)
                _require(counted, whole)
            self._tokens_per_piece = max(counted - self._overhead, 1) / pieces

    def _measure_sample(self, text: str, count: CountTokens) -> None:
        length = min(SAMPLE_CHARACTERS, len(text) // 2) // SAMPLE_SLICES
        sample = "".join(part[:length] for part in _split(text, SAMPLE_SLICES))
        self._overhead = count("")
        added = count(sample) - self._overhead if self._overhead else 0
        self._tokens_per_piece = max(added / _count_pieces(sample), 1) if sample and added > 0 else 0


def _require(counted: int, fewest: int) -> None:
    if counted < fewest * CUT_BELOW:
        raise FailureError(
            "overflow",
            f"Its server read only {counted:,} tokens of a prompt that has at least {fewest:,}.",
            next_step="Raise the server's context size (for Ollama, `OLLAMA_CONTEXT_LENGTH`), or share less.",
        )


def _count_pieces(text: str) -> int:
    import regex  # slow to import, and most debates never come here

    return len(regex.findall(_PIECE, text))


def _split(text: str, parts: int) -> list[str]:
    return [text[len(text) * part // parts : len(text) * (part + 1) // parts] for part in range(parts)]
