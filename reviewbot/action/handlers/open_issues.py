"""The destination `issue`: one issue for each confirmed follow-up, however often a job is run."""

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import Report
from reviewbot.action.github.client import GitHubError, raise_if_transient
from reviewbot.action.github.issues import BotIssues, IssuesDisabledError
from reviewbot.errors import ReviewbotError
from reviewbot.model.item import FollowUp
from reviewbot.model.outcome import Outcome
from reviewbot.report.recording import Confirmation, issue_key, render_issue


def open_issues(bot: Bot, report: Report, outcome: Outcome, confirmation: Confirmation) -> list[ReviewbotError]:
    """Notes each follow-up on its item in `outcome`, and returns what went wrong."""
    pull, links = bot.pull, bot.links(outcome.disclosure.material.commit)
    issues = BotIssues(bot.conversation.api, pull.created)
    for item in (item for item in outcome.all_items if item.id in report.confirmed_issues):
        try:
            if not pull.has_issues:
                raise IssuesDisabledError
            key = f"{pull.number}-{issue_key(outcome, item)}"
            issue = issues.open_once(key, *render_issue(item, confirmation, links))
        except IssuesDisabledError:
            item.follow_up = FollowUp()
        except GitHubError as error:
            raise_if_transient(error)
            return [ReviewbotError(f"No issue was opened for {item.id}. {error.cause}", error.next_step)]
        else:
            item.follow_up = FollowUp(number=issue.number, url=issue.url)
            bot.job.log(f"Issue {issue.number} tracks {item.id}.")
    return []
