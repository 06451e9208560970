"""Whether a value is what its name says. The vaguer the name or the syntax, the more the value must look the part."""

import re

from reviewbot.material.redaction.names import Meaning
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.randomness import is_sequence, randomness
from reviewbot.material.redaction.spans import MASK, MarkKind
from reviewbot.material.redaction.syntax import Bond
from reviewbot.material.redaction.terms import is_technical, is_term, is_variable
from reviewbot.material.redaction.values import is_code, is_made_up, is_opaque, is_stand_in, is_word

SECRET_KINDS: dict[Meaning, MarkKind] = {
    "password": "password",
    "secret": "secret",
    "token": "secret",
    "key": "secret",
    "pin": "password",
    "phrase": "secret",
}

# Types, settings and the words of a form or a message.
_ORDINARY = Pattern(
    r"""
      true|false|yes|off|nil|undefined|unset|empty|blank|default|required|optional|enabled?|disabled?|hidden|masked|auto
    | str|string|text|bytes|bool|boolean|int|integer|number|object|any|unknown|varchar|char|option|value|input|prompt
    | always|never|plain|plaintext|hashed|encrypted|bcrypt|scrypt|generated|random|rotated|missing|invalid|incorrect
    | test|testing|foo|bar|foobar|same|vault|function|symbol|read|write|env|environment|\d{1,3}[a-z]{0,2}
    """,
    any_case=True,
)
_SAYS_ITS_NAME = Pattern(
    r"pass(?:word|wd|wort|phrase|\b)|pwd|secret|token|(?<![dm]on|hoc|mic|tur)key(?!board)|auth|cred|contrase|senha",
    any_case=True,
)
_WORDS = Pattern(r"[A-Za-z_.:-]+")
_IDENTIFIER = Pattern(r"[&*!]?_* (?:[A-Z]?[a-z]+|[A-Z]+) (?:[A-Z][a-z]+|_+[a-z]+\d{0,3}|_\d\d?$)* (?:[A-Z]{2,4})? \??")
_SENTENCE = Pattern(
    r"""
      ^[^a-z\d] | [.:?]\ ?$ | [^\ -~] | [a-z]{3}(?:ed|ly)\b
    | \b(?:the|an?|is|are|to|of|for|in|not|no|must|be|or|and|from|with|too|see|never|only|per|long)\b
    """
)
_CACHE_KEY = Pattern(r"(?:[A-Za-z]{1,12}\d{0,2}[:/-]){2,8}[\da-f-]{16,}")
_COMPLEX = Pattern(r"(?!(?:[A-Z][a-z]++){3,}\d*$) (?=.*[a-z]) (?=.*\d) (?=.*[A-Z!@\#$%^&*]) .{8}")
_PHRASE = Pattern(r"[a-z]{3,8}(?:\ [a-z]{3,8}){11,23}")


def fits(meaning: Meaning, value: str, bond: Bond) -> bool:
    if meaning == "pin":
        return bond != "nearby" and bool(re.fullmatch(r"\d{3,8}", value))
    if meaning == "phrase":
        return bool(_PHRASE.fullmatch(value))
    if len(value) < 4 or MASK in value[:300] or (bond == "mention" and is_word(value)):
        return False
    if is_opaque(value) and (bond == "literal" or not is_code(value)):
        return meaning != "key" or (len(value) >= 16 and not _CACHE_KEY.fullmatch(value))
    if meaning == "key" or is_term(value) or (bond == "expression" and is_variable(value)):
        return False
    if bond == "nearby":
        return bool(_COMPLEX.match(value)) and (_is_token if meaning == "token" else is_made_up)(value)
    if meaning == "token" or (meaning == "secret" and bond == "mention"):
        return _is_token(value)
    if bond == "mention":
        return is_made_up(value) or _is_spoken(value)
    return _is_chosen(value, bond)


def _is_token(value: str) -> bool:
    if is_sequence(value):
        return False
    if value.isdigit():
        return len(value) >= 12
    is_a_name = re.fullmatch(
        r"[A-Za-z]++\d{0,2}(?>(?:[_./:#-]++(?:[A-Za-z]++\d{0,2}[a-z]*+|\d++))+)|[a-z]+\d[a-z]{3,}", value[:100]
    )
    return len(value) >= 8 and is_made_up(value) and not (is_a_name and randomness(value) < 4)


def _is_spoken(value: str) -> bool:
    """A numeric code, or unrelated words with hyphens."""
    if value.isdigit():
        return 6 <= len(value) <= 12 and not value.endswith("000")
    is_wording = _SENTENCE.search(value) or _SAYS_ITS_NAME.search(value)
    return bool(re.fullmatch(r"[a-z]{4,10}(?:-[a-z]{4,10}){2,7}", value)) and not is_wording and not is_stand_in(value)


def _is_chosen(value: str, bond: Bond) -> bool:
    """Any text can be a password, so this only rules out what is plainly something else."""
    if is_stand_in(value) or _ORDINARY.fullmatch(value) or not re.search("[A-Za-z0-9]", value):
        return False
    if " " in value:
        is_message = _SENTENCE.search(value) or _SAYS_ITS_NAME.search(value)
        return not is_message or any(_COMPLEX.match(word) and is_made_up(word) for word in value[:100].split())
    if _WORDS.fullmatch(value) and _SAYS_ITS_NAME.search(value):
        return bond != "expression" and bool(re.search("super|top.?secret|very", value, re.IGNORECASE))
    if bond == "literal":
        return not re.search(r"\\[dws]|\[[aA0]-[zZ9]", value)
    if is_code(value) or is_technical(value):
        return False
    if _IDENTIFIER.fullmatch(value[:100]) and randomness(value) < 4:
        is_a_word = "_" not in value and (value.islower() or len(value) >= 12)
        return bond == "setting" and (is_a_word or value[-1].isdigit())
    return bond == "setting" or is_made_up(value) or value.isdigit() or value.count("-") >= 2
