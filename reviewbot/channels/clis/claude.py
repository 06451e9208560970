"""Anthropic's Claude Code CLI."""

from pathlib import Path

from reviewbot.channels.base import Conversation
from reviewbot.channels.clis.base import Cli, Said, option
from reviewbot.channels.clis.events import Events
from reviewbot.channels.clis.logins import read_settings
from reviewbot.channels.clis.prompting import SYSTEM_PROMPT

_TOKEN_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")


class Claude(Cli):
    program = "claude"
    package = "@anthropic-ai/claude-code"
    maker = "anthropic"
    usual_keys = ("ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_AUTH_TOKEN")
    base_url_variable = "ANTHROPIC_BASE_URL"
    login_command = "claude auth login"
    running_totals = ("dollars",)

    def has_login(self, user_home: Path) -> bool:
        moved = self.host.environment.get("CLAUDE_CONFIG_DIR")
        if Path(moved or user_home / ".claude", ".credentials.json").is_file():
            return True
        return "oauthAccount" in read_settings(Path(moved or user_home, ".claude.json"))  # the token is in a keychain

    def variables(self) -> dict[str, str]:
        return {
            **self._credentials(),
            "ANTHROPIC_BASE_URL": self.base_url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "1",
            "API_TIMEOUT_MS": str(round(self.settings.timeout * 1000) + 60_000),
        }

    def _credentials(self) -> dict[str, str]:
        if self.key.startswith("sk-ant-oat"):  # a subscription's token, whichever secret it was pasted into
            return {"CLAUDE_CODE_OAUTH_TOKEN": self.key}
        if self.key_name:
            return {self.key_name if self.key_name in self.usual_keys else "ANTHROPIC_API_KEY": self.key}
        # Its login may be in a keychain and is renewed under a lock, so it runs in the person's own HOME.
        # `--safe-mode` and `--restricted` keep the rest of what is there out.
        return self.host.variables(["HOME", "CLAUDE_CONFIG_DIR"])

    def arguments(self, conversation: Conversation) -> list[str]:
        return [
            *("--print", "--output-format", "json", "--safe-mode", "--restricted", "--strict-mcp-config"),
            *("--disable-slash-commands", "--permission-mode", "dontAsk", "--tools", ""),
            *("--system-prompt", SYSTEM_PROMPT),
            *option("--model", self.model),
            *option("--resume", conversation.resume),
        ]

    def read(self, events: Events, conversation: Conversation) -> Said:
        result = events.last("result")
        if not result or result.get("is_error"):
            raise events.failure(result.get("result") or result.get("errors"), result.get("api_error_status"))
        return Said(
            text=result.get("result", ""),
            session=result.get("session_id", ""),
            tokens=sum(result.get("usage", {}).get(count) or 0 for count in _TOKEN_COUNTS),
            dollars=result.get("total_cost_usd"),
            model=next(iter(result.get("modelUsage", {})), ""),
        )
