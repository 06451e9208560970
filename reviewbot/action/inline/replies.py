"""A reply in a finding's thread, by the author or a maintainer, is that finding's answer."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from reviewbot.action.bot import Bot
from reviewbot.action.github.client import GitHubError
from reviewbot.action.github.reviews import Reply, ReviewThread, edited_replies, list_threads
from reviewbot.action.rules.items import is_over_authors_limit
from reviewbot.action.rules.thread import UnknownFactError
from reviewbot.comment_commands import ItemCommand, parse_commands
from reviewbot.debate.rulings import MAX_ANSWERS, answer_items
from reviewbot.model.inline import UnreadReply, WhyUnread
from reviewbot.model.item import ItemAnswer
from reviewbot.model.outcome import Outcome
from reviewbot.request import MAX_TYPED_CHARACTERS
from reviewbot.text import visible


class NewReply(NamedTuple):
    item: str
    reply: Reply
    text: str  # not yet redacted

    def as_unread(self, why: WhyUnread) -> UnreadReply:
        return UnreadReply(item=self.item, by=self.reply.author, url=self.reply.url, why=why)


class NewReplies(NamedTuple):
    usable: list[NewReply]  # oldest first
    refused: list[UnreadReply]

    @property
    def unsent(self) -> list[UnreadReply]:
        """For a debate that has just ended."""
        return [*self.refused, *(new.as_unread("late") for new in self.usable)]


def subject_of(thread: ReviewThread) -> str:
    return thread.key.partition("/")[0]


def is_lost(thread: ReviewThread, outcome: Outcome) -> bool:
    """Whether its finding was in a report that has been deleted."""
    return thread.key.startswith("O") and outcome.item(subject_of(thread)) is None


def take_replies(bot: Bot, redact: Callable[[str], str]) -> None:
    """Store new replies in the newest report, as `/debate answer` would. Call this before a debate is planned.

    The label and `/debate resume` do not call it, so they send only the answers that the request listed.
    """
    posted = bot.thread.newest_report
    if not (posted and posted.report.outcome.on_lines):
        return
    try:
        replies = read_replies(bot, posted.report.outcome, list_threads(bot.conversation.api, bot.pull.number))
    except GitHubError as error:
        bot.job.warn(f"The replies in the findings' threads could not be read. {error.cause}")
        return
    outcome = posted.report.outcome.model_copy(deep=True)
    assert outcome.on_lines
    for item, reply, text in replies.usable:
        answer = ItemAnswer(items=[item], by=reply.author, on=f"{reply.created:%Y-%m-%d}", text=redact(text))
        answer_items(outcome, answer)
        outcome.on_lines.replies_taken.append(reply.id)
    outcome.on_lines.unread = replies.refused
    if outcome != posted.report.outcome:
        bot.amend_report(posted, outcome=outcome)


def read_replies(bot: Bot, outcome: Outcome, threads: Sequence[ReviewThread]) -> NewReplies:
    """Those on open findings that are not yet answers. Nothing is said of a stranger's."""
    taken = set(outcome.on_lines.replies_taken if outcome.on_lines else ())
    open_threads = {item.id for item in outcome.items if not item.closed}
    lost = {subject_of(thread) for thread in threads if is_lost(thread, outcome)}
    counted = [
        NewReply(subject_of(thread), reply, _own_words(reply, thread))
        for thread in threads
        if subject_of(thread) in open_threads or subject_of(thread) in lost
        for reply in thread.replies
        if reply.id in taken or _may_answer(bot, reply)
    ]
    counted.sort(key=lambda new: new.reply.id)
    last_word = {(new.item, new.reply.author): new for new in counted}
    fresh = [new for new in counted if new.text and new.reply.id not in taken]
    edited = edited_replies(bot.conversation.api, [new.reply for new in fresh])
    found = NewReplies([], [])
    for new in fresh:
        why: WhyUnread | None = "lost" if new.item in lost else "edited" if new.reply.id in edited else None
        why = why or _why_no_answer(new.text) or (None if _has_room(bot, outcome, found.usable, new) else "too-many")
        if why is None:
            found.usable.append(new)
        elif last_word[new.item, new.reply.author] is new:  # otherwise they have already written again
            found.refused.append(new.as_unread(why))
    return found


def _has_room(bot: Bot, outcome: Outcome, usable: Sequence[NewReply], new: NewReply) -> bool:
    """The limits are those of `/debate answer`."""
    if len(outcome.answers) + len(usable) >= MAX_ANSWERS:
        return False
    login = new.reply.author
    adding = sum(len(other.text) for other in (*usable, new) if other.reply.author == login)
    return not is_over_authors_limit(outcome, login, adding) or _is_maintainer(bot, login)


def _may_answer(bot: Bot, reply: Reply) -> bool:
    return reply.by_person and (reply.author == bot.pull.author or _is_maintainer(bot, reply.author))


def _is_maintainer(bot: Bot, login: str) -> bool:
    try:
        return bot.thread.is_maintainer(login)
    except UnknownFactError:
        bot.conversation.look_up_permission(login)
        return bot.thread.is_maintainer(login)


def _own_words(reply: Reply, thread: ReviewThread) -> str:
    """Without what "Quote reply" copied from the bot's comment, and without a needless `/debate answer O1`."""
    lines = visible(reply.body).split("\n")
    text = "\n".join(line for line in lines if not (line.startswith(">") and line.lstrip("> ") in thread.body)).strip()
    match parse_commands(text) if text.startswith("/") else []:
        case [ItemCommand(verb="answer", items=items, text=answer)] if list(items) == [subject_of(thread)]:
            return answer
    return text


def _why_no_answer(text: str) -> WhyUnread | None:
    return "command" if parse_commands(text) else "too-long" if len(text) > MAX_TYPED_CHARACTERS else None
