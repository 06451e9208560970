"""Credentials in URLs and connection strings. Query parameters and `Password=...;` are named values."""

from reviewbot.material.redaction.detector import Detector, Rule
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.text import lines_matching, lines_with, texts_with
from reviewbot.material.redaction.values import is_literal, is_made_up, is_opaque

# People leave `@`, `/` and `#` in passwords unescaped, so the password runs to the last `@` before a host.
_PASSWORD = Pattern(
    r"""
    :\\?/\\?/ [^\s:/"'`<>]{0,100}+ : (?!\d{1,5}[/?,])
    ( (?>(?:(?!://)[^\s"'`@]){1,300}) (?:@[^\s"'`@:,;]{0,50}+(?<!/)(?=@)){0,3} ) @ (?=[\w\[$<{%/])
    """
)
_TOKEN_AS_USER = Pattern(r":// ([\w.~%+=-]{16,}+) (?::[\w-]{0,20})? @")
_WITHOUT_SCHEME = Pattern(
    r"""
      (?<![\w.-]) [\w.-]{1,60}+ : ([^\s"'`]{1,100}?) @(?:tcp|unix)\(          # Go's MySQL driver
    | (?:jdbc:oracle:\w{3,4}:|sqlplus\ ) \w{1,60} / ([^\s"'`@]{1,100}) @
    """
)
_BARE_LOGIN = Pattern(
    r"""(?<![^\s"'`=]) (?!mailto:|sip:|npm:) [\w.-]{1,60}+ : ([^\s"'`@/]{6,100}+) @ [a-z][\w.-]{1,200}+ [:/]"""
)
_WEBHOOK = Pattern(
    r"""
    (?: hooks?\.[\w.-]{1,60}/ (?:[a-z]{1,20}/){0,3} | /(?:web)?hooks?(?:b2)?/ | hc-ping\.com/ | \.infura\.io/v3/
      | /(?:reset|invite|verify|magic)[\w-]{0,10}/ )
    ([\w/@=-]{16,}+)
    """
)
# Names that say little elsewhere, but carry a key in a query.
_QUERY_KEY = Pattern(
    r"""
    [?&;] (?i: app_?(?:id|code) | api(?:_?id)? | access | code | ticket | session | subscription | [ast]?k ) =
    ([\w-]{16,}+)
    """
)
_APP_ID = Pattern(r"""app_?id ["']? \ ?[:=]\ ? ["']? ([\da-f]{32}) \b""", any_case=True)


def _holds_a_key(path: str) -> bool:
    return any(is_opaque(part) for part in path.split("/"))


class UrlDetector(Detector):
    secret_type = "URL Credentials"
    rules = (
        Rule("password", texts_with("@"), _PASSWORD, is_literal),
        Rule("token", texts_with("@"), _TOKEN_AS_USER, is_opaque),
        Rule("password", lines_with("@tcp(", "@unix(", "jdbc:oracle", "sqlplus"), _WITHOUT_SCHEME, is_literal),
        Rule("password", lines_matching(r"@[a-z][\w.-]{1,200}+[:/]"), _BARE_LOGIN, is_made_up),
        Rule("secret", texts_with("="), _QUERY_KEY, is_opaque),
        Rule("secret", lines_with("appid", "app_id"), _APP_ID, is_opaque),
        Rule(
            "webhook",
            lines_with("hook", "hc-ping", "infura", "/reset", "/invite", "/verify", "/magic"),
            _WEBHOOK,
            _holds_a_key,
        ),
        Rule("webhook", lines_with("hooks.zapier.com"), Pattern(r"/hooks/catch/(\d+/\w+)")),
    )
