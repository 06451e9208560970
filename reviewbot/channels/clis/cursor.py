"""Cursor's CLI, which reaches several makers' models. Written from its documentation, and not tested live."""

import json
from pathlib import Path

from reviewbot.channels.base import Conversation
from reviewbot.channels.clis.base import Cli, Turn, option
from reviewbot.channels.clis.events import Events, parse_event
from reviewbot.channels.clis.logins import read_settings
from reviewbot.channels.host import Host
from reviewbot.config import Config
from reviewbot.errors import ConfigError

_SETTINGS = {
    "version": 1,
    "editor": {"vimMode": False},
    "permissions": {
        "allow": [],
        "deny": ["Shell(*)", "Write(**)", "Write(/**)", "Read(**)", "Read(/**)", "WebFetch(*)", "Mcp(*:*)"],
    },
}
_TOKEN_COUNTS = ("inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens")


class Cursor(Cli):
    program = "cursor-agent"  # also installed as `agent`, a name that other programs take too
    default_model = "composer-2.5"
    usual_keys = ("CURSOR_API_KEY",)
    login_command = "cursor-agent login"
    login_files = (".config/cursor/auth.json", ".cursor/auth.json")
    attaches_mentions = True
    note = "Untested against the real program."

    def __init__(self, name: str, config: Config, host: Host) -> None:
        super().__init__(name, config, host)
        if self.settings.base_url:
            raise ConfigError("Cursor's CLI talks only to Cursor.", f"Remove `channels.{name}.base_url`.")

    @property
    def address(self) -> str:
        return super().address or "cursor.sh"

    def how_to_install(self) -> str:
        when = " in an earlier step of the job" if self.host.in_action else ""
        return f"Install `cursor-agent` with Cursor's own installer{when}."

    def has_login(self, user_home: Path) -> bool:
        return super().has_login(user_home) or bool(_account(user_home))

    def files(self) -> dict[str, str]:
        account = _account(self.host.user_home) if self.host.user_home and not self.key else {}
        return {".cursor/cli-config.json": json.dumps({**_SETTINGS, **account})}

    def variables(self) -> dict[str, str]:
        return {"CURSOR_API_KEY": self.key}

    def arguments(self, conversation: Conversation) -> list[str]:
        return [
            *("-p", "--output-format", "stream-json", "--mode", "ask", "--model", self.model),
            *("--trust", "--workspace", str(self.host.stage)),
            *option("--resume", conversation.resume),
        ]

    def is_last_line(self, line: bytes) -> bool:
        return parse_event(line).get("type") == "result"

    def read(self, events: Events, conversation: Conversation) -> Turn:
        result, start = events.last("result"), events.last("system")
        if not result or result.get("is_error"):
            raise events.failure(result.get("result"))
        # Even in `ask` mode the answer may be filed as a plan, with only a line of preamble as the result.
        calls = [event["tool_call"].get("createPlanToolCall", {}) for event in events.of("tool_call")]
        plans = [plan for call in calls if (plan := call.get("args", {}).get("plan"))]
        text = result.get("result") or ""
        return Turn(
            text=plans[-1] if plans and "{" not in text else text,
            session=result.get("session_id") or start.get("session_id", ""),
            tokens=sum(result.get("usage", {}).get(count, 0) for count in _TOKEN_COUNTS),
        )


def _account(user_home: Path) -> dict[str, object]:
    account = read_settings(user_home / ".cursor" / "cli-config.json").get("authInfo")
    return {"authInfo": account} if account else {}
