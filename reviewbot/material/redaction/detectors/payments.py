"""Card numbers and IBANs whose check digits hold."""

import re
from collections.abc import Iterator

from reviewbot.material.redaction.detector import Detector, Rule
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.spans import Span
from reviewbot.material.redaction.text import ScannedText, lines_laid_out, long_numbers

_CARD = Pattern(
    r"""
    (?=[2-6]) (?<![\w.-])
    (?: (?:4\d|5[1-5]|2[2-7]|35|6[0245])\d\d (?: \d{12} | (?:\ \d{4}){3} | (?:-\d{4}){3} ) | 62\d{17}
      | 3[04678]\d\d [\ -]? \d{6} [\ -]? \d{4,5} )
    (?![\w-]|\.\d)
    """
)
_IBAN = Pattern(r"\b [A-Z]{2}\d\d (?: [A-Z\d]{11,30} | (?:\ [A-Z\d]{4}){2,7} (?:\ [A-Z\d]{1,3})? ) \b")
_IBAN_LINES = lines_laid_out("AA00[A0 ]{11}")
_SHORTEST_IBAN = 15


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return sum(sum(divmod(digit * (1 + place % 2), 10)) for place, digit in enumerate(digits)) % 10 == 0


def _is_iban(written: str) -> bool:
    iban = written.replace(" ", "")
    if len(iban) < _SHORTEST_IBAN or (len(iban) == 32 and re.fullmatch("[0-9A-F]+", iban)):  # one MD5 in 97 would pass
        return False
    return int("".join(str(int(character, 36)) for character in iban[4:] + iban[:4])) % 97 == 1


class PaymentDetector(Detector):
    secret_type = "Payment Details"
    rules = (Rule("card", long_numbers, _CARD, _passes_luhn),)

    def spans(self, text: ScannedText) -> Iterator[Span]:
        yield from super().spans(text)
        for first, last in _IBAN_LINES(text):
            for match in _IBAN.finditer(text.raw, first, last):
                # The last group may be the next word, such as `BIC` or `EUR`.
                if iban := next(filter(_is_iban, (match[0], match[0].rpartition(" ")[0])), None):
                    yield Span(match.start(), match.start() + len(iban), "bank-account")
