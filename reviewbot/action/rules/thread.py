"""A pull request's comments and labels at one moment: all that the rules look at."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from reviewbot.action.comments.markers import Page, page_in, part_in, parts_listed, unseal
from reviewbot.action.comments.state import Act, BotReply, CommandKind, DebateState, Report, Stage, StagedRequest
from reviewbot.comment_commands import (
    Command,
    ItemCommand,
    ItemCommandError,
    Keyword,
    KeywordError,
    Narrow,
    NarrowingError,
    parse_commands,
)
from reviewbot.errors import UsageError

BOT = "github-actions[bot]"
SHARE, RECORD = "debate:share", "debate:record"
_KEYWORDS: dict[str, CommandKind] = {"continue": "continue", "resume": "resume", "doctor": "doctor", "help": "help"}
_VERBS: dict[str, CommandKind] = {"answer": "answer", "decide": "ruling", "dismiss": "ruling", "track": "ruling"}
_SPENDING = ("debate", "resume")
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
DEBATED = "debated"  # lets a workflow start a job at the merge; it approves nothing


@dataclass(frozen=True)
class Pull:
    number: int
    url: str
    title: str
    description: str
    head: str
    base: str
    base_branch: str
    default_branch: str
    is_open: bool
    merged: bool
    label_starts_run: bool  # not from a fork, and not while it has conflicts
    author: str = ""
    same_repository: bool = False
    draft: bool = False
    locked: bool = False
    has_debated_label: bool = False
    has_issues: bool = True  # in its repository
    created: datetime = _LONG_AGO

    @property
    def stage(self) -> Stage:
        if self.merged:
            return "merged" if self.base_branch == self.default_branch else "merged-elsewhere"
        return "open" if self.is_open else "closed"

    def is_still_at(self, staged: StagedRequest) -> bool:
        return (self.head, self.base_branch) == (staged.head, staged.base_branch)

    def link(self, comment_id: int) -> str:
        return f"{self.url}#issuecomment-{comment_id}"


@dataclass(frozen=True)
class Comment:
    id: int
    author: str
    by_person: bool
    body: str
    created: datetime
    updated: datetime
    may_be_marked: bool = False  # somebody gave the reaction with which the bot marks a command as answered
    kind: CommandKind | None = None  # in `Thread.commands`, where it stands for its commands of that kind

    @property
    def act(self) -> Act:
        return Act(id=self.id, by=self.author, at=self.created)

    @property
    def edited(self) -> bool:
        return self.updated != self.created

    @cached_property
    def reply(self) -> BotReply | None:
        state = unseal(self.body) if self.author == BOT else None
        return state if isinstance(state, BotReply) else None

    @cached_property
    def part(self) -> tuple[str, str] | None:
        return part_in(self.body) if self.author == BOT else None

    @cached_property
    def page(self) -> Page | None:
        return page_in(self.body) if self.author == BOT else None

    @cached_property
    def by_kind(self) -> dict[CommandKind, list[Command | UsageError]]:
        """Its commands, in the order in which each kind first appears."""
        commands: dict[CommandKind, list[Command | UsageError]] = {}
        for command in parse_commands(self.body) if self.by_person else ():
            commands.setdefault(_kind_of(command), []).append(command)
        return commands

    @cached_property
    def split(self) -> list["Comment"]:
        return [replace(self, kind=kind) for kind in self.by_kind]

    @property
    def command(self) -> Command | UsageError | None:
        """The one of its `kind`, or else its debate command. Two that cannot both hold are a mistake."""
        kind = self.kind or "debate"
        first, *others = self.by_kind.get(kind, [None])
        if kind == "record" and others:
            return NarrowingError(
                "The comment has more than one `/debate record`.", "Put them on one line: `/debate record O1 O3`."
            )
        if kind == "debate" and first and (others or "resume" in self.by_kind):
            return UsageError("The comment asks for more than one debate.", "Ask for one at a time.")
        return first

    @property
    def owns_mark(self) -> bool:
        """A comment has one reaction for all its commands. It belongs to the one that must never run twice."""
        spending = next((kind for kind in _SPENDING if kind in self.by_kind), None)
        return self.kind == spending if spending else len(self.by_kind) == 1

    @property
    def may_get_mark(self) -> bool:
        """Whether the reaction may be given once this command is answered."""
        return self.owns_mark or not any(kind in self.by_kind for kind in _SPENDING)


def _kind_of(command: Command | UsageError) -> CommandKind:
    match command:
        case Narrow() | NarrowingError():
            return "record"
        case Keyword(word):
            return _KEYWORDS[word]
        case ItemCommand(verb) | ItemCommandError(verb=verb):
            return _VERBS[verb]
        case KeywordError(next_step=suggestion):
            return next((kind for verb, kind in _VERBS.items() if f"`{verb}`" in suggestion), "help")
    return "debate"


class Label(NamedTuple):
    """A label that is on the pull request, and the event that put it there."""

    name: str
    applied: Act
    by_person: bool


class Posted(NamedTuple):
    """A debate's comment."""

    comment: Comment
    state: DebateState

    @property
    def report(self) -> Report:
        assert self.state.report
        return self.state.report

    @property
    def first_posted(self) -> datetime:
        """When the report appeared, which is later than the comment did."""
        return self.report.posted_at or self.comment.updated


class UnknownFactError(Exception):
    """A rule needs the permission of this login, or the mark on this comment, and nobody has looked it up."""

    def __init__(self, about: str | Comment) -> None:
        self.about = about


class KnownFacts(NamedTuple):
    """What has been looked up so far. Each fact costs an API call, so the rules ask only when the answer matters."""

    maintainers: Mapping[str, bool]
    marked: Mapping[int, bool]

    def is_maintainer(self, login: str) -> bool:
        if login not in self.maintainers:
            raise UnknownFactError(login)
        return self.maintainers[login]

    def is_marked(self, comment: Comment) -> bool:
        if comment.may_be_marked and comment.id not in self.marked:
            raise UnknownFactError(comment)
        return self.marked.get(comment.id, False)


@dataclass(frozen=True)
class Thread:
    pull: Pull
    comments: Sequence[Comment]  # oldest first
    labels: Mapping[str, Label | None]  # None while the history does not yet show who applied it
    now: datetime
    woken_by: int | None  # the comment that started this run
    is_maintainer: Callable[[str], bool]  # these two are the methods of a KnownFacts
    is_marked: Callable[[Comment], bool]
    made_ready: bool = False  # this run started because the pull request was opened or left draft

    @cached_property
    def debates(self) -> list[Posted]:
        parts, debates = dict(comment.part for comment in self.comments if comment.part), []
        for comment in (comment for comment in self.comments if comment.author == BOT):
            if isinstance(state := unseal(comment.body, parts), DebateState):
                if state.automatic and not state.command.id:  # it could not know its own id when it was posted
                    state = state.model_copy(update={"command": comment.act})
                intact = {n for n, page in self.pages_of(state).items() if page.page and not page.page.edited}
                if not intact.issuperset(range(state.more_pages)):
                    state = state.model_copy(update={"edited": True})
                debates.append(Posted(comment, state))
        return debates

    @cached_property
    def replies(self) -> list[BotReply]:
        return [comment.reply for comment in self.comments if comment.reply]

    @cached_property
    def commands(self) -> list[Comment]:
        """People's comments, each once for every kind of command that it holds. Oldest first."""
        return [command for comment in self.comments for command in comment.split]

    def last_answered(self, kind: CommandKind) -> int:
        """The newest comment whose command of that kind has had its effect or its reply."""
        ids = [reply.answers.id for reply in self.replies if reply.to == kind]
        reports = [posted.report for posted in self.reports]
        if kind == "debate":
            ids += [posted.state.command.id for posted in self.debates if not posted.state.automatic]
        if kind == "resume":
            ids += [posted.state.resumed.id for posted in self.debates if posted.state.resumed]
        for report in reports:
            ids.append(
                {"record": report.last_choice, "ruling": report.last_ruling, "answer": report.last_answer}.get(kind, 0)
            )
        return max(ids, default=0)

    def pages_of(self, state: DebateState) -> dict[int, Comment]:
        """The comments in which its text goes on, by their number from 0."""
        return {c.page.number: c for c in self.comments if c.page and c.page.debate == state.command.id}

    @property
    def unused_parts(self) -> list[Comment]:
        used = {name for comment in self.comments if comment.author == BOT for name in parts_listed(comment.body)}
        return [comment for comment in self.comments if comment.part and comment.part[0] not in used]

    @property
    def reports(self) -> list[Posted]:
        return [posted for posted in self.debates if posted.state.report]

    @property
    def newest_report(self) -> Posted | None:
        # By command: a report whose comment was deleted while it ran is posted anew, further down.
        return max(self.reports, key=lambda posted: posted.state.command.id, default=None)

    @property
    def latest_debate(self) -> Posted | None:
        """Of those that were staged and not withdrawn."""
        staged = (p for p in self.debates if p.state.staged and p.state.status != "superseded")
        return max(staged, key=lambda posted: (posted.state.command.id, posted.comment.id), default=None)

    @property
    def resumable(self) -> Posted | None:
        posted = self.latest_debate
        broke_off = posted and posted.state.status == "incomplete" and posted.state.replies is not None
        return posted if posted and broke_off and not posted.state.edited else None

    @property
    def last_comment_id(self) -> int:
        return max((comment.id for comment in self.comments), default=0)

    @property
    def open_request(self) -> Posted | None:
        return self.first("requested")

    def first(self, status: str) -> Posted | None:
        return next((posted for posted in self.debates if posted.state.status == status), None)

    def comment(self, id: int) -> Comment | None:
        return next((comment for comment in self.comments if comment.id == id), None)
