"""National identity numbers that their layout gives away. Any other needs a label."""

from reviewbot.material.redaction.detector import Detector, Rule
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.text import lines_laid_out, lines_with, long_numbers

_MONTH_DAY = r"(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_NUMERIC = Pattern(
    rf"""
    (?=[\dA-Z]) (?<![\w.-])
    (?: (?!000|666)\d{{3}}-(?!00)\d\d-(?!0000)\d{{4}}                    # United States
      | (?:(?<=SIN\ )|(?<=SIN:\ )) \d{{3}}[\ -]?\d{{3}}[\ -]?\d{{3}}    # Canada
      | [A-CEGHJ-PR-TW-Z]{{2}} (?:\d{{6}}|(?:\ \d\d){{3}}\ ) [A-D]       # United Kingdom
      | \d{{3}}\.\d{{3}}\.\d{{3}}-\d\d                                   # Brazil
      | \d\d{_MONTH_DAY}-[1-4]\d{{6}}                                    # South Korea
      | [STFG]\d{{7}}[A-Z]                                               # Singapore
      | 756\.\d{{4}}\.\d{{4}}\.\d\d                                      # Switzerland
      | [12]\ \d\d\ [01]\d\ \d[\dAB]\ \d{{3}}\ \d{{3}}(?:\ \d\d)?        # France
      | [A-Z]{{4}}\d\d{_MONTH_DAY}[HM][A-Z]{{5}}[A-Z\d]\d )              # Mexico
    (?![\w-]|\.\d)
    """
)
_CHINESE = Pattern(rf"\b [1-8]\d{{5}} (?:19|20)\d\d {_MONTH_DAY} \d{{3}}[\dXx] \b")
_SPANISH = Pattern(r"(?<![\w.-]) \d{8}-?[A-Z] (?![\w-])")
_INDIAN = Pattern(r"\b [A-Z]{3}[PCHF][A-Z] \d{4} [A-Z] \b")
_ITALIAN = Pattern(r"\b [A-Z]{6} \d\d [A-EHLMPRST] \d\d [A-Z] \d{3} [A-Z] \b")


def _has_spanish_letter(number: str) -> bool:
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(number[:8]) % 23] == number[-1]


class NationalIdDetector(Detector):
    secret_type = "National Id"
    rules = (
        Rule("national-id", long_numbers, _NUMERIC),
        Rule("national-id", lines_laid_out("AA000000A", "AA 00 00 00 A", "A0000000A", "0 0A 000"), _NUMERIC),
        Rule("national-id", long_numbers, _CHINESE),
        Rule("national-id", lines_laid_out("00000000-?A"), _SPANISH, _has_spanish_letter),
        Rule("national-id", lines_laid_out("AAAAAA00A00A000A"), _ITALIAN),
        Rule("national-id", lines_with("pan"), _INDIAN),
    )
