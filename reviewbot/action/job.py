"""The runner's side: what it tells a job, and the log, summary and outputs that it takes back."""

import json
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from reviewbot.errors import InputError, ReviewbotError
from reviewbot.model.item import CATEGORIES
from reviewbot.model.outcome import Outcome
from reviewbot.report.escape import inline, plain

MAX_SUMMARY_BYTES = 1024 * 1024

# When a run does several things, the last of these that applies is its status.
JobStatus = Literal["idle", "refused", "requested", "recorded", "incomplete", "complete"]


class Trigger(NamedTuple):
    """What is taken from the event. Nothing else in it is trusted to be current."""

    pull_number: int | None
    woken_by: int | None = None  # a comment
    as_posted: str | None = None  # that comment's text, before any edit
    made_ready: bool = False  # the pull request was opened, or left draft


class Job:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self.repository, self.token = self._required("GITHUB_REPOSITORY"), self._required("GITHUB_TOKEN")
        self.record_token = environment.get("REVIEWBOT_RECORD_TOKEN", "").strip() or self.token
        self.api_url = environment.get("GITHUB_API_URL") or "https://api.github.com"
        server = environment.get("GITHUB_SERVER_URL") or "https://github.com"
        self.repository_url = f"{server.rstrip('/')}/{self.repository}"
        run = environment.get("GITHUB_RUN_ID")
        self.run_url = f"{self.repository_url}/actions" + (f"/runs/{run}" if run else "")
        self.temporary = Path(environment.get("RUNNER_TEMP") or tempfile.gettempdir())
        self.pull_number, self.woken_by, self.as_posted, self.made_ready = self._read_event()
        self.status: JobStatus = "idle"
        self.exit_code = 0
        self._outputs = dict.fromkeys(map(str, CATEGORIES), "0") | {"report-path": ""}
        self._counted = False
        self.summary_room = MAX_SUMMARY_BYTES

    def log(self, text: str) -> None:
        print(plain(text), flush=True)

    def warn(self, text: str) -> None:
        _annotate("warning", text)

    def did(self, result: JobStatus) -> None:
        self.status = max(self.status, result, key=get_args(JobStatus).index)

    def fail(self, error: ReviewbotError, result: JobStatus = "incomplete") -> None:
        _annotate("error", str(error))
        self.summarise(f"**reviewbot did not finish.** {inline(str(error))}")
        self.did(result)
        self.exit_code = max(self.exit_code, error.exit_code)

    def summarise(self, markdown: str) -> None:
        """The runner drops a summary that passes its limit, so what would pass it is left out."""
        text = f"{markdown}\n\n"
        if (size := len(text.encode())) <= self.summary_room:
            self.summary_room -= size
            self._append("GITHUB_STEP_SUMMARY", text)

    def count(self, outcome: Outcome, report_path: str) -> None:
        self._outputs = {category: str(len(outcome.still_open(category))) for category in CATEGORIES}
        self._outputs["report-path"] = report_path
        self._counted = True

    def count_unless_debated(self, last: Outcome | None) -> None:
        """A run that held no debate counts what still stands from the last one."""
        if last and not self._counted:
            self.count(last, "")

    def finish(self) -> int:
        outputs = {"status": self.status, **self._outputs}
        self._append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
        self.log("There is nothing more to do." if self.status == "idle" else f"Status: {self.status}.")
        return self.exit_code

    def _append(self, variable: str, text: str) -> None:
        try:
            if path := self.environment.get(variable):
                with Path(path).open("a", encoding="utf-8") as file:
                    file.write(text)
        except OSError as error:
            self.warn(f"{variable} could not be written ({error.strerror}).")

    def _required(self, variable: str) -> str:
        if value := self.environment.get(variable, "").strip():
            return value
        raise InputError(f"`{variable}` is not set.", "`reviewbot action` runs in a workflow; see `reviewbot init`.")

    def _read_event(self) -> Trigger:
        try:
            event = json.loads(Path(self._required("GITHUB_EVENT_PATH")).read_bytes())
            issue = event.get("issue", {})
            pull = issue if "pull_request" in issue else event.get("pull_request")
            number, action = int(pull["number"]) if pull else None, event.get("action")
            if comment := event.get("comment"):
                return Trigger(number, int(comment["id"]), comment.get("body") if action == "created" else None)
            return Trigger(number, made_ready=action in ("opened", "ready_for_review"))
        except (OSError, ValueError, AttributeError, KeyError, TypeError):
            raise InputError("`GITHUB_EVENT_PATH` names no readable event.", "Run this from a workflow.") from None


def _annotate(level: str, text: str) -> None:
    """Our own workflow command. Its message stays on one line, where nothing in it can start another."""
    print(f"::{level}::" + re.sub(r"\s+", " ", plain(text)).replace("%", "%25"), flush=True)
