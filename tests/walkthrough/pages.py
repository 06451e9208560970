"""The walkthrough's comments as HTML, for scripts/render_pictures.py: python -m tests.walkthrough.pages FOLDER"""

import re
import sys
import tempfile
from html import escape
from pathlib import Path

import cmarkgfm
from cmarkgfm.cmark import Options

from tests.walkthrough.story import DATA, RECORD, walk_through

BOT = "<b>github-actions</b> <span class=badge>bot</span> commented"


def pages(seen):
    """Each picture's name and page."""
    return {
        "request": _page(BOT, _html(seen.request)),
        "report": _page(BOT, _html(_up_to(seen.report, "**O3."))),
        "suggestion": _on_line(seen.on_line),
        "record": _page(f"<code>{RECORD}</code>", _html(seen.record, breaks=0)),
        "check": _page(BOT, _html(seen.check_report)),
    }


def _up_to(markdown, start_of_line):
    return markdown[: markdown.index(f"\n{start_of_line}")] + "\n<p class=cut>The picture ends here.</p>"


def _html(markdown, breaks=Options.CMARK_OPT_HARDBREAKS):
    """GitHub keeps the line breaks of a comment, and not those of a file."""
    return cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE | breaks)


def _on_line(comment):
    """As GitHub does, this shows the lines above the comment, and its suggestion as a diff."""
    before, suggested, after = re.split(r"(?m)^```(?:suggestion)?\n", comment.body)
    change = _lines("removed", comment.lines[comment.first - 1 : comment.last], comment.first)
    change += _lines("added", suggested.splitlines(), comment.first)
    box = f"<div class=box><header>Suggested change</header>{change}</div>"
    shown = _lines("added", comment.lines[comment.first - 3 : comment.last], comment.first - 2)
    return _page(f"<code>{comment.path}</code>", f"<p>{BOT}</p>{_html(before)}{box}{_html(after)}", shown)


def _lines(kind, lines, first):
    sign = "+" if kind == "added" else "-"
    rows = (f"<i>{number} {sign}</i>{escape(line)}" for number, line in enumerate(lines, first))
    return "".join(f'<div class="line {kind}">{row}</div>' for row in rows)


def _page(header, body, lines=""):
    """The script puts the page's height where the renderer can read it."""
    return (
        f"<!doctype html><meta charset=utf-8><style>{(DATA / 'page.css').read_text()}</style>"
        f"<div class=box><header>{header}</header>{lines}<main>{body}</main></div>"
        "<script>document.title = document.body.offsetHeight</script>"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name, page in pages(walk_through(Path(scratch))).items():
            Path(sys.argv[1], f"{name}.html").write_text(page, encoding="utf-8")
