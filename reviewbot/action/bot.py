"""What the bot puts on a pull request, in terms of debates and replies."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from reviewbot.action.comments.body import (
    appendix_in,
    content_of,
    fold_away,
    report_pages,
    with_next_step,
)
from reviewbot.action.comments.markers import MAX_COMMENT_CHARACTERS, pack, seal_page
from reviewbot.action.comments.next_steps import steps_for, steps_for_reply
from reviewbot.action.comments.state import BotReply, DebateState, State
from reviewbot.action.github import calls
from reviewbot.action.github.client import GitHubError
from reviewbot.action.github.conversation import GoneError, PullConversation
from reviewbot.action.job import Job
from reviewbot.action.rules.thread import DEBATED, RECORD, SHARE, Comment, Posted, Pull, Thread
from reviewbot.report.links import Links

LABELS = {
    SHARE: ("d93f0b", "Send the files in reviewbot's open request to the vendors that it names"),
    RECORD: ("0e8a16", "Write the record and open the issues that reviewbot's newest report lists"),
    DEBATED: ("ededed", "reviewbot has debated this pull request, and will update its record when it is merged"),
}


class Bot:
    def __init__(self, conversation: PullConversation, job: Job) -> None:
        self.conversation, self.job = conversation, job
        self._has_created_labels = False

    @property
    def thread(self) -> Thread:
        return self.conversation.thread

    @property
    def pull(self) -> Pull:
        return self.thread.pull

    def links(self, commit: str) -> Links:
        return Links(self.job.repository_url, commit)

    def answer(self, state: DebateState, content: str) -> Posted:
        """The first comment for a command."""
        posted = self.write(None, state, [with_next_step(content, steps_for(state, self.pull))])
        if not state.automatic:
            self.conversation.mark_answered(state.command.id)
        return posted

    def mark_answered(self, command: Comment) -> None:
        """Unless the same comment also asks for a debate, which would then never start."""
        if command.may_get_mark:
            self.conversation.mark_answered(command.id)

    def rewrite(self, posted: Posted, content: str | None = None, **changes: Any) -> Posted:
        """Change those fields of the state. The content stays unless it is given; the next step follows the state."""
        state = posted.state.model_copy(update=changes)
        content = content_of(posted.comment.body) if content is None else content
        return self.write(posted.comment, state, [with_next_step(content, steps_for(state, self.pull))])

    def amend_report(self, posted: Posted, status: str = "", **changes: Any) -> Posted:
        """Change those fields of the report, and draw it again. A text that a person has edited stays as it is."""
        report = posted.report.changed(**changes | {"posted_at": posted.first_posted})
        state = posted.state.model_copy(update={"status": status or posted.state.status, "report": report})
        if state.edited or posted.report.folded:
            content = content_of(posted.comment.body)
            is_folded_now = report.folded and not posted.report.folded
            content = fold_away(content, "An earlier debate.", "") if is_folded_now else content
            text = with_next_step(content, steps_for(state, self.pull))
            return Posted(self._write(posted.comment, state, text), state)
        links = self.links(report.outcome.disclosure.material.commit)
        return self.write(
            posted.comment, state, report_pages(state, self.pull, links, appendix_in(posted.comment.body))
        )

    def write(self, comment: Comment | None, state: DebateState, pages: Sequence[str]) -> Posted:
        """A debate's text, in its own comment or a new one. That is written last, once all that it needs is there."""
        existing = self.thread.pages_of(state)
        no_longer_needed = ["*The report no longer goes on here.*"] * (max(existing, default=-1) + 2 - len(pages))
        for number, text in enumerate([*pages[1:], *no_longer_needed]):
            self._edit_or_post(existing.get(number), seal_page(state.command.id, number, text))
        state = state.model_copy(update={"more_pages": len(pages) - 1})
        return Posted(self._write(comment, state, pages[0]), state)

    def reply(self, state: BotReply, content: str, label: str = "", *, instead_of: Comment | None = None) -> None:
        """It ends with what can be done next, with that label if the reply is about one."""
        steps = steps_for_reply(self.thread, label, may_resume=state.to != "resume")
        self._write(instead_of, state, with_next_step(content, steps))

    def _write(self, comment: Comment | None, state: State, text: str) -> Comment:
        if len(text) > MAX_COMMENT_CHARACTERS - 1_000:  # only a person's edit can have made it so long
            text, state = "*This text is too long for a comment.*", state.model_copy(update={"edited": True})
        packed = pack(state, text)
        present = {other.part[0] for other in self.thread.comments if other.part}
        unused = [other for other in self.thread.unused_parts if other.part and other.part[0] not in packed.parts]
        for name, part in packed.parts.items():
            if name not in present:
                self._edit_or_post(unused.pop(0) if unused else None, part)
        body = packed.seal(text)
        return self.conversation.edit(comment.id, body) if comment else self.conversation.post(body)

    def _edit_or_post(self, comment: Comment | None, body: str) -> None:
        with suppress(GoneError):
            if comment:
                if comment.body.strip() != body.strip():
                    self.conversation.edit(comment.id, body)
                return
        self.conversation.post(body)

    def create_labels(self) -> None:
        """People can also make them by hand, so a refusal is only a warning."""
        if self._has_created_labels:
            return
        api, self._has_created_labels = self.conversation.api, True
        try:
            existing = {label["name"].lower() for label in calls.list_labels(api)}
        except GitHubError as error:
            self.job.warn(f"The labels could not be listed. {error.cause}")
            return
        for name, (color, description) in LABELS.items():
            try:
                if name not in existing:
                    calls.create_label(api, name, color, description)
            except GitHubError as error:
                if error.status != 422:  # it exists by now
                    self.job.warn(f"{error.cause} Create the label `{name}` by hand, or grant `issues: write`.")

    def mark_debated(self) -> None:
        """The starter workflow runs at a merge only with this label. Failing to add it is only a warning."""
        if self.pull.has_debated_label:
            return
        self.create_labels()
        try:
            self.conversation.add_debated_label()
        except GitHubError as error:
            self.job.warn(f"{error.cause} Add the label `{DEBATED}` by hand, so that the merge starts a run.")

    def set_commit_status(self, state: DebateState) -> None:
        """It says whether the debate finished, never what a model thinks."""
        if not (state.has_commit_status and state.staged):
            return
        result, description = {
            "running": ("pending", "The debate is running"),
            "reported": ("success", "The debate finished"),
        }.get(state.status, ("error", "The debate did not finish"))
        try:
            calls.create_status(self.conversation.api, state.staged.head, result, description, state.run_url)
        except GitHubError as error:
            self.job.warn(f"The commit status was not set. {error}")
