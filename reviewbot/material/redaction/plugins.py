"""Every detector that runs."""

from collections.abc import Iterator

from reviewbot.material.redaction.detector import Detector, Rule, Text
from reviewbot.material.redaction.spans import Span


class CommonDetector(Detector):
    secret_type = "Common Secret"
    rules = (
        Rule("private-key", r"-----BEGIN[A-Z ]{1,30}PRIVATE\ KEY-----([\s\S]*?)(?:-----END|\Z)"),
        Rule("token", r"\b(?:sk-|gh[pousr]_|github_pat_|xox[a-z]-|xai-|glpat-|AIza|AKIA|[rs]k_live_)[\w-]{16,}"),
        Rule("password", r"://[^\s:/@]{0,99}:([^\s/@]{1,200})@"),
        Rule("secret", r"""(?:password|secret|token|api_key)["']?\ ?[:=]\ ?["']?([\w+/-]{12,})""", any_case=True),
        Rule("email", r"\b[\w.+-]{1,64}@(?!example\.)[a-z][\w-]{0,60}\.[a-z]{2,20}\b"),
    )


PLUGINS = (CommonDetector(),)


def detect(raw: str) -> Iterator[Span]:
    text = Text(raw)
    for plugin in PLUGINS:
        yield from plugin.spans(text)
