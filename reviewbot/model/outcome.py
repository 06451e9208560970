"""What a debate came to. `Outcome` is the shape of `debate.json`."""

from typing import Any, Literal

from reviewbot.model.disclosure import Disclosure
from reviewbot.model.quote import EarlierItem, Quote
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
    needs_fact: bool = False  # it turns on something that is not in the material


class Stance(Value):
    by: Voice
    position: Literal["agree", "dispute", "no-evidence"]
    reason: str = ""


class Remark(Value):
    """A person's own words, redacted."""

    by: str
    text: str = ""
    on: str = ""  # the date, as YYYY-MM-DD


class ItemAnswer(Remark):
    items: list[str]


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
    evidence: list[Quote] = []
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
    concludes: str = ""  # the question, if this is a mode's own answer to it: a verdict or a choice
    closed: Closure | None = None
    recorded: bool = False  # in an earlier debate's record
    carried: Literal["", "standing", "changed", "unchecked", "held-back"] = ""  # if only an earlier debate argued it
    commit: str = ""  # where a carried item's quotes were found
    saw: list[str] = []  # the files that needed approval, and that its wording may come from
    shortened: bool = False  # to fit a comment, so that its own decision cannot be recorded from there

    @property
    def number(self) -> int:
        return int(self.id[1:]) if self.id[1:].isdecimal() else 0

    @property
    def rejected(self) -> bool:
        return self.ruled is not None and self.ruled.ruling == "reject"

    @property
    def agreed(self) -> bool:
        """By all who answered, whether or not a quote proves it."""
        return {stance.position for stance in self.stances} == {"agree"}

    @property
    def withdrawn(self) -> bool:
        """Both sides agreed to reject it."""
        return self.category == "consensus" and self.rejected

    def as_earlier(self) -> EarlierItem:
        """What a later debate may be told of it."""
        told = EarlierItem(**self.model_dump(include={"id", "title", "decision", "category", "recorded", "evidence"}))
        told.dismissed, told.saw = self.withdrawn, self.saw
        if self.closed:
            told.closed = self.closed.kind
            told.decision = self.closed.text or (self.decision if self.closed.kind == "decided" else "")
        return told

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
    evidence: list[Quote] = []


class Premise(Value):
    """Something that the design takes for granted about the existing system."""

    claim: str
    status: Literal["confirmed", "contradicted", "unchecked"] = "unchecked"
    evidence: list[Quote] = []
    item: str = ""  # the id of the item that raises it


class FollowUp(Value):
    """What became of an earlier debate's item."""

    id: str
    title: str
    status: Literal["fixed", "standing", "settled", "unchecked"]
    reason: str = ""
    evidence: list[Quote] = []
    now: str = ""  # the id of the item that raises it again


class Usage(Value):
    """What calls cost. None means that the channel did not say, which is not zero."""

    tokens: int | None = None
    dollars: float | None = None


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
    resumable: bool = False


class Outcome(Value):
    version: Literal[1] = 1
    id: str
    started: str  # ISO 8601, UTC
    status: Literal["complete", "incomplete", "waiting"] = "incomplete"
    failure: Failure | None = None
    stopped: str | None = None  # the round limit or stalemate that ended a finished debate
    approval: str = ""  # how it was approved at a terminal
    self_review: bool = False
    headline: str = ""
    warnings: list[str] = []
    asides: list[str] = []  # worth a quiet line, as they are true of most debates
    items: list[Item] = []
    findings: list[Finding] = []
    judged: str = ""  # why the judge examined the consensus, or that it was skipped
    follow_ups: list[FollowUp] = []
    premises: list[Premise] = []
    note: str = ""  # the notes of this debate and earlier ones, as they go to the next
    answers: list[ItemAnswer] = []
    agent_notes: list[str] = []  # what the user's own agent says that it measured
    last_number: int = 0  # of the highest id so far, which may be that of an item that was fixed
    details: dict[str, Any] = {}  # the mode's `Details`
    attachments: dict[str, str] = {}  # files that leave beside the report, by name
    seats: list[SeatUsage] = []
    recipients: list[Route] = []  # every route that was sent anything, in this run or one before it
    skipped: list[Skipped] = []
    disclosure: Disclosure
    totals: dict[str, int] | None = None  # stands in for the list of files where a comment keeps the outcome

    def of(self, category: Category) -> list[Item]:
        return [item for item in self.items if item.category == category]

    def still_open(self, category: Category) -> list[Item]:
        """The items that count: those that no person has closed."""
        return [item for item in self.of(category) if not item.closed]

    def for_next_debate(self) -> list[EarlierItem]:
        """What a later debate may be told. `CarryOver.of` keeps all that it needs."""
        return [item.as_earlier() for item in self.items]
