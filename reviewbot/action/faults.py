"""A fault of ours ends in a message on the pull request and a red job, like any other failure."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import reviewbot
from reviewbot.action.github.client import Api
from reviewbot.action.github.conversation import post_unless_last
from reviewbot.action.job import Job
from reviewbot.errors import ReviewbotError
from reviewbot.report.templates import render


class OwnFaultError(ReviewbotError):
    def __init__(self, what: str) -> None:
        super().__init__(f"reviewbot itself failed ({what}).", "Please report this to reviewbot's maintainers.")


@contextmanager
def naming_own_faults() -> Iterator[None]:
    """Only the exception's type and place are kept. Its words could hold a key, or text that nobody redacted."""
    try:
        yield
    except ReviewbotError:
        raise
    except Exception as error:
        package = Path(reviewbot.__file__).parent
        frames = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        places = [f"{file.relative_to(package)}:{line}" for file, line in frames if file.is_relative_to(package)]
        raise OwnFaultError(f"{type(error).__name__} at {places[-1]}") from error


@contextmanager
def ending_in_a_message(api: Api, job: Job) -> Iterator[None]:
    """For what no handler could answer. It needs no Thread, as reading one may be what fails."""
    try:
        with naming_own_faults():
            yield
    except ReviewbotError as error:
        job.fail(error)
        if isinstance(error, OwnFaultError) and job.pull_number:
            try:
                with naming_own_faults():
                    post_unless_last(api, job.pull_number, render("action/own_fault", error=error))
            except ReviewbotError as second:
                job.warn(f"The error could not be posted on the pull request. {second.cause}")
