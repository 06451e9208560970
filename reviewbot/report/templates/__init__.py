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
from reviewbot.model.quote import Quote
from reviewbot.report import escape
from reviewbot.report.links import Links
from reviewbot.templating import load_templates
from reviewbot.text import cut

Markdown = Markup
MAX_LISTED = 20
_inline = lru_cache(maxsize=512)(escape.inline)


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


def some(words: Iterable[Any]) -> str:
    """`listed`, for what may be hundreds of ids."""
    words = list(words)
    return listed(words if len(words) <= MAX_LISTED else [*words[:MAX_LISTED], f"{len(words) - MAX_LISTED} more"])


def cite(quote: Quote, links: Links, home: str = "") -> str:
    """The sentence and where it stands. The path is left out for the file `home`."""
    is_prose = quote.role != "code" or dialect(quote.path)
    quoted = f'"{escape.inline(quote.sentence)}"' if is_prose else escape.code(quote.sentence)
    # Several lines of code are shown joined into one, so their range is given.
    is_joined = not is_prose and len(quote.lines) > 1
    lines = f"lines {quote.line}-{quote.last_line}" if is_joined else f"line {quote.line}"
    place = lines if quote.path == home else f"{escape.code(cut(quote.path, 300))} {lines}"
    url = links.file(quote.path, quote.lines, quote.commit)
    remark = (
        ", which this change removes" if quote.removed else f", status: {_inline(quote.status)}" if quote.status else ""
    )
    return Markdown(f"{quoted} ([{place}]({url}){remark})" if url else f"{quoted} ({place}{remark})")


def as_sentence(text: str) -> str:
    """Add a full stop if the text has none, so that it does not run into the sentence after it."""
    return text if text[-1:] in ".!?。" else f"{text}."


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
    environment.filters |= {"numbered": numbered, "some": some, "as_sentence": as_sentence}
    environment.globals["cite"] = cite
    return environment
