"""How much a pull request's description says, once its links, ticket numbers and template are set aside."""

import re

from reviewbot.material.design.hidden import without_hidden
from reviewbot.material.design.markdown import Heading, code_lines, headings, parse_blocks
from reviewbot.material.pattern import LazyPattern
from reviewbot.model.disclosure import DESCRIPTION
from reviewbot.text import UNSPACED

FEWEST_WORDS = 5
WORDS_OF_A_DESIGN = 25  # the fewest that count as a design when no heading says that they are one
_EXAMINED_CHARACTERS = 70_000  # more than GitHub allows
_LABEL = LazyPattern(r" {0,3}(?:\*\*[^*]+\*\*:?|\w[\w ]{0,40}:) *")  # a line that is written in place of a heading
_DESIGN_HEADING = LazyPattern(
    r"(?i)\b(design|propos(al|ed)|rfc|approach|architecture|alternatives?|trade-?offs?|rationale|decision)\b"
    r"|设计|方案|設計|설계"
)
_NO_CONTENT = LazyPattern(
    r"(?im)^ *[-*+] +\[[ x]\].*|^[\w-]+-(?:by|id):.*|^[^\w\n]*(?:generated|created|made) (?:with|by) .*"
    r"|!\[[^\]\n]{0,200}\]|</?\w[^<>\n]{0,500}>|(?:https?://|data:)\S+|(?<![\w/.-])[\w/.-]*#\d+|\b(?-i:[A-Z]{2,10})-\d+\b"
    r"|@[\w/-]+|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b"
    r"|\b(?:(?:clos|resolv|relat)e[sd]?|fix(?:e[sd])?|refs?|see|also|and|part of|follow.?up|cc|n/a|none|todo|tbd|wip)\b"
)


def count_words(text: str) -> int:
    text, unspaced = re.subn(f"[{UNSPACED}]", " ", text)
    return unspaced // 2 + sum(any(map(str.isalpha, word)) for word in text.split())


def own_words(description: str) -> int:
    return _words_in(_outline(description)[0])


def has_design_section(description: str) -> bool:
    """Whether a heading such as Design or Alternatives has something under it."""
    lines, sections = _outline(description)
    for index, heading in enumerate(sections):
        if _DESIGN_HEADING.search(heading.text):
            end = next((later.start for later in sections[index + 1 :] if later.level <= heading.level), None)
            if _words_in(lines[heading.end : end]) >= FEWEST_WORDS:
                return True
    return False


def as_shown(description: str) -> str:
    return without_hidden(re.sub(r"\r\n?", "\n", description[:_EXAMINED_CHARACTERS]) + "\n", DESCRIPTION).text


def _outline(description: str) -> tuple[list[str], list[Heading]]:
    """The lines, with those of headings emptied, and the headings."""
    text = as_shown(description)
    lines, blocks = text.split("\n"), parse_blocks(text)
    code = code_lines(blocks)
    labels = [Heading(i, i + 1, 6, line) for i, line in enumerate(lines) if i not in code and _LABEL.fullmatch(line)]
    # A line of dashes under a paragraph makes all of it a heading, which its writer rarely means.
    sections = sorted([*labels, *(h for h in headings(blocks) if h.end - h.start == 1 or len(h.text) <= 40)])
    for heading in sections:
        lines[heading.start : heading.end] = [""] * (heading.end - heading.start)
    return lines, sections


def _words_in(lines: list[str]) -> int:
    return count_words(_NO_CONTENT.sub(" ", "\n".join(lines)))
