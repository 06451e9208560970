"""xAI's Grok CLI."""

from reviewbot.channels.base import Conversation
from reviewbot.channels.clis.base import Cli, Turn, option
from reviewbot.channels.clis.events import Events
from reviewbot.channels.clis.prompting import SYSTEM_PROMPT
from reviewbot.channels.faults import FailureError

_OFF = (
    *("TELEMETRY_ENABLED", "TELEMETRY_TRACE_UPLOAD", "MEMORY", "TITLE_REFRESH", "TURN_SUMMARY"),
    *("MAX_RETRIES", "TURN_TRANSIENT_RETRY"),
)


class Grok(Cli):
    program = "grok"
    package = "@xai-official/grok"
    maker = "xai"
    default_model = "grok-4.6"
    usual_keys = ("XAI_API_KEY", "GROK_API_KEY")
    base_url_variable = "GROK_XAI_API_BASE_URL"
    login_command = "grok login"
    login_files = (".grok/auth.json",)
    attaches_mentions = True
    session_glob = ".grok/sessions/*/{id}/**/*"

    @property
    def efforts(self) -> tuple[str, ...]:
        return ("low", "medium", "high", "xhigh")

    def files(self) -> dict[str, str]:
        return {".grok/config.toml": "features.remote_fetch = false\n"}

    def variables(self) -> dict[str, str]:
        address = self.base_url and f"{self.base_url}/v1"
        return {
            "XAI_API_KEY": self.key,
            "GROK_XAI_API_BASE_URL": address,
            "GROK_CLI_CHAT_PROXY_BASE_URL": address,  # where a login's calls go
            "GROK_DISABLE_AUTOUPDATER": "1",
            **{f"GROK_{switch}": "0" for switch in _OFF},
        }

    def arguments(self, conversation: Conversation) -> list[str]:
        return [
            *("--prompt-file", str(conversation.prompt_file), "--verbatim", "--output-format", "json"),
            *("--permission-mode", "dontAsk", "--disable-web-search", "--no-subagents", "--no-plan"),
            # An empty list would offer every tool, so one is allowed and then taken away.
            *("--tools", "read_file", "--disallowed-tools", "read_file,search_tool,use_tool"),
            *("--system-prompt-override", SYSTEM_PROMPT),
            *("--model", self.model),
            *option("--reasoning-effort", self.settings.effort),
            *option("--resume", conversation.resume),
        ]

    def read(self, events: Events, conversation: Conversation) -> Turn:
        if not (result := events.last(None)):
            raise events.failure(events.last("error").get("message"))
        if result.get("stopReason") == "refusal":
            raise FailureError("policy", result["text"])
        usage = result.get("usage", {})
        return Turn(
            text=result["text"],
            session=result.get("sessionId", ""),
            tokens=usage.get("total_tokens"),
            prompt_tokens=(usage.get("total_tokens") or 0) - (usage.get("output_tokens") or 0),
            dollars=result.get("total_cost_usd"),
            model=next(iter(result.get("modelUsage", {})), ""),
        )
