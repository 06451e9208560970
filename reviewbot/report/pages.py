"""Splits a long report over several comments. Nothing is left out, and a fold that is cut is opened again."""

import re
from collections.abc import Iterator

_BLOCK_START = re.compile(r"(?m)^(?=\*\*[OJ]\d+\.|### |<details>)")
_CLOSE = "\n\n</details>"


def split_pages(markdown: str, first_limit: int, limit: int) -> list[str]:
    """For our own Markdown without code blocks. A page ends before a finding, unless one is longer than a page."""
    pages: list[str] = []
    page = fold = ""
    for block in _blocks(markdown, min(first_limit, limit) // 2):
        is_closing = not block.replace("</details>", "").strip()
        if page and not is_closing and len(page) + len(block) + len(_CLOSE) > (limit if pages else first_limit):
            pages.append(page.strip() + (_CLOSE if fold else ""))
            page = f"{fold}\n\n" if fold else ""
        page += block
        for tag in re.findall(r"(?m)^(?:<details>.*|</details>)$", block):
            fold = "" if tag == "</details>" else tag
    return [*pages, page.strip()]


def _blocks(markdown: str, limit: int) -> Iterator[str]:
    for block in _BLOCK_START.split(markdown):
        if len(block) <= limit:
            yield block
        else:
            yield from (line[at : at + limit] for line in block.splitlines(True) for at in range(0, len(line), limit))
