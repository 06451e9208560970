"""Opens one thread for each finding, rewrites the threads of earlier debates, and resolves the finished ones.

A thread's key is the finding's id, then a hash of the lines that it was opened to replace, if any. The key of one of
refine's changes has a hash of the change in place of an id.
"""

from contextlib import suppress
from typing import NamedTuple

from reviewbot.action.bot import Bot
from reviewbot.action.github.client import GitHubError
from reviewbot.action.github.pulls import CommentableLines, read_commentable_lines
from reviewbot.action.github.reviews import (
    LineComment,
    ReviewThread,
    edit_threads,
    list_threads,
    post_review,
    resolve_threads,
)
from reviewbot.action.inline.replies import is_lost, read_replies, subject_of
from reviewbot.action.rules.thread import Posted
from reviewbot.debate.asking.journal import fingerprint
from reviewbot.model.details import RefineDetails
from reviewbot.model.inline import OnLines
from reviewbot.model.item import Edit, Item, Status, worst_first
from reviewbot.model.quote import Quote
from reviewbot.report import inline
from reviewbot.report.edits import offered_edits

MAX_COMMENTS = 30  # in one review; users report that GitHub's rate limits start above that
_CHANGE = "change-"
_RESOLVED = "<!-- resolved once, so a person may open it again -->\n"


class Subject(NamedTuple):
    """What a thread is about: a finding, or one of refine's changes."""

    name: str
    item: Item | None
    edit: Edit | None


def comment_on_lines(bot: Bot, posted: Posted, *, is_first: bool) -> None:
    """Unless it is the first time on this pull request, it looks at which threads there are, so it may be repeated.

    The report then says what happened.
    """
    outcome = posted.report.outcome
    assert outcome.on_lines
    kept = outcome.on_lines.model_dump(include={"opens_threads", "replies_taken", "commented"})
    state = OnLines(**kept)
    try:
        threads = _Threads(bot, posted, [] if is_first else list_threads(bot.conversation.api, bot.pull.number))
        state.commented = [threads.subjects[key].name for key in threads.existing if key in threads.subjects]
        try:
            threads.update(state)
        finally:  # new findings get their threads even if the old threads could not be edited
            if state.opens_threads:
                threads.open_missing(state)
        with suppress(GitHubError):  # the next debate reads them again
            state.unread = read_replies(bot, outcome, list(threads.existing.values())).unsent
    except GitHubError as error:
        state.due = error.transient
        state.problem = str(error) if error.status == 403 and not error.transient else error.cause
        bot.job.warn(f"The line comments could not be posted. {state.problem}")
    if state != outcome.on_lines:
        bot.amend_report(posted, outcome=outcome.model_copy(update={"on_lines": state}))


def resolve_finished(bot: Bot, posted: Posted) -> None:
    api = bot.conversation.api
    threads = _Threads(bot, posted, list_threads(api, bot.pull.number))
    bodies = {thread: threads.body_for(thread) for thread in threads.existing.values() if threads.is_finished(thread)}
    unresolved = [thread for thread in bodies if not thread.body.startswith(_RESOLVED)]
    try:
        resolve_threads(api, bot.pull.number, unresolved)
        bodies |= {thread: _RESOLVED + bodies[thread] for thread in unresolved}
    finally:  # a ruling shows in its thread even if GitHub does not let the bot resolve it
        edit_threads(api, bodies)


class _Threads:
    def __init__(self, bot: Bot, posted: Posted, existing: list[ReviewThread]) -> None:
        self._bot, self._outcome = bot, posted.report.outcome
        self._commit, self._url = self._outcome.disclosure.material.commit, bot.pull.link(posted.comment.id)
        edits = offered_edits(self._outcome)
        items = worst_first(self._outcome.all_items)
        self.subjects = {item.id: Subject(item.id, item, edits.pop(item.id, None)) for item in items}
        for name, edit in edits.items():
            self.subjects[_CHANGE + fingerprint(repr((edit.path, edit.old, edit.new)))] = Subject(name, None, edit)
        self.existing = {subject_of(thread): thread for thread in existing}

    def is_finished(self, thread: ReviewThread) -> bool:
        """A decided finding keeps its thread open while it has a suggestion, since a resolved thread offers none."""
        subject = self.subjects.get(subject_of(thread))
        if subject is None:
            details = self._outcome.details
            is_rewritten = isinstance(details, RefineDetails) and details.passed
            return thread.key.startswith(_CHANGE) and (thread.outdated or is_rewritten)
        item = subject.item
        if item is None or (item.status is Status.DECIDED and self._has_suggestion(thread)):
            return False
        return item.closed is not None or not item.stands

    def body_for(self, thread: ReviewThread) -> str:
        subject = self.subjects.get(subject_of(thread))
        if self.is_finished(thread):
            mark = _RESOLVED if thread.body.startswith(_RESOLVED) else ""
            return mark + inline.render_finished(subject.item if subject else None, self._url)
        if subject is None:
            return inline.render_lost(thread.body) if is_lost(thread, self._outcome) else thread.body
        return self._text(subject, as_suggestion=self._has_suggestion(thread))

    def update(self, state: OnLines) -> None:
        threads = self.existing.values()
        state.has_old_changes = any(thread.key.startswith(_CHANGE) and self.is_finished(thread) for thread in threads)
        edit_threads(self._bot.conversation.api, {thread: self.body_for(thread) for thread in threads})
        usable = (t for t in threads if self._has_suggestion(t) and not t.body.startswith(_RESOLVED))
        state.suggested = [self.subjects[subject_of(thread)].name for thread in usable]

    def open_missing(self, state: OnLines) -> None:
        wanted = {key: s for key, s in self.subjects.items() if key not in self.existing and _wants_a_thread(s.item)}
        quotes = [quote for subject in wanted.values() for quote in self._quotes(subject)]
        paths = {_path(place) for place in (*quotes, *(subject.edit for subject in wanted.values())) if place}
        api, pull = self._bot.conversation.api, self._bot.pull
        lines = read_commentable_lines(api, pull.number, pull.base, self._commit, paths)
        state.pushed = lines.pushed
        comments, names, suggested = list[LineComment](), [], []
        for key, subject in wanted.items():
            comment, has_suggestion = self._comment(key, subject, lines)
            if comment is None:
                state.outside_diff.append(subject.name)
            elif len(comments) == MAX_COMMENTS:
                state.over_limit.append(subject.name)
            else:
                comments.append(comment)
                names.append(subject.name)
                suggested += [subject.name] if has_suggestion else []
        body = inline.render_review(len(comments), len(suggested), self._url)
        post_review(api, pull.number, self._commit, body, comments)
        state.commented += names
        state.suggested += suggested

    def _comment(self, key: str, subject: Subject, lines: CommentableLines) -> tuple[LineComment | None, bool]:
        """Also whether it has a suggestion."""
        edit = subject.edit if subject.edit and self._has_current_lines(subject.edit) else None
        if edit and inline.can_be_suggested(edit) and lines.allows(_path(edit), edit.first, edit.last):
            body = self._text(subject, as_suggestion=True)
            return LineComment(f"{key}/{_hash_of_lines(edit)}", _path(edit), edit.first, edit.last, body), True
        places = [(_path(quote), quote.lines[0], quote.lines[-1]) for quote in self._quotes(subject)]
        places += [(_path(edit), edit.first, edit.last)] if edit else []
        for path, first, last in places:
            if span := lines.clip(path, first, last):
                body = self._text(subject, as_suggestion=False)
                return LineComment(key, path, *span, body), False
        return None, False

    def _text(self, subject: Subject, *, as_suggestion: bool) -> str:
        links = self._bot.links(self._commit)
        return inline.render_comment(subject.item, subject.edit, self._url, links, as_suggestion=as_suggestion)

    def _has_suggestion(self, thread: ReviewThread) -> bool:
        """A thread cannot move, and a suggestion replaces the thread's own lines. So they must be the edit's."""
        subject = self.subjects.get(subject_of(thread))
        edit = subject.edit if subject else None
        if edit is None or thread.outdated or not inline.can_be_suggested(edit):
            return False
        is_in_place = thread.place == (self._commit, _path(edit), edit.first, edit.last)
        return (is_in_place and self._has_current_lines(edit)) or thread.key.endswith(f"/{_hash_of_lines(edit)}")

    def _has_current_lines(self, edit: Edit) -> bool:
        """Only if this debate read the edit's doc are its line numbers those of the debated commit."""
        return any(doc.path == edit.path and not doc.commit for doc in self._outcome.disclosure.material.design)

    def _quotes(self, subject: Subject) -> list[Quote]:
        return inline.quotes_to_sit_on(subject.item, self._commit) if subject.item else []


def _wants_a_thread(item: Item | None) -> bool:
    return item is None or (item.stands and not item.closed and not item.minor)


def _hash_of_lines(edit: Edit) -> str:
    return fingerprint(repr((edit.path, edit.old)))


def _path(place: Edit | Quote) -> str:
    return place.path.removeprefix("./")
