"""Vendors' tokens, recognised by their prefix or shape."""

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

from reviewbot.material.redaction.detectors.base import Detector, Rule
from reviewbot.material.redaction.text import TOKEN_START, Pattern, lines_with, long_words
from reviewbot.material.redaction.values import is_real_token

_DENYLISTS = (
    (
        AWSKeyDetector.denylist[:1],
        lines_with("akia", "asia", "abia", "acca", "a3t"),
    ),  # the second also matches the name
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


class DetectSecretsDetector(Detector):
    """The vendor patterns of detect-secrets, with each match extended to the end of its token.

    Our own keyword, entropy, URL, JWT and key rules replace its rules, which miss part of a value and remove hashes.
    Its IP rule is left out because it matches version numbers, and its npm rule because it takes quadratic time.
    """

    secret_type = "Vendor Token"
    # Starting only where a token starts also keeps these patterns linear.
    rules = tuple(
        Rule(
            "token",
            where,
            Pattern(rf"{TOKEN_START} ((?:{'|'.join(regex.pattern for regex in denylist)}) [\w-]*)"),
            is_real_token,
        )
        for denylist, where in _DENYLISTS
    )


_PREFIXED = Pattern(
    TOKEN_START
    + r"""
    (?: sk- | [rs]k_ | whsec_ | xai- | gsk_ | pplx- | hf_ | r8_ | nvapi- | lsv2_ | pcsk_ | tvly-
      | gh[pousr]_ | github_pat_ | gl[a-z]{2,5}- | gl(?:c|sa)_ | npm_ | pypi- | rubygems_ | dckr_pat_
      | AKCp | ATATT | ATBB | bkua_ | CCIPAT_ | sq[apu]_ | sgp_ | pul- | sntry[su]_ | lin_api_ | PMAK- | NR[AI][KI]-
      | AIza | GOCSPX- | ya29\. | do[opr]_v1_ | dapi | hv[sbr]\. | dp\.[a-z]{2,4}\. | sbp_ | tskey- | LTAI | AKID
      | pscale_ | AGE-SECRET-KEY- | xox[a-z][.-] | xapp- | xkeysib- | shp[a-z]{2}_ | sq0[a-z]{3}- | ntn_
      | figd_ | HRKU- | waka_
      | (?:key|pat|api|sdk|tok|token|secret)[_-](?=(?:[a-z]{2,4}\d?[_-])?[\da-f-]{32}) )
    [\w-]{16,}+ (?>(?:\.[\w-]{16,}+)*) ={0,2}
    """
)
# An unlisted prefix that says what it is: `acme_live_`, `zed_sk_`.
_SELF_DESCRIBED = Pattern(
    r"""
    (?<![\w-]) (?!pk_) [a-z]{2,12}[_-] (?:live|sk|pat|api|key|token|secret)[_-] (?:[a-z\d]{1,6}_)?
    [A-Za-z\d]{20,}+ [\w-]*
    """
)
_PREFIXED_HEX = Pattern(
    r"""
    (?<![\w/.-])
      (?!(?:sha|md5|hash|u?u?id|req|run|job|msg|evt|user|org|trace|span|build|cache|commit|rev|te?mp|test|id)[\d_])
    [a-z][a-z\d]{1,9}_ (?:[a-z][a-z\d]{1,4}_)? [\da-f]{32,}+ (?:_[\da-f]{6,})? (?![\w/-]|\.\w)
    """
)
_SHAPED = Pattern(
    TOKEN_START
    + r"""
    (?: pat[A-Za-z\d]{14}\.[\da-f]{64}      # Airtable
      | [\w~.-]{3}\dQ~[\w~.-]{31,34}        # Microsoft Entra
      | [\da-f]{32}\.[A-Za-z\d]{16}\b )     # Zhipu
    """
)
_JWT = Pattern(TOKEN_START + r"eyJ[\w-]{8,}+={0,2} (?:\.[\w-]*+={0,2}){1,3} \.[\w+/-]{8,}+={0,2}")


class TokenDetector(Detector):
    secret_type = "Prefixed Token"
    rules = (
        Rule("token", long_words, _PREFIXED, is_real_token),
        Rule("token", long_words, _SELF_DESCRIBED, is_real_token),
        Rule("token", long_words, _PREFIXED_HEX, is_real_token),
        Rule("token", long_words, _SHAPED, is_real_token),
        Rule("token", lines_with("eyj"), _JWT),
        Rule("token", lines_with("/bot"), Pattern(r"/bot(\d{6,12}:[\w-]{30,})"), is_real_token),
    )
