"""Bytes to text, the same way for docs, source and configuration."""

import codecs
import re
from typing import NamedTuple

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
_ACCENTS = ("àâçèéêëîïôœùûü", "äöüßé", "áéíñóúü", "àáâãçéêíóôõú", "àèéìíïòóùúç", "åäæéöø", "áéèëíïóöü", "áæðéíóöúýþ")
_NOT_WESTERN = re.compile(r"[^\0-\x7f\xa0]{5}|[a-z][£¥¦§¨©ª¬®¯±³¶¸¹º¼½¾¿¡÷\ufffd][a-zà-ÿ]")
_CODE_PAGES = {
    **{f"cp{number}": f"Windows-{number}" for number in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 874)},
    "iso8859_2": "ISO 8859-2",
    "koi8_r": "KOI8-R",
    "gb18030": "GB 18030",
    "cp950": "Big5",
    "cp932": "Shift JIS",
    "euc_jp": "EUC-JP",
    "cp949": "EUC-KR",
}


class Decoded(NamedTuple):
    text: str
    guess: str = ""  # the encoding, if the bytes do not prove it


def decode(data: bytes) -> str | None:
    """The text with LF line ends, or None for a binary file or an unknown encoding."""
    decoded = decode_with_guess(data)
    return decoded.text if decoded else None


def decode_with_guess(data: bytes) -> Decoded | None:
    if marked := next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None):
        decoded: Decoded | None = _marked(data, marked)
    else:
        decoded = _unmarked_utf16(data) if b"\0" in data else _utf8_or_code_page(data)
    if decoded is None:
        return None
    # Beside line feeds, a lone CR ends no line for git, so it must not for us.
    return decoded._replace(text=decoded.text.replace("\r\n" if "\n" in decoded.text else "\r", "\n"))


def _marked(data: bytes, encoding: str) -> Decoded:
    try:
        return Decoded(data.decode(encoding))
    except UnicodeDecodeError:
        return Decoded(data.decode(encoding, errors="replace"), f"damaged {encoding.removesuffix('-sig').upper()}")


def _unmarked_utf16(data: bytes) -> Decoded | None:
    """Mostly Latin text in UTF-16 has a zero in every other byte."""
    for encoding, high_bytes in (("utf-16-le", data[1:2_000:2]), ("utf-16-be", data[:2_000:2])):
        if len(data) % 2 == 0 and high_bytes.count(0) > 0.7 * len(high_bytes):
            text = data.decode(encoding, errors="replace")
            return None if _CONTROL.search(text) else Decoded(text)
    return None


def _utf8_or_code_page(data: bytes) -> Decoded | None:
    try:
        return Decoded(data.decode())
    except UnicodeDecodeError:
        text = data.decode(errors="surrogateescape")
    sample = text[:200_000]
    strays = "".join(_STRAY_BYTE.findall(sample))
    if len(re.findall(r"[^\0-\x7f]", sample)) >= 2 * len(strays):  # so a stray byte garbles nothing else
        return Decoded(text.translate(_WESTERN), "UTF-8 with stray bytes of Windows-1252")
    # The library takes much Spanish and Portuguese for Windows-1250, so one Western language's accents settle it.
    letters = set(re.findall("[ß-öø-ÿœšž]", strays.translate(_WESTERN).lower()))
    if any(letters <= set(accents) for accents in _ACCENTS) and not _NOT_WESTERN.search(sample.translate(_WESTERN)):
        return Decoded(text.translate(_WESTERN), _CODE_PAGES["cp1252"])
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=list(_CODE_PAGES), preemptive_behaviour=False).best()
    return Decoded(str(best), _CODE_PAGES.get(best.encoding, best.encoding)) if best else None
