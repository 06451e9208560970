"""What the bot puts on a pull request, in terms of debates and replies."""

from typing import Any

from reviewbot.action.comments import body as comment
from reviewbot.action.comments.state import BotReply, Debate
from reviewbot.action.github.client import GitHubError
from reviewbot.action.github.conversation import PullConversation
from reviewbot.action.job import Job
from reviewbot.action.rules.thread import RECORD, SHARE, Posted, Pull, Thread
from reviewbot.report.links import Links

LABELS = {
    SHARE: ("d93f0b", "Send the files in reviewbot's open request to the vendors that it names"),
    RECORD: ("0e8a16", "Write the verified consensus of reviewbot's newest report to the decisions log"),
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

    def links(self, commit: str) -> Links:
        return Links(self.job.repository_url, commit)

    def post(self, state: Debate, content: str) -> Posted:
        body = comment.compose(state, content, comment.next_step(state, self.pull))
        return Posted(self.conversation.post(body), state)

    def answer(self, state: Debate, content: str) -> Posted:
        """The first comment for a command."""
        posted = self.post(state, content)
        self.conversation.mark_answered(state.command.id)
        return posted

    def rewrite(self, posted: Posted, content: str | None = None, *, see: int | None = None, **changes: Any) -> Posted:
        """Change those fields of the state. The content stays unless it is given; the next step follows the state."""
        state = posted.state.model_copy(update=changes)
        content = comment.content_of(posted.comment.body) if content is None else content
        body = comment.compose(state, content, comment.next_step(state, self.pull, see=see))
        return Posted(self.conversation.edit(posted.comment.id, body), state)

    def amend_report(self, posted: Posted, status: str = "", content: str | None = None, **changes: Any) -> Posted:
        report = posted.report.model_copy(update={"posted_at": posted.first_posted, **changes})
        return self.rewrite(posted, content, status=status or posted.state.status, report=report)

    def reply(self, state: BotReply, content: str, next_step: str) -> None:
        self.conversation.post(comment.compose(state, content, next_step))

    def create_labels(self) -> None:
        """People can also make them by hand, so a refusal is only a warning."""
        api = self.conversation.api
        try:
            existing = {label["name"].lower() for label in api.pages("/labels")}
        except GitHubError as error:
            self.job.warn(f"The labels could not be listed. {error.cause}")
            return
        for name, (color, description) in LABELS.items():
            try:
                if name not in existing:
                    api.call("POST", "/labels", name=name, color=color, description=description)
            except GitHubError as error:
                if error.status != 422:  # it exists by now
                    self.job.warn(f"{error.cause} Create the label `{name}` by hand, or grant `issues: write`.")

    def set_commit_status(self, state: Debate) -> None:
        """It says whether the debate finished, never what a model thinks."""
        if not (state.has_commit_status and state.offer):
            return
        result, description = {
            "running": ("pending", "The debate is running"),
            "reported": ("success", "The debate finished"),
        }.get(state.status, ("error", "The debate did not finish"))
        fields = {"state": result, "description": description, "context": "reviewbot", "target_url": state.run_url}
        try:
            self.conversation.api.call("POST", f"/statuses/{state.offer.head}", **fields)
        except GitHubError as error:
            self.job.warn(f"The commit status was not set. {error}")
