"""What a name says about the value given to it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from reviewbot.material.redaction.text import Pattern, ScannedText

# A `password` or `secret` may be any text. A `token` is also a lexer's word, and most `key`s are no secret.
Meaning = Literal[
    "password", "secret", "token", "key", "pin", "phrase", "phone", "national-id", "birth-date", "bank-account", "card"
]

_KEYWORDS = """
    pass pw psk secret token key cred auth bearer cookie sess sig salt pepper hmac seed mnemonic licen pin otp cvv cvc
    _pat _code _sid kennwort contrase senha phone tel mobil cell fax whatsapp contact ssn social national tax aadha
    insurance nhs bsn cpf pesel personnummer steuer id_n id_c birth dob d.o.b ein: mrn born geburt naissance
    nacimiento account acct routing iban card
""".split()  # noqa: SIM905
_TRANSLATED: dict[Meaning, str] = {
    "password": "密码 密碼 口令 パスワード 비밀번호 пароль",
    "token": "密钥 秘钥 密鑰 金鑰 私钥 令牌 凭证 トークン シークレット キー 토큰 токен ключ",
    "phone": "电话 手机 電話 手機 携帯 전화 휴대폰 телефон",
    "national-id": "身份证 身分證 护照 マイナンバー 주민등록번호 паспорт",
    "birth-date": "出生 生日 生年月日 생년월일 рождения",
    "bank-account": "银行账号 银行卡 口座番号 계좌번호",
}
_FOREIGN = {word: meaning for meaning, words in _TRANSLATED.items() for word in words.split()}

# These read a name as lower-case words with a space before each.
_NUMBER = r"(?:\ ?(?:numbers?|num|no|nr))"
_ENDINGS: dict[Meaning, str] = {
    "password": r"""pass\ ?(?:words?|phrase|code)|passwd|passwort|kennwort|contrase[nñ]a|\ senha|\ de\ passe|\ psk
        |(?:db|admin|root|user|smtp|mail|sql|redis|ftp|ssh|store|key|require|proxy|auth|login|ldap|wifi)\ ?(?:pass|pwd?)
        |(?:bind|become|sudo)\ ?(?:pass|pwd?)|masterauth|password\ (?:for|of)\ \w+|pre\ ?shared\ ?key""",
    "secret": r"""(?:client|app|jwt|api|session|webhook|signing|shared|consumer|auth|cookie|hmac|token|otp)\ ?secret
        |(?:secret|api|access|master|encryption|signing)\ ?key(?:\ base)?
        |(?:access|auth|api|refresh|bot|admin)\ ?token""",
    "token": r"""secrets?|tokens?|\ pass|pwd?|credentials?|\ creds?|\ auth|authorization|bearer|cookie
        |\ pat|\ salt|pepper
        |(?:private|priv|auth|app|account|license|licence|subscription|client|service|api)\ ?keys?|secret\ id
        |sess(?:ion)?\ ?id|(?:recovery|backup|access|auth|activation|authorization)\ codes?""",
    "key": r"""keys?|\ sig|signature|hmac|\ seed|\ sid
        |(?<!\ s)(?<!\ drivers)(?<!\ driver)(?<!\ driving)\ licen[cs]e|\ t?otp""",
    "pin": r"\ (?:pin|cvv2?|cvc)(?:\ code)?|security\ code",
    "phrase": r"mnemonic|(?:seed|recovery)\ (?:phrase|words)",
    "phone": rf"(?:phone|\ tel|telefon[eo]?|\ mobile?|\ cell|\ fax|whatsapp|\ contact){_NUMBER}?",
    "national-id": rf"""(?:\ ssn|social\ (?:security|insurance)|national\ (?:id|identity|insurance)|tax(?:payer)?\ ?id
        |passport|aadhaa?r|\ nhs|\ bsn|\ cpf|pesel|personnummer|steuer\ ?id|driv(?:er|ers|er\ s|ing)\ licen[cs]e
        |\ id\ card|\ ein|\ mrn){_NUMBER}?|\ (?:id|tax){_NUMBER}""",
    "birth-date": r"birth(?:\ ?(?:date|day))?|\ dob|\ d\ o\ b|\ born|geburts(?:datum|tag)|naissance|nacimiento",
    "bank-account": rf"(?:bank\ account|\ iban){_NUMBER}?|(?:account|acct|routing){_NUMBER}",
    "card": rf"(?:credit|debit|payment)\ card{_NUMBER}?|card{_NUMBER}",
}
_VARIANT = (
    r"\ (?:value|val|str|string|text|plain|raw|b|base|hex|bytes|data|prod|production|staging|dev|test|live|old|new|\d+)"
)
_MEANINGS = {meaning: Pattern(rf"(?:{ending})(?:{_VARIANT}){{0,3}}$") for meaning, ending in _ENDINGS.items()}
_MENTIONED = Pattern(r"\ (?:password|secret|token|key|credentials?)\ ")
_ABOUT_A_SECRET = Pattern(
    r"""
      \ (?:names?|u?u?ids?|guid|file|path|dir|ur[il]|env|var|ref|type|hash|sha|md|digest|checksum|fingerprint|thumbprint
          |arn|version|commit|rev|prefix|pattern|regex|chars|address|contract)(?:\ \d+)?$
    """
)
_NO_SECRET = Pattern(
    r"""
    \ (?:public|pub|publishable|site|host|cache|idempotency|primary|foreign|partition|sort|row|object|dedup\w*|verify
        |lookup|shard|gpg|pgp|recv|page|next|continuation|pagination|sync|project|issue|s\ 3|socket)\ ?(?:key|token)s?$
    """
)
_WORD = re.compile(r"OAuth|Auth0|[A-Z]?[a-zñ]+|[A-Z]+(?![a-z])|\d+")
_REST = re.compile(r"(?:[A-Za-z0-9ñ_]|[.-](?=[A-Za-z])){0,40}")
# Read backwards from a keyword: the start of its identifier, then the word before.
_START = re.compile(r"([\w.-]*)(?: [A-Za-z']+)?", re.ASCII)


class Name(NamedTuple):
    start: int
    end: int
    meaning: Meaning


def find_names(text: ScannedText) -> Iterator[Name]:
    end = 0
    for keyword_start, keyword_end in text.find_all((*_KEYWORDS, *_FOREIGN)):
        if keyword_start < end:
            continue
        if foreign := _FOREIGN.get(text.lower[keyword_start:keyword_end]):
            yield Name(keyword_start, keyword_end, foreign)
            continue
        rest = _REST.match(text.raw, keyword_end)
        lead = _START.match(text.raw[max(0, keyword_start - 40) : keyword_start][::-1])
        assert rest and lead  # both match empty text
        end = rest.end()
        if text.raw.startswith(" ", end) and (number := _NUMBER_FOLLOWS.match(text.raw, end)):
            end = number.end()
        if found := meaning(text.raw[keyword_start - lead.end() : end]):
            yield Name(keyword_start - lead.end(1), end, found)


_NUMBER_FOLLOWS = Pattern(
    r"(?:\ (?:security|insurance|identity|id|phrase|words|code))? \b (?:\ (?:numbers?\b|no\b\.?))?", any_case=True
)


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning | None:
    """The last words decide: `db_password` holds one, and `password_file` does not."""
    if not name.isascii() and (foreign := [found for word, found in _FOREIGN.items() if word in name.lower()]):
        return foreign[0]
    words = "".join(f" {word.lower()}" for word in _WORD.findall(name))
    if _NO_SECRET.search(words):
        return None
    for found, ending in _MEANINGS.items():
        if ending.search(words):
            return found
    mentioned = "".join(f" {word.lower()}" for word in _WORD.findall(name.rpartition(" ")[2]))
    return "key" if _MENTIONED.search(mentioned) and not _ABOUT_A_SECRET.search(words) else None
