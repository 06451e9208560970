"""What GitHub would make of our Markdown, with cmark-gfm as the oracle."""

import re
import unicodedata
from html.parser import HTMLParser

import cmarkgfm
from cmarkgfm.cmark import Options
from hypothesis import strategies as st

OUR_TAGS = {"h1", "h2", "h3", "p", "ul", "ol", "li", "em", "strong", "code", "pre", "blockquote", "a", "hr"}
OUR_TAGS |= {"details", "summary", "sub", "table", "thead", "tbody", "tr", "th", "td"}
JOINER_IN_USE = re.compile("(?<=[^\0-\u061f])[\u200c\u200d]|\u200c(?=[\u0620-\u18aa])")  # by a script or an emoji
HOSTILE = [
    *("[click](https://evil.example)", "![x](https://evil.example/i.png)", "<img src=x>", "<script>", "<!--", "-->"),
    *("@octocat", "@org/team", "#12", "GH-7", "acme/shop#3", "https://evil.example", "www.evil.example", "a@b.co"),
    *("</details>", "<details>", "```", "~~~", "`", "``", "|", "\\", "\\|", "*", "**", "_", "~~", "$x$", "&#64;x"),
    *("\n", "\n\n", "\n# ", "\n> ", "\n- ", "\n1. ", "\n---\n", "\n    ", "\r", "[a]: //evil.example", "[^1]", "[ ]"),
    *("\x1b[31m", "\x1b]8;;x\x07", "\u202e", "\u200b", "\U000e0041", "\x9b", "\n::error::x", "##[error]x", "[!NOTE]"),
    *(" ", "word", "缓存", "(", ")", "!", "]", "[", "<", ">", ":", '"', ".", "=", "+"),
]
hostile_text = st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=8).map("".join)
EVERYTHING_HOSTILE = " ".join(HOSTILE)


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.markdown, self.tags, self.links, self.open, self.prose, self.text = markdown, [], [], [], "", ""
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE))
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_comment(self, data):
        self.tags.append("!--")

    def handle_data(self, data):
        self.text += data
        self.prose += " " if "code" in self.open else data

    def assert_inert(self, tags, link_prefix=()):
        """Only `tags` and our own links, all closed, and nothing that GitHub, a runner or a terminal would act on."""
        assert set(self.tags) <= set(tags)
        assert not self.open
        assert all(link.startswith(link_prefix) for link in self.links)
        assert not re.search(r"@\w|#\d|\bGH-\d|://|\$", self.prose)
        assert not re.search(r"(?m)^\s*::|##\[", self.markdown)
        text = JOINER_IN_USE.sub("", self.markdown)
        assert not [c for c in text if c not in "\n\t" and unicodedata.category(c) in ("Cc", "Cf", "Cs")]
