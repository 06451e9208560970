"""Generated characters with no name and no known prefix, such as the token of a vendor that we do not know."""

import re
from collections.abc import Iterator

from reviewbot.material.redaction.detectors.base import Detector
from reviewbot.material.redaction.detectors.keys import pem_blocks
from reviewbot.material.redaction.spans import Span
from reviewbot.material.redaction.text import Pattern, ScannedText
from reviewbot.material.redaction.values import is_generated, is_placeholder
from reviewbot.material.redaction.words import is_sequence, is_term, randomness

_THRESHOLD = 8

_RUN = Pattern(r"(?!(?<=\\)[nrt]) [\w+/-]{20,}+ ={0,2}")
_FOLDERS = Pattern(r"/? (?>(?:(?:[a-z_-]{2,}|v\d)/)*)")
# Hashes, UUIDs and the ids in generated file names are hex, and count as no evidence.
_HEX = re.compile(r"(?<![A-Za-z0-9])(?:0x[0-9A-Fa-f]+|[gv]?[0-9a-f]{4,}|[0-9A-F]{4,})(?![A-Za-z0-9])")
# Public keys; images and content ids; the ids of an API's objects.
_HARMLESS = Pattern(
    r"""
      sha\d{1,3}- | AAAA[BCE][23][NV] | AAAAGnNr | age1 | pk_(?:live|test)_ | MII[BC]IjANBg | MFkwEwYH | MCowBQYD
    | MIGfMA0G | LS0tLS1CRUdJTiB(?:DRVJU|QVUJM)  # the last is a certificate or public key, in base64 again
    | iVBORw0KGg | R0lGOD | /9j/ | Qm\w{44}$ | baf[ky]\w{50} | bc1\w{25} | [0-7][\dA-HJKMNP-TV-Z]{25}$
    | (?:req|msg|cus|evt|ch|pi|sub|price|prod|acct|txn|usr|user|org|run|job|call|toolu|file|chatcmpl)[_-][A-Za-z\d]+$
    """
)
# This reads lower case.
_HARMLESS_LEAD = Pattern(
    r"""
    (?: (?: sha-?\d{0,3} | md5 | \bh1 | hash | digest | (?:check)?sum | integrity | (?:finger|thumb)print
      | etag | nonce | cursor
          | pub(?:lic|lishable)?[\ _-]?key | site[_-]?key | (?:page|next|continuation)_?token | idempotency[\ _-]?key
          | (?<![a-z])(?:[gu]u?|ul|k|c)?id | "(?:n|x|y|x5[ct])" | commit | revision )
        s? (?:[\ _](?:of|for)(?:\ (?!secret|private|token|key|pass)\w{1,12}){1,3})? (?:\ is|_pem|_b64)?
        [\ \t"'`*:=|>\[(\\/]{0,30}
      | (?:image|font|audio|video|application)/[\w.+-]{1,30};(?:charset=[\w-]{1,12};)?base64, | /nix/store/ ) $
    """
)
_SVG_PATH = Pattern(r"""\bd=["'][Mm][\ \d.,MZLHVCSQTAmzlhvcsqta-]*\Z""")
_SVG_COMMANDS = Pattern(r"[\dMZLHVCSQTAmzlhvcsqta-]+")
_URL_PATH = Pattern(r"""://[^\s?"'`<>()]*$""")
# Most ids in links name a public page, a document or a video.
_GRANTS_ACCESS = Pattern(
    r"api|hook|bot|token|key|secret|auth|invit|reset|login|verif|magic|/v\d/|ingest|collect|rpc|trigger|ping|sign",
    any_case=True,
)
_LINK_PARAMETER = Pattern(r"[?&](?:v|list|si|usp|resourcekey|ref|utm_\w+|[fg]b?clid)=$")
_ASSET = Pattern(r"\.(?:png|jpe?g|gif|svg|webp|mp4|woff2?|css|js)\b")
_NEXT_LINE = Pattern(r"(?:\r?\n|\\n)[\ \t]{0,80} ([A-Za-z\d+/]++={0,2}) (?=\r?$|\\n|[\"'])")
_LAST_STRING = Pattern(r"""["'] [\s+\\]{1,80} b?["'] ([\w+/=-]{12,19}) ["']""")  # too short to be a run of its own
_PEM_END = Pattern(r"(?:\s|\\n){1,80}-+END\ ")
_JOINED_BEFORE = Pattern(r"[.~][\w.~-]+")  # read backwards
_JOINED = Pattern(r"(?:[.~:|!$*]|%[23][BDFbdf]) ([\w+/-]*+={0,2})")


class RandomRunDetector(Detector):
    secret_type = "Random String"

    def spans(self, text: ScannedText) -> Iterator[Span]:
        public = {end for is_secret, lines in pem_blocks(text) if not is_secret for _, end in lines}
        done = 0
        for first, last in text.long_words:
            if text.is_found(first, last) and text.raw[last : last + 1] in ("'", '"', ",", ";", " "):
                continue
            for run in _RUN.finditer(text.raw, first, last):
                start = (_FOLDERS.match(text.raw, run.start()) or run).end()
                if start < done or run.end() in public or not _is_random(text.raw[start : run.end()]):
                    continue
                done = _end_of_value(text.raw, start, run.end())
                if not _is_harmless(text, run.start(), start, run.end()):
                    yield Span(_start_of_value(text, start), done, "random-string")
                    if (rest := _LAST_STRING.match(text.raw, done)) and is_generated(rest[1]):
                        yield Span(*rest.span(1), "random-string")


def _is_random(run: str) -> bool:
    if len(run) < 20:
        return False
    # Each part is also scored alone, so that the words of a long prefix cannot hide a short key.
    weighed = _HEX.sub("", run[:400])
    parts = re.split("[/_-]", weighed)
    if max(map(len, parts)) < 8:
        return False
    evidence = max(randomness(part) for part in {weighed, *parts} if len(part) >= 16 or part == weighed)
    return evidence >= _THRESHOLD and not (is_sequence(run) or is_placeholder(run) or is_term(run))


def _is_harmless(text: ScannedText, run_start: int, start: int, end: int) -> bool:
    for first in {run_start, start}:  # what looked like a folder may be the start of a hash
        lead = re.sub("I(?<=[a-z]I)[dD]", " id", text.before(first, 60)).lower()
        if _HARMLESS.match(text.raw[first:end]) or _HARMLESS_LEAD.search(lead):
            return True
    if _LINK_PARAMETER.search(text.before(start, 30)) or _ASSET.match(text.raw, end):
        return True
    if _SVG_COMMANDS.fullmatch(text.raw[start:end]) and _SVG_PATH.search(text.before(start, 2000)):
        return True
    link = _URL_PATH.search(text.before(start, 200))
    return bool(link and "/" in link[0][3:] and not _GRANTS_ACCESS.search(link[0]))


def _start_of_value(text: ScannedText, start: int) -> int:
    """Before the generated parts that dots join on, such as a token's id."""
    joined = _JOINED_BEFORE.match(text.before(start, 100)[::-1])
    return start - joined.end() if joined and max(map(randomness, joined[0][::-1].split("."))) >= 4 else start


def _end_of_value(raw: str, start: int, end: int) -> int:
    """Past the parts that punctuation joins on, and the lines that base64 wraps onto."""
    while (part := _JOINED.match(raw, end)) and (part[0][0] == "%" or randomness(part[1]) >= 3):
        end = part.end()
    width = end - start
    while width >= 40 and raw[end - 1] != "=" and (line := _NEXT_LINE.match(raw, end)):
        if not (line[1].endswith("=") or randomness(line[1]) >= 3 or _PEM_END.match(raw, line.end())):
            break
        end, width = line.end(), len(line[1])
    return end
