"""Google's Gemini CLI."""

import json
from pathlib import Path

from reviewbot.channels.base import BaseChannel, Conversation
from reviewbot.channels.clis.base import Cli, Turn, option
from reviewbot.channels.clis.events import Events
from reviewbot.channels.clis.prompting import SYSTEM_PROMPT
from reviewbot.channels.clouds import GeminiOnVertex

_SETTINGS = {
    # With no tool at all it sends an empty declaration, which Google's API has been reported to refuse.
    # This one lists its own empty folder. Plan mode is no substitute: without a terminal the model may leave it.
    "tools": {"core": ["list_directory"]},
    "general": {"maxAttempts": 1, "enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "context": {"memoryBoundaryMarkers": []},  # or it looks for GEMINI.md upwards, as far as a repository's root
    "model": {"disableLoopDetection": True},  # it cuts off a reply that repeats itself, as quotes in JSON may
    "privacy": {"usageStatisticsEnabled": False},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "experimental": {"enableAgents": False},
    "advanced": {"ignoreLocalEnv": True},
}
_ADVICE = "Please wait and try again later."  # added to every 429; what follows would read as a spent quota
_NOT_SIGNED_IN = 41  # its other exit codes from 144 up are an HTTP status modulo 256


class Gemini(Cli):
    program = "gemini"
    package = "@google/gemini-cli"
    maker = "google"
    default_model = "pro"  # with no model it first shows the prompt to another one, to choose
    usual_keys = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    base_url_variable = "GOOGLE_GEMINI_BASE_URL"
    login_command = "gemini"
    login_files = (".gemini/oauth_creds.json", ".gemini/google_accounts.json")
    attaches_mentions = True
    clouds = (GeminiOnVertex,)
    model_hint = ", such as `flash` on the free tier"

    @property
    def efforts(self) -> tuple[str, ...]:
        return () if self.model.startswith("gemini-2") else ("low", "medium", "high")  # the older ones have no levels

    @property
    def takes_max_tokens(self) -> bool:
        return True

    def how_to_sign_in(self) -> str:
        """Google has ended the sign-in for individuals. A company's login still works."""
        return super().how_to_sign_in() if self.cloud else BaseChannel.how_to_sign_in(self)

    def files(self) -> dict[str, str]:
        method = "vertex-ai" if self.cloud else "gemini-api-key" if self.key else "oauth-personal"
        settings = {**_SETTINGS, "security": {"auth": {"selectedType": method}}, **self._generation_settings()}
        return {".gemini/settings.json": json.dumps(settings), ".gemini/system.md": SYSTEM_PROMPT}

    def _generation_settings(self) -> dict[str, object]:
        chosen: dict[str, object] = {"maxOutputTokens": self.settings.max_tokens} if self.settings.max_tokens else {}
        if self.settings.effort:
            chosen["thinkingConfig"] = {"thinkingLevel": self.settings.effort.upper()}
        override = {"match": {"overrideScope": "core"}, "modelConfig": {"generateContentConfig": chosen}}
        return {"modelConfigs": {"customOverrides": [override]}} if chosen else {}

    def variables(self) -> dict[str, str]:
        direct = {"GEMINI_API_KEY": self.key, self.base_url_variable: self.base_url}
        return {
            **(self.cloud_variables(self.cloud) if self.cloud else direct),
            "GEMINI_SYSTEM_MD": str(self.home / ".gemini" / "system.md"),
            "GEMINI_CLI_NO_RELAUNCH": "true",
            "NO_BROWSER": "true",
            **self.host.variables(["GOOGLE_CLOUD_PROJECT"] if self.uses_login else []),
        }

    def start_folder(self, conversation: Conversation) -> Path:
        """Not the stage: no setting keeps it from loading a GEMINI.md where it starts."""
        return conversation.folder

    def arguments(self, conversation: Conversation) -> list[str]:
        return [
            *("--output-format", "stream-json", "--model", self.model, "--skip-trust"),
            *("--extensions", "none", "--allowed-mcp-server-names", "none"),
            *option("--resume", conversation.resume),
        ]

    def read(self, events: Events, conversation: Conversation) -> Turn:
        result, start = events.last("result"), events.last("init")
        if result.get("status") != "success":
            message = (
                (result.get("error") or events.last("error")).get("message", "").partition(_ADVICE)[0].strip("[]\n ")
            )
            code = events.finished.code
            raise events.failure(message, 401 if code == _NOT_SIGNED_IN else code + 256 if code >= 144 else None)
        return Turn(
            text="".join(event["content"] for event in events.of("message") if event["role"] == "assistant"),
            session=start.get("session_id", ""),
            tokens=result.get("stats", {}).get("total_tokens"),
            prompt_tokens=result.get("stats", {}).get("input_tokens"),
            model=next(iter(result.get("stats", {}).get("models", {})), ""),
        )
