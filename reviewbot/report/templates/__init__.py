"""Markdown templates. Every value is escaped unless it is marked as Markdown, so forgetting cannot let markup in."""

import json
import re
from collections.abc import Callable, Iterable, Sized
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from reviewbot.material import limits
from reviewbot.material.design.prose import dialect
from reviewbot.material.stage import numbered
from reviewbot.model.disclosure import ANSWERS
from reviewbot.model.quote import Quote
from reviewbot.report import escape
from reviewbot.report.links import Links
from reviewbot.templating import load_templates
from reviewbot.text import cut

Markdown = Markup
MAX_CITED = 1_000
_inline = lru_cache(maxsize=512)(escape.inline)  # a report is drawn several times, until it fits


def render(name: str, /, **facts: Any) -> str:
    text = _environment().get_template(f"{name}.md.j2").render(facts)
    return re.sub(r"(?ms)(^(`{3,})\w*\n.*?^\2$)|\n{3,}", lambda found: found[1] or "\n\n", text).strip()


def templates_in(folder: str) -> list[str]:
    return sorted(path.name.removesuffix(".md.j2") for path in Path(__file__).parent.glob(f"{folder}/[!_]*.md.j2"))


def listed(words: Iterable[Any]) -> str:
    *others, last = [*map(_escaped, words)] or [""]
    return Markdown(f"{', '.join(others)} and {last}" if others else last)


def count(amount: int | Sized, noun: str) -> str:
    number = amount if isinstance(amount, int) else len(amount)
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cite(evidence: Quote, links: Links, home: str = "", limit: int = MAX_CITED) -> str:
    """The sentence and where it stands. The path is left out for the file `home`."""
    sentence = cut(evidence.sentence, limit)
    quoted = (
        f'"{escape.inline(sentence)}"' if dialect(evidence.path) or evidence.path == ANSWERS else escape.code(sentence)
    )
    place = f"{'' if evidence.path == home else escape.code(cut(evidence.path, limit)) + ' '}line {evidence.line}"
    url = links.file(evidence.path, evidence.line)
    return Markdown(f"{quoted} ([{place}]({url}))" if url else f"{quoted} ({place})")


def _escaped(value: Any) -> str:
    return value if isinstance(value, Markdown) else Markdown(_inline(str(value)))


def _marked(escaper: Callable[..., str]) -> Callable[..., str]:
    return lambda text, *arguments: Markdown(escaper(str(text), *arguments))


@cache
def _environment() -> Environment:
    # With autoescape a macro's output counts as Markdown. `finalize` does the escaping.
    environment = load_templates(Path(__file__).parent, autoescape=True, finalize=_escaped)
    environment.filters |= {"code": _marked(escape.code), "cell": _marked(escape.cell), "fence": _marked(escape.fence)}
    environment.filters |= {"cut": cut, "plain": escape.plain, "listed": listed, "count": count, "size": limits.amount}
    environment.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False, indent=2)
    environment.filters["numbered"] = numbered
    environment.globals["cite"] = cite
    return environment
