"""Bytes to text: by the byte-order mark, or else as UTF-8. No encoding is guessed."""

import shlex

import webencodings


def decode(data: bytes, *, strict: bool = False) -> str | None:
    """The text with LF line ends, or None for a binary file.

    A byte that cannot be decoded becomes a replacement mark. With `strict`, the result is then None.
    """
    try:
        text: str = webencodings.decode(data, "utf-8", "strict" if strict else "replace")[0]
    except UnicodeDecodeError:
        return None
    if "\0" in text:
        return None
    # In a file that has line feeds, git does not count a lone CR as a line end, and our line numbers must match git's.
    return text.replace("\r\n" if "\n" in text else "\r", "\n")


def how_to_convert(path: str) -> str:
    """The next step for a file that `decode` refused."""
    old, new = (shlex.quote(f"./{name}" if name.startswith("-") else name) for name in (path, f"{path}.utf8"))
    return (
        "Save it as UTF-8, for example with "
        f"`iconv -f WINDOWS-1252 -t UTF-8 {old} > {new} && mv {new} {old}`. "
        "If it was saved in another encoding, put that one after `-f`."
    )
