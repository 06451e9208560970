"""Images and other files that are pasted into a text as `data:` URIs, and that no model could see."""

import re

MARK = "[OMITTED:"
_SHORTEST = 500  # a shorter one costs little, and may be the example that a design is about
_BASE64 = r"[\w+/=%-]"
_DATA_URI = re.compile(
    r"(?ai)\bdata:(?P<type>[a-z]{1,20}/[\w.+-]{1,60})?(?:;[\w-]{1,20}(?:=[\w.-]{1,60})?){0,4},"
    rf"(?:(?<=;base64,){_BASE64}*(?:\n[ \t]*{_BASE64}{{60,}}(?=\n))*(?:\n[ \t]*{_BASE64}*(?=[)\"'>]))?"
    r"|<svg(?:(?!data:)[^\n])*?</svg>|(?<=,)%3C(?:(?!data:)[^\n\"])*?%3C(?:/|%2F)svg%3E|[^\s\"'()<>]+)"
)


def omit_embedded(text: str) -> tuple[str, list[int]]:
    """`text` with a mark for each long `data:` URI, and their lengths. Line numbers hold."""
    lengths = []

    def mark(uri: re.Match[str]) -> str:
        if len(uri[0]) < _SHORTEST:
            return uri[0]
        lengths.append(len(uri[0]))
        return f"{MARK}{uri['type'] or 'data'}]" + "\n" * uri[0].count("\n")

    return _DATA_URI.sub(mark, text), lengths
