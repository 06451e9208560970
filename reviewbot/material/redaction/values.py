"""What a value looks like, whatever its name."""

import re

from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.randomness import is_sequence, randomness
from reviewbot.material.redaction.spans import MASK

_PLACEHOLDER = Pattern(
    rf"""
      ^(?: <[^<>]*>? | \[[A-Za-z_\ -]*\]? | \{{[A-Za-z_.\d]*\}} | \([a-z\ ]*\)? | __\w+__ | @[A-Z_.]+@ | \W* )$
    | (?i: x{{5}} | ^x+$ | [_-]x{{3}} | \.\.\. | … | \*\*\* | ••• | {MASK}
        | (?<![a-z\d]) (?:your|my_?own|insert|enter|todo|tbd|fixme|fake|here|none|null|n/a) (?![a-z\d])
        | ^your | example | placeholder | redacted | dummy | sample | change[_-]?(?:me|this|it)
        | replace[_-]?(?:me|with)
        | not[_-]?(?:a[_-]?)?real )
    """
)
_REFERENCE = Pattern(
    r"""
      \$\{[\w{\ ] | \{\{[\ .\w-] | \#\{\w+ | <%= | %\(\w+\)[sd] | ^(?:%[sdvq]\W{0,3})+$ | \$\([\w-]+[\ )]
        | \{(?:env:\w+|[a-z_][a-z_.\[\]]*(?:![rs])?)\}
    | ^(?: \$(?:env:)?(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d)(?:$|[-:/.\[]) | %[A-Za-z_]+%$ | [*&:@][a-z_]+$
        | ![A-Z][a-z]+[A-Za-z]*$ | !(?:vault|secret|env)$ | ENC[\[(] | \(\([\w./-]+(?:\)\))?$ | os\.environ/
        | @Microsoft\. | [a-z+]+:// | arn: | urn:
        | (?:vault|env|file|ssm|secrets?|ref|classpath|keyring|kms):[\w/]
        | (?:~|\.{1,2})/ | /[a-z._-]+(?:/|$) | [A-Z]:\\ | [a-z_-]{3,}/[a-z\d_-]+(?:/[\w.-]+)*$
        | [\w./-]+\.(?:pem|key|json|txt|ya?ml|p12|jks|crt|env|py|go|rs|js|ts|md|html|gpg)$ )
    """
)
_CONSTANT = Pattern(r"_* [A-Z]+\d{0,3} (?:_+[A-Z]*\d{0,3}[A-Z]?)+")
_HEX = Pattern(r"(?:0x)? (?:[\da-f]{16,}|[\dA-F]{16,}) | [\da-fA-F]{4,}(?:-[\da-fA-F]{4,}){3,}")
_PUBLIC = Pattern(r"pk_(?:live|test)_ | age1 | ssh- | AAAA[BCE][23][NV] | (?i:sha-?\d{1,3}|md5|h1|blake\w{1,3})[-:=]")
_TYPE_NAME = Pattern(r"[\w.]{0,40} (?:Private|Public|Secret|Signing|Token|Password) (?:[A-Z][a-z]{2,12}){0,3}")
_OPAQUE = Pattern(r"[\w+/=.~%:|$!*@\#-]+")
_JARGON = Pattern(
    r"""
    (?<![a-z\d]) (?: (?:sha|md|base|utf|argon|pbkdf|aes|rsa|oauth|[hre]s|ed|x|pkcs|u?int|float|ipv|tls|ssl|http|rfc|iso|
        crc|curve|blake|chacha|ec|v|win|python|fido|pep|kep|cve|line|[a-z]{4,}_v) [_-]? \d+ (?:id|url|[bdi])?
      | k8s | s3 | i18n | e2e | [2m]fa | 1password
      | \d+-?(?:bits?|bytes?|char\w*|digits?|days?|hours?|min\w*|[kmg]i?b) )
    (?-i:(?![a-z\d]|[A-Z]{2}[a-z]))
    """,
    any_case=True,
)
_CODE = Pattern(
    r"""
      ^[a-z_]{4,}=[^=] | ^[\w.-]+@v?\d+(?:\.\d+)*$
    | ^[-+!&*(\[{@]* (?: [a-z_$][a-z_]+\d{0,3} | [A-Z]?[a-z_]*(?:[A-Z][a-z]+\d{0,3})+ | [A-Z_]{2,} | [a-z] | r?\d+ )
      (?: [(\[] | <[A-Za-z&] | (?:\??\.|::|->)[A-Za-z_]+\d{0,3}(?:$|[.(\[!?:_]) )
    """
)
_REGEX = Pattern(r"\\[dwsSb.] | \[\^? (?:a-z|A-Z|0-9) | \(\?[:=P] | \.[*+]\??(?:\)|$)")


def is_stand_in(value: str) -> bool:
    """A placeholder, or a pointer to where the secret is kept."""
    if _REFERENCE.search(value[:300]) or (_CONSTANT.fullmatch(value[:100]) and randomness(value) < 8):
        return True
    # A long token holds `xxxxx` or `-tbd-` now and then.
    return bool(_PLACEHOLDER.search(value[:300])) and (randomness(re.sub("[xX]", "", value)) < 18 or MASK in value)


def is_code(value: str) -> bool:
    """The start of a call, a subscript, a member or a regular expression."""
    return bool(_CODE.match(value[:100]) or _REGEX.search(value[:100])) and randomness(value) < 7


def is_hex(value: str) -> bool:
    """Plain, or grouped like a UUID."""
    return bool(_HEX.fullmatch(value)) and not value.isdigit()


def is_opaque(value: str) -> bool:
    """Hex, a UUID or generated characters: what a machine would issue as a key."""
    if len(value) < 12 or not _OPAQUE.fullmatch(value) or _PUBLIC.match(value) or _TYPE_NAME.fullmatch(value):
        return False
    return (is_hex(value) or randomness(value) >= 6) and not is_sequence(value) and not is_stand_in(value)


def is_issued(token: str) -> bool:
    """For text with a vendor's prefix: not a name that starts the same way, nor the example in a manual."""
    has_body = re.search(r"[\da-f]{12}|[\dA-F]{12}|^[A-Z\d]{20}$", token) or _has_generated_part(token)
    return bool(has_body) and not re.search("EXAMPLE|[xX]{6}", token) and not is_sequence(token[-20:])


def _has_generated_part(token: str) -> bool:
    parts = re.findall(r"[A-Za-z\d]{16,}", token[:300])
    return randomness(token[-100:]) >= 2 or any(randomness(part) >= 0 or _is_jumbled(part) for part in parts)


def _is_jumbled(value: str) -> bool:
    """Too many capitals for camel case. A few short random strings happen to hold only common pairs of letters."""
    humps = re.findall("[a-z][A-Z]", value)
    return len(value) >= 12 and value.isalnum() and len(humps) >= 2 and sum(map(str.isupper, value)) >= 0.4 * len(value)


def is_made_up(value: str) -> bool:
    """Not a word, a number, a term or code: what a person would choose as a password."""
    if len(value) < 6 or " " in value or is_stand_in(value) or _PUBLIC.match(value):
        return False
    if is_code(value) or _TYPE_NAME.fullmatch(value) or not re.search("[A-Za-z]", value):
        return False
    has_humps = value.isalpha() and len(value) >= 10 and re.search("[a-z][A-Z]", value)
    if randomness(value) >= (0 if has_humps else 7) or _is_jumbled(value):
        return not is_sequence(value)
    if re.search(r"\w[!@$%^]+\w|[A-Z].*[!#$%]$", value[:100]):
        return True
    return bool(re.search(r"\d", value)) and (
        (randomness(value) >= 4 and len(value) >= 12) or not _JARGON.search(value[:100])
    )


def is_literal(value: str) -> bool:
    """For places that hold nothing but a credential, where only a stand-in or the word itself is harmless."""
    generic = r"\W*(?:my|the|db|some|user|access|api)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token|key)\W*"
    return len(value) >= 3 and not is_stand_in(value) and not re.fullmatch(generic, value, re.IGNORECASE)
