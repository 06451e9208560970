"""A literal given as the key to a call that signs, verifies or encrypts."""

from collections.abc import Iterator
from itertools import islice

from reviewbot.material.redaction.detector import Detector
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.spans import Span
from reviewbot.material.redaction.terms import is_term
from reviewbot.material.redaction.text import ScannedText
from reviewbot.material.redaction.values import is_literal, is_made_up

# The end of each call's name in lower case, by the place of the key among its arguments.
_CALLS = (
    """
    hmac.new hmac.digest hmac.hexdigest hmac.hmac hmac256 hmac384 hmac512 hmacsha1 hmacsha256 hmacsha512 hmacshakeyfor
    signedstring signwith signingkey symmetricsecuritykey secretkeyspec createsecretkey key::from_secret macsigner
    aes.new aes.newcipher aesgcm fernet urlsafeserializer timedserializer cookieparser newcookiestore
    """,
    """
    jwt.sign jwt.verify jwt.encode jwt.decode jwt::encode jwt::decode jwtverify jwt_encode jwt_decode jws.sign
    jsonwebtoken.sign jsonwebtoken.verify createhmac js.hmacsha1 js.hmacsha256 js.hmacsha512 cookie.sign cookie.unsign
    createcipheriv createdecipheriv aes.encrypt aes.decrypt aes_encrypt aes_decrypt pgp_sym_encrypt pgp_sym_decrypt
    jws.verify
    """,
    "hash_hmac openssl_encrypt openssl_decrypt",
)
_PLACES = {name: place for place, names in enumerate(_CALLS) for name in names.split()}
_OPENING = Pattern(r"""\( | \ (?=[\w@'"])""")
_ALGORITHM_FIRST = Pattern(r"""["':]? (?:sha\d|md5|signaturealgorithm\.|openssl::digest)""", any_case=True)
_STRING = r"""(?: "[^"\n]{0,300}+" | '[^'\n]{0,300}+' | `[^`\n]{0,300}+` )"""
_PART = Pattern(rf"{_STRING} | [(\[{{] | [)\]}}] | [,\n]")
# Perhaps within a conversion to bytes, such as `[]byte(` or `Buffer.from(`.
_LITERAL = Pattern(
    rf"""
    \s{{0,80}} (?:key=)? &? (?: (?i: \[\]byte | buffer\.from | [\w.]{{0,30}}bytes | new\ textencoder\(\)\.encode
        | new\ (?:secret)?key ) \( )? b? ({_STRING})
    """
)
_REACH, _MOST_PARTS = 600, 80


class SigningKeyDetector(Detector):
    secret_type = "Signing Key"

    def spans(self, text: ScannedText) -> Iterator[Span]:
        done = 0
        for start, end in text.find_all(_PLACES):
            if start < done or not (call := _OPENING.match(text.raw, end)):
                continue
            done = end
            place = _PLACES[text.lower[start:end]] or int(bool(_ALGORITHM_FIRST.match(text.raw, call.end())))
            argument = _argument(text.raw, call.end(), place)
            if argument and (literal := _LITERAL.match(text.raw, argument)):
                key = literal[1][1:-1]
                may_be_prose = call[0] == " " and (place == 0 or literal[1][0] == "`")
                if not is_term(key) and (is_made_up if may_be_prose else is_literal)(key):
                    yield Span(literal.start(1) + 1, literal.end(1) - 1, "secret")


def _argument(raw: str, start: int, place: int) -> int | None:
    """Where the argument at this place starts. Ruby's calls need no brackets, and then end with the line."""
    if place == 0:
        return start
    depth = 0
    for part in islice(_PART.finditer(raw, start, start + _REACH), _MOST_PARTS):
        depth += (part[0] in "([{") - (part[0] in ")]}")
        if depth < 0 or (part[0] == "\n" and raw[start - 1] == " "):
            break
        if depth == 0 and part[0] == ",":
            place -= 1
            if place == 0:
                return part.end()
    return None
