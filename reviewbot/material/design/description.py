"""How much a pull request's description says, once its links, ticket numbers and template are set aside."""

import re

from reviewbot.material.design.prose import blank_comments
from reviewbot.model.disclosure import DESCRIPTION
from reviewbot.text import UNSPACED

FEWEST_WORDS = 5
_EXAMINED_CHARACTERS = 70_000  # more than GitHub allows
_HEADING = (
    r"^ {0,3}(?:#{1,6} +(?P<marked>.*)|\*\*(?P<bold>[^*\n]+)\*\*:? *$|(?P<plain>\w[\w ]{0,40})(?::|\n[=-]{3,}) *$)"
)
_DESIGN_HEADING = re.compile(
    r"(?i)\b(design|propos(al|ed)|rfc|approach|architecture|alternatives?|trade-?offs?|rationale|decision)\b"
    r"|设计|方案|設計|설계"
)
_NO_CONTENT = re.compile(
    rf"(?im){_HEADING}|^ *[-*+] +\[[ x]\].*|^[\w-]+-(?:by|id):.*|^[^\w\n]*(?:generated|created|made) (?:with|by) .*"
    r"|!\[[^\]\n]{0,200}\]|</?\w[^<>\n]{0,500}>|(?:https?://|data:)\S+|(?<![\w/.-])[\w/.-]*#\d+|\b(?-i:[A-Z]{2,10})-\d+\b"
    r"|@[\w/-]+|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b"
    r"|\b(?:(?:clos|resolv|relat)e[sd]?|fix(?:e[sd])?|refs?|see|also|and|part of|follow.?up|cc|n/a|none|todo|tbd|wip)\b"
)


def count_words(text: str) -> int:
    text, unspaced = re.subn(f"[{UNSPACED}]", " ", text)
    return unspaced // 2 + sum(any(map(str.isalpha, word)) for word in text.split())


def own_words(description: str) -> int:
    return count_words(_NO_CONTENT.sub(" ", _shown(description)))


def has_design_section(description: str) -> bool:
    """Whether a heading such as Design or Alternatives has something under it."""
    text = _shown(description)
    headings = list(re.finditer(f"(?m){_HEADING}", text))
    for index, heading in enumerate(headings):
        if _DESIGN_HEADING.search(heading[0]):
            end = next((later.start() for later in headings[index + 1 :] if _level(later) <= _level(heading)), None)
            if count_words(_NO_CONTENT.sub(" ", text[heading.end() : end])) >= FEWEST_WORDS:
                return True
    return False


def _level(heading: re.Match[str]) -> int:
    return heading[0].partition("# ")[0].count("#") if heading["marked"] else 6


def _shown(description: str) -> str:
    return blank_comments(re.sub(r"\r\n?", "\n", description[:_EXAMINED_CHARACTERS]) + "\n", DESCRIPTION)
