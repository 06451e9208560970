"""What is sent besides files."""

from reviewbot.value import Value


class Terms(Value):
    """The mode and everything a person typed for it, redacted."""

    mode: str = "review"
    topic: str = ""
    options: list[str] = []
    prefer: str = ""
    rounds: int | None = None
    one_vendor: bool = False
    language: str = ""
    guidance: str = ""
    max_objections: int = 6
