"""Private key blocks, password hashes and the data of Kubernetes Secrets."""

from collections.abc import Iterator

from reviewbot.material.redaction.detectors.base import Detector, Rule
from reviewbot.material.redaction.spans import Span
from reviewbot.material.redaction.text import Pattern, Range, ScannedText, lines_with, texts_with
from reviewbot.material.redaction.values import is_real_credential, is_real_token
from reviewbot.material.redaction.words import randomness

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


def pem_blocks(text: ScannedText) -> Iterator[tuple[bool, list[Range]]]:
    """Whether each block is secret, and the lines of its body. A sentence that only quotes a BEGIN line has no body."""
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
        for is_secret, lines in pem_blocks(text):
            if is_secret and lines:
                yield Span(lines[0][0], lines[-1][1], "private-key")


_CRYPT = Pattern(
    r"""
    (?: \$(?:2[abxy]|[156y]|apr1|argon2i?d?|scrypt|pbkdf2[\w-]{0,10})\$ | pbkdf2_sha\d{1,3}\$
      | SCRAM-SHA-256\$ | \{S?SHA\} )
    [\w./+=,$:-]{20,}
    """
)


class PasswordHashDetector(Detector):
    """Unlike other hashes, these can be cracked."""

    secret_type = "Password Hash"
    rules = (Rule("password-hash", lines_with("$", "sha}"), _CRYPT, is_real_token),)


_DOCUMENT = Pattern(r"(?>(?:^(?!---|```|~~~).*\n?)+)")
_KIND = Pattern(r"^kind:\ Secret\b")
_DATA = Pattern(r"^(?:data|stringData):\ *\r?\n((?>(?:\ .*\n?)+))")
_ENTRY = Pattern(r"""^\ ++[\w.-]++:\ ++["']?([^\s"']++)["']?\r?$""")


class KubernetesSecretDetector(Detector):
    secret_type = "Kubernetes Secret"

    def spans(self, text: ScannedText) -> Iterator[Span]:
        if "kind: Secret" not in text.raw:
            return
        for document in _DOCUMENT.finditer(text.raw):
            if _KIND.search(document[0]):
                for data in _DATA.finditer(text.raw, *document.span()):
                    entries = _ENTRY.finditer(text.raw, *data.span(1))
                    yield from (Span(*entry.span(1), "secret") for entry in entries if is_real_credential(entry[1]))
