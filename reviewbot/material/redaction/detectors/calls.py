"""Keys and passwords that are passed to a function by position, with no name beside them."""

import re
from collections.abc import Iterator
from itertools import islice

from reviewbot.material.redaction.detectors.base import Detector, Rule
from reviewbot.material.redaction.spans import Span
from reviewbot.material.redaction.text import Pattern, ScannedText, keywords_at
from reviewbot.material.redaction.values import is_code, is_placeholder, is_real_credential, looks_like_password
from reviewbot.material.redaction.words import is_technical, is_term, randomness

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
# Any library may use these names, so the value must look like a password.
_VAGUE = {"sign": 1, "verify": 1, "encrypt": 1, "decrypt": 1, ").sign": 0}
_PLACES = {name: place for place, names in enumerate(_CALLS) for name in names.split()} | _VAGUE
_OPENING = Pattern(r"""\( | \ (?=[\w@'"])""")
_ALGORITHM_FIRST = Pattern(r"""["':]? (?:sha\d|md5|signaturealgorithm\.|openssl::digest)""", any_case=True)
_STRING = r"""(?: "[^"\n]{0,300}+" | '[^'\n]{0,300}+' | `[^`\n]{0,300}+` )"""
_PART = Pattern(rf"{_STRING} | [(\[{{] | [)\]}}] | [,\n]")
# Perhaps within a conversion to bytes, such as `[]byte(` or `Buffer.from(`.
_LITERAL = Pattern(
    rf"""
    \s{{0,80}} (?:[\w.]{{1,60}}\ (?:\|\||\?\?|or)\ )? &?
    (?: (?i: \[\]byte | buffer\.from | [\w.]{{0,30}}bytes | new\ textencoder\(\)\.encode
        | new\ (?:secret)?key ) \( )? b? ({_STRING})
    """
)
_OPTION = Pattern(
    r"""
    [\w.]{3,30}+ \( [^()]{0,200}? \b (?:secret(?:OrKey)?:\ ? | key=)
    b? (?:"([^"\n]{1,300})"|'([^'\n]{1,300})')
    """
)
# A quoted argument with a small letter, a digit, and a capital or a symbol, which password rules ask for.
_MIXED_ARGUMENTS = [
    Pattern(
        rf"""
        {quote} (?<=[(,\s@b]{quote})
        (?=[^\s{quote}A-Z!@\#$&]{{0,63}}+[A-Z!@\#$&])
        (?=[^\s{quote}a-z]{{0,63}}+[a-z]) (?=[^\s{quote}\d]{{0,63}}+\d)
        ([^\s{quote}]{{8,64}}+) {quote}
        (?= \s{{0,80}}[,)] | ;?\r?$ | \.(?:toCharArray|getBytes|encode|to_string|into)\( )
        """
    )
    for quote in "\"'`"
]
_GENERATED_PASSWORD = Pattern(r"(?![\#$@%]\w+$) (?!.*%[\dA-F]{2}.*%) (?=.*\W) [A-Za-z\d!@\#$%^&*]+")
# Words with a digit and a symbol put in, as in `$uperSecret1`.
_TYPED_PASSWORD = Pattern(r"(?!\$[A-Z_\d]+$) (?=.*[A-Z]) [A-Za-z\d]* (?:[!@\#$%^&*][A-Za-z\d]*){1,2}")
_PASSWORD_CHARACTERS = Pattern(r"(?!.*@[\w-]+\.[a-z]{2}) (?!.*\.[a-z]{2,4}$) [\w!@\#$%^&*+=?.;()-]+")
_IN_A_CALL = Pattern(r"\w\([^()`]*\Z")  # elsewhere a backtick is Markdown
_SYMBOL = Pattern(r"[A-Za-z\d][!@\#$%^&*?+~] | ^[!%^~][^_]+$")
# Other strings that mix such characters: formats, links, queries, patterns, markup, base64, times, keys with
# a scheme and references.
_OTHER_STRING = Pattern(
    r"""
      %[-+\#.\d]*[sdvfxq](?![A-Za-z\d]) | %[YmdHMS][-:%/T] | %[23][\dA-F].*%[\dA-F]{2} | \{\w*(?::[^}]*)?\}
    | :// | \*\.[A-Za-z]{2,4}$ | ^[/.] | ^\#[\w-]+$ | x5t\#
    | [?&;]\w{2,}= | \\[dwsnrtux.] | \[\w-\w | </?\w+> | ^[\w+/-]+=*$(?<![+]) | \d\d:\d\d
    | @[\w-]+\.(?:[a-z]{2}|\d) | @v\d+$
    | ^[A-Za-z]\w*[\#$][a-zA-Z]{4,}\d?$ | ![A-Z]{1,2}\d+(?::|$)
    | ^[a-z][a-z0-9-]+:[A-Za-z]\w*(?:[+:@/.-]\w+)+$
    | ^[\w.-]+/[\w.*+-]+(?:$|[/;]) | ^[A-Z][a-z]+\d+\?$
    """
)
_PASSWORD_CALL = Pattern(
    r"""
    (?: (?:passw(?:or)?d|bcrypt\.|argon2\.) [\w.]{0,30} \( (?:\[\]byte\( | (?:[^()]{1,100},)? )
      | (?:create|seed|add) \w{0,30} \( [^()]{0,100} (?:user|owner|admin|account|email) \w{0,30} ,
      | (?:user|account|admin|sign_?(?:in|up)|register) [\w.]{0,30} \( (?:[^()]|\([^()]*\)){1,150} , ) \s* \Z
    """,
    any_case=True,
)
_REACH, _MOST_PARTS, _DEEPEST = 600, 80, 6


class SigningKeyDetector(Detector):
    secret_type = "Signing Key"
    rules = (Rule("secret", keywords_at("jwt", "session("), _OPTION, is_real_credential, anchored=True),)

    def spans(self, text: ScannedText) -> Iterator[Span]:
        yield from super().spans(text)
        done = 0
        for start, end in text.find_all(_PLACES):
            name, call = text.lower[start:end], _OPENING.match(text.raw, end)
            is_vague = name in _VAGUE
            if (
                start < done
                or not call
                or (is_vague and (call[0] == " " or (text.before(start, 1).isalpha() and name.isalpha())))
            ):
                continue
            done = end
            place = _PLACES[name] or int(bool(_ALGORITHM_FIRST.match(text.raw, call.end())))
            argument = _argument(text.raw, call.end(), place)
            if argument and (literal := _LITERAL.match(text.raw, argument)):
                key = literal[1][1:-1]
                is_doubtful = is_vague or (call[0] == " " and (place == 0 or literal[1][0] == "`"))  # as in prose
                if not is_term(key) and (looks_like_password if is_doubtful else is_real_credential)(key):
                    yield Span(literal.start(1) + 1, literal.end(1) - 1, "secret")


class PasswordArgumentDetector(Detector):
    """A strong password passed to any function, or a weaker one passed to a function for users or passwords."""

    secret_type = "Password Argument"

    def spans(self, text: ScannedText) -> Iterator[Span]:
        for pattern in _MIXED_ARGUMENTS:
            for argument in pattern.finditer(text.raw):
                start, end = argument.span(1)
                lead = text.raw[max(0, start - 200) : start - 1].rstrip("@b")
                is_argument = lead.rstrip().endswith((",", "(")) and ("`" not in argument[0] or _IN_A_CALL.search(lead))
                if is_argument and not text.is_found(start, end) and _is_password(argument[1], lead):
                    yield Span(start, end, "password")


def _is_password(value: str, lead: str) -> bool:
    is_strong = _SYMBOL.search(value) and not value.islower()
    if not value.islower() and _GENERATED_PASSWORD.fullmatch(value) and randomness(value) >= 5:
        return True
    if is_technical(value) or (is_placeholder(value) and not _TYPED_PASSWORD.fullmatch(value)):
        return False
    is_expression = is_code(value) and randomness(value) < 4 and not re.search(r"@\d{2,}$", value)  # `Admin@123`
    if is_strong and not is_expression and not _OTHER_STRING.search(value):
        return True
    if not _PASSWORD_CHARACTERS.fullmatch(value) or not _PASSWORD_CALL.search(lead):
        return False
    return bool(_TYPED_PASSWORD.fullmatch(value)) or looks_like_password(value)


def _argument(raw: str, start: int, place: int) -> int | None:
    """Where the argument at this place starts. Ruby's calls need no brackets, and then end with the line."""
    if place == 0:
        return start
    depth = 0
    for part in islice(_PART.finditer(raw, start, start + _REACH), _MOST_PARTS):
        depth += (part[0] in "([{") - (part[0] in ")]}")
        if not 0 <= depth <= _DEEPEST or (part[0] == "\n" and raw[start - 1] == " "):
            break
        if depth == 0 and part[0] == ",":
            place -= 1
            if place == 0:
                return part.end()
    return None
