"""Email addresses, except those that belong to nobody."""

from collections.abc import Iterator

from reviewbot.material.redaction.detector import Detector, Rule
from reviewbot.material.redaction.pattern import Pattern
from reviewbot.material.redaction.spans import Span
from reviewbot.material.redaction.text import ScannedText, lines_with

_LETTER = r"\w\u00c0-\u024f"
_ADDRESS = Pattern(
    rf"""
      (?<![{_LETTER}.+%-]) (?:(?<=\\)[nt])?
      ( [{_LETTER}] (?>(?:[{_LETTER}.+-]|'(?=[a-z])){{0,63}}) (?:\\?@|%40) (?:[{_LETTER}-]{{1,63}}+\.){{1,6}}
        (?:[a-z]{{2,20}}|[A-Z]{{2,6}}) )
      (?![\w-]|\.\w)
    """
)
_CALL_OR_PATH = Pattern(r"\((?![a-z]+\)) | :(?!https?:)[\w.-]{0,60}+[~/]")
_LOGIN_LEAD = Pattern(
    r"""
    (?: ://[^\s/@]*+ | \b(?:ssh|ssh-copy-id|scp|sftp|mosh)\ (?:-\w{1,4}\ (?:[^\s-]\S*+\ )?){0,6} ) \Z
    """
)
_REMOTE_FOLDER = Pattern(r":(?!\ [A-Za-z])")
_COPY_COMMAND = Pattern(r"\b(?:rsync|scp|sshfs|git\ (?:clone|remote|push))\ ")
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
      (?:self\.\w+|git|hg|no-?reply|do-?not-?reply|you|your[\w.-]*|user(?:name)?|name|someone|foo)@
    | [^@]*+@ (?: \d+(?:\.\d)?x\. | v?\d+\. | openssh\.com | libssh\.org
        | (?:[^.]++\.)*? (?: (?:example|your-?(?:domain|company))\.[a-z.]+
          | (?:example|test|invalid|localhost|tld|png|jpe?g|svg|gif|webp|js|ts|json|ya?ml|txt|service|socket|timer|patch
              |html) )$ )
    """,
    any_case=True,
)


def _is_login(text: ScannedText, start: int, end: int) -> bool:
    """A user on a host, as URLs, ssh and rsync write it."""
    lead = text.before(start, 200)
    if _CALL_OR_PATH.match(text.raw, end) or (_REMOTE_FOLDER.match(text.raw, end) and _COPY_COMMAND.search(lead)):
        return True
    return any(map(lead.__contains__, ("://", "ssh", "scp ", "sftp ", "mosh "))) and bool(_LOGIN_LEAD.search(lead))


class EmailDetector(Detector):
    secret_type = "Email Address"
    rules = (Rule("email", lines_with("[at]", "(at)", " dot "), _SPELLED_OUT),)

    def spans(self, text: ScannedText) -> Iterator[Span]:
        yield from super().spans(text)
        for first, last in text.addresses:
            for match in _ADDRESS.finditer(text.raw, first, last):
                start, end = match.span(1)
                is_login = "@" in match[1] and _is_login(text, start, end)
                if not is_login and not _NOBODY.match(match[1].replace("%40", "@")):
                    yield Span(start, end, "email")
