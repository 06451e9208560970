"""Anthropic's Claude Code CLI."""

import json
from collections.abc import Iterable
from pathlib import Path

from reviewbot.channels.base import WORKSPACE_HEADER, Conversation
from reviewbot.channels.clis.base import Cli, Turn, option
from reviewbot.channels.clis.events import Events
from reviewbot.channels.clis.logins import read_settings
from reviewbot.channels.clis.prompting import SYSTEM_PROMPT
from reviewbot.channels.clouds import Bedrock, ClaudeOnVertex, Cloud, is_on
from reviewbot.errors import ChannelError

_PROMPT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_OWN_ADDRESS = "https://api.anthropic.com"
_CLOUD_SWITCHES = tuple(
    f"CLAUDE_CODE_USE_{name}"
    for name in ("BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD")
)


class Claude(Cli):
    program = "claude"
    package = "@anthropic-ai/claude-code"
    maker = "anthropic"
    default_model = "claude-opus-5-6"
    usual_keys = ("ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_AUTH_TOKEN")
    base_url_variable = "ANTHROPIC_BASE_URL"
    login_command = "claude auth login"
    running_totals = ("dollars",)
    clouds = (Bedrock, ClaudeOnVertex)

    @property
    def cloud(self) -> Cloud | None:
        """None where `env` passes its switch and there are no credentials: the CLI is then left to find its own."""
        if not (cloud := super().cloud) or cloud.switch != self._switch:
            return None
        found = cloud.credentials() or cloud.first(cloud.key_variable)
        return cloud if found or cloud.switch not in self.settings.env else None

    @property
    def _switch(self) -> str | None:
        """The variable that chooses a cloud. A channel with its own key follows only one that `env` names."""
        meant = (name for name in _CLOUD_SWITCHES if not self.settings.key_env or name in self.settings.env)
        return next((name for name in meant if is_on(name, self.host.environment)), None)

    @property
    def model(self) -> str:
        """The clouds get new models at different times, and the CLI knows which `opus` each one has."""
        passed = self.host.variables(self.settings.env).get("ANTHROPIC_MODEL")
        return self.settings.model or passed or ("opus" if self._switch else self.default_model)

    @property
    def key_names(self) -> tuple[str, ...]:
        return (self.cloud.key_variable,) if self.cloud else super().key_names

    @property
    def base_url(self) -> str:
        saved = self._saved_state(self.host.user_home).get("env") if self.uses_login and self.host.user_home else None
        gateway = saved.get(self.base_url_variable) if isinstance(saved, dict) else None
        return super().base_url or str(gateway or "").rstrip("/")

    @property
    def address(self) -> str:
        return super().address or (self._switch or "").removeprefix("CLAUDE_CODE_USE_")

    @property
    def efforts(self) -> tuple[str, ...]:
        return ("low", "medium", "high", "xhigh", "max")

    @property
    def takes_max_tokens(self) -> bool:
        return True

    @property
    def takes_workspace_id(self) -> bool:
        return True

    def obstacle(self) -> ChannelError | None:
        if self._switch and not self.cloud and self._switch not in self.settings.env:
            cause = f"`{self._switch}` names a cloud that `{self.name}` cannot sign in to."
            return ChannelError("missing", cause, f"Unset it, or set `channels.{self.name}.base_url` and `key_env`.")
        return super().obstacle()

    def has_login(self, user_home: Path) -> bool:
        in_a_keychain = "oauthAccount" in self._saved_state(user_home)
        return in_a_keychain or (self._users_folder(user_home) / ".credentials.json").is_file()

    def _users_folder(self, user_home: Path) -> Path:
        return Path(self.host.environment.get("CLAUDE_CONFIG_DIR") or user_home / ".claude")

    def _saved_state(self, user_home: Path) -> dict[str, object]:
        return read_settings(Path(self.host.environment.get("CLAUDE_CONFIG_DIR") or user_home, ".claude.json"))

    def session_files(self, session: str) -> Iterable[Path]:
        user_home = self.host.user_home if self.uses_login else None
        folder = self._users_folder(user_home) if user_home else self.home / ".claude"
        return folder.glob(f"projects/*/{session}.jsonl")

    def files(self) -> dict[str, str]:
        """In a person's HOME, `env` in `.claude.json` outranks ours, and could send the material elsewhere."""
        pinned = {name: "" for name in _CLOUD_SWITCHES if name not in self.settings.env}
        return {"pinned.json": json.dumps({"env": {**pinned, self.base_url_variable: self.base_url or _OWN_ADDRESS}})}

    def variables(self) -> dict[str, str]:
        direct = {**self._credentials(), self.base_url_variable: self.base_url}
        return {
            **(self.cloud_variables(self.cloud) if self.cloud else direct),
            "ANTHROPIC_CUSTOM_HEADERS": self._custom_headers(),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "1",
            "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(self.settings.max_tokens or ""),
            "API_TIMEOUT_MS": str(round(self.settings.timeout * 1000) + 60_000),
        }

    def _custom_headers(self) -> str:
        passed = self.host.variables(self.settings.env).get("ANTHROPIC_CUSTOM_HEADERS")
        workspace = self.settings.workspace_id and f"{WORKSPACE_HEADER}: {self.settings.workspace_id}"
        return "\n".join(filter(None, (passed, workspace)))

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
            *("--print", "--output-format", "stream-json", "--verbose"),
            *("--safe-mode", "--restricted", "--strict-mcp-config"),
            *("--disable-slash-commands", "--permission-mode", "dontAsk", "--tools", ""),
            *("--system-prompt", SYSTEM_PROMPT),
            *option("--settings", str(self.home / "pinned.json") if self.uses_login else ""),
            *("--model", self.model),
            *option("--effort", self.settings.effort),
            *option("--resume", conversation.resume),
        ]

    def read(self, events: Events, conversation: Conversation) -> Turn:
        result = events.last("result")
        if not result or result.get("is_error"):
            raise events.failure(result.get("result") or result.get("errors"), result.get("api_error_status"))
        usage = result.get("usage", {})
        prompt_tokens = sum(usage.get(count) or 0 for count in _PROMPT_COUNTS)
        return Turn(
            text=_whole_reply(events) or result.get("result", ""),
            session=result.get("session_id", ""),
            tokens=prompt_tokens + (usage.get("output_tokens") or 0),
            prompt_tokens=prompt_tokens,
            dollars=result.get("total_cost_usd"),
            model=next(iter(result.get("modelUsage", {})), ""),
        )


def _whole_reply(events: Events) -> str:
    """At the limit on tokens the CLI has the model continue, and its `result` holds only the last part."""
    earlier_parts, part, message_id = "", "", None
    for event in events:
        if event.get("type") == "assistant":
            message = event["message"]
            if message.get("id") != message_id:  # a retry replaces a message whose stream broke
                part, message_id = "", message.get("id")
            part += "".join(block["text"] for block in message["content"] if block["type"] == "text")
        elif event.get("type") == "user":  # the CLI's own request to continue, or else the refusal of a tool call
            earlier_parts, part = earlier_parts + part if event.get("isSynthetic") else "", ""
    return earlier_parts + part
