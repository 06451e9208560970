"""One finding, from the debate that raised it to its fix or its record. All that people read is a view of it."""

from enum import StrEnum
from typing import Literal

from reviewbot.model.quote import Quote
from reviewbot.value import Value

Category = Literal["disputed", "unresolved", "consensus"]
CATEGORIES: tuple[Category, ...] = ("disputed", "unresolved", "consensus")
Grade = Literal["verified", "reasoned", "to-verify"]
Destination = Literal["log", "issue", "pr"]
ClosureKind = Literal["decided", "dismissed", "tracked"]


class Severity(StrEnum):
    """From the worst. The first two block merging."""

    DROP = "drop"
    HIGH = "high"
    MEDIUM = "medium"
    UNRATED = "unrated"
    LOW = "low"


_SEVERE = (Severity.DROP, Severity.HIGH)


class Status(StrEnum):
    """Where an item stands, in more detail than its category."""

    FIXED = "fixed"
    REPLACED = "replaced"  # the design has since gone another way
    DECIDED = "decided"
    DISMISSED = "dismissed"
    TRACKED = "tracked"  # a person ruled that it may wait, in an issue
    FAULT_DISPUTED = "fault-disputed"
    FIX_DISPUTED = "fix-disputed"
    WITHDRAWN = "withdrawn"
    VERIFIED = "verified"
    AGREED = "agreed"  # but no quote proves it
    QUOTE_NOT_FOUND = "quote-not-found"
    ONE_VENDOR = "one-vendor"
    NEEDS_FACT = "needs-fact"
    UNANSWERED = "unanswered"


class Voice(Value):
    """Who said something."""

    name: str
    vendor: str


class Ruled(Value):
    """A model's answer to a finding."""

    by: Voice
    ruling: Literal["accept", "partial", "reject"]
    reason: str
    needs_fact: bool = False  # it turns on something that is not in the material
    minor: bool = False
    severity: Severity | None = None  # it replaces the item's if the other side agrees
    scenario: str = ""  # so does this


class Stance(Value):
    """A model's last word on the ruling, or on the finding itself if nobody ruled."""

    by: Voice
    position: Literal["agree", "dispute", "no-evidence"]
    reason: str = ""
    about: Literal["fault", "fix"] = "fault"  # what a dispute is about
    minor: bool = False


class Remark(Value):
    """A person's own words, redacted."""

    by: str
    text: str = ""
    on: str = ""  # the date, as YYYY-MM-DD


class ItemAnswer(Remark):
    items: list[str]


class Closure(Remark):
    """A person's ruling on an item. A decision without text adopts the item's own."""

    kind: ClosureKind


class Edit(Value):
    """A change to the design. Once code has found its place, `old` and `new` are whole lines, `first` to `last`."""

    path: str
    old: str
    new: str
    first: int = 0
    last: int = 0


class Recheck(Value):
    """What a later debate made of an item that it did not argue again."""

    status: Literal["fixed", "replaced", "standing"]
    reason: str = ""
    evidence: list[Quote] = []


class Weighed(Value):
    """What a choice between options was weighed against."""

    question: str = ""
    lost: list[str]
    if_wrong: str
    would_flip: str


class FollowUp(Value):
    """The issue that was opened for an item. Without a number, the item is listed in the record instead."""

    number: int | None = None
    url: str = ""


class EarlierItem(Value):
    """The view of an item that a later debate is told. A request's hash covers it."""

    id: str
    title: str
    decision: str = ""
    category: str
    recorded: bool = False
    dismissed: bool = False  # both sides agreed that it needs no action
    closed: str = ""  # "decided", "dismissed" or "tracked", by a maintainer
    fixed: bool = False  # `evidence` is then the text that fixed it
    evidence: list[Quote] = []
    saw: list[str] = []


class Item(Value):
    """A claim, its quotes, the positions that others took on it, and what became of it."""

    id: str = ""
    category: Category = "unresolved"
    title: str
    text: str = ""  # what goes wrong
    by: Voice
    severity: Severity = Severity.UNRATED
    alternative: str = ""
    absent: bool = False  # it says that the design leaves something out
    speculative: bool = False  # whoever raised it gave no quote that was found
    check: str = ""  # how a person could confirm it
    evidence: list[Quote] = []
    failed_quotes: int = 0
    grade: Grade = "to-verify"
    conflicts: str = ""  # the path of a binding record that the design is said to go against
    conflicts_title: str = ""  # that record's title, if it is known
    concludes: str = ""  # a hash of the question, if this is a mode's own answer to it: a verdict or a choice
    breach: bool = False  # found by a check: the code goes against the design or record that `conflicts` names
    older: bool = False  # the fault lies in text that the change leaves alone

    ruled: Ruled | None = None
    stances: list[Stance] = []
    cautions: list[str] = []  # the judge's

    decision: str = ""  # what to do
    prohibits: bool = False
    destination: Destination = "log"  # as the models proposed; see `goes_to` for where it goes
    weighed: Weighed | None = None
    edit: Edit | None = None
    edit_dropped: str = ""  # why an edit that both sides agreed to cannot be offered

    closed: Closure | None = None
    recorded: bool = False  # as a decision
    revises_record: bool = False  # it was recorded, and has been argued again since
    follow_up: FollowUp | None = None

    raised_in: int = 0  # the number of the debate, or 0 if it was stored without one
    saw: list[str] = []  # the source that needed approval in that debate, which its wording may come from
    continues: str = ""  # its own id, if this debate argued it again
    debated_as: str = ""  # its id in the transcript, if that differs
    carried: Literal["", "standing", "changed", "unchecked", "held-back"] = ""  # if only an earlier debate argued it
    recheck: Recheck | None = None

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
        """Both sides agreed to reject it, and quotes show why."""
        return self.category == "consensus" and self.rejected

    @property
    def status(self) -> Status:
        if self.recheck and self.recheck.status != "standing":
            return Status(self.recheck.status)
        return Status(self.closed.kind) if self.closed else self.agreement

    @property
    def agreement(self) -> Status:
        """Where the models left it."""
        if self.category == "disputed":
            about = {stance.about for stance in self.stances if stance.position == "dispute"}
            return Status.FIX_DISPUTED if about == {"fix"} and not self.rejected else Status.FAULT_DISPUTED
        if self.category == "consensus":
            return Status.WITHDRAWN if self.rejected else Status.VERIFIED
        if not self.stances:
            return Status.NEEDS_FACT if self.check and not self.text else Status.UNANSWERED
        if not self.agreed or (self.ruled and self.ruled.needs_fact):
            return Status.NEEDS_FACT
        if self.rejected:
            return Status.WITHDRAWN
        if self.failed_quotes:
            return Status.QUOTE_NOT_FOUND
        return Status.ONE_VENDOR if self.grade == "verified" and not self.speculative else Status.AGREED

    @property
    def stands(self) -> bool:
        """Whether it still asks for a change. A person's own words uphold it; `dismiss` is how they say no."""
        if self.status is Status.DECIDED:
            if self.breach:  # the code is right, and it is the earlier decision that changes
                return False
            return bool(self.closed and self.closed.text) or not self.rejected
        return self.status not in (Status.FIXED, Status.REPLACED, Status.DISMISSED, Status.WITHDRAWN)

    @property
    def is_severe(self) -> bool:
        unrated_conflict = self.severity is Severity.UNRATED and bool(self.conflicts)
        return self.severity in _SEVERE or unrated_conflict

    @property
    def minor(self) -> bool:
        """Whether either side called it minor.

        That does not count for a severe item that is disputed, that the ruling rates as severe too, or whose ruling
        the other side has not agreed to.
        """
        ruled = self.ruled
        said = (ruled and ruled.minor) or any(stance.minor for stance in self.stances)
        is_upheld = self.category == "disputed" or (ruled and (ruled.severity in _SEVERE or not self.agreed))
        return bool(said) and not (self.is_severe and is_upheld)

    @property
    def blocks(self) -> bool:
        """Whether it should be fixed before merging. If the models disagree on that, it waits for a person's ruling."""
        is_set_aside = self.minor or self.older or self.status in (Status.FAULT_DISPUTED, Status.TRACKED)
        return self.stands and self.is_severe and not (is_set_aside or self.is_severe_for_one_side)

    @property
    def is_severe_for_one_side(self) -> bool:
        """Whoever raised it would fix it before merging. The other side said that it can wait, or could not tell."""
        if self.ruled is None:
            return self.is_severe and self.status is Status.NEEDS_FACT and not self.breach
        can_wait = self.ruled.severity is Severity.LOW and not self.rejected
        return self.is_severe and can_wait and self.status in (Status.FIX_DISPUTED, Status.NEEDS_FACT)

    @property
    def fault_is_agreed(self) -> bool:
        """Both sides take the claim as it was made, so the report may state it as a fact."""
        is_accepted = self.ruled is None or self.ruled.ruling == "accept"
        agreed = self.agreed or self.agreement is Status.FIX_DISPUTED
        return is_accepted and agreed and self.agreement is not Status.ONE_VENDOR

    @property
    def wording(self) -> str:
        """What is to be done: a person's words, else a model's."""
        if self.closed and (self.closed.text or self.closed.kind == "dismissed"):
            return self.closed.text
        return self.decision

    @property
    def goes_to(self) -> Destination:
        """A minor item is folded away, so it reaches the log or an issue only if a person rules on it or names it."""
        if self.closed and self.closed.kind == "tracked":
            return "issue"
        if self.breach:
            return "log" if self.closed and self.closed.kind == "decided" else "pr"
        return "pr" if self.minor and not (self.closed or self.recorded or self.follow_up) else self.destination

    @property
    def eligible(self) -> bool:
        """Only consensus and a person's ruling can be recorded. A breach always takes a ruling."""
        is_settled = self.closed is not None or self.category == "consensus"
        is_open_breach = self.breach and self.goes_to == "pr"
        return is_settled and not (is_open_breach or self.recorded or self.status is Status.REPLACED)

    @property
    def may_be_logged(self) -> bool:
        """Whether people may name it for the log. Of a breach, only their own decision may go there."""
        return self.eligible and (self.goes_to == "log" or not self.breach)

    @property
    def proposed(self) -> bool:
        """Whether it goes to the log or to an issue unless people choose otherwise."""
        wanted = self.closed.kind != "dismissed" if self.closed else not self.withdrawn
        needs_issue = self.goes_to == "issue" and self.follow_up is None and self.status is not Status.FIXED
        return self.eligible and wanted and (self.goes_to == "log" or needs_issue)

    @property
    def is_reversed(self) -> bool:
        """The record still holds it as a decision, and the design has since gone another way."""
        return (self.recorded or self.revises_record) and self.status is Status.REPLACED

    def take_over(self, earlier: "Item") -> None:
        """This item argues `earlier` again, so the record and the issue that came of that one are now its own."""
        self.revises_record, self.follow_up = earlier.recorded or earlier.revises_record, earlier.follow_up

    def as_earlier(self) -> EarlierItem:
        fix = self.recheck if self.status is Status.FIXED else None
        return EarlierItem(
            id=self.id,
            title=self.title,
            decision=self.wording,
            category=self.category,
            recorded=self.recorded or self.follow_up is not None,
            dismissed=self.withdrawn,
            closed=self.closed.kind if self.closed else "",
            fixed=fix is not None,
            evidence=fix.evidence if fix else self.evidence,
            saw=self.saw,
        )


def worst_first(items: list[Item]) -> list[Item]:
    """Items of one severity keep the order in which they were raised, which is the order of their harm."""
    return sorted(items, key=lambda item: (not item.is_severe, list(Severity).index(item.severity), item.number))
