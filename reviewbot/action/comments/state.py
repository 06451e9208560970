"""What the bot remembers about a pull request. `markers.py` stores it in the bot's own comments."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, AwareDatetime, model_validator

from reviewbot.config import folder_in_repository
from reviewbot.debate.asking.journal import JournalEntry
from reviewbot.model.item import FollowUp
from reviewbot.model.outcome import Outcome
from reviewbot.route import Route
from reviewbot.value import Value

Status = Literal["requested", "running", "reported", "recording", "recorded", "incomplete", "refused", "superseded"]
# Where a pull request stands: "closed" is without a merge, and "merged" is into the default branch.
Stage = Literal["open", "closed", "merged", "merged-elsewhere"]
CommandKind = Literal["debate", "record", "ruling", "answer", "resume", "continue", "doctor", "help"]


def _inside_repository(path: str) -> str:
    folder = path.rpartition("/")[0]
    if folder_in_repository(folder) != folder or not path.endswith(".md"):
        raise ValueError("not a Markdown file in a folder of the repository")
    return path


def _fit_for_a_branch_name(outcome: Outcome) -> Outcome:
    if not outcome.id.isalnum():
        raise ValueError("not a debate id")
    return outcome


class Act(Value):
    """A person's comment, or their applying a label."""

    id: int
    by: str
    at: AwareDatetime


class StagedRequest(Value):
    """What a debate would send, and to whom."""

    command_line: str  # without the note, which is read again from the command's comment
    head: str
    base_branch: str
    merge_base: str
    config_commit: str
    routes: list[Route]
    digest: str
    names_hosts: bool = False  # false in a request that was stored before routes named their gateways
    has_note: bool = False


class ItemChoice(Value):
    """A `/debate record`, which chooses what the next label writes."""

    command: Act
    items: list[str]  # empty after a mistyped one
    for_log: list[str] = []  # those that it named, which go to the log whatever was proposed
    emptied: bool = False  # it was no mistake: its items have been dismissed or recorded since

    def amended(self, without: Collection[str], adding: Sequence[str] = ()) -> Self:
        """A mistyped choice stays empty."""
        if not (self.items or self.emptied):
            return self
        items = list(dict.fromkeys([*(id for id in self.items if id not in without), *adding]))
        for_log = [id for id in self.for_log if id not in without]
        return self.model_copy(update={"items": items, "for_log": for_log, "emptied": not items})


class RecordPlace(Value):
    """Where a record went: to the default branch, to a branch with a pull request, or to a branch alone."""

    branch: str
    on_default_branch: bool = False
    pull_number: int | None = None


class Unaccepted(Value):
    """Why the merge or the close left a record `proposed`."""

    problem: str
    last_comment: int  # a `/debate continue` after this one tries again


class Plan(NamedTuple):
    """All that the next record label does. The report words this, and the label follows it."""

    log: list[str]
    issues: list[str]
    reversed: list[str]  # recorded earlier, and now to be set aside
    renews_summary: bool


class Report(Value):
    """A finished debate, whole, and what people have done with it on the pull request."""

    outcome: Annotated[Outcome, AfterValidator(_fit_for_a_branch_name)]
    path: Annotated[str, AfterValidator(_inside_repository)]
    replaces: bool = False  # an earlier report still had items to record
    folded: bool = False
    posted_at: AwareDatetime | None = None  # kept here once later edits move the comment's own time
    choice: ItemChoice | None = None
    last_choice: int = 0
    rulings: dict[str, Act] = {}  # the command that last ruled on each item of this report
    last_ruling: int = 0
    last_answer: int = 0
    confirmation: Act | None = None
    confirmed: list[str] = []  # for the log, until they are written
    confirmed_issues: list[str] = []
    recorded: list[str] = []  # from this report
    stage: Stage = "open"  # the pull request's, when the record was last brought in line with it
    unaccepted: Unaccepted | None = None
    place: RecordPlace | None = None
    problem: str = ""

    def changed(self, **changes: Any) -> Self:
        return self.model_validate({**dict(self), **changes})

    def with_recorded(self, ids: Collection[str]) -> Outcome:
        """A copy of the outcome in which those items are marked as recorded."""
        outcome = self.outcome.model_copy(deep=True)
        for item in outcome.all_items:
            item.recorded |= item.id in ids
        return outcome

    def after_writing(self, ids: Collection[str]) -> Self:
        """Once the record holds those decisions too, and no longer those that the design has reversed."""
        outcome = self.with_recorded(ids)
        for item in outcome.all_items:
            if item.is_reversed:
                item.recorded = item.revises_record = False
            elif item.id in ids:
                item.destination, item.revises_record = "log", False
        recorded = [item.id for item in outcome.all_items if item.id in (*self.recorded, *ids)]
        return self.changed(outcome=outcome, recorded=recorded)

    @property
    def has_record(self) -> bool:
        """Whether this report, or one before it, is known to have written the pull request's record."""
        items = self.outcome.all_items
        return bool(self.place) or any(i.recorded or i.revises_record or i.follow_up == FollowUp() for i in items)

    @property
    def choices(self) -> list[Act]:
        """The commands that shape what the next label writes, oldest first."""
        done = [item.id for item in self.outcome.all_items if item.recorded or item.follow_up]
        acts = [act for id, act in self.rulings.items() if id not in done]
        acts += [self.choice.command] if self.choice else []
        return sorted({act.id: act for act in acts}.values(), key=lambda act: act.id)

    @property
    def unrecorded(self) -> list[str]:
        """What could still be recorded."""
        return [item.id for item in self.outcome.all_items if item.may_be_logged]

    @property
    def offered(self) -> list[str]:
        """What `/debate record` may name."""
        return [item.id for item in self.outcome.all_items if item.may_be_logged or item.id in self.recorded]

    @property
    def proposed(self) -> list[str]:
        return [item.id for item in self.outcome.all_items if item.proposed]

    @property
    def undecided(self) -> list[str]:
        """What only a ruling can bring into the log."""
        return [item.id for item in self.outcome.items if not (item.closed or item.eligible or item.recorded)]

    @property
    def selected(self) -> list[str]:
        """What the next label would write to the log or open an issue for."""
        return self.choice.items if self.choice else self.proposed

    @property
    def plan(self) -> "Plan":
        items, named = self.outcome.all_items, self.choice.for_log if self.choice else []
        selected = [item for item in items if item.id in self.selected]
        is_summary_written = self.confirmation is not None and not self.problem
        return Plan(
            log=[item.id for item in selected if item.id in named or item.goes_to == "log"],
            issues=[item.id for item in selected if item.id not in named and item.goes_to == "issue"],
            reversed=[item.id for item in items if item.is_reversed],
            renews_summary=bool(self.has_record and self.outcome.summary and not is_summary_written),
        )


class DebateState(Value):
    """One debate's comment, from the request to the record."""

    kind: Literal["debate"] = "debate"
    status: Status
    command: Act
    automatic: bool = False  # the setting `auto` asked for it, so the bot's own comment stands for the command
    note_from: int | None = None  # if the pull request's author asked: the comment whose note is sent, or 0
    warning: str = ""  # about an earlier comment that was deleted
    staged: StagedRequest | None = None
    replaces: bool = False  # it took the place of a request that nobody had approved
    replaced_by: int | None = None  # the comment that took this request's place
    approval: Act | None = None
    vendors: list[Route] = []
    run_url: str = ""
    has_commit_status: bool = False
    numbered_after: int = 0  # its new items have higher ids than this
    answers_sent: int = 0  # how many there were when it began
    last_number: int = 0  # the highest id that it showed
    note: str = ""  # the notes that it was sent, for later debates, until a report holds them
    replies: list[JournalEntry] | None = None  # what it has paid for, as long as it could be resumed
    resumed: Act | None = None
    report: Report | None = None
    more_pages: int = 0  # how many further comments its text goes on in
    edited: bool = False  # by a person; our own next edit must not hide that

    @property
    def by_author(self) -> bool:
        """Whether it was asked for by the pull request's author, who is no maintainer."""
        return self.note_from is not None

    @property
    def note_comment(self) -> int:
        return self.command.id if self.note_from is None else self.note_from

    @property
    def asked_by(self) -> Act:
        """The command. If no maintainer gave it, it counts as that of whoever approved it."""
        if (self.automatic or self.by_author) and self.approval:
            return self.command.model_copy(update={"by": self.approval.by})
        return self.command

    @model_validator(mode="after")
    def _has_what_its_status_needs(self) -> Self:
        report = self.report
        if (report is not None) != (self.status in ("reported", "recording", "recorded")):
            raise ValueError("only a finished debate has a report")
        if self.staged is None and self.status not in ("refused", "incomplete"):
            raise ValueError("nothing was staged")
        if report and (
            (self.status == "recording" and not report.confirmation) or (report.recorded and not report.place)
        ):
            raise ValueError("a record lacks its confirmation or its place")
        return self


class BotReply(Value):
    """An answer that changes no debate."""

    kind: Literal["reply"] = "reply"
    to: CommandKind | Literal["label", "stranger"]
    answers: Act
    about_items: bool = False  # for a stranger, who is told once of rulings and answers, and once of the rest
    warned_of: list[int] = []  # the commands of other people that this person has now been shown


State = DebateState | BotReply
