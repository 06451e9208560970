"""Password hashes, which unlike other hashes can be cracked."""

from reviewbot.material.redaction.detector import Detector, Rule
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.text import lines_with
from reviewbot.material.redaction.values import is_issued

_CRYPT = Pattern(
    r"""
    (?: \$(?:2[abxy]|[156y]|apr1|argon2i?d?|scrypt|pbkdf2[\w-]{0,10})\$ | pbkdf2_sha\d{1,3}\$
      | SCRAM-SHA-256\$ | \{S?SHA\} )
    [\w./+=,$:-]{20,}
    """
)


class PasswordHashDetector(Detector):
    secret_type = "Password Hash"
    rules = (Rule("password-hash", lines_with("$", "sha}"), _CRYPT, is_issued),)
