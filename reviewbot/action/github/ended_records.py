"""Records whose pull request was merged or closed without starting a run, as happens on a fork."""

from reviewbot.action.github.client import Api
from reviewbot.action.github.conversation import PullConversation
from reviewbot.action.github.pulls import read_pull_state
from reviewbot.report.decisions import Record


def as_it_stands(api: Api, path: str, text: str) -> str:
    """A record's text as the merge or the close of its pull request leaves it. Any other text costs no call."""
    if not path.endswith(".md") or "reviewbot" not in text:
        return text
    from reviewbot.report.recording import settled  # slow to import, and most debates read no record

    record = Record(text)
    repository, _, number = record.pull.rpartition("/pull/")
    is_from_here = repository == f"/{api.owner}/{api.name}".lower() and number.isdecimal() and len(number) < 10
    pull = read_pull_state(api, int(number)) if is_from_here and record.follows_its_pull else None
    if pull and pull.merged_into_default:
        newest = PullConversation(api, int(number), None).thread.newest_report
        return settled(text, "accepted", newest.report.outcome if newest else None)
    return settled(text, "withdrawn", None) if pull and pull.state == "closed" else text
