"""Splits a long report over several comments. Nothing is left out, and a fold or code block that is cut is reopened."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_BLOCK_START = re.compile(r"\*\*[OJ]\d+\.|### |<details>")
_HEADING = re.compile(r"### |<details>")
_FENCE = re.compile(r"(`{3,})[^`]*")


class _Open(NamedTuple):
    """A fold or a code block that has not ended yet, as the text that starts it and the text that would end it."""

    start: str
    end: str


class _Piece(NamedTuple):
    text: str
    open_after: tuple[_Open, ...]


def split_pages(markdown: str, first_limit: int, limit: int) -> list[str]:
    """For our own Markdown. A page ends before a finding, unless that finding is longer than half a page."""
    pages: list[str] = []
    page = ending = reopening = ""
    for text, open_after in _pieces(markdown, limit // 2):
        next_ending = "".join(each.end for each in reversed(open_after))
        if text.strip() and len(page + text + next_ending) > (limit if pages else first_limit):
            pages.append(page.strip() + ending)
            page = reopening
        page += text
        ending, reopening = next_ending, "".join(each.start for each in open_after)
    return [*pages, page.strip()]


def _pieces(markdown: str, limit: int) -> Iterator[_Piece]:
    """A line is cut only if it is longer than `limit`. The limits on what models and people write prevent that."""
    for number, lines in enumerate(_blocks(markdown)):
        whole = "".join(line.text for line in lines)
        if number and len(whole) <= limit:
            yield _Piece(whole, lines[-1].open_after)
        else:
            yield from (_Piece(text[at : at + limit], now) for text, now in lines for at in range(0, len(text), limit))


def _blocks(markdown: str) -> list[list[_Piece]]:
    """The lines above the findings, then those of each finding with any heading straight above it."""
    blocks: list[list[_Piece]] = [[]]
    now: tuple[_Open, ...] = ()
    fence = previous = ""
    for line in markdown.split("\n"):
        if fence:
            if line.startswith(fence) and not line.strip("` "):
                fence, now = "", now[:-1]
        else:
            if _BLOCK_START.match(line) and previous and not _HEADING.match(previous):
                blocks.append([])
            if opened := _FENCE.fullmatch(line):
                fence = opened[1]
                now = (*now, _Open(f"{line}\n", f"\n{fence}"))
            elif line.startswith("<details>") and not line.endswith("</details>"):
                now = (*now, _Open(f"{line}\n\n", "\n\n</details>"))
            elif line == "</details>":
                now = now[:-1]
            previous = line or previous
        blocks[-1].append(_Piece(f"{line}\n", now))
    return blocks
