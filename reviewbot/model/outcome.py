"""One debate, whole. It is `debate.json` at a terminal, and the state of the report's comment on a pull request."""

from typing import Literal, get_args

from pydantic import Field

from reviewbot.model.details import Details
from reviewbot.model.disclosure import Disclosure
from reviewbot.model.inline import OnLines
from reviewbot.model.item import Category, Item, ItemAnswer, Stance, Voice
from reviewbot.model.quote import Quote
from reviewbot.model.requirement import Requirement, RequirementStatus
from reviewbot.route import Route
from reviewbot.value import Value

MAX_ITEMS = 250  # a design that has this many is not debated again


class JudgeNote(Value):
    """Something that the judge raised and nobody debated."""

    kind: str
    about: list[str] = []
    text: str
    evidence: list[Quote] = []


class Premise(Value):
    """Something that the design takes for granted about the existing system. `status` is the word of `by`."""

    claim: str
    status: Literal["confirmed", "contradicted", "unchecked"] = "unchecked"
    evidence: list[Quote] = []
    item: str = ""  # the id of the item that raises it
    by: Voice | None = None
    answer: Stance | None = None  # the other side's, to one that is called wrong

    @property
    def agreed_wrong(self) -> bool:
        answer, by = self.answer, self.by
        return bool(answer and by and answer.position == "agree" and answer.by.vendor != by.vendor)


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
    """A channel that could have filled a role, and why it did not."""

    name: str
    reason: str


class Failure(Value):
    cause: str
    next_step: str = ""
    resumable: bool = False


class History(Value):
    """What the debates on one design have come to so far. The next debate starts from it."""

    items: list[Item] = []
    fixed: list[Item] = []  # those that the design has since fixed, or replaced with another way
    summary: str = ""  # the problem and the chosen design, for the record
    first_debate: str = ""  # the id of the debate that began it, if that is an earlier one; it names the record
    note: str = ""  # every maintainer's note so far
    answers: list[ItemAnswer] = []
    last_number: int = 0  # of the highest id so far
    seen: list[str] = []  # for each debate, hashes of the sentences that it was the first to be sent

    @property
    def all_items(self) -> list[Item]:
        return sorted([*self.items, *self.fixed], key=lambda item: item.number)

    def item(self, id: str) -> Item | None:
        return next((item for item in self.all_items if item.id == id), None)

    def of(self, category: Category) -> list[Item]:
        return [item for item in self.items if item.category == category]

    def still_open(self, category: Category) -> list[Item]:
        """The items that count: those that no person has closed."""
        return [item for item in self.of(category) if not item.closed]

    def history(self) -> "History":
        """A copy that the next debate may change."""
        return History(**{name: getattr(self, name) for name in History.model_fields}).model_copy(deep=True)


class Outcome(History):
    version: Literal[1] = 1  # of the fields that the docs list
    layout: Literal[2] = 2  # of the others; `upgrades.py` converts what has none
    id: str
    started: str  # ISO 8601, UTC
    status: Literal["complete", "incomplete", "waiting"] = "incomplete"
    failure: Failure | None = None
    stopped: str | None = None  # the round limit or stalemate that ended a finished debate
    approval: str = ""  # how it was approved
    self_review: bool = False
    headline: str = ""
    warnings: list[str] = []
    asides: list[str] = []  # worth a quiet line, as they are true of most debates
    judge_notes: list[JudgeNote] = []
    judged: str = ""  # why the judge examined the consensus, or that it was skipped
    premises: list[Premise] = []
    requirements: list[Requirement] = []  # of a check
    agent_notes: list[str] = []  # what the user's own agent says that it measured
    details: Details | None = Field(None, discriminator="mode")
    attachments: dict[str, str] = {}  # files that leave beside the report, by name
    seats: list[SeatUsage] = []
    recipients: list[Route] = []  # every route that was sent anything, in this run or one before it
    skipped: list[Skipped] = []
    disclosure: Disclosure

    def history(self) -> History:
        return super().history().model_copy(update={"first_debate": self.first_debate or self.id})

    on_lines: OnLines | None = None  # on a pull request

    @property
    def requirements_by_status(self) -> dict[str, list[Requirement]]:
        """As the report counts them. One whose breaches a person has all ruled on is under `ruled`."""
        ruled = {item.id for item in self.items if item.closed}
        found: dict[str, list[Requirement]] = {status: [] for status in (*get_args(RequirementStatus), "ruled")}
        for requirement in self.requirements:
            is_ruled = requirement.items and ruled.issuperset(requirement.items)
            found["ruled" if is_ruled else requirement.status].append(requirement)
        return found
