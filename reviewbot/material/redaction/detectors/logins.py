"""Passwords that their place in a command, a statement or a call gives away."""

from reviewbot.material.redaction.detector import Detector, Rule
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.text import cues_at, lines_matching, lines_with, texts_with
from reviewbot.material.redaction.values import is_literal, is_made_up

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
    \b (?:login|log\ in|sign\ in|credentials?|creds) (?:\ [a-z]{2,8}){0,3} :? \ `? [\w.@-]{2,60} `? (?:\ ?/\ ?|:) `?
    ([^\s"'`]{5,100}[^\s"'`.,;)])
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
        Rule("password", lines_with(" -p", " -a ", " -w "), _SHORT_FLAG, is_literal),
        Rule("password", lines_with("-u ", "-user", "--auth"), _USER_FLAG, is_made_up),
        Rule("password", lines_with("curl "), _USER_FLAG, is_literal),
        Rule("password", lines_with("identified ", " password '", ' password "'), _SQL, is_literal),
        Rule("password", lines_with("convertto-securestring"), _SECURE_STRING, is_literal),
        Rule("password", texts_with("machine "), _NETRC, is_literal),
        Rule("password", lines_with(":5432:", ":6432:", ":*:"), _PGPASS, is_literal),
        Rule(
            "password", lines_with("requirepass", "masterauth", "rootpw", "auth_pass", "snmp-"), _DIRECTIVE, is_literal
        ),
        Rule("password", cues_at("login", "auth", "credential", "connect"), _CALL, is_made_up, anchored=True),
        Rule("password", cues_at("login", "log in", "sign in", "cred"), _PAIR, is_made_up, anchored=True),
        Rule("password", lines_matching(r"\ password(?!\w*_)"), _VALUE_FIRST, is_made_up),
        Rule("password", lines_with("sudo -s", "chpasswd", "--password-stdin"), _PIPED, is_literal),
    )
