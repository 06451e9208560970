"""How often true quotes verify and altered ones do not, and what a lookup costs.

    python -m benchmarks.quotes DOC... [--sentences N] [--seed N] [--show]
    python -m benchmarks.quotes DOC... --speed

Sentences are taken from a real renderer's output: cmarkgfm for Markdown and MDX, docutils for reST (install it), the
`asciidoctor` command for AsciiDoc, and `pandoc` 3.7 or newer for Org, MediaWiki, Textile, LaTeX, Typst and Pod.
"""

import argparse
import random
import re
import resource
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

from reviewbot.debate.quotes.finder import QuoteFinder
from reviewbot.encoding import decode
from reviewbot.material.design.hidden import without_hidden
from reviewbot.material.design.prose import dialect
from reviewbot.material.stage import numbered, split_lines
from reviewbot.model.disclosure import Line, StagedFile

INLINE_TAGS = {"a", "b", "br", "cite", "code", "em", "i", "img", "kbd", "mark", "span", "strong", "sub", "sup", "tt"}
PANDOC_READERS = {
    "org": "org",
    "wiki": "mediawiki",
    "textile": "textile",
    "tex": "latex",
    "typst": "typst",
    "pod": "pod",
}
OPPOSITES = {"<": ">", ">": "<", "+": "-", "-": "+", "*": "/", "/": "*", "=": "!=", "<=": "<", ">=": ">", "==": "!="}


class _Blocks(HTMLParser):
    """The text of each paragraph, cell, heading and line of code."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks = [""]
        self._in_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._in_code |= tag == "pre"
        self.blocks[-1] += " " if tag == "br" else ""
        self.blocks += [] if tag in INLINE_TAGS else [""]

    def handle_endtag(self, tag: str) -> None:
        self._in_code &= tag != "pre"
        self.blocks += [] if tag in INLINE_TAGS else [""]

    def handle_data(self, data: str) -> None:
        first, *rest = data.split("\n") if self._in_code else [data]
        self.blocks[-1] += first
        self.blocks += rest


def staged(path: str, text: str) -> StagedFile:
    text = without_hidden(text, path).text if dialect(path) else text
    lines = [Line(number, line) for number, line in enumerate(split_lines(text), 1)]
    return StagedFile(path=path, kind="brief", lines=lines)


def as_html(path: str, text: str) -> str:
    if dialect(path) == "rst":
        from docutils.core import publish_parts

        text = re.sub(r":pep:`([^`<]+) <[^`]+>`", r"\1", text)  # a link with a title, which only Sphinx knows
        settings = {"report_level": 5, "syntax_highlight": "none", "file_insertion_enabled": False}
        return str(publish_parts(text, writer="html5", settings_overrides=settings)["body"])
    if dialect(path) == "asciidoc":
        command = ["asciidoctor", "--embedded", "--quiet", "-o", "-", "-"]
        return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    if reader := PANDOC_READERS.get(dialect(path) or ""):
        command = ["pandoc", "--sandbox", "--quiet", "--wrap=none", "--no-highlight", "--from", reader]
        html = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
        return re.sub(r'<a [^<>]*class="footnote-(?:ref|back)".*?</a>', "", html)
    from cmarkgfm import Options, github_flavored_markdown_to_html

    return str(github_flavored_markdown_to_html(text, options=Options.CMARK_OPT_UNSAFE))


def is_quotable(text: str) -> bool:
    return len(re.findall(r"(?<!\S)\W*[A-Za-z]{2}", text)) >= 4 or len(re.findall("[\u4e00-\u9fff]", text)) >= 8


def rendered_sentences(html: str) -> list[str]:
    parser = _Blocks()
    parser.feed(html)
    blocks = (" ".join(block.split()) for block in parser.blocks)
    return [s for block in blocks for s in re.split(r"(?<=[.!?]) (?=[A-Z])|(?<=[。！？])", block) if is_quotable(s)]


def copied_lines(file: StagedFile) -> Iterator[tuple[str, int]]:
    """One to three lines of the prompt at a time: with their numbers, without them, and run together."""
    rows = numbered(file).split("\n")
    for index, line in enumerate(file.lines):
        if is_quotable(line.text):
            count = 1 + index % 3
            texts = [other.text for other in file.lines[index : index + count]]
            for quote in ("\n".join(rows[index : index + count]), "\n".join(texts), " ".join(texts)):
                yield quote, line.number


def alterations(sentence: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    """The sentence with one thing changed, once for each kind of change that it allows."""
    kinds = {
        "word": (r"[A-Za-z]{2,}|[\u4e00-\u9fff]", lambda word: word[:-1] + ("z" if word.isascii() else "鳄") * 2),
        "dropped word": (r"(?<=\w\w )[A-Za-z]+ (?=\w\w)", lambda _: ""),
        "digit": (r"\d", lambda digit: str((int(digit) + 1) % 10)),
        "point": (r"(?<=\d)\.(?=\d)", lambda _: ""),
        "sign": (r"(?<= )\d", lambda digit: f"-{digit}"),
        "added not": (r"(?<=\w) (?=\w)", lambda _: " not "),
        "dropped not": (r"(?<=\w )not (?=\w)|(?<=\w)n't|(?<=\w)不(?=\w)", lambda _: ""),
        "operator": (r"(?<= )(?:[<>=]=|[-<>+*/=])(?= )", OPPOSITES.__getitem__),
        "dropped operator": (r"(?<=\w )(?:[<>=!]=|[-<>+*/=]) (?=\w)", lambda _: ""),
    }
    for kind, (pattern, change) in kinds.items():
        if places := list(re.finditer(pattern, sentence)):
            place = chance.choice(places)
            yield kind, sentence[: place.start()] + change(place[0]) + sentence[place.end() :]


def measure(path: str, text: str, most: int, chance: random.Random, show: bool) -> Counter[str]:
    file = staged(path, text)
    finder, counts = QuoteFinder(file), Counter[str]()
    sentences = rendered_sentences(as_html(path, text))
    true_texts = " ".join([*sentences, *text.split()]).lower()

    def count(name: str, quote: str, verified: bool, expected: bool) -> None:
        counts[name] += 1
        counts[f"{name} verified"] += verified
        if show and verified != expected:
            print(f"  {name}: {quote!r}")

    for sentence in chance.sample(sentences, min(most, len(sentences))):
        count("rendered", sentence, finder.holds(sentence), True)
        for _, altered in alterations(sentence, chance):
            if altered.lower().rstrip(".") not in true_texts:  # a doc may well say both
                count("altered", altered, finder.holds(altered), False)
    copies = list(copied_lines(file))
    for quote, line in chance.sample(copies, min(most, len(copies))):
        count("copied", quote, finder.find(quote, line) is not None, True)
    return counts


def time_lookups(path: str, text: str) -> None:
    """The worst case: a quote that is nowhere makes every reading of the doc get indexed."""
    for size in (300_000, 3_000_000):
        file = staged(path, text)
        texts = [line.text for line in file.lines] * (size // len(text.encode()) + 1)
        whole = "\n".join(texts).encode()[:size].decode(errors="ignore")
        finder = QuoteFinder(staged(f"{path}.txt" if dialect(path) == "markdown" else path, whole))
        seconds = []
        for quote in ("This sentence is in no doc.", "Nor is this one in any doc."):
            started = time.process_time()
            finder.find(quote, 1)
            seconds.append(time.process_time() - started)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{path} as {size:,} bytes: first {seconds[0]:.2f} s, next {seconds[1]:.3f} s, peak {peak:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("docs", nargs="+", type=Path)
    parser.add_argument("--sentences", type=int, default=2_000, help="the most to take from each doc")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each quote that got the wrong answer")
    parser.add_argument("--speed", action="store_true", help="time lookups in each doc, repeated up to 3 MB")
    arguments = parser.parse_args()
    totals = Counter[str]()
    for doc in arguments.docs:
        text = decode(doc.read_bytes()) or ""
        if arguments.speed:
            time_lookups(doc.name, text)
            continue
        counts = measure(doc.name, text, arguments.sentences, random.Random(arguments.seed), arguments.show)
        print(_summary(doc.name, counts))
        totals += counts
    if totals:
        print(_summary("all", totals))


def _summary(name: str, counts: Counter[str]) -> str:
    parts = (f"{kind} {counts[f'{kind} verified']:,}/{counts[kind]:,}" for kind in ("rendered", "copied", "altered"))
    return f"{name}: verified {', '.join(parts)}"


if __name__ == "__main__":
    main()
