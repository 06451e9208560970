"""Credentials recognised by their place in a URL, an HTTP header, a command or a statement."""

import base64

from reviewbot.material.redaction.detectors.base import Detector, Rule
from reviewbot.material.redaction.text import Pattern, keywords_at, lines_matching, lines_with, texts_with
from reviewbot.material.redaction.values import is_generated, is_real_credential, looks_like_password

# People leave `@`, `/` and `#` in passwords unescaped, so the password runs to the last `@` before a host.
_URL_PASSWORD = Pattern(
    r"""
    :\\?/\\?/ [^\s:/"'`<>]{0,100}+ : (?!\d{1,5}[/?,])
    ( (?>(?:(?!://)[^\s"'`@]){1,300}) (?:@[^\s"'`@:,;]{0,50}+(?<!/)(?=@)){0,3} ) @ (?=[\w\[$<{%/])
    """
)
_TOKEN_AS_USER = Pattern(r":// ([\w.~%+=-]{16,}+) (?::[\w-]{0,20})? @")
_WITHOUT_SCHEME = Pattern(
    r"""
      (?<![\w.-]) [\w.-]{1,60}+ : (?!//) ([^\s"'`]{1,100}?) @(?:tcp|unix)\(   # Go's MySQL driver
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
    return any(is_generated(part) for part in path.split("/"))


class UrlDetector(Detector):
    secret_type = "URL Credentials"
    rules = (
        Rule("password", texts_with("@"), _URL_PASSWORD, is_real_credential),
        Rule("token", texts_with("@"), _TOKEN_AS_USER, is_generated),
        Rule("password", lines_with("@tcp(", "@unix(", "jdbc:oracle", "sqlplus"), _WITHOUT_SCHEME, is_real_credential),
        Rule("password", lines_matching(r"@[a-z][\w.-]{1,200}+[:/]"), _BARE_LOGIN, looks_like_password),
        Rule("secret", texts_with("="), _QUERY_KEY, is_generated),
        Rule("secret", lines_with("appid", "app_id"), _APP_ID, is_generated),
        Rule(
            "webhook",
            lines_with("hook", "hc-ping", "infura", "/reset", "/invite", "/verify", "/magic"),
            _WEBHOOK,
            _holds_a_key,
        ),
        Rule("webhook", lines_with("hooks.zapier.com"), Pattern(r"/hooks/catch/(\d+/\w+)")),
    )


_COOKIE = Pattern(r"""(?<=[\ ;"']) [\w.-]{1,60}+ = ([^\s;"'`]{16,}+)""")


def _is_login(encoded: str) -> bool:
    decoded = base64.b64decode(encoded[: len(encoded) // 4 * 4] + "==")
    return b":" in decoded and all(32 <= byte < 127 for byte in decoded)


class HeaderDetector(Detector):
    secret_type = "HTTP Credentials"
    rules = (
        Rule("password", lines_with("basic "), Pattern(r"Basic\ ([A-Za-z\d+/]{8,}+={0,2})"), _is_login),
        Rule("secret", lines_with("cookie:", 'cookie":', "--cookie "), _COOKIE, is_generated),
    )


_WORD = r"""(?: "([^"\n]{1,200})" | '([^'\n]{1,200})' | ([^\s"'`]{1,200}) )"""
_STRING = r"""(?: "([^"\n]{1,200})" | '([^'\n]{1,200})' )"""
_ARGUMENTS = r"(?:\ [^\s|;&]{1,100}+){0,12}?"

_SHORT_FLAG = Pattern(
    rf"""
    \b (?: (?:mysql|mariadb)[\w-]{{0,8}} {_ARGUMENTS} \ -p | (?:sshpass|login|mongo\w{{0,7}}) {_ARGUMENTS} \ -p\ ?
         | redis-cli {_ARGUMENTS} \ -a\  | (?:sqlcmd|mosquitto_[ps]ub) {_ARGUMENTS} \ -P[\ ]
         | ldap\w{{3,6}} {_ARGUMENTS} \ -w\  )
    {_WORD}
    """
)
_USER_FLAG = Pattern(
    r"""(?<!\S) (?:-u|--user|--proxy-user|--auth) [\ =] ["']? [\w.@$\{\}-]{0,100}: (?!\d{1,5}\b) ([^\s"'`]{4,200})"""
)
_SQL = Pattern(
    rf"(?: identified\ (?:with\ \w{{1,40}}\ )?by | (?:with|login|encrypted|user\ \S{{1,60}})\ password )\ {_STRING}",
    any_case=True,
)
_NETRC = Pattern(r"\bmachine\ \S{1,200}\s{1,20}login\ \S{1,200}\s{1,20}password\ (\S+)")
_PGPASS = Pattern(r"^[\w.*-]{1,200}:(?:\d{4,5}|\*):[\w*-]{1,64}:[\w.-]{1,64}:(\S+)\r?$")
_DIRECTIVE = Pattern(rf"^[\ \t]*(?:requirepass|masterauth|rootpw|auth_pass|snmp-server\ community)[\ \t]+{_WORD}")
_CALL = Pattern(
    rf"""(?:login|auth\w{{0,12}}|credentials?|connect(?:ion)?) (?:\ ?=\ ?)? \( (?:[^\s,()]{{1,100}},\ ?){{1,2}}
      {_STRING}""",
    any_case=True,
)
_PAIR = Pattern(
    r"""
    \b (?:login|log\ in|sign\ in|credentials?|creds) (?:\ [a-z]{2,8}){0,3} :? \ `? [\w.@-]{2,60} `?
    (?:\ ?/\ ?|:(?!//)) `? ([^\s"'`]{5,100}[^\s"'`.,;)])
    """,
    any_case=True,
)
_VALUE_FIRST = Pattern(
    r"""(?<![^\s"'`]) ([^\s"'`]{6,100}+) ["'`]? \ (?:as|is)\ (?:the|your|its|our)\ (?:\w{1,20}\ )?password"""
)
_PIPED = Pattern(
    r"""
    echo\ (?:-n\ )? ["']? (?:\w{1,32}:)? ([^\s"']{4,200}) ["']? \ ?\|\ ?
    (?:sudo\ -S|chpasswd|[^|\n]{0,200}--password-stdin)
    """
)
_SECURE_STRING = Pattern(rf"ConvertTo-SecureString\ (?:-String\ )?{_STRING}", any_case=True)


class LoginDetector(Detector):
    secret_type = "Login"
    rules = (
        Rule("password", lines_with(" -p", " -a ", " -w "), _SHORT_FLAG, is_real_credential),
        Rule("password", lines_with("-u ", "-user", "--auth"), _USER_FLAG, looks_like_password),
        Rule("password", lines_with("curl "), _USER_FLAG, is_real_credential),
        Rule("password", lines_with("identified ", " password '", ' password "'), _SQL, is_real_credential),
        Rule("password", lines_with("convertto-securestring"), _SECURE_STRING, is_real_credential),
        Rule("password", texts_with("machine "), _NETRC, is_real_credential),
        Rule("password", lines_with(":5432:", ":6432:", ":*:"), _PGPASS, is_real_credential),
        Rule(
            "password",
            lines_with("requirepass", "masterauth", "rootpw", "auth_pass", "snmp-"),
            _DIRECTIVE,
            is_real_credential,
        ),
        Rule(
            "password", keywords_at("login", "auth", "credential", "connect"), _CALL, looks_like_password, anchored=True
        ),
        Rule("password", keywords_at("login", "log in", "sign in", "cred"), _PAIR, looks_like_password, anchored=True),
        Rule("password", lines_matching(r"\ password(?!\w*_)"), _VALUE_FIRST, looks_like_password),
        Rule("password", lines_with("sudo -s", "chpasswd", "--password-stdin"), _PIPED, is_real_credential),
    )
