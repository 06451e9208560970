"""The data of a Kubernetes Secret, whatever its entries are called."""

from collections.abc import Iterator

from reviewbot.material.redaction.detector import Detector
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.spans import Span
from reviewbot.material.redaction.text import ScannedText
from reviewbot.material.redaction.values import is_literal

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
                    yield from (Span(*entry.span(1), "secret") for entry in entries if is_literal(entry[1]))
