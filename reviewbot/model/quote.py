"""Quotes that code found, and the earlier items that carry them into a later debate."""

from reviewbot.value import Value


class Quote(Value):
    """A quote that code found, as the source's own whole sentence."""

    path: str
    line: int
    sentence: str


class EarlierItem(Value):
    """An item of an earlier debate on the same pull request."""

    id: str
    title: str
    decision: str = ""
    category: str
    recorded: bool = False
    dismissed: bool = False  # both sides agreed that it needs no action
    closed: str = ""  # "decided" or "dismissed", by a maintainer
    evidence: list[Quote] = []
    saw: list[str] = []  # the files that needed approval in that debate, and that its wording may come from
