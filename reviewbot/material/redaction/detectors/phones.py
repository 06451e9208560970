"""Phone numbers that their layout gives away. Any other needs a label."""

from reviewbot.material.redaction.detector import Detector, Rule
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.text import cues_at, long_numbers

_GAP = r"[\ .\u00a0\u2010-\u2013-]"
_PHONE = Pattern(
    rf"""
    (?=[+(\d]) (?<![\w.+/-])
    (?: \(?\+ (?!\d+\.\d+(?![.\d])|\d{{4}}-\d\d-|\d{{1,3}}(?:[\ .]000)+\b) [1-9] (?:\)?{_GAP}?\(?\d){{8,14}}
      | (?<!\d\ )
        (?: (?:1{_GAP})? (?:\([2-9]\d\d\)\ ?\d{{3}}{_GAP} | [2-9]\d\d-\d{{3}}- | [2-9]\d\d\ [2-9]\d\d[\ ]
          | [2-9]\d\d\.\d{{3}}\.) \d{{4}}  # America
          | 00[1-9]\d{{0,2}}(?:\ \d{{2,4}}){{1,3}}\ \d{{4}}  # abroad
          | 1[3-9]\d[\ -]\d{{4}}[\ -]\d{{4}} | (?<=[\u3000-\u9fff：，（]) 1[3-9]\d{{9}}  # China
          | (?: 0[1-9]\d{{0,2}}[\ -] | \(0?[1-9]\d{{1,3}}\)\ ? ) \d{{3,5}}[\ -]\d{{4}} | 07\d{{3}}\ \d{{6}}  # area code
          | 0[1-9](?:\.\d\d){{4}} | (?<![\dA-Fa-f]{{2}}\ ) 0[67]\ [1-9]\d(?:\ \d\d){{3}} )  # France
        (?!\ \d) )
    (?!\w|[.-]\d)
    """
)
_CALLED = Pattern(r"\b[Cc]all\ (?:[a-z]{2,4}\ ){0,2} (?!\d{4}-\d\d-) (\d{2,5}(?:[\ -]\d{2,6}){1,4}) (?<=[\d\ -]{8}) \b")


class PhoneDetector(Detector):
    secret_type = "Phone Number"
    rules = (Rule("phone", long_numbers, _PHONE), Rule("phone", cues_at("call "), _CALLED, anchored=True))
