"""GitHub's Copilot CLI, which reaches several makers' models."""

import json
from pathlib import Path

from reviewbot.channels.base import RECORD_TOKEN, Conversation
from reviewbot.channels.clis.base import Cli, Turn, option
from reviewbot.channels.clis.events import Events, parse_event
from reviewbot.channels.clis.logins import read_settings
from reviewbot.channels.faults import FailureError
from reviewbot.config import EFFORTS

_LOGIN_FIELDS = ("loggedInUsers", "lastLoggedInUser", "copilotTokens", "authTokens")
_HOST_VARIABLES = ("COPILOT_GH_HOST", "GH_HOST")
_FILTERED = "The model returned no content because the response was blocked"  # it says so as the model's reply


class Copilot(Cli):
    program = "copilot"
    package = "@github/copilot"
    default_model = "gpt-6.1-sol"
    usual_keys = ("COPILOT_GITHUB_TOKEN",)
    login_command = "copilot login"
    running_totals = ("tokens", "prompt_tokens")
    session_glob = ".copilot/session-state/{id}/**/*"
    model_hint = "; `copilot help config` lists the names, but some of them are retired"

    @property
    def address(self) -> str:
        github = next(iter(self.host.variables(_HOST_VARIABLES).values()), "github.com")
        return super().address or ("githubcopilot.com" if github == "github.com" else github)

    @property
    def efforts(self) -> tuple[str, ...]:
        return EFFORTS

    @property
    def takes_max_tokens(self) -> bool:
        return bool(self.base_url)

    @property
    def key_names(self) -> tuple[str, ...]:
        if self.settings.key_env:
            return (self.settings.key_env,)
        if self.base_url:  # somebody else's server gets no GitHub token
            return ("COPILOT_PROVIDER_API_KEY",)
        roles = self.config.roles
        configured = self.name in (*self.config.channels, *roles.attacker, *roles.defender, *roles.judge)
        return (*self.usual_keys, "GITHUB_TOKEN") if configured and self.host.in_action else self.usual_keys

    @property
    def forbidden_tokens(self) -> tuple[str, ...]:
        return super().forbidden_tokens if self.base_url else (RECORD_TOKEN,)

    def has_login(self, user_home: Path) -> bool:
        return any(self._login(user_home).values())

    def _login(self, user_home: Path) -> dict[str, object]:
        """Its login shares a file with plugins and trusted folders, so only these fields are lent."""
        settings = read_settings(self.users_file(user_home, ".copilot/config.json"))
        return {field: settings[field] for field in _LOGIN_FIELDS if field in settings}

    def files(self) -> dict[str, str]:
        login = self._login(self.host.user_home) if self.host.user_home and not self.key else {}
        return {
            ".copilot/config.json": json.dumps(login),
            ".copilot/settings.json": json.dumps({"disableAllHooks": True}),
        }

    def variables(self) -> dict[str, str]:
        if not self.base_url:
            return {"COPILOT_GITHUB_TOKEN": self.key, **self.host.variables(_HOST_VARIABLES)}
        return {
            "COPILOT_PROVIDER_API_KEY": self.key,
            "COPILOT_PROVIDER_BASE_URL": f"{self.base_url}/v1",
            "COPILOT_PROVIDER_MAX_OUTPUT_TOKENS": str(self.settings.max_tokens or ""),
            "COPILOT_OFFLINE": "true",
        }

    def arguments(self, conversation: Conversation) -> list[str]:
        return [
            *("--output-format", "json", "--model", self.model),
            "--available-tools=none",  # an empty value would offer every tool
            *("--disallow-temp-dir", "--no-custom-instructions", "--disable-builtin-mcps", "--no-ask-user"),
            *("--no-auto-update", "--no-remote-export", "--disable-client-telemetry"),
            *("--usage-output-file", str(conversation.folder / "usage.json")),
            *option("--reasoning-effort", self.settings.effort),
            *option("--resume", conversation.resume),
        ]

    def is_last_line(self, line: bytes) -> bool:
        """Its own retries cannot be bounded and take a minute, so it is stopped at the first, and ours take over."""
        event = parse_event(line)
        status = event.get("data", {}).get("statusCode") if event.get("type") == "model.call_failure" else None
        return isinstance(status, int) and (status == 429 or status >= 500)

    def read(self, events: Events, conversation: Conversation) -> Turn:
        if events.finished.code or not (result := events.last("result")):
            error = (events.last("session.error") or events.last("model.call_failure")).get("data", {})
            raise events.failure(error.get("message") or error.get("errorMessage"), error.get("statusCode"))
        text = events.last("assistant.message").get("data", {}).get("content", "")
        if text.startswith(_FILTERED):
            raise FailureError("policy", text)
        metrics = read_settings(conversation.folder / "usage.json").get("modelMetrics", {})
        return Turn(
            text=_cut_off_parts(events) + text,
            session=result.get("sessionId", ""),
            tokens=sum(model["usage"]["inputTokens"] + model["usage"]["outputTokens"] for model in metrics.values()),
            prompt_tokens=sum(model["usage"]["inputTokens"] for model in metrics.values()),
            model=next(iter(metrics), ""),
        )


def _cut_off_parts(events: Events) -> str:
    """At the limit on tokens it has the model continue. The earlier parts of the reply appear only as deltas."""
    parts: list[str] = []
    deltas: list[str] = []
    before_last_message = ""
    for event in events:
        kind, data = event.get("type"), event.get("data", {})
        if kind == "assistant.message_delta":
            deltas.append(data["deltaContent"])
        elif kind == "model.call_finished":
            parts += ["".join(deltas)] if data.get("outcome") == "success" else []
            deltas = []
        elif kind == "assistant.message":
            before_last_message, parts = "".join(parts[:-1]), []
    return before_last_message
