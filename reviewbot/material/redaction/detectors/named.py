"""Values recognised by their name, label or column heading."""

import re
from collections.abc import Iterator
from itertools import chain, takewhile

from reviewbot.material.redaction.columns import insert_cells, table_cells
from reviewbot.material.redaction.detectors.base import Detector
from reviewbot.material.redaction.detectors.personal import labelled
from reviewbot.material.redaction.names import Meaning, Name, find_names
from reviewbot.material.redaction.spans import MASK, MarkKind, Span
from reviewbot.material.redaction.syntax import (
    Form,
    ScannedValue,
    continuations,
    full_end,
    has_no_value,
    only_looks_assigned,
    values_after,
)
from reviewbot.material.redaction.text import Pattern, ScannedText
from reviewbot.material.redaction.values import (
    is_class_name,
    is_code,
    is_generated,
    is_name_in_code,
    is_placeholder,
    is_word,
    looks_like_password,
)
from reviewbot.material.redaction.words import is_sequence, is_technical, is_term, is_variable, randomness, words_of

_AROUND = 400


class NamedValueDetector(Detector):
    secret_type = "Named Value"

    def spans(self, text: ScannedText) -> Iterator[Span]:
        names = list(find_names(text))
        done = 0
        # Findings are cached by the text around the name, and counted from the name's end, so repeats cost little.
        seen: dict[int, list[Span]] = {}
        for name in names:
            if name.end <= done or has_no_value(text.raw, name):
                continue
            around = text.raw[max(0, name.start - _AROUND) : name.end + _AROUND]
            surroundings = hash((min(name.start, _AROUND), text.languages.at(name.start), around))
            if (found := seen.get(surroundings)) is None:
                found = [Span(start - name.end, end - name.end, kind) for start, end, kind in _given_to(name, text)]
                if not found or found[-1].end < _AROUND // 2:
                    seen[surroundings] = found
            for start, end, kind in found:
                done = name.end + end
                yield Span(name.end + start, done, kind)
        yield from _in_columns(text, names)


def _given_to(name: Name, text: ScannedText) -> Iterator[Span]:
    kind = SECRET_KINDS.get(name.meaning)
    if kind is None:
        if span := labelled(name.meaning, text.raw, name.end):
            yield span
        return
    for value in values_after(text, name):
        if _is_secret(text, name, value) and not only_looks_assigned(text, name, text.raw[value.start : value.end]):
            end = full_end(text.raw, value)
            yield Span(value.start, end, kind)
            more = takewhile(lambda piece: is_generated(text.raw[piece[0] : piece[1]]), continuations(text.raw, end))
            yield from (Span(*piece, kind) for piece in more)
            return


def _is_secret(text: ScannedText, name: Name, found: ScannedValue) -> bool:
    value = text.raw[found.start : found.end]
    if found.form == "configured" and _is_configured_secret(text, name, value):
        return True
    form = "expression" if found.form == "configured" else found.form
    if not fits(name.meaning, value, form) or _spells_its_name(text.raw[name.start : name.end], value):
        return False
    if form == "quoted":
        return True
    if value.isdigit() and _NUMBERED_MEMBER.search(text.before(found.end, 80) + text.raw[found.end : found.end + 1]):
        return False
    return name.meaning == "pin" or not (is_name_in_code(value) and text.languages.is_program_text(found.start))


def _spells_its_name(name: str, value: str) -> bool:
    """A constant that names a field or a flag, such as `HashedPassword = "password_hash_v2"`."""
    if not _STARTS_WITH_WORD.match(value):
        return False
    parts = re.split("[_.-]", _VERSION.sub("", value[:100]))
    if not all(part.isalpha() or part.lower() in name.lower() for part in parts):
        return False
    return sum(part in name.lower() for part in parts) >= max(2, len(parts) - 1)


def _is_configured_secret(text: ScannedText, name: Name, value: str) -> bool:
    """An unquoted value in configuration is a literal, however much it looks like a variable."""
    if name.meaning == "token":
        if not _HOLDS_A_SECRET.search(" ".join(words_of(text.raw[name.start : name.end]))):
            return False
        # In Kubernetes and compose files, `secret: db-login` gives the name of a secret that is kept elsewhere.
        is_field = text.raw.startswith(":", name.end) and not text.raw[name.start : name.end].isupper()
        if value.isdigit() or (is_field and re.fullmatch(r"[a-z\d.-]+", value)):
            return False
    elif name.meaning not in ("password", "secret"):
        return False
    if len(value) < 3 or not re.search("[A-Za-z0-9]", value) or _ORDINARY.fullmatch(value) or is_term(value):
        return False
    if _NO_LITERAL.match(value) or is_placeholder(value if _SAYS_ITS_NAME.search(value) else _not_capitals(value)):
        return False
    return " " not in value or not _SENTENCE.search(_not_capitals(value))


def _not_capitals(value: str) -> str:
    """`CORRECT_HORSE` is no variable's name, and `Correct Horse Battery` is no sentence."""
    return value.lower() if re.fullmatch(r"[A-Z][A-Z\d_]+|[A-Z][a-z]+(?: [A-Z][a-z]+){2,}", value) else value


def _in_columns(text: ScannedText, names: list[Name]) -> Iterator[Span]:
    for meaning, (start, end) in chain(table_cells(text, [name.start for name in names]), insert_cells(text)):
        cell = text.raw[start:end]
        if meaning not in SECRET_KINDS:
            if span := labelled(meaning, cell, 0):
                yield Span(start + span.start, start + span.end, span.kind)
        # A table in a document describes a column as often as it fills one. CSV and SQL hold data.
        elif fits(meaning, cell, "setting" if text.raw[start - 1] in ",'" else "sentence"):
            yield Span(start, end, SECRET_KINDS[meaning])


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
    | create|update|delete|unused|unlimited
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
_STARTS_WITH_WORD = Pattern(r"[a-z]++[_.-]")
_VERSION = Pattern(r"[_.-](?:v\d|b64)$")
# A member of an enum, or a field of a protobuf message.
_NUMBERED_MEMBER = Pattern(r"^\s*(?: [A-Z]\w+\ =\ \d{1,4}, | (?:\w+\ )?(?:string|bytes)\ \w+\ =\ \d{1,5}; )\Z")
_HOLDS_A_SECRET = Pattern(r"(?:secret|token|pass|pwd?|salt|pepper|(?:private|auth|app|licen[cs]e|client)\ key)$")
# What configuration holds in place of a literal: the field's own label, a YAML tag, block or collection, a call in
# a script, or a reference such as `secrets.db_password`.
_NO_LITERAL = Pattern(
    r"""
      (?i: pass(?:word|wort|phrase)? | secret | token | api[\ _-]?key | contrase[nñ]a | senha ) $
    | ![A-Za-z:!]+\  | [|>][-+]?(?:\ |$) | [&*][a-z_-]+(?:\ |$) | [\[{](?:[\ "'\]}]|\w+[:,\]]) | \$[({]
    | [A-Za-z_.]{3,}\( (?:$|["')]|[a-z_.]+[,)]) | (?:var|local|env|secrets|vault|config|os|process)\.[\w.]+(?:$|\[)
    | (?:[a-z]+\.)+ [A-Za-z_]+ (?:Token|Secret|Password|Key|_TOKEN|_SECRET|_PASSWORD|_KEY) $
    """
)
_PHRASE = Pattern(r"[a-z]{3,8}(?:\ [a-z]{3,8}){11,23}")


def fits(meaning: Meaning, value: str, form: Form) -> bool:
    """Whether a value is what its name says. The vaguer the name or the form, the more it must look like a secret."""
    if meaning == "pin":
        return form != "nearby" and bool(re.fullmatch(r"\d{3,8}", value))
    if meaning == "phrase":
        return bool(_PHRASE.fullmatch(value))
    if len(value) < 4 or MASK in value[:300] or (form == "sentence" and is_word(value)):
        return False
    if is_generated(value) and (form == "quoted" or not is_code(value)):
        return meaning != "key" or (len(value) >= 16 and not _CACHE_KEY.fullmatch(value))
    if meaning == "key" or is_term(value) or (form == "expression" and is_variable(value)):
        return False
    if form == "nearby":
        return bool(_COMPLEX.match(value)) and (_is_token if meaning == "token" else looks_like_password)(value)
    if meaning == "token" or (meaning == "secret" and form == "sentence"):
        return _is_token(value)
    if form == "sentence":
        return looks_like_password(value) or _is_code_or_passphrase(value)
    return _could_be_password(value, form)


def _is_token(value: str) -> bool:
    if is_sequence(value):
        return False
    if value.isdigit():
        return len(value) >= 12
    is_a_name = re.fullmatch(
        r"[A-Za-z]++\d{0,2}(?>(?:[_./:#-]++(?:[A-Za-z]++\d{0,2}[a-z]*+|\d++))+)|[a-z]+\d[a-z]{3,}", value[:100]
    )
    return len(value) >= 8 and looks_like_password(value) and not (is_a_name and randomness(value) < 4)


def _is_code_or_passphrase(value: str) -> bool:
    """A numeric code, or unrelated words with hyphens."""
    if value.isdigit():
        return 6 <= len(value) <= 12 and not value.endswith("000")
    is_wording = _SENTENCE.search(value) or _SAYS_ITS_NAME.search(value)
    return (
        bool(re.fullmatch(r"[a-z]{4,10}(?:-[a-z]{4,10}){2,7}", value)) and not is_wording and not is_placeholder(value)
    )


def _could_be_password(value: str, form: Form) -> bool:
    """Any text can be a password, so this only rules out what is plainly something else."""
    if is_placeholder(value) or _ORDINARY.fullmatch(value) or not re.search("[A-Za-z0-9]", value):
        return False
    if " " in value:
        is_message = _SENTENCE.search(value) or _SAYS_ITS_NAME.search(value)
        return not is_message or any(_COMPLEX.match(word) and looks_like_password(word) for word in value[:100].split())
    if _WORDS.fullmatch(value) and _SAYS_ITS_NAME.search(value):
        return form != "expression" and bool(re.search("super|top.?secret|very", value, re.IGNORECASE))
    if form == "quoted":
        return not re.search(r"\\[dws]|\[[aA0]-[zZ9]", value)
    if is_code(value) or is_technical(value) or is_class_name(value):
        return False
    if _IDENTIFIER.fullmatch(value[:100]) and randomness(value) < 4:
        is_a_word = "_" not in value and (value.islower() or len(value) >= 12)
        return form == "setting" and (is_a_word or value[-1].isdigit())
    return form == "setting" or looks_like_password(value) or value.isdigit() or value.count("-") >= 2
