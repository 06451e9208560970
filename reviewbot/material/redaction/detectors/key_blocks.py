"""Private keys in armour, whatever quotes, comments or escapes surround their lines."""

from collections.abc import Iterator

from reviewbot.material.redaction.detector import Detector, Rule
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.randomness import randomness
from reviewbot.material.redaction.spans import Span
from reviewbot.material.redaction.text import Range, ScannedText, texts_with

_BEGIN = Pattern(r"(?<=-)\ ?BEGIN\ ([A-Z][\w\ .]{1,60}?)\ ?-{3,5}", any_case=True)
_SECRET_LABEL = Pattern(r"PRIVATE|SECRET|SEED|^(?!.*PUBLIC).*KEY", any_case=True)
_HEADERS = Pattern(
    r"(?:(?>(?:\\[nr]|\W){1,40}) (?:Proc-Type|DEK-Info|Version|Comment|Hash|Charset):[^\n\\]{0,200}){0,6}"
)
_GAP = r"""
    (?>(?: \\{1,2}[nr] | <br\ ?/?> | &\#\w{2,3}; | [+/]{1,3}(?=[\s"']) | [bru](?=["'])
        | [^A-Za-z\d+/=-] | -(?!-) ){0,200})
"""
_LINE = Pattern(rf"{_GAP} ([A-Za-z\d+/=]++(?>(?:\\/[A-Za-z\d+/=]*+)*))")
_END = Pattern(rf"{_GAP} (?:=[A-Za-z\d+/]{{4}} {_GAP})? -{{3,5}}\ ?END\ ", any_case=True)


def armoured(text: ScannedText) -> Iterator[tuple[bool, list[Range]]]:
    """Whether each block is secret, and the lines of its body. A sentence that only names the armour has none."""
    for start, _ in text.find_all(["-begin ", "- begin "]):
        if begin := _BEGIN.match(text.raw, start + 1):
            headers = _HEADERS.match(text.raw, begin.end()) or begin
            yield bool(_SECRET_LABEL.search(begin[1])), list(_body(text.raw, headers.end()))


def _body(raw: str, position: int) -> Iterator[Range]:
    begun = False
    while line := _LINE.match(raw, position):
        position = line.end()
        is_full = len(line[1]) >= 40 or (len(line[1]) >= 12 and randomness(line[1]) > 0)
        if not is_full and not (begun and (line[1].endswith("=") or _END.match(raw, position))):
            return
        begun = True
        yield line.span(1)


class KeyBlockDetector(Detector):
    secret_type = "Key Block"
    rules = (
        Rule(
            "private-key",
            texts_with("private-lines:"),  # PuTTY
            Pattern(r"Private-Lines:\ \d+ ((?>(?:\s{1,80}[A-Za-z\d+/=]++(?=\r?$))+))"),
        ),
    )

    def spans(self, text: ScannedText) -> Iterator[Span]:
        yield from super().spans(text)
        for is_secret, lines in armoured(text):
            if is_secret and lines:
                yield Span(lines[0][0], lines[-1][1], "private-key")
