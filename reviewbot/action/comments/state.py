"""What the bot remembers. It is stored in a versioned marker on the first line of the bot's own comments."""

import base64
import hashlib
import re
import zlib
from collections.abc import Collection, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AwareDatetime, Field, model_validator

from reviewbot.debate.asking.journal import JournalEntry
from reviewbot.model.outcome import Outcome
from reviewbot.model.quote import EarlierItem
from reviewbot.report.decisions import Decision, Recordable, is_folder_in_repository, recordable
from reviewbot.route import Route
from reviewbot.value import Value

MAX_MARKER_CHARACTERS = 32_000
MAX_STATE_BYTES = 400_000  # once decompressed
_MARKER = re.compile(rf"<!-- reviewbot:1 ([A-Za-z0-9+/=]{{1,{MAX_MARKER_CHARACTERS}}}) -->")

Status = Literal["requested", "running", "reported", "recording", "recorded", "incomplete", "refused", "superseded"]
CommandKind = Literal["debate", "record", "ruling", "answer", "resume", "continue", "doctor", "help"]


def _inside_repository(path: str) -> str:
    if not is_folder_in_repository(path.rpartition("/")[0]) or not path.endswith(".md"):
        raise ValueError("not a Markdown file in a folder of the repository")
    return path


def _fit_for_a_branch_name(debate: Recordable) -> Recordable:
    if not debate.id.isalnum():
        raise ValueError("not a debate id")
    return debate


class Act(Value):
    """A person's comment, or their applying a label."""

    id: int
    by: str
    at: AwareDatetime


class StagedRequest(Value):
    """What was staged, and for whom."""

    command_line: str  # without the note, which is read again from the command's comment
    head: str
    base_branch: str
    merge_base: str
    config_commit: str
    routes: list[Route]
    digest: str
    names_hosts: bool = False  # the routes of release 0.1.0 do not
    has_note: bool = False


class LogRead(Value):
    """Where look-ups last read the decisions log. The pull request's own commit may lack those records."""

    folder: str
    commit: str
    staged: list[str] = []  # its files that came from the pull request


class Narrowing(Value):
    command: Act
    items: list[str]  # empty after a mistyped one
    emptied: bool = False  # it was no mistake: its items have been dismissed or recorded since

    def amended(self, without: Collection[str], adding: Sequence[str] = ()) -> Self:
        """A mistake stays one."""
        if not (self.items or self.emptied):
            return self
        items = [*(id for id in self.items if id not in without), *adding]
        return self.model_copy(update={"items": items, "emptied": not items})


class RecordPlace(Value):
    """Where a record went: to the default branch, to a branch with a pull request, or to a branch alone."""

    branch: str
    on_default_branch: bool = False
    pull_number: int | None = None


class Unaccepted(Value):
    """Why the merge left a record `proposed`."""

    problem: str
    last_comment: int  # a `/debate continue` after this one tries again


class Report(Value):
    recordable: Annotated[Recordable, AfterValidator(_fit_for_a_branch_name)]
    path: Annotated[str, AfterValidator(_inside_repository)]
    shown: Outcome | None = None  # exactly what the comment shows. Release 0.1.0 kept `earlier` instead
    earlier: list[EarlierItem] = []
    too_long: int = 0  # items for the log that the state had no room for
    replaces: bool = False  # an earlier report still had items on offer
    folded: bool = False
    posted_at: AwareDatetime | None = None  # kept here once later edits move the comment's own time
    narrowing: Narrowing | None = None
    last_narrowing: int = 0
    rulings: dict[str, Act] = {}  # the command that last ruled on each item of this report
    last_ruling: int = 0
    last_answer: int = 0
    confirmation: Act | None = None
    confirmed: list[str] = []
    recorded: list[str] = []
    accepted: bool = False  # the record says that the pull request was merged
    unaccepted: Unaccepted | None = None
    destination: RecordPlace | None = None
    problem: str = ""

    @model_validator(mode="after")
    def _offer_what_is_shown(self) -> Self:
        """A label confirms what can be read, so a shortened item is offered only in a person's own words."""
        if self.shown:
            cut = {item.id for item in self.shown.items if item.shortened and not (item.closed and item.closed.text)}
            whole = (item for item in recordable(self.shown).items if item.id not in cut)
            items = sorted(whole, key=lambda item: int(item.id[1:]))
            self.recordable = self.recordable.model_copy(update={"items": items})
        return self

    def changed(self, **changes: Any) -> Self:
        return self.model_validate({**dict(self), **changes})

    @property
    def outcome(self) -> Outcome:
        """A copy of `shown` in which what this report has recorded is marked so too."""
        assert self.shown
        outcome = self.shown.model_copy(deep=True)
        for item in outcome.items:
            item.recorded |= item.id in self.recorded
        return outcome

    @property
    def choices(self) -> list[Act]:
        """The commands that shape what the next label writes, oldest first."""
        acts = [act for id, act in self.rulings.items() if id not in self.recorded]
        acts += [self.narrowing.command] if self.narrowing else []
        return sorted({act.id: act for act in acts}.values(), key=lambda act: act.id)

    @property
    def not_shown_whole(self) -> int:
        """How many items could be recorded if the comment had had room for them."""
        wanted = {item.id for item in self.shown.items if item.proposed and item.shortened} if self.shown else set()
        return self.too_long + len(wanted - set(self.proposed))

    @property
    def items(self) -> list[Decision]:
        return self.recordable.items

    @property
    def proposed(self) -> list[str]:
        return [item.id for item in self.items if item.proposed]

    @property
    def undecided(self) -> list[str]:
        """What only a ruling can bring into the log."""
        items = self.shown.items if self.shown else []
        return [item.id for item in items if not (item.closed or item.category == "consensus")]

    @property
    def selected(self) -> list[str]:
        """What the next label would add to the log."""
        if self.narrowing:
            return self.narrowing.items
        return [id for id in self.proposed if id not in self.recorded]


class DebateState(Value):
    kind: Literal["debate"] = "debate"
    status: Status
    command: Act
    automatic: bool = False  # the setting `auto` asked for it, so the bot's own comment stands for the command
    offer: StagedRequest | None = None
    replaces: bool = False  # it took the place of a request that nobody had approved
    approval: Act | None = None
    vendors: list[Route] = []
    run_url: str = ""
    has_commit_status: bool = False
    numbered_after: int = 0  # its new items have higher ids than this
    answers_sent: int = 0  # how many there were when it began
    last_number: int = 0  # the highest id that it showed
    note: str = ""  # the notes that it was sent, for later debates, until a report holds them
    log_read: LogRead | None = None
    replies: list[JournalEntry] | None = None  # what it has paid for, as long as it could be resumed
    resumed: Act | None = None
    report: Report | None = None
    edited: bool = False  # by a person; our own next edit must not hide that

    @property
    def asked_by(self) -> Act:
        """The command. For an automatic debate, its own comment in the name of whoever approved it."""
        return (
            self.command.model_copy(update={"by": self.approval.by})
            if self.automatic and self.approval
            else self.command
        )

    @model_validator(mode="after")
    def _has_what_its_status_needs(self) -> Self:
        report = self.report
        if (report is not None) != (self.status in ("reported", "recording", "recorded")):
            raise ValueError("only a finished debate has a report")
        if self.offer is None and self.status not in ("refused", "incomplete"):
            raise ValueError("nothing was staged")
        if report and (
            (self.status == "recording" and not report.confirmation) or (report.recorded and not report.destination)
        ):
            raise ValueError("a record lacks its confirmation or its destination")
        return self


class BotReply(Value):
    """An answer that changes no debate."""

    kind: Literal["reply"] = "reply"
    to: CommandKind | Literal["label", "stranger"]
    answers: Act
    about_items: bool = False  # for a stranger, who is told once of rulings and answers, and once of the rest
    warned_of: list[int] = []  # the commands of other people that this person has now been shown


State = DebateState | BotReply


class _Sealed(Value):
    state: State = Field(discriminator="kind")
    text_hash: str


def seal(state: State, text: str) -> str:
    """A comment's body: the marker, then `text`."""
    packed = zlib.compress(_serialised(state, text), 9)
    return f"<!-- reviewbot:1 {base64.b64encode(packed).decode()} -->\n{text}"


def unseal(body: str) -> State | None:
    """The state in a comment's body, or None if it holds none that this version can read."""
    marker = _MARKER.match(body)
    if marker is None:
        return None
    try:
        inflater = zlib.decompressobj()
        data = inflater.decompress(base64.b64decode(marker[1]), MAX_STATE_BYTES)
        if not inflater.eof:
            return None
        sealed = _Sealed.model_validate_json(data)
    except (ValueError, zlib.error):
        return None
    if isinstance(sealed.state, DebateState) and sealed.text_hash != _hash(body[marker.end() :]):
        sealed.state.edited = True
    return sealed.state


def fits(state: State, spare: int) -> bool:
    """Whether the marker would stay within its limits if it grew by `spare` characters."""
    return (
        len(_serialised(state, "")) + spare <= MAX_STATE_BYTES and len(seal(state, "")) + spare <= MAX_MARKER_CHARACTERS
    )


def _serialised(state: State, text: str) -> bytes:
    derived = isinstance(state, DebateState) and state.report and state.report.shown
    exclude: Any = {"state": {"report": {"recordable": {"items"}}}} if derived else None
    return _Sealed(state=state, text_hash=_hash(text)).model_dump_json(exclude_none=True, exclude=exclude).encode()


def _hash(text: str) -> str:
    # GitHub trims a body, and its editor saves CRLF.
    return hashlib.sha256(text.replace("\r\n", "\n").strip().encode(errors="replace")).hexdigest()
