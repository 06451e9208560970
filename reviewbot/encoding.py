"""Bytes to text, the same way for docs, source and configuration."""

import codecs
import re

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_WESTERN = {0xDC00 + byte: bytes([byte]).decode("cp1252", errors="replace") for byte in range(0x80, 0x100)}
_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f]")


def decode(data: bytes) -> str | None:
    """The text with LF line ends, or None for a binary file or an encoding that could only be guessed."""
    marked = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if marked:
        text: str | None = data.decode(marked, errors="replace")
    else:
        text = _unmarked_utf16(data) if b"\0" in data else _utf8_or_western(data)
    if text is None:
        return None
    # Beside line feeds, a lone CR ends no line for git, so it must not for us.
    return text.replace("\r\n" if "\n" in text else "\r", "\n")


def _unmarked_utf16(data: bytes) -> str | None:
    """Mostly Latin text in UTF-16 has a zero in every other byte."""
    for encoding, high_bytes in (("utf-16-le", data[1:2_000:2]), ("utf-16-be", data[:2_000:2])):
        if len(data) % 2 == 0 and high_bytes.count(0) > 0.7 * len(high_bytes):
            text = data.decode(encoding, errors="replace")
            return None if _CONTROL.search(text) else text
    return None


def _utf8_or_western(data: bytes) -> str | None:
    """Bytes that are not UTF-8 are read one by one as Windows-1252, so a stray one garbles nothing else."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        text = data.decode(errors="surrogateescape")
    # Western text has an accent here and there. GBK, Shift JIS and Cyrillic code pages come in runs.
    sample = text[:200_000]
    in_runs = sum(map(len, re.findall(f"{_STRAY_BYTE.pattern}{{3,}}", sample)))
    is_foreign = in_runs > max(8, len(_STRAY_BYTE.findall(sample)) / 3)
    return None if is_foreign else text.translate(_WESTERN)
