"""What the bot puts on a pull request, in terms of debates and replies."""

from typing import Any

from reviewbot.action.comments.body import compose, content_of, next_step, redrawn
from reviewbot.action.comments.state import BotReply, DebateState, LogRead
from reviewbot.action.github import calls
from reviewbot.action.github.client import GitHubError
from reviewbot.action.github.conversation import PullConversation
from reviewbot.action.job import Job
from reviewbot.action.rules.thread import RECORD, SHARE, Posted, Pull, Thread
from reviewbot.report.links import Links
from reviewbot.report.templates import render

LABELS = {
    SHARE: ("d93f0b", "Send the files in reviewbot's open request to the vendors that it names"),
    RECORD: ("0e8a16", "Write the consensus and the rulings in reviewbot's newest report to the decisions log"),
}


class Bot:
    def __init__(self, conversation: PullConversation, job: Job) -> None:
        self.conversation, self.job = conversation, job

    @property
    def thread(self) -> Thread:
        return self.conversation.thread

    @property
    def pull(self) -> Pull:
        return self.thread.pull

    def links(self, commit: str, log: LogRead | None = None) -> Links:
        if log:
            return Links(self.job.repository_url, commit, log.folder, log.commit, tuple(log.staged))
        return Links(self.job.repository_url, commit)

    def post(self, state: DebateState, content: str) -> Posted:
        body = compose(state, content, next_step(state, self.pull))
        return Posted(self.conversation.post(body), state)

    def answer(self, state: DebateState, content: str) -> Posted:
        """The first comment for a command."""
        posted = self.post(state, content)
        if not state.automatic:
            self.conversation.mark_answered(state.command.id)
        return posted

    def rewrite(self, posted: Posted, content: str | None = None, *, see: int | None = None, **changes: Any) -> Posted:
        """Change those fields of the state. The content stays unless it is given; the next step follows the state."""
        state = posted.state.model_copy(update=changes)
        content = content_of(posted.comment.body) if content is None else content
        body = compose(state, content, next_step(state, self.pull, see=see))
        return Posted(self.conversation.edit(posted.comment.id, body), state)

    def amend_report(self, posted: Posted, status: str = "", content: str | None = None, **changes: Any) -> Posted:
        amended, drawn = self.draft_report(posted, status, **changes)
        return self.rewrite(Posted(posted.comment, amended), drawn if content is None else content)

    def draft_report(self, posted: Posted, status: str = "", **changes: Any) -> tuple[DebateState, str]:
        """The state and the content that those changes to the report would give. What a person edited stays."""
        report = posted.report.changed(posted_at=posted.first_posted, **changes)
        state = posted.state.model_copy(update={"status": status or posted.state.status, "report": report})
        if report.shown is None or posted.report.folded or state.edited:
            return state, content_of(posted.comment.body)
        links = self.links(report.recordable.commit, state.log_read)
        return state, redrawn(state, posted.comment.body, links, self.pull)

    def reply(self, state: BotReply, content: str, next_step: str) -> None:
        self.conversation.post(compose(state, content, next_step))

    def where_things_stand(self, label: str = "", *, may_resume: bool = True) -> str:
        """The end of a reply: what can be done next, with that label if the reply is about one."""
        thread = self.thread
        request, posted = thread.open_request, thread.newest_report
        recordable = posted and not (posted.report.folded or posted.state.edited)

        def if_current(debate: Posted | None) -> Posted | None:
            offer, pull = debate.state.offer if debate and not debate.state.edited else None, thread.pull
            return debate if offer and pull.is_open and pull.is_still_at(offer) else None

        return render(
            "action/overview",
            pull=thread.pull,
            label=label,
            request=if_current(request),
            posted=posted if recordable else None,
            resumable=if_current(thread.resumable) if may_resume else None,
            staged=next((p.state for p in reversed(thread.debates) if p.state.offer), None),
            last=thread.debates[-1].state if thread.debates else None,
        )

    def create_labels(self) -> None:
        """People can also make them by hand, so a refusal is only a warning."""
        api = self.conversation.api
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

    def set_commit_status(self, state: DebateState) -> None:
        """It says whether the debate finished, never what a model thinks."""
        if not (state.has_commit_status and state.offer):
            return
        result, description = {
            "running": ("pending", "The debate is running"),
            "reported": ("success", "The debate finished"),
        }.get(state.status, ("error", "The debate did not finish"))
        try:
            calls.create_status(self.conversation.api, state.offer.head, result, description, state.run_url)
        except GitHubError as error:
            self.job.warn(f"The commit status was not set. {error}")
