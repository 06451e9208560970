"""Tells words, identifiers and technical terms from generated characters."""

import re
from functools import lru_cache
from operator import sub

from reviewbot.material.redaction.text import Pattern

# The letters that commonly follow each letter: 98% of the pairs in the words of Python's standard library.
_FOLLOWERS = """
    a:bcdfgiklmnprstuvwxy b:aceijlorsuy c:acehiklorstu d:adeilorsuy e:abcdefgilmnopqrstvwxy f:aefilorstu g:aehilnorsu
    h:aeiort i:abcdefgklmnoprstvxz j:eou k:einsw l:adefilopstuy m:abeimopsu n:acdefgiklnopstuvy o:abcdefgiklmnoprstuvw
    p:aeiloprstuy q:u r:abcdefgiklmnoprstuvwy s:acehiklmnopstuwy t:acdefhilmoprstuwy u:abcdefgilmnprst v:aeio
    w:aehinors x:aceipt y:inopst z:e
"""
_COMMON_PAIRS = frozenset(entry[0] + follower for entry in _FOLLOWERS.split() for follower in entry[2:])
_SAMPLE = 200


def randomness(value: str) -> float:
    """A score for the value's first characters: about +1 a character for a token, and -1 for a name.

    Entropy would not do: at 20 characters, a long name has as much as a token.
    """
    return sum(map(_evidence, value, value[1:_SAMPLE]))


@lru_cache(maxsize=16_384)
def _evidence(first: str, second: str) -> float:
    """Roughly the log of how much likelier this pair is in a token than in a name."""
    if not (first.isalnum() and second.isalnum() and (first + second).isascii()):
        return 0
    if first.isdigit() or second.isdigit():
        return 0 if first.isdigit() and second.isdigit() else 1.2
    if first.islower() and second.isupper():
        return 1.3
    if (first + second).lower() in _COMMON_PAIRS:
        return -1 if second.islower() else -0.6
    return 2 if second.islower() else 1.5  # acronyms are full of rare pairs


def is_sequence(value: str) -> bool:
    """An alphabet or a filler, such as `abcdefgh12345678`, `AaBbCcDd` or `xxxxxxxx`."""
    sample = list(map(ord, filter(str.isalnum, value[:_SAMPLE].lower())))
    steps = list(map(sub, sample[1:], sample))
    is_ascending = len(sample) >= 16 and min(steps) > 0
    return is_ascending or steps.count(0) + steps.count(1) > 0.72 * len(sample)


_BITS = r"(?:64|96|128|160|192|224|256|384|512|521|768|1024|2048|3072|4096)"
_STANDARD = rf"""
    (?i: argon2(?:id|i|d)? | (?:b|s|yes)crypt | pbkdf[12]? | hkdf | [hck]mac | sha-?[123]? | md[45] | blake[23][bs]?
       | keccak | aes | 3des | gcm | cbc | ctr | ccm | siv | xts | aead | x?(?:chacha|salsa)20 | poly1305 | fernet
       | rsa(?:ssa|es)? | oaep | pss | pkcs\#?\d\d? | ec(?:dsa|dhe?|ies) | eddsa | (?:ed|x|curve)(?:25519|448) | hpke
       | (?:secp|prime){_BITS}[krv]1 | (?:[hrep]s|[aps]-?){_BITS}(?:kw|k)? | (?:ml|slh)-(?:dsa|kem) | kyber | dilithium
       | srp(?:-?6a)? | scram | spake2 | ntlm | kerberos | jw[tesk]s? | paseto | oauth(?:[12]\.\da?|[12])? | oidc | pkce
       | openid4vc[ip] | dpop | saml2? | fido2 | u2f | webauthn | [th]otp | m?tls(?:v?1\.[0-3])? | x\.?509 | x5[ct]
       | (?:base|b)(?:32|58|62|64|85)(?:url)?(?:nopad)? | utf-?(?:8|16) | uuid(?:v?\d)? | csprng | sigv4
       | sm[234] | zxcvbn | rfc-?\d{{4}} | (?:nist|fips)(?:-?sp)?-?\d{{3}}(?:-\d{{1,3}}[a-d]?)? )
    (?:{_BITS})?
"""
# Only with their usual capitals, since `postgres` is a common password.
_PRODUCT = r"""
    (?: [A-Z][a-z]{1,10}(?:SQL|DB|MQ|HSM|KMS) | Keycloak ) (?:\d\d?)?
    | (?: SQLite | Redis | Valkey | Memcached | Cassandra | Elasticsearch | OpenSearch | Kafka ) \d? | Auth0
"""
_QUALIFIER = rf"""
    (?: {_BITS}(?:-?bits?)? | [vV]?\d\d? | (?i: with | and | based | signed | hashed | salted | salt | pepper | encoded
      | encrypted | derived | wrapped | bound | plus | local | public | random | opaque | hash | key | token ) )
"""
_TERM = Pattern(
    rf"""
      (?:{_QUALIFIER}[-+/])? (?:{_STANDARD}|{_PRODUCT})
      (?: (?:[-+/_.,]|[Ww]ith)? {_STANDARD} | [-+/_.] {_QUALIFIER} ){{0,6}}
      (?: \( (?:[A-Za-z]{{1,12}}=.*)? )?                                                          # its parameters
    | \d{{0,3}} \* \d{{0,4}} (?: [(\[].* | [A-Z]{{2,}} | [a-z][a-z-]+ | b64\w+ )                  # ABNF
    | \d{{0,3}}\*?\d{{1,4}} (?:ALPHA|DIGIT|HEXDIG|OCTET|BIT|[A-Z]{{0,3}}CHAR) | %x[\dA-F]{{2}}[-.][\dA-F]{{2}}
    | b64token | token68 | 0x[\dA-Fa-f]{{2}}(?:\.\.|-)0x[\dA-Fa-f]{{2}}
    | __(?:Host|Secure)-[A-Za-z_.-]+\d? | (?:Domain|Path)=[a-z\d./-]+                             # a cookie
    | \d{{1,6}}/\d{{0,3}}(?:[smhd]|sec|second|min|minute|hour|day) (?:[/,][a-z\d/,]*)?            # a rate
    """
)
_STANDARD_IN_A_NAME = Pattern(rf"(?: (?<![A-Za-z\d]) | (?<=[a-z\d])(?=[A-Z]) ) {_STANDARD} (?![a-z\d])")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_IDENTIFIER = Pattern(r"[(\[*&!@]* [A-Za-z_$] (?:[A-Za-z_$]|\d(?!\d)){1,80} \]?")
_SECRET_WORDS = frozenset(
    ("password", "passwd", "pass", "pwd", "pw", "secret", "token", "key", "auth", "credential", "credentials", "hash")
)


def words_of(name: str) -> list[str]:
    """`dbPassword` and `DB_PASSWORD` both give `db` and `password`."""
    return [word.lower() for word in _WORD.findall(name)]


def is_term(value: str) -> bool:
    """Wholly a technical term, such as `PBKDF2-HMAC-SHA256`, `PostgreSQL` or `1*VSCHAR`."""
    return len(value) <= 60 and bool(_TERM.fullmatch(value))


def is_technical(value: str) -> bool:
    return is_term(value) or _is_named_for_a_standard(value)


def is_identifier(value: str) -> bool:
    """Words and lone digits, such as `confirm2`. A weak password can look the same, so use this only in code."""
    return bool(_IDENTIFIER.fullmatch(value)) and are_words(value)


def is_variable(value: str) -> bool:
    """An identifier that says what it holds, such as `newPassword2`, or that starts with `_` or `$`."""
    if not is_identifier(value) or value[0].isupper():
        return False
    return value.lstrip("(")[0] in "_$" or not _SECRET_WORDS.isdisjoint(words_of(value))


def _is_named_for_a_standard(value: str) -> bool:
    """An identifier such as `AsyncOAuth2Client` or `bufferToBase64url`."""
    if not re.fullmatch(r"[*&]?\w{6,80}", value) or not (standard := _STANDARD_IN_A_NAME.search(value)):
        return False
    rest = _STANDARD_IN_A_NAME.sub("_", value)
    return len(standard[0]) >= 4 and not re.search(r"\d", rest) and are_words(rest)


def are_words(value: str) -> bool:
    words = _WORD.findall(value)
    return sum(len(word) <= 2 for word in words) <= 2 and sum(map(randomness, words)) <= -0.25 * sum(map(len, words))
