"""What can be due. The rules name one step at a time, and the front door carries it out."""

from dataclasses import dataclass
from typing import Literal

from reviewbot.action.comments.state import Act, CommandKind
from reviewbot.action.rules.thread import Comment, Label, Posted
from reviewbot.comment_commands import ItemCommand
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.request import Request

Reason = Literal[
    "not-maintainer",
    "no-offer",
    "closed",
    "edited",
    "early",
    "changed",
    "unruled",
    "folded",
    "voided",
    "nothing-left",
    "failed",
    "stale",
]


@dataclass
class LookUpPermission:
    login: str


@dataclass
class LookUpMark:
    command: Comment


@dataclass
class AwaitHistory:
    label: str


@dataclass
class RemoveLabel:
    """It was used or refused by a run that ended before removing it."""

    label: Label


@dataclass
class RefuseLabel:
    label: Label
    reason: Reason
    posted: Posted | None = None
    changes: tuple[Act, ...] = ()


@dataclass
class CloseDead:
    debate: Posted


@dataclass
class Supersede:
    debate: Posted
    by: int  # the comment that takes its place


@dataclass
class Fold:
    report: Posted


@dataclass
class MarkDebated:
    pass


@dataclass
class Start:
    command: Comment
    request: Request
    replaces: bool
    by_author: bool = False  # who is no maintainer, so that it always waits for a label
    repeats: bool = False  # it is a bare `/debate`, which took its flags from a debate that needed a label


@dataclass
class AutoRequest:
    """The pull request has become ready. Only the configuration and its files can say whether it gets a request."""

    replaces: bool


@dataclass
class RefuseCommand:
    command: Comment
    error: ReviewbotError


@dataclass
class Share:
    request: Posted
    label: Label


@dataclass
class Resume:
    debate: Posted
    command: Comment


@dataclass
class ApplyItemCommand:
    """`/debate answer`, `decide` or `dismiss`."""

    report: Posted
    command: Comment
    typed: tuple[ItemCommand, ...]  # all of one comment's rulings, or all of its answers


@dataclass
class NoteRecorded:
    """An earlier report's record was finished only after these items had been carried into this one."""

    report: Posted
    items: list[str]


@dataclass
class Respond:
    command: Comment
    kind: CommandKind | Literal["stranger"]
    error: ReviewbotError | None = None


@dataclass
class Acknowledge:
    """A `/debate continue` that has had its effect."""

    command: Comment


@dataclass
class ApplyChoice:
    report: Posted
    command: Comment
    items: list[str]
    error: InputError | None = None
    named: bool = False  # the command listed them, so they go to the log whatever was proposed


@dataclass
class Confirm:
    report: Posted
    label: Label


@dataclass
class WriteLog:
    report: Posted


@dataclass
class SettleRecord:
    """The pull request has been merged, closed or reopened since this report last looked at its record."""

    report: Posted


Step = (
    LookUpPermission
    | LookUpMark
    | AwaitHistory
    | RemoveLabel
    | RefuseLabel
    | CloseDead
    | Supersede
    | Fold
    | MarkDebated
    | Start
    | AutoRequest
    | RefuseCommand
    | Share
    | Resume
    | ApplyItemCommand
    | NoteRecorded
    | Respond
    | Acknowledge
    | ApplyChoice
    | Confirm
    | WriteLog
    | SettleRecord
)


def identify(step: Step) -> tuple[object, ...]:
    """Equal for two steps that do the same to the same comment or label, whatever was written in between."""
    parts = (part.comment if isinstance(part, Posted) else part for part in vars(step).values())
    named = (
        part.act if isinstance(part, Comment) else part.applied if isinstance(part, Label) else part for part in parts
    )
    return type(step), *(part.id if isinstance(part, Act) else part for part in named if isinstance(part, Act | str))
