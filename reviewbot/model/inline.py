"""What a report on a pull request remembers about its comments on the lines."""

from typing import Literal

from reviewbot.value import Value

WhyUnread = Literal["edited", "too-long", "too-many", "command", "late", "lost"]


class UnreadReply(Value):
    """A reply in a finding's thread, by the author or a maintainer, that the models were not given."""

    item: str
    by: str
    url: str
    why: WhyUnread


class OnLines(Value):
    """A name is a finding's id, or that of one of refine's changes, such as C1."""

    opens_threads: bool = True  # with `inline = false`, only the threads of earlier debates are kept up to date
    replies_taken: list[int] = []  # the ids of the replies that have become answers
    due: bool = False  # the comments have yet to be posted, so the next run tries
    commented: list[str] = []  # the names that have a thread
    suggested: list[str] = []  # those whose thread has a suggestion
    outside_diff: list[str] = []
    over_limit: list[str] = []
    has_old_changes: bool = False  # an earlier refine's threads no longer apply, so they are to be resolved
    pushed: bool = False  # the pull request had a newer commit by the time that they were posted
    problem: str = ""  # why GitHub did not take them
    unread: list[UnreadReply] = []
