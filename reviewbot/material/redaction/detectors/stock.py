"""detect-secrets' vendor detectors, run by position and carried to the end of the token.

Its keyword, entropy, URL, JWT and key rules are left out for ours, which find the whole value and spare hashes.
So is its IP rule, which takes version numbers, and its npm rule, which is quadratic.
"""

from detect_secrets.plugins.aws import AWSKeyDetector
from detect_secrets.plugins.discord import DiscordBotTokenDetector
from detect_secrets.plugins.github_token import GitHubTokenDetector
from detect_secrets.plugins.gitlab_token import GitLabTokenDetector
from detect_secrets.plugins.mailchimp import MailchimpDetector
from detect_secrets.plugins.openai import OpenAIDetector
from detect_secrets.plugins.pypi_token import PypiTokenDetector
from detect_secrets.plugins.sendgrid import SendGridDetector
from detect_secrets.plugins.slack import SlackDetector
from detect_secrets.plugins.square_oauth import SquareOAuthDetector
from detect_secrets.plugins.stripe import StripeDetector
from detect_secrets.plugins.telegram_token import TelegramBotTokenDetector
from detect_secrets.plugins.twilio import TwilioKeyDetector

from reviewbot.material.redaction.detector import Detector, Rule
from reviewbot.material.redaction.pattern import TOKEN_START, Pattern
from reviewbot.material.redaction.text import lines_with, long_words
from reviewbot.material.redaction.values import is_issued

_DENYLISTS = (
    (AWSKeyDetector.denylist[:1], lines_with("akia", "asia", "abia", "acca", "a3t")),  # the second takes in the name
    (DiscordBotTokenDetector.denylist, long_words),
    (GitHubTokenDetector.denylist, lines_with("ghp_", "gho_", "ghu_", "ghs_", "ghr_")),
    (GitLabTokenDetector.denylist, long_words),
    (MailchimpDetector.denylist, long_words),
    (OpenAIDetector.denylist, lines_with("t3blbkfj")),
    (PypiTokenDetector.denylist, lines_with("pypi-age")),
    (SendGridDetector.denylist, lines_with("sg.")),
    (SlackDetector.denylist, lines_with("xox", "hooks.slack.com")),
    (SquareOAuthDetector.denylist, lines_with("sq0csp-")),
    (StripeDetector.denylist, lines_with("k_live_")),
    (TelegramBotTokenDetector.denylist, long_words),
    (TwilioKeyDetector.denylist, long_words),
)


class StockDetector(Detector):
    secret_type = "Vendor Token"
    # Starting only where a token starts also keeps these patterns linear.
    rules = tuple(
        Rule(
            "token",
            where,
            Pattern(rf"{TOKEN_START} ((?:{'|'.join(regex.pattern for regex in denylist)}) [\w-]*)"),
            is_issued,
        )
        for denylist, where in _DENYLISTS
    )
