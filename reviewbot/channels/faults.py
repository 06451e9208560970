"""Classify the error that a program or a server reported, and make its text safe to show."""

import re
from collections.abc import Iterable
from itertools import chain

from reviewbot.errors import Fault
from reviewbot.material.pattern import LazyPattern
from reviewbot.material.redaction.own import spellings

LONGEST_DETAIL = 300

# What a status can stand for. The first holds unless an error code, or else the words, choose another.
_BY_STATUS: dict[int, tuple[Fault, ...]] = {
    401: ("auth",),
    402: ("quota",),
    403: ("auth", "policy", "model", "quota"),
    408: ("server",),
    413: ("overflow",),
    429: ("rate-limit", "model", "overflow", "quota"),
    500: ("server", "overflow", "policy"),  # and all above it
}
_CODES: dict[Fault, str] = {
    "policy": "content_filter content_policy_violation cyber_policy responsibleaipolicyviolation",
    "overflow": "context_length_exceeded exceed_context_size_error request_too_large string_above_max_length",
    "model": "model_not_found model_not_supported deploymentnotfound",
    "quota": "insufficient_quota usage_limit_reached billing_error billing_hard_limit_reached",
    "auth": "invalid_api_key authentication_error api_key_invalid unauthenticated",
    "rate-limit": "rate_limit_exceeded throttlingexception",
    "server": "server_is_overloaded server_overloaded overloaded_error slow_down",
}
_BY_CODE = {code: fault for fault, codes in _CODES.items() for code in codes.split()}
# In order, since one message may hold several.
_BY_WORDS: tuple[tuple[Fault, str], ...] = (
    (
        "policy",
        r"content.?(filter|policy|management policy)|usage polic|(was|safeguards) flagged|requires moderation"
        r"|blocked due to (safety|recitation|prohibited)|prohibited.content",
    ),
    (
        "overflow",
        r"context[ _](window|length|size)|(prompt|input) is too (long|large)|maximum (prompt|context) length"
        r"|exceeds the maximum (number of tokens|length)|request.too.large",
    ),
    (
        "model",
        r"\blimit: 0\b|issue with the selected model|no model available|(unknown|invalid|unsupported) model"
        r"|access to (the |this )?model|model identifier is invalid|\bmodels?\b.{0,200}?(not (found|supported)"
        r"|does not exist|is not available|no longer (available|supported)|retired|deprecated|decommissioned)",
    ),
    ("quota", r"\bper.?day\b|daily (\S+ )?(quota|limit)"),
    # Vendors say "quota" and "usage limit" of limits that pass within a minute, too.
    (
        "rate-limit",
        r"not your usage limit|e\.g\. check quota|per.?(minute|base.model)|(retry|reset) (in|after) [\d.]+ ?m?s",
    ),
    (
        "quota",
        r"quota(?! project)|usage limit|credit balance|(out of|insufficient|available|any) credits|spend(ing)? limit"
        r"|hit your .{0,20}limit",
    ),
    (
        "auth",
        r"unauthori[sz]ed|unauthenticated|authentication|api.key.{0,20}(invalid|not valid)"
        r"|(invalid|incorrect).{0,12}key|not (logged|signed) in|(log|sign) ?in again|token.{0,40}(expired|revoked)"
        r"|client is no longer supported|could not (load|refresh).{0,30}(credentials|token)|invalid_grant",
    ),
    ("empty", r"empty response|no response was returned"),
    ("rate-limit", r"rate.?limit|too many requests|resource.{0,10}exhausted|throttl"),
    (
        "server",
        r"overloaded|high demand|(at|no) capacity|server.error|unavailable|bad gateway|stream disconnected"
        r"|fetch failed|connection (refused|reset|error|failed|closed)|unable to connect|error sending request"
        r"|socket hang up|request timed out|ECONN|ETIMEDOUT|EAI_AGAIN",
    ),
)
_STATUS = LazyPattern(r"(?:status|code|error|http)\W{0,4}(?:code\W{0,4})?([45]\d\d)\b", re.IGNORECASE)
_CODE = LazyPattern(r"""(?:code|type|status|reason)\\*["']: ?\\*["'](\w+)""")  # in a body that a CLI quotes
_WAIT = LazyPattern(r"(?:retry|try again|reset) (?:in|after) (\d{1,6}(?:\.\d+)?) ?s", re.IGNORECASE)
_CUT_OFF = LazyPattern(r"reason: max_output_tokens|output token maximum|truncated by max_tokens")
_WORKSPACE = LazyPattern(r"anthropic-workspace-id|not scoped to a workspace|workspace \W?wrkspc_", re.IGNORECASE)
_ESCAPES = LazyPattern(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# A login's tokens are not in our environment, so anything that looks like one is removed too.
_TOKEN_LIKE = LazyPattern(r"(?<=Bearer )\S+|(?<=://)[^\s/@]+(?=@)|(?<![\w*+-])(?=[a-zA-Z_*+-]*\d)[\w*+-]{28,}=*")


class FailureError(Exception):
    """A failed call, before it becomes a message. `detail` is untrusted; `next_step` replaces the default."""

    def __init__(self, fault: Fault, detail: str = "", retry_after: float = 0, next_step: str = "") -> None:
        super().__init__(fault)
        self.fault = fault
        self.detail = detail
        self.retry_after = retry_after
        self.next_step = next_step


class UnknownFailureError(FailureError):
    """Its cause is not known, so a second attempt may succeed."""

    def __init__(self, detail: str) -> None:
        super().__init__("crashed", detail)


class CutOffError(FailureError):
    """The reply reached the limit on its tokens. The prompt need not have been too long."""

    def __init__(self) -> None:
        super().__init__("overflow", "The reply was cut off at the limit on its tokens.")


class WorkspaceError(FailureError):
    """An Anthropic key that belongs to no single workspace was sent without the id of one that it may use."""

    def __init__(self, detail: str) -> None:
        super().__init__("auth", detail)


def diagnose(detail: str, status: int | None = None, codes: Iterable[str] = (), retry_after: float = 0) -> FailureError:
    """What an error stands for: by its `Retry-After`, its status and its codes first, and its words last."""
    detail = detail[-20_000:]
    if not status and (mentioned := _STATUS.search(detail)):
        status = int(mentioned[1])
    if status == 429 and retry_after:
        return FailureError("rate-limit", detail, retry_after)
    if _WORKSPACE.search(detail) and (status or 400) in (400, 401, 403, 404):
        return WorkspaceError(detail)
    possible = _BY_STATUS.get(min(status or 0, 500), ())
    if not possible and _CUT_OFF.search(detail):
        return CutOffError()
    clues = chain(
        (_BY_CODE.get(code.lower()) for code in (*codes, *_CODE.findall(detail))),
        (fault for fault, words in _BY_WORDS if re.search(words, detail, re.IGNORECASE)),
        possible,
    )
    if not (fault := next((clue for clue in clues if clue and (clue in possible or not possible)), None)):
        return UnknownFailureError(detail)
    wait = _WAIT.search(detail)
    return FailureError(fault, detail, retry_after or (float(wait[1]) if wait else 0))


def presentable(detail: str, secrets: Iterable[str]) -> str:
    """One short line with no key and no control character. Keys are removed first, as shortening could split one."""
    detail = _ESCAPES.sub("", detail)
    for spelling in sorted({found for secret in secrets for found in spellings(secret)}, key=len, reverse=True):
        detail = detail.replace(spelling, "[REDACTED:key]")
    detail = " ".join(_TOKEN_LIKE.sub("[REDACTED:key]", detail).split())
    if len(detail) <= LONGEST_DETAIL:
        return detail
    return f"{detail[: LONGEST_DETAIL // 2]} … {detail[-LONGEST_DETAIL // 2 :]}"
