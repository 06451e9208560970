"""HTTP credentials that follow no secret-sounding name: Basic logins and cookies."""

import base64

from reviewbot.material.redaction.detector import Detector, Rule
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.text import lines_with
from reviewbot.material.redaction.values import is_opaque

_COOKIE = Pattern(r"""(?<=[\ ;"']) [\w.-]{1,60}+ = ([^\s;"'`]{16,}+)""")


def _is_login(encoded: str) -> bool:
    decoded = base64.b64decode(encoded[: len(encoded) // 4 * 4] + "==")
    return b":" in decoded and all(32 <= byte < 127 for byte in decoded)


class HeaderDetector(Detector):
    secret_type = "HTTP Credentials"
    rules = (
        Rule("password", lines_with("basic "), Pattern(r"Basic\ ([A-Za-z\d+/]{8,}+={0,2})"), _is_login),
        Rule("secret", lines_with("cookie:", 'cookie":', "--cookie "), _COOKIE, is_opaque),
    )
