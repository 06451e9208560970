"""What a value looks like, whatever its name."""

import re

from reviewbot.material.redaction.spans import MASK
from reviewbot.material.redaction.text import Pattern
from reviewbot.material.redaction.words import are_words, is_identifier, is_sequence, is_technical, randomness

_BLANK = Pattern(
    r"(?: <[^<>]*>? | \[[A-Za-z_\ -]*\]? | \{[A-Za-z_.\d]*\} | \([a-z\ ]*\)? | __\w+__ | @[A-Z_.]+@ | \W* | [xX]+ )$"
)
# These two read lower case.
_FILLER = Pattern(r"xxxxx | _xxx | -xxx | \.\.\. | … | \*\*\* | ••• | redacted | example\.(?:com|org|net)")
_PLACEHOLDER_WORD = Pattern(
    r"""
      (?=[yemitfhnpdscr])
      (?: (?<![a-z\d]) (?:your|my_?own|insert|enter|todo|tbd|fixme|fake|here|none|null|n/a) (?![a-z\d])
        | ^your | example | placeholder | dummy | sample | change[_-]?(?:me|this|it) | replace(?:[_-]?(?:me|with)|$)
        | not[_-]?(?:a[_-]?)?real )
    """
)
_STOCK_WORD = Pattern(
    r"""
    ample|pass|secret|token|key|auth|cred|value|string|your|here|this|that|only|just|some|test|user|admin|client|access
    |refresh|data|service|server|account|session|sign|private|long|random|change|replace|config|local|hook
    """,
    any_case=True,
)
_INTERPOLATION = Pattern(
    r"""
      \$\{[\w{\ ] | \{\{[\ .\w-] | \#\{\w+ | <%= | %\(\w+\)[sd] | \$\([\w-]+[\ )] | \{%(?:\ |$)
    | \{(?:env:\w+|[a-z_][a-z_.\[\]]*(?:![rs]|:s)?)\}
    """
)
_REFERENCE = Pattern(
    r"""
      \$(?:env:)?(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d)(?:$|[-:/.\[]) | %[A-Za-z_]+%$ | [*&:@][a-z_]+$
    | (?:%[sdvq]\W{0,3})+$ | ![A-Z][a-z][A-Za-z]*$ | !(?:vault|secret|env)$ | ENC[\[(] | \(\([\w./-]+(?:\)\))?$
    | \#/[a-z] | \+[A-Za-z_][\w.]*\+$ | os\.environ/ | @Microsoft\. | [a-z+]++:// | arn: | urn:
    | (?:vault|env|file|ssm|secrets?|ref|classpath|keyring|kms):[\w/]
    | (?:~|\.{1,2})/ | /[a-z._-]+(?:/|$) | [A-Z]:\\ | [a-z_-]{3,}+/[a-z\d_-]+(?:/[\w.-]+)*$
    | [\w./-]+\.(?:pem|key|json|txt|ya?ml|p12|jks|crt|env|py|go|rs|js|ts|md|html|gpg)$
    """
)
_CONSTANT = Pattern(r"_* [A-Z]+\d{0,3} (?:_+[A-Z]*\d{0,3}[A-Z]?)+")
_HEX = Pattern(r"(?:0x)? (?:[\da-f]{16,}|[\dA-F]{16,}) | [\da-fA-F]{4,}(?:-[\da-fA-F]{4,}){3,}")
_PUBLIC = Pattern(r"pk_(?:live|test)_ | age1 | ssh- | AAAA[BCE][23][NV] | (?i:sha-?\d{1,3}|md5|h1|blake\w{1,3})[-:=]")
_TYPE_NAME = Pattern(r"[\w.]{0,40} (?:Private|Public|Secret|Signing|Token|Password) (?:[A-Z][a-z]{2,12}){0,3}")
# Endings that programmers give to classes and variables, as in `SessionManagerV2Provider` or `Uint8Array`.
_CLASS_NAME = Pattern(
    r"""
    [A-Za-z]{2,}+ (?:\d[A-Z][A-Za-z]*+)?
    (?: (?<=Array|Bytes|Users|Store|Error) | (?<=String|Buffer|Client|Server|Config|Option|Filter|Result)
      | (?<=Service|Manager|Handler|Factory|Builder|Request|Context|Encoder|Options|Address|Adapter)
      | (?<=Provider|Response|Resolver) ) \d?
    """
)
_TOKEN_CHARACTERS = Pattern(r"[\w+/=.~%:|$!*@\#-]+")
_JARGON = Pattern(
    r"""
    (?<![a-z\d]) (?: (?:sha|md|base|utf|argon|pbkdf|aes|rsa|oauth|[hre]s|ed|x|pkcs|u?int|float|ipv|tls|ssl|http|rfc|iso|
        crc|curve|blake|chacha|ec|v|win|python|fido|pep|kep|cve|line|[a-z]{4,}_v) [_-]? \d+ (?:id|url|[bdi])?
      | k8s | s3 | i18n | e2e | [2m]fa | 1password
      | \d+-?(?:bits?|bytes?|char\w*|digits?|days?|hours?|min\w*|legged|factor|[kmg]i?b) )
    (?-i:(?![a-z\d]|[A-Z]{2}[a-z]))
    """,
    any_case=True,
)
_CODE = Pattern(
    r"""
      ^&?[a-z_]{4,}=[^=] | ^[A-Z_]{4,}=https?: | ^\(?[A-Z]{2,5}-\d{1,4}\)$
    | ^[\w.-]+@v?\d+(?:\.\d+)*$ | ^@[a-z-]+/[a-z][\w.@-]*$ | ^v?\d+\.\d+\.\d+-[a-z]+[.\d]*$  # packages and versions
    | ^(?:\[\d{0,4}\])+ \*? [a-z]{3,}\d{0,2} (?:$|[.{(]) | ^[*&]? [a-z][a-z\d]+\.[A-Z][a-z]+[A-Z][a-z]  # Go's types
    | ^[&*]? (?:[a-z]+\.)? [A-Za-z]{3,} <?\{$ | ^\[<[a-z]
    | ^0x[\dA-Fa-f]{1,8}$ | ^\d{4}(?:_[a-z]+){2,}$
    | ^(?: [A-Za-z]{2,}(?:[_-][A-Za-z]+)+ | [A-Z]{3,} | (?:[A-Z][a-z]+){2,} | [a-z]+(?:[A-Z][a-z]+)* | Expires | Path )
      = (?: \d{1,10}[A-Za-z]{0,3} | [A-Za-z]+ | / ) (?:$|[;,])
    | ^[-+!&*(\[{@]* (?: [a-z_$][a-z_]+\d{0,3} | [A-Z]?[a-z_]*(?:[A-Z][a-z]+\d{0,3})+ | [A-Z_]{2,} | [a-z] | r?\d+ )
      (?: [(\[] | <[A-Za-z&] | (?:\??\.|::|->)[A-Za-z_]+\d{0,3}(?:$|[.(\[!?:_]) )
    """
)
_CALL = Pattern(
    r"""
    [.(!&*]? [A-Za-z_$][\w$]*+ (?:(?:\??\.|::|->)[A-Za-z_$][\w$]*+){0,6}
    \( (?: $ | \)(?:$|[.,;)\[]) | [a-z_]{3,}+(?:$|[.,)(\[]) | [a-z]\)$ )
    | \{"[a-z_]+":
    """
)
_LEADING_NAME = Pattern(
    r"[&*!(\[]{0,3} ([A-Za-z_\u00c0-\u04ff][\w\u00c0-\u04ff]*+)"
    r"(?: [!?]?$ | [!?]?\.[A-Za-z_] | [(\[{<] | :: | -> | [*+]\d\b )"
)
_REGEX = Pattern(r"\\[dwsSb.] | \[[\^./]{0,2} (?:a-z|A-Z|0-9) | \(\?[:=P] | \.[*+]\??(?:\)|$)")


def is_placeholder(value: str) -> bool:
    """A placeholder, or a pointer to where the secret is kept."""
    start = value[:300]
    if not start.isalnum() and (MASK in start or _REFERENCE.match(start) or _INTERPOLATION.search(start)):
        return True
    if _CONSTANT.fullmatch(value[:100]) and randomness(value) < 8:
        return True
    lower = start.lower()
    says_so = (
        _BLANK.match(start) or _FILLER.search(lower) or (_PLACEHOLDER_WORD.search(lower) and not _looks_real(start))
    )
    # A long token holds `xxxxx` or `-tbd-` now and then.
    return bool(says_so) and randomness(re.sub("[xX]", "", value)) < 18


def _looks_real(value: str) -> bool:
    """Has mixed kinds of characters or unusual words, which a placeholder would not have."""
    if " " in value or "EXAMPLE" in value[-10:]:  # the keys in vendors' manuals end like this
        return False
    rest = re.sub("0?12345?6?7?8?9?0?", "", _JARGON.sub("", value))
    kinds = sum(bool(re.search(kind, rest)) for kind in ("[a-z]", "[A-Z]", r"\d", "[!@#$%^&*]"))
    if kinds >= 3 or len(re.findall("[1-9]", rest)) >= 3:
        return True
    own_words = [word for word in re.findall("[A-Z]?[a-z]{3,}", rest) if not _STOCK_WORD.search(word)]
    return len(own_words) >= 2 and bool(re.search("[Ee]xample|[Ss]ample", value)) and "." not in value


def is_code(value: str) -> bool:
    """The start of a call, a subscript, a member, a setting or a regular expression."""
    start = value[:100]
    return bool(_CALL.match(start) or ((_CODE.match(start) or _REGEX.search(start)) and randomness(value) < 7))


def is_name_in_code(value: str) -> bool:
    """What code would read as a variable, a type, a small number or an expression that starts with one.

    A few weak passwords, such as `hunter2`, pass too. Use this only where a literal would need quotes.
    """
    if value.isdigit():
        return len(value) <= 4
    name = _LEADING_NAME.match(value[:100])
    if not name:
        return is_code(value)
    return is_technical(name[1]) or (not re.search(r"\d\d", rest := _JARGON.sub("", name[1])) and are_words(rest))


def is_class_name(value: str) -> bool:
    return bool(_CLASS_NAME.fullmatch(value)) and are_words(value)


def is_hex(value: str) -> bool:
    """Plain, or grouped like a UUID."""
    return bool(_HEX.fullmatch(value)) and not value.isdigit()


def is_generated(value: str) -> bool:
    """Hex, a UUID or generated characters: what a machine would issue as a key."""
    if len(value) < 12 or not _TOKEN_CHARACTERS.fullmatch(value) or _PUBLIC.match(value) or _TYPE_NAME.fullmatch(value):
        return False
    if is_hex(value):
        return not is_sequence(value)
    return randomness(value) >= 6 and not (is_sequence(value) or is_placeholder(value) or is_technical(value))


def is_real_token(token: str) -> bool:
    """For text with a vendor's prefix: not a name that starts the same way, nor the example in a manual."""
    has_body = re.search(r"[\da-f]{12}|[\dA-F]{12}|^[A-Z\d]{20}$", token) or _has_generated_part(token)
    return bool(has_body) and not re.search("EXAMPLE|[xX]{6}", token) and not is_sequence(token[-20:])


def _has_generated_part(token: str) -> bool:
    parts = re.findall(r"[A-Za-z\d]{16,}", token[:300])
    return randomness(token[-100:]) >= 2 or any(randomness(part) >= 0 or _has_random_capitals(part) for part in parts)


def _has_random_capitals(value: str) -> bool:
    """Too many capitals for camel case. A few short random strings happen to hold only common pairs of letters."""
    humps = re.findall("[a-z][A-Z]", value)
    return len(value) >= 12 and value.isalnum() and len(humps) >= 2 and sum(map(str.isupper, value)) >= 0.4 * len(value)


def is_word(value: str) -> bool:
    return value.isalpha() and value[1:].islower() and randomness(value) < 4


def looks_like_password(value: str) -> bool:
    """Not a word, a number, a term or code: what a person would choose as a password."""
    if len(value) < 6 or " " in value or is_word(value) or is_placeholder(value) or _PUBLIC.match(value):
        return False
    if is_code(value) or _TYPE_NAME.fullmatch(value) or not re.search("[A-Za-z]", value) or is_technical(value):
        return False
    if is_class_name(value):
        return False
    is_camel_case = value.isalpha() and len(value) >= 10 and re.search("[a-z][A-Z]", value) and not is_identifier(value)
    if randomness(value) >= (0 if is_camel_case else 7) or _has_random_capitals(value):
        return not is_sequence(value)
    if re.search(r"\w[!@$%^]+\w|[A-Z].*[!#$%]$", value[:100]):
        return True
    return bool(re.search(r"\d", value)) and (
        (randomness(value) >= 4 and len(value) >= 12) or not _JARGON.search(value[:100])
    )


def is_real_credential(value: str) -> bool:
    """For places that hold nothing but a credential, where only a placeholder or a word like `password` is harmless."""
    generic = r"\W*(?:my|the|db|some|user|access|api)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token|key)\W*"
    return len(value) >= 3 and not is_placeholder(value) and not re.fullmatch(generic, value, re.IGNORECASE)
