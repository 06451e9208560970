"""Email addresses, except those that belong to nobody."""

from reviewbot.material.redaction.detector import Detector, Rule
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.text import lines_with

_LETTER = r"\w\u00c0-\u024f"
_ADDRESS = Pattern(
    rf"""
      ://[^\s/@]{{1,200}}+@ | \b(?:ssh|scp|sftp)\ (?:-\w\ \S{{1,100}}\ ){{0,3}}[\w.-]{{1,64}}@  # a login
    | (?<![{_LETTER}.+%-]) (?:(?<=\\)[nt])?
      ( [{_LETTER}] (?>(?:[{_LETTER}.+-]|'(?=[a-z])){{0,63}}) (?:\\?@|%40) (?:[{_LETTER}-]{{1,63}}+\.){{1,6}}
        (?:[a-z]{{2,20}}|[A-Z]{{2,6}}) )
      (?![\w(-]|\.\w|:[\w.-]{0, 60}[~/])
    """
)
_SPELLED_OUT = Pattern(
    r"""
    (?<![\w.+-]) [\w.+-]{1,64}+
    (?: \ ?[\[(]at[\])]\ ? [\w-]{1,63} (?:(?:\.|\ ?[\[(]dot[\])]\ ?|\ dot\ )[a-z]{2,20}){1,3}
      | \ at\ [\w-]{1,63}\ dot\ (?:com|org|net|edu|io)\b )
    """,
    any_case=True,
)
_NOBODY = Pattern(
    r"""
      ^(?:self\.\w+|git|hg|no-?reply|do-?not-?reply|you|your[\w.-]*|user(?:name)?|name|someone|foo)@
    | [@.](?:example|your-?(?:domain|company))\.[a-z.]+$ | @(?:\d+(?:\.\d)?x\.|v?\d+\.|openssh\.com|libssh\.org)
    | \.(?:example|test|invalid|localhost|png|jpe?g|svg|gif|webp|js|ts|json|ya?ml|txt|service|socket|timer|patch|html)$
    """,
    any_case=True,
)


def _is_personal(address: str) -> bool:
    return not address.endswith("@") and not _NOBODY.search(address.replace("%40", "@"))


class EmailDetector(Detector):
    secret_type = "Email Address"
    rules = (
        Rule("email", lines_with("@", "%40"), _ADDRESS, _is_personal),
        Rule("email", lines_with("[at]", "(at)", " dot "), _SPELLED_OUT),
    )
