"""From what a program or a server said to the kind of fault, and to text that is safe to show."""

import re
from collections.abc import Iterable

from reviewbot.errors import Fault
from reviewbot.material.redaction.own import spellings

LONGEST_DETAIL = 300

# In order: a spent quota arrives as a 429, and an overflow as a 400 or a 500.
_SIGNS: tuple[tuple[Fault, str], ...] = (
    (
        "overflow",
        r"context[ _](window|length|size)|(prompt|input) is too (long|large)|maximum (prompt|context) length"
        r"|exceeds the maximum (number of tokens|length)|request.too.large",
    ),
    ("quota", r"quota|usage limit|credit balance|out of credits|hit your .{0,20}limit"),
    (
        "auth",
        r"unauthori[sz]ed|unauthenticated|authentication|api.key.{0,20}(invalid|not valid)"
        r"|(invalid|incorrect).{0,12}key|not (logged|signed) in|(log|sign) ?in again|token.{0,20}(expired|revoked)",
    ),
    ("empty", r"empty response|no response was returned"),
    ("rate-limit", r"rate.?limit|too many requests|resource.exhausted"),
    (
        "server",
        r"overloaded|high demand|server.error|unavailable|bad gateway|stream disconnected|fetch failed"
        r"|connection (refused|reset|error|failed)|unable to connect|error sending request|ECONN",
    ),
)
_BY_STATUS: dict[int, Fault] = {401: "auth", 402: "quota", 403: "auth", 408: "server", 413: "overflow"}
_STATUS = re.compile(r"(?:status|code|error|http)\W{0,4}(?:code\W{0,4})?([45]\d\d)\b", re.IGNORECASE)
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# A login's tokens are not in our environment, so whatever is shaped like one goes too.
_TOKEN_LIKE = re.compile(r"(?<=Bearer )\S+|(?<=://)[^\s/@]+(?=@)|(?<![\w*+-])(?=[a-zA-Z_*+-]*\d)[\w*+-]{28,}=*")


class FailureError(Exception):
    """A failed call, before its channel words it. `detail` is untrusted."""

    def __init__(self, fault: Fault, detail: str = "", retry_after: float = 0) -> None:
        super().__init__(fault)
        self.fault = fault
        self.detail = detail
        self.retry_after = retry_after


def diagnose(detail: str, status: int | None = None) -> FailureError:
    """The failure that an error message, and its HTTP status if known, stand for."""
    detail = detail[-20_000:]
    if not status and (mentioned := _STATUS.search(detail)):
        status = int(mentioned[1])
    by_status = _fault_of(status or 0)
    by_words = next((fault for fault, sign in _SIGNS if re.search(sign, detail, re.IGNORECASE)), None)
    if by_words in ("overflow", "quota") and by_status != "auth":
        # Google calls its limit per minute a quota too, and says when to come back.
        passing = by_words == "quota" and re.search(r"per.?minute|retry in \d+(\.\d+)?m?s", detail, re.IGNORECASE)
        return FailureError("rate-limit" if passing else by_words, detail)
    return FailureError(by_status or by_words or "crashed", detail)


def _fault_of(status: int) -> Fault | None:
    if status == 429:
        return "rate-limit"
    return "server" if status >= 500 else _BY_STATUS.get(status)


def presentable(detail: str, secrets: Iterable[str]) -> str:
    """One short line with no key and no control character. Keys go before the cut, which could split one."""
    detail = _ESCAPES.sub("", detail)
    for spelling in sorted({found for secret in secrets for found in spellings(secret)}, key=len, reverse=True):
        detail = detail.replace(spelling, "[REDACTED:key]")
    detail = " ".join(_TOKEN_LIKE.sub("[REDACTED:key]", detail).split())
    if len(detail) <= LONGEST_DETAIL:
        return detail
    return f"{detail[: LONGEST_DETAIL // 2]} … {detail[-LONGEST_DETAIL // 2 :]}"
