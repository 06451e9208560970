"""What a debate came to. `Outcome` is the shape of `debate.json`."""

from typing import Any, Literal

from reviewbot.debate.provenance import Provenance
from reviewbot.debate.session import Usage
from reviewbot.material.disclosure import Disclosure
from reviewbot.material.evidence import EarlierItem, Evidence
from reviewbot.route import Route
from reviewbot.value import Value

Category = Literal["disputed", "unresolved", "consensus"]
CATEGORIES: tuple[Category, ...] = ("disputed", "unresolved", "consensus")
Grade = Literal["verified", "reasoned", "to-verify"]


class Voice(Value):
    """Who said something."""

    name: str
    vendor: str


class Ruled(Value):
    by: Voice
    ruling: Literal["accept", "partial", "reject"]
    reason: str


class Stance(Value):
    by: Voice
    position: Literal["agree", "dispute", "no-evidence"]
    reason: str = ""


class Remark(Value):
    """A person's own words, redacted."""

    by: str
    text: str = ""
    on: str = ""  # the date, as YYYY-MM-DD


class Closure(Remark):
    """A person's ruling on an item. A decision without text adopts the item's own."""

    kind: Literal["decided", "dismissed"]


class Item(Value):
    """A claim, its anchors and the positions that others took on it."""

    id: str = ""
    category: Category = "unresolved"
    title: str
    text: str = ""
    by: Voice
    rating: str = ""
    alternative: str = ""
    absent: bool = False
    speculative: bool = False
    check: str = ""
    evidence: list[Evidence] = []
    failed_quotes: int = 0
    grade: Grade = "to-verify"
    ruled: Ruled | None = None
    decision: str = ""
    prohibits: bool = False
    stances: list[Stance] = []
    cautions: list[str] = []
    continues: str = ""  # the id of the earlier debate's item that this one raises again
    debated_as: str = ""  # its id in the transcript, if that differs
    conflicts: str = ""  # the path of a recorded decision that the design goes against
    answers: list[Remark] = []
    closed: Closure | None = None
    recorded: bool = False  # in an earlier debate's record
    carried: Literal["", "standing", "changed", "unchecked", "held-back"] = ""  # if only an earlier debate argued it
    commit: str = ""  # where a carried item's quotes were found
    saw: list[str] = []  # the files that needed approval, and that its wording may come from

    @property
    def withdrawn(self) -> bool:
        """Both sides agreed to reject it."""
        return self.category == "consensus" and self.ruled is not None and self.ruled.ruling == "reject"

    @property
    def proposed(self) -> bool:
        """What goes to the log by default: a person's decision, and consensus that is no agreed rejection."""
        wanted = self.closed.kind == "decided" if self.closed else self.category == "consensus" and not self.withdrawn
        return wanted and not self.recorded


class Finding(Value):
    """Something that the judge raised and nobody debated."""

    kind: str
    about: list[str] = []
    text: str
    evidence: list[Evidence] = []


class FollowUp(Value):
    """What became of an earlier debate's item."""

    id: str
    title: str
    status: Literal["fixed", "standing", "settled", "unchecked"]
    reason: str = ""
    evidence: list[Evidence] = []
    now: str = ""  # the id of the item that raises it again


class SeatUsage(Value):
    name: str
    route: Route
    calls: int = 0
    seconds: float = 0
    usage: Usage


class Skipped(Value):
    """A rung of a ladder that was passed over."""

    name: str
    reason: str


class Failure(Value):
    cause: str
    next_step: str = ""


class Outcome(Value):
    version: Literal[1] = 1
    id: str
    started: str  # ISO 8601, UTC
    status: Literal["complete", "incomplete"] = "incomplete"
    failure: Failure | None = None
    stopped: str | None = None  # the round limit or stalemate that ended a finished debate
    self_review: bool = False
    headline: str = ""
    warnings: list[str] = []
    items: list[Item] = []
    findings: list[Finding] = []
    judged: str = ""  # why the judge examined the consensus, or that it was skipped
    follow_ups: list[FollowUp] = []
    details: dict[str, Any] = {}  # the mode's own part of the report
    attachments: dict[str, str] = {}  # files that leave beside the report, by name
    seats: list[SeatUsage] = []
    skipped: list[Skipped] = []
    disclosure: Disclosure

    def of(self, category: Category) -> list[Item]:
        return [item for item in self.items if item.category == category]

    def for_next_debate(self) -> list[EarlierItem]:
        """What a later debate on the same pull request may be told. The caller marks what was recorded since."""
        material, earlier = self.disclosure.material, self.disclosure.earlier
        provenance = Provenance(material)
        open_or_settled = [
            item
            for item, follow_up in zip(earlier, self.follow_ups, strict=False)
            if follow_up.status != "fixed" and not follow_up.now
        ]
        fields = {"id", "title", "decision", "category", "evidence"}
        return open_or_settled + [
            EarlierItem(
                **item.model_dump(include=fields),
                dismissed=item.category == "consensus" and not item.proposed,
                saw=provenance.of(f"{item.title} {item.decision}", anchored=bool(item.evidence)),
            )
            for item in self.items
        ]
